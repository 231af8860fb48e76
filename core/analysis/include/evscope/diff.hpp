// Two runs side by side: their counts by category, and the first event in which they differ.
#pragma once

#include <evscope/job.hpp>
#include <evscope/model.hpp>

namespace evscope {

/// Categories are paired by name. One that a run lacks has no id there, and counts of 0.
struct CategoryDiff {
    std::string name;
    std::optional<CategoryId> id_a;
    std::optional<CategoryId> id_b;
    Counts a;
    Counts b;
    bool differs = false; ///< In anything but handler time, which no two runs share.
};

struct EventDiff {
    /// The first thing that differs: `category`, `frame`, `method`, `owner`, `payload`, `outcome`, `wait`, or
    /// `missing` if one run has no more events.
    std::string_view what;
    std::uint64_t index = 0; ///< How many events before it are alike.
    EventId a{};             ///< `none` if that run has no more.
    EventId b{};
    std::string text_a; ///< The event in one line.
    std::string text_b;
};

struct RunDiff {
    std::vector<CategoryDiff> categories; ///< All of them, the greatest change first.
    Counts totals_a;
    Counts totals_b;
    std::uint64_t frames_a = 0;
    std::uint64_t frames_b = 0;
    /// Frames count from each run's first. Times, call sites and threads are not compared.
    std::optional<EventDiff> first;
    std::uint64_t events_alike = 0;
    /// False if missing events ended the comparison before any difference: the first is then unknown.
    bool known = true;
    bool same = false; ///< Known, with no difference in counts or events.
    std::string sentence;
};

/// Run A is given here and must outlive the job. Run B is the model given to `step`.
class RunComparison final : public Job {
public:
    explicit RunComparison(const Model& a) : a_{&a} {}

    /// Complete once `done()`.
    [[nodiscard]] const RunDiff& result() const noexcept { return result_; }

private:
    bool advance(const Model& b) override;
    void conclude(const Model& b);

    const Model* a_;
    RunDiff result_;
};

[[nodiscard]] RunDiff diff(const Model& a, const Model& b);

} // namespace evscope
