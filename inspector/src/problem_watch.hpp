// The latest search for problems, shared by the panel, its badge and the console.
#pragma once

#include "task.hpp"

#include <evscope/problems.hpp>

namespace evscope::ui {

class ProblemWatch {
public:
    /// For a search that no one is waiting for.
    static constexpr Duration background_budget = std::chrono::microseconds{100};

    explicit ProblemWatch(Session& session) : session_{session} {}

    /// Searches for at most `budget` in each frame, and again every so often while the game runs.
    void keep_fresh(Duration budget) {
        constexpr std::uint64_t frames_between_searches = 60;
        if (stepped_at_ == session_.ticks && budget <= background_budget) {
            return;
        }
        stepped_at_ = session_.ticks;
        if (task.wanted(session_, frames_between_searches)) {
            task.start(options_);
        }
        task.step(session_, budget);
    }

    /// `entry` is a rule's name or a problem's key.
    void silence(std::string entry) {
        if (std::ranges::find(options_.silenced, entry) == options_.silenced.end()) {
            options_.silenced.push_back(std::move(entry));
            task.start(options_);
        }
    }
    bool unsilence(const std::string& entry) {
        const bool known = std::erase(options_.silenced, entry) > 0;
        task.start(options_);
        return known;
    }
    [[nodiscard]] const std::vector<std::string>& silenced() const { return options_.silenced; }

    Task<ProblemSearch> task;

private:
    Session& session_;
    ProblemOptions options_;
    std::optional<std::uint64_t> stepped_at_;
};

} // namespace evscope::ui
