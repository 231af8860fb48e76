// The cap advisor: what other caps and time budgets would have done with the recorded arrivals and handler costs.
#pragma once

#include <evscope/job.hpp>
#include <evscope/model.hpp>

namespace evscope {

struct AdvisorGoal {
    /// `percentile` percent of events should wait no longer than this.
    Frames wait{2};
    double percentile = 99;
    /// As many should be handled in drains that take no longer than this. 0: no limit.
    Duration drain_time{};
    std::uint64_t max_cap = 1'000'000;
    /// The time budget to suppose along with each cap; by default the bus's present one.
    std::optional<Duration> time_budget;
    /// The longest run of these frames that has all its events is replayed.
    FrameRange range;
    friend bool operator==(const AdvisorGoal&, const AdvisorGoal&) = default;
};

/// The outcome of one replay. Events that still wait at its end are drained on, so that they count in full.
struct Estimate {
    std::uint64_t max_per_frame = 0;
    Duration time_budget{};
    Frames wait; ///< At the goal's percentile.
    Frames worst_wait;
    double mean_wait = 0;
    Duration drain_time{}; ///< At the goal's percentile, counting each drain once for each of its events.
    Duration worst_drain_time{};
    std::uint64_t max_depth = 0;
    std::uint64_t final_depth = 0;
    std::uint64_t dispatched = 0; ///< These three cover the recorded frames only.
    std::uint64_t coalesced = 0;
    std::uint64_t dropped = 0;
    std::uint64_t late = 0;  ///< Events that waited longer than the goal.
    bool keeps_up = true;    ///< False if the backlog only grows, or handlers feed the queue without end.
    bool meets_wait = false; ///< It keeps up, and few enough events are late or lost to the cap.
    bool meets_time = false;
    friend bool operator==(const Estimate&, const Estimate&) = default;
};

/// A change to one category that would help where no cap does.
struct Lever {
    enum class Kind : std::uint8_t {
        coalesce,      ///< Keep one waiting event for each owner, and one for all that have none.
        lower_priority ///< Then `before` and `after` are the waits of all other categories.
    };
    Kind kind = Kind::coalesce;
    CategoryId category{};
    Frames before; ///< At the goal's percentile.
    Frames after;
    std::uint64_t events_saved = 0;
    bool meets_goal = false;
    std::string sentence;
};

struct Advice {
    enum class Verdict : std::uint8_t {
        unknown,     ///< No frame has its events.
        recommended, ///< See `recommended`.
        too_slow,    ///< The wait can be met, but not within the drain time.
        outrun,      ///< No allowed cap meets the wait.
    };
    Verdict verdict = Verdict::unknown;
    AdvisorGoal goal;
    FrameRange frames{FrameId{}, FrameId{}}; ///< Those replayed.
    std::uint64_t events = 0;
    /// The frames whose depth a replay at the recorded settings got wrong. Anything but 0 lowers trust.
    std::uint64_t mismatched_frames = 0;

    Estimate current;                    ///< At the bus's present cap.
    std::optional<Estimate> recommended; ///< The smallest cap that meets the goal.
    std::optional<Estimate> closest;     ///< With no recommendation: the greatest cap within the drain time.
    std::vector<Estimate> caps;          ///< The curve to plot, by rising cap; it includes the three above.
    std::vector<Estimate> budgets;       ///< By rising time budget, at a cap that is never reached.
    std::vector<Lever> levers;           ///< With no recommendation: most helpful first.
    std::string sentence;
    std::string caveat; ///< That this is an estimate, and what it rests on.
};

/// Copies what it needs in its first steps, about 44 bytes an event; after that the model is not read for events.
class CapAdvisor final : public Job {
public:
    explicit CapAdvisor(AdvisorGoal goal = {});
    CapAdvisor(CapAdvisor&&) noexcept;
    CapAdvisor& operator=(CapAdvisor&&) noexcept;
    ~CapAdvisor() override;

    /// Complete once `done()`.
    [[nodiscard]] const Advice& result() const noexcept;

private:
    bool advance(const Model& model) override;
    class Search;
    std::unique_ptr<Search> search_;
};

[[nodiscard]] Advice advise(const Model& model, const AdvisorGoal& goal = {});

struct Prediction {
    FrameRange frames{FrameId{}, FrameId{}};
    Estimate estimate;
    std::vector<std::uint64_t> depths; ///< What remains after each frame's drain.
};

/// One replay at `max_per_frame`; or, given none, with each drain's recorded settings. Nothing if no frame has events.
[[nodiscard]] std::optional<Prediction> predict(const Model& model, std::optional<std::uint64_t> max_per_frame,
                                                const AdvisorGoal& goal = {});

[[nodiscard]] std::string_view to_string(Advice::Verdict verdict) noexcept;
[[nodiscard]] std::string_view to_string(Lever::Kind kind) noexcept;

} // namespace evscope
