// What caused it? The events that led to one event and that followed from it, across frames.
#pragma once

#include <evscope/job.hpp>
#include <evscope/model.hpp>

namespace evscope {

struct CauseNode {
    EventId event{};
    CategoryId category{};
    SiteId site{};
    Method method = Method::post;
    Outcome outcome = Outcome::queued;
    bool lost = false;
    FrameId posted{};
    Frames wait;
    Duration time{}; ///< Of its own handlers, nested sends included.
    /// It and all that followed from it, listed or not; no time is counted twice. Not set for ancestors.
    std::uint64_t total_events = 0;
    Duration total_time{};
    std::uint32_t depth = 0;             ///< 0 for the event asked about.
    std::uint32_t parent = 0;            ///< An index into `CauseTree::nodes`, as are `children`.
    std::vector<std::uint32_t> children; ///< In posting order.
};

struct CauseTree {
    static constexpr std::size_t max_nodes = 10'000;
    static constexpr std::size_t max_ancestors = 256;

    EventId event{};
    bool found = false;
    std::vector<CauseNode> ancestors; ///< From the earliest known down to its direct cause.
    bool origin_known = false;        ///< The earliest has no cause, rather than one that is lost or past the limit.
    /// The event itself, then the first that followed from it. The totals also cover those not listed.
    std::vector<CauseNode> nodes;
    bool effects_known = false; ///< False if a gap may hide some: the totals are then lower bounds.
    std::uint64_t total_events = 0;
    Duration total_time{};
    FrameRange frames{FrameId{}, FrameId{}}; ///< From its post to the end of the last that followed.
    std::string sentence;
};

class CauseSearch final : public Job {
public:
    explicit CauseSearch(EventId event) { result_.event = event; }

    /// Complete once `done()`.
    [[nodiscard]] const CauseTree& result() const noexcept { return result_; }

private:
    bool advance(const Model& model) override;
    bool begin(const Model& model);
    void adopt(const Model& model, const EventInfo& event, std::uint32_t parent);
    void conclude(const Model& model);

    CauseTree result_;
    /// For each row from `rows_.begin` on: 0, or 1 + the nearest listed node at or above that event.
    std::deque<std::uint16_t> marks_;
    RowRange rows_;
};

[[nodiscard]] CauseTree cause_tree(const Model& model, EventId event);

} // namespace evscope
