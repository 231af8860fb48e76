// One run of a game in another process. What it sent stays after it has gone.
#pragma once

#include "sources/session.hpp"

#include <evscope/client.hpp>

namespace evscope::editor {

class GameSession final : public LiveSession {
public:
    GameSession(const SessionOptions& options, RunningGame game);

    [[nodiscard]] std::string name() const override;
    [[nodiscard]] std::string_view status() const override;
    [[nodiscard]] Notice standing_notice() const override;
    [[nodiscard]] bool busy(bool in_front) const override { return LiveSession::busy(in_front) || more_waiting_; }

    [[nodiscard]] const RunningGame& game() const { return game_; }
    /// Whether the link is over, and all that came through it is in the model.
    [[nodiscard]] bool ended() const { return state_ > LinkState::attached; }

    /// Give it each listing of running games. Once this run has ended, it returns the next run of the same game,
    /// once; never another copy that was running beside this one.
    std::optional<RunningGame> find_restart(const std::vector<RunningGame>& running);

private:
    void submit(Command command) override { client_.submit(std::move(command)); }
    void pull(Clock::time_point deadline, bool in_front) override;

    RunningGame game_;
    Client client_;
    LinkState state_ = LinkState::connecting;
    std::vector<RunningGame> contemporaries_;
    bool more_waiting_ = false;
    bool restarted_ = false;
};

/// `name`, or `name / bus` if they differ; then the process id.
std::string describe(const RunningGame& game);

} // namespace evscope::editor
