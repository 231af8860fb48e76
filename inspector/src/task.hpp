// A job that is run a slice each frame, while its previous result stays on show.
#pragma once

#include "session.hpp"
#include "widgets/controls.hpp"

#include <utility>

namespace evscope::ui {

template <class JobType> class Task {
public:
    using Result = std::remove_cvref_t<decltype(std::declval<JobType>().result())>;

    template <class... Arguments> void start(Arguments&&... arguments) {
        job_.emplace(std::forward<Arguments>(arguments)...);
        steps_ = 0;
        refreshing_ = std::exchange(due_, false) && result_;
        cancelled_ = false;
    }

    /// Forgets the result too, as when it no longer answers the question.
    void reset() {
        job_.reset();
        result_.reset();
        cancelled_ = false;
    }

    /// Returns whether it finished just now.
    bool step(Session& session, Duration budget) {
        if (!job_) {
            return false;
        }
        ++steps_;
        session.busy = true;
        if (!job_->step(session.model, budget)) {
            return false;
        }
        result_ = job_->result();
        job_.reset();
        finished_at_ = session.ticks;
        revision_ = session.model.revision();
        return true;
    }
    /// A run that only freshens the result on show gets a small share of the budget.
    bool step(Session& session) {
        constexpr int refresh_share = 8;
        return step(session, session.host.work_budget / (refreshing_ ? refresh_share : 1));
    }

    /// Whether to start it, or start it again because the game has moved on. A job that took many frames rests for
    /// many more, so that keeping it fresh takes a small share of the time.
    [[nodiscard]] bool wanted(Session& session, std::uint64_t least_rest) {
        constexpr std::uint64_t rest_per_step = 4;
        if (job_ || cancelled_ || (result_ && revision_ == session.model.revision())) {
            return false;
        }
        due_ = !result_ || session.ticks - finished_at_ >= least_rest + (steps_ - 1) * rest_per_step;
        session.busy |= !due_;
        return due_;
    }

    /// Whether it has been running for long enough to be worth a progress bar.
    [[nodiscard]] bool slow() const { return job_ && !refreshing_ && steps_ > 2; }
    [[nodiscard]] bool cancelled() const { return cancelled_; }
    [[nodiscard]] const std::optional<Result>& result() const { return result_; }

    /// A bar with Cancel; once cancelled, a way to go on.
    void draw_progress(std::string_view what) {
        if (cancelled_) {
            if (button("Cancelled: run again")) {
                reset();
            }
        } else if (job_ && progress(what, job_->progress())) {
            job_.reset();
            cancelled_ = true;
        }
    }
    [[nodiscard]] bool has_progress() const { return slow() || cancelled_; }

private:
    std::optional<JobType> job_;
    std::optional<Result> result_;
    std::uint64_t steps_ = 0;
    std::uint64_t finished_at_ = 0;
    std::uint64_t revision_ = 0;
    bool cancelled_ = false;
    bool due_ = false;
    bool refreshing_ = false;
};

} // namespace evscope::ui
