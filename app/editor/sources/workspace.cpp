#include "sources/workspace.hpp"

#include "sources/capture_session.hpp"

#include <algorithm>

namespace evscope::editor {
namespace {

constexpr std::chrono::seconds time_between_looks{1};

template <class Kind> std::vector<Kind*> of_kind(const std::vector<std::unique_ptr<Session>>& sessions) {
    std::vector<Kind*> found;
    for (const std::unique_ptr<Session>& session : sessions) {
        if (auto* match = dynamic_cast<Kind*>(session.get())) {
            found.push_back(match);
        }
    }
    return found;
}

} // namespace

Session& Workspace::add(std::unique_ptr<Session> session) {
    Session& added = *sessions_.emplace_back(std::move(session));
    if (on_opened) {
        on_opened(added);
    }
    return added;
}

void Workspace::run_sample(const sample::SimulationOptions& game, std::optional<FrameId> last_frame) {
    SampleSession* const earlier = sample();
    switch_to(add(std::make_unique<SampleSession>(options_, game, last_frame)));
    sample_options_ = game;
    if (earlier != nullptr) {
        close(*earlier);
    }
}

void Workspace::attach(const RunningGame& game) {
    GameSession* const attached = session_of(game);
    switch_to(attached != nullptr ? *attached : add(std::make_unique<GameSession>(options_, game)));
    look_for_games();
}

void Workspace::open_capture(const std::filesystem::path& file) {
    const std::vector<CaptureSession*> earlier = of_kind<CaptureSession>(sessions_);
    switch_to(add(std::make_unique<CaptureSession>(options_, file)));
    for (CaptureSession* capture : earlier) {
        if (std::error_code gone; std::filesystem::equivalent(capture->file(), file, gone)) {
            close(*capture);
        }
    }
}

void Workspace::close(Session& session) {
    const auto found = std::ranges::find(sessions_, &session, &std::unique_ptr<Session>::get);
    if (found == sessions_.end()) {
        return;
    }
    closed_.push_back(std::move(*found));
    sessions_.erase(found);
    if (sessions_.empty()) {
        run_sample(sample_options_);
    } else if (current_ == &session) {
        current_ = sessions_.back().get();
    }
}

bool Workspace::advance(Duration budget) {
    const Clock::time_point deadline = Clock::now() + budget;
    const auto shown = [this] { return std::tuple{current_, sessions_.size(), games_}; };
    const auto before = shown();
    bool changed = current_->advance(deadline, true);
    for (const std::unique_ptr<Session>& session : sessions_) {
        if (session.get() != current_) {
            const std::string_view status = session->status();
            session->advance(std::max(deadline, Clock::now() + budget / 4), false);
            changed = changed || session->status() != status;
        }
    }
    if (Clock::now() >= next_look_) {
        look_for_games();
    }
    changed = changed || shown() != before;
    closed_.clear();
    return changed;
}

void Workspace::look_for_games() {
    next_look_ = Clock::now() + time_between_looks;
    games_ = running_games();
    for (GameSession* session : of_kind<GameSession>(sessions_)) {
        const std::optional<RunningGame> restarted = session->find_restart(games_);
        if (restarted && session_of(*restarted) == nullptr) {
            Session& next = add(std::make_unique<GameSession>(options_, *restarted));
            next.notify(LogLevel::info, "Attached to " + next.name() + " again. Its earlier run is under Source.");
            current_ = current_ == session ? &next : current_;
        }
    }
    forget_oldest_runs();
}

void Workspace::forget_oldest_runs() {
    std::vector<GameSession*> earlier = of_kind<GameSession>(sessions_);
    std::erase_if(earlier, [this](const GameSession* session) {
        return !session->ended() || session == current_ || session->has_unsaved_recording() || session->saving();
    });
    for (std::size_t index = 0; index + max_earlier_runs < earlier.size(); ++index) {
        close(*earlier[index]);
    }
}

bool Workspace::busy() const {
    return std::ranges::any_of(sessions_,
                               [this](const auto& session) { return session->busy(session.get() == current_); });
}

std::vector<Session*> Workspace::sessions() const {
    return of_kind<Session>(sessions_);
}

SampleSession* Workspace::sample() const {
    const std::vector<SampleSession*> samples = of_kind<SampleSession>(sessions_);
    return samples.empty() ? nullptr : samples.back();
}

GameSession* Workspace::session_of(const RunningGame& game) const {
    for (GameSession* session : of_kind<GameSession>(sessions_)) {
        if (!session->ended() && session->game().endpoint == game.endpoint) {
            return session;
        }
    }
    return nullptr;
}

std::vector<RunningGame> Workspace::other_games() const {
    std::vector<RunningGame> others = games_;
    std::erase_if(others, [this](const RunningGame& game) { return session_of(game) != nullptr; });
    return others;
}

} // namespace evscope::editor
