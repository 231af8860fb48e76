#include "sources/game_session.hpp"

#include <evscope/format.hpp>

#include <algorithm>

namespace evscope::editor {

std::string describe(const RunningGame& game) {
    std::string text = game.name.empty() ? game.endpoint.host + ':' + std::to_string(game.endpoint.port) : game.name;
    if (!game.bus.empty() && game.bus != game.name) {
        text += " / " + game.bus;
    }
    return game.process == 0 ? text : text + " (" + std::to_string(game.process) + ')';
}

GameSession::GameSession(const SessionOptions& options, RunningGame game)
    : LiveSession{options}, game_{std::move(game)}, client_{game_.endpoint, {.on_ready = options.wake}} {}

std::string GameSession::name() const {
    return describe(game_);
}

std::string_view GameSession::status() const {
    return state_ == LinkState::lost ? "killed" : to_string(state_);
}

Notice GameSession::standing_notice() const {
    const std::string when = " at frame " + format_count(raw(model_.now()));
    const std::string next =
        restarted_ ? ". This is its earlier run." : ". Its run is kept; waiting for it to start again.";
    switch (state_) {
    case LinkState::quit:
        return {LogLevel::info, name() + " quit" + when + next};
    case LinkState::lost:
        return {LogLevel::error, name() + " crashed or was killed" + when + next};
    case LinkState::failed:
        return {LogLevel::error, "Cannot attach to " + name() + ": " + client_.error()};
    case LinkState::connecting:
    case LinkState::attached:
        break;
    }
    return model_.revision() == 0 ? Notice{LogLevel::info, "Waiting for " + name() + " to drain its bus."} : Notice{};
}

void GameSession::pull(Clock::time_point deadline, bool /*in_front*/) {
    if (ended()) {
        return;
    }
    const LinkState state = client_.state();
    while (BatchPtr batch = client_.take()) {
        accept(std::move(batch));
        more_waiting_ = Clock::now() >= deadline;
        if (more_waiting_) {
            state_ = LinkState::attached;
            return;
        }
    }
    more_waiting_ = false;
    state_ = state;
    if (ended()) {
        mark_ended();
        const Notice notice = standing_notice();
        inspector().log(notice.level, notice.text);
        stop_recording();
    }
}

std::optional<RunningGame> GameSession::find_restart(const std::vector<RunningGame>& running) {
    const auto listed = [](const std::vector<RunningGame>& games, const RunningGame& game) {
        return std::ranges::find(games, game.endpoint, &RunningGame::endpoint) != games.end();
    };
    if (!ended() && listed(running, game_)) {
        contemporaries_ = running;
    }
    if (!ended() || restarted_) {
        return std::nullopt;
    }
    for (const RunningGame& game : running) {
        if (game.name == game_.name && game.bus == game_.bus && game.endpoint != game_.endpoint &&
            !listed(contemporaries_, game)) {
            restarted_ = true;
            return game;
        }
    }
    return std::nullopt;
}

} // namespace evscope::editor
