#include "sources/sample_session.hpp"

namespace evscope::editor {
namespace {

sample::SimulationOptions without_stderr(sample::SimulationOptions game) {
    game.on_error = [](const Error&) {}; // They reach the Output log as notices.
    return game;
}

} // namespace

SampleSession::SampleSession(const SessionOptions& options, sample::SimulationOptions game,
                             std::optional<FrameId> last_frame)
    : LiveSession{options}, simulation_{without_stderr(std::move(game))}, probe_{simulation_.bus()},
      last_frame_{last_frame} {
    probe_.poll();
    take_batches();
}

bool SampleSession::running() const {
    return !model_.settings().held && model_.now() != last_frame_;
}

bool SampleSession::busy(bool in_front) const {
    return LiveSession::busy(in_front) || !commands_.empty() || (in_front && running());
}

void SampleSession::submit(Command command) {
    commands_.push_back(std::move(command));
}

void SampleSession::take_batches() {
    while (BatchPtr batch = probe_.take()) {
        accept(std::move(batch));
    }
}

void SampleSession::pull(Clock::time_point deadline, bool in_front) {
    Bus& bus = simulation_.bus();
    for (; !commands_.empty(); commands_.pop_front()) {
        const bool frame = std::holds_alternative<command::StepFrame>(commands_.front());
        const bool event = std::holds_alternative<command::StepEvent>(commands_.front());
        probe_.submit(std::move(commands_.front()));
        if (frame || (event && bus.depth() == 0)) {
            simulation_.update();
        }
        if (frame || event) {
            bus.drain();
        }
        probe_.poll();
        take_batches();
    }

    if (!in_front || !running()) {
        pacer_ = {};
        return;
    }
    for (int due = pacer_.frames_due(); due > 0 && running(); --due) {
        simulation_.update();
        bus.drain();
        take_batches();
        if (Clock::now() >= deadline) {
            break;
        }
    }
}

} // namespace evscope::editor
