// The sample game, running inside the editor.
#pragma once

#include "sources/session.hpp"

#include "simulation/pacer.hpp"
#include "simulation/simulation.hpp"

#include <evscope/probe.hpp>

namespace evscope::editor {

/// It runs in real time while it is in front. Held, it does not even drain, so no event grows older meanwhile.
class SampleSession final : public LiveSession {
public:
    /// With `last_frame`, it stops for good once that many frames have ended.
    SampleSession(const SessionOptions& options, sample::SimulationOptions game, std::optional<FrameId> last_frame);

    [[nodiscard]] std::string name() const override { return "Sample"; }
    [[nodiscard]] std::string_view status() const override { return running() ? "running" : "paused"; }
    [[nodiscard]] bool busy(bool in_front) const override;

    [[nodiscard]] const sample::Simulation& simulation() const { return simulation_; }

private:
    void submit(Command command) override;
    void pull(Clock::time_point deadline, bool in_front) override;
    [[nodiscard]] bool running() const;
    void take_batches();

    sample::Simulation simulation_;
    Probe probe_;
    std::optional<FrameId> last_frame_;
    std::deque<Command> commands_;
    sample::Pacer pacer_;
};

} // namespace evscope::editor
