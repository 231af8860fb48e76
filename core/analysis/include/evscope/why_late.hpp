// Why was it late? How long an event waited, and what used the drains ahead of it.
#pragma once

#include <evscope/job.hpp>
#include <evscope/model.hpp>

#include <map>

namespace evscope {

/// The events of one category and call site that went first.
struct Blame {
    CategoryId category{};
    SiteId site{};
    std::uint64_t events = 0;
    Duration time{};
};

struct Lateness {
    EventId event{};
    EventId survivor{}; ///< If it was coalesced: the event that carried its value, whose dispatch ends the wait.
    bool found = false; ///< False if it is not in the history.
    /// False if a gap, or the end of the history, hides some of what went first: the counts are then lower bounds.
    bool known = false;
    Outcome outcome = Outcome::queued;
    Frames wait;
    FrameRange frames{FrameId{}, FrameId{}}; ///< From its post to its end, or to now.
    std::uint64_t ahead = 0;                 ///< Events dispatched while it waited.
    std::uint64_t overtook = 0;              ///< Of those, the ones posted after it.
    std::uint64_t still_ahead = 0;           ///< If it still waits.
    Duration time_ahead{};
    std::uint64_t drains_at_cap = 0; ///< Why the drains that it sat through stopped.
    std::uint64_t drains_out_of_time = 0;
    std::uint64_t drains_held = 0;
    std::vector<Blame> blame; ///< Most events first.
    /// `waited 7 frames behind 140 events, 82% of them ai.footstep from ai.cpp:212`
    std::string sentence;
};

class WhyLate final : public Job {
public:
    explicit WhyLate(EventId event) { result_.event = event; }

    /// Complete once `done()`.
    [[nodiscard]] const Lateness& result() const noexcept { return result_; }

private:
    bool advance(const Model& model) override;
    bool begin(const Model& model);
    bool scan_frame(const Model& model, const FrameInfo& frame);
    void conclude(const Model& model);

    Lateness result_;
    std::map<std::pair<CategoryId, SiteId>, Blame> blame_;
    EventId carrier_{}; ///< The event itself, or its survivor.
    Outcome carrier_outcome_ = Outcome::queued;
    FrameId frame_{};
    std::uint64_t index_ = 0;
    std::uint64_t skip_ = 0; ///< Dispatches of the first frame that began before the post.
    bool lost_ = false;
};

[[nodiscard]] Lateness why_late(const Model& model, EventId event);

} // namespace evscope
