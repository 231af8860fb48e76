// The latest search for problems, shared by the panel, its badge and the console.
#pragma once

#include "task.hpp"

#include <evscope/problems.hpp>

#include <utility>

namespace evscope::ui {

class ProblemWatch {
public:
    explicit ProblemWatch(Session& session) : session_{session} {}

    /// Searches a little in each frame, and again every so often while the game runs. Only a search that the user is
    /// waiting for, `on_show`, gets the whole work budget.
    void keep_fresh(bool on_show) {
        constexpr std::uint64_t frames_between_searches = 60;
        constexpr Duration background_budget = std::chrono::microseconds{100};
        const bool awaited = on_show && outdated_;
        if (std::exchange(stepped_at_, session_.ticks) == session_.ticks && !awaited) {
            return;
        }
        if (task.wanted(session_, frames_between_searches)) {
            task.start(options_);
        }
        const Duration budget = session_.host.work_budget;
        outdated_ &= !task.step(session_, awaited ? budget : std::min(budget, background_budget));
    }

    void restart() {
        task.start(options_);
        outdated_ = true;
    }

    /// `entry` is a rule's name or a problem's key.
    void silence(std::string entry) {
        std::erase(options_.silenced, entry);
        options_.silenced.push_back(std::move(entry));
        restart();
    }
    bool unsilence(const std::string& entry) {
        const bool known = std::erase(options_.silenced, entry) > 0;
        restart();
        return known;
    }
    [[nodiscard]] const std::vector<std::string>& silenced() const { return options_.silenced; }

    Task<ProblemSearch> task;

private:
    Session& session_;
    ProblemOptions options_;
    std::optional<std::uint64_t> stepped_at_;
    bool outdated_ = true;
};

} // namespace evscope::ui
