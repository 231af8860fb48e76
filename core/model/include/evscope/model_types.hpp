// What a model tells about categories, subscribers, frames and events.
#pragma once

#include <evscope/records.hpp>
#include <evscope/statistics.hpp>

#include <deque>
#include <optional>
#include <span>

namespace evscope {

/// The frames from `begin` up to, but not including, `end`. By default, all.
struct FrameRange {
    FrameId begin{};
    FrameId end{UINT64_MAX};

    [[nodiscard]] static constexpr FrameRange only(FrameId frame) noexcept { return {frame, FrameId{raw(frame) + 1}}; }
    [[nodiscard]] constexpr bool empty() const noexcept { return end <= begin; }
    [[nodiscard]] constexpr std::uint64_t size() const noexcept { return empty() ? 0 : raw(end) - raw(begin); }
    [[nodiscard]] constexpr bool contains(FrameId frame) const noexcept { return begin <= frame && frame < end; }
    /// The frames that are in both.
    [[nodiscard]] constexpr FrameRange within(FrameRange other) const noexcept {
        const FrameId first = begin < other.begin ? other.begin : begin;
        const FrameId last = end < other.end ? end : other.end;
        return {first, last < first ? first : last};
    }
    friend constexpr bool operator==(FrameRange, FrameRange) = default;
};

/// An event's place in the log, which is in posting order. Rows have no holes, and an event keeps its row.
enum class Row : std::uint64_t {};

struct RowRange {
    Row begin{};
    Row end{};

    [[nodiscard]] constexpr std::uint64_t size() const noexcept { return raw(end) - raw(begin); }
    [[nodiscard]] constexpr bool empty() const noexcept { return end == begin; }
    [[nodiscard]] constexpr Row operator[](std::uint64_t index) const noexcept { return Row{raw(begin) + index}; }
    friend constexpr bool operator==(RowRange, RowRange) = default;
};

/// Exact counts, with the meanings of CountRecord. posted = dispatched + coalesced + dropped + queued, over a run.
struct Counts {
    std::uint64_t posted = 0;
    std::uint64_t dispatched = 0;
    std::uint64_t coalesced = 0;
    std::uint64_t dropped = 0;
    std::uint64_t queued = 0; ///< At the end of the time counted.
    std::uint64_t sent = 0;
    std::uint64_t unheard = 0;
    std::uint64_t muted = 0;
    std::uint64_t cancelled = 0;
    std::uint64_t wait_total = 0;
    std::uint64_t wait_max = 0;
    Duration handler_time{};

    /// Adds the counts of a later time, whose `queued` replaces this one's.
    void add(const Counts& later) noexcept;
    [[nodiscard]] bool balanced() const noexcept { return posted == dispatched + coalesced + dropped + queued; }
    [[nodiscard]] double mean_wait() const noexcept;
    friend bool operator==(const Counts&, const Counts&) = default;
};

/// One category's counts over one frame.
struct CategoryCounts {
    CategoryId category{};
    Counts counts;
    friend bool operator==(const CategoryCounts&, const CategoryCounts&) = default;
};

/// An index into `Model::tree()`.
enum class NodeId : std::uint32_t { root };

struct CategoryInfo : CategoryRecord {
    Counts totals;
    Histogram waits;                       ///< Of the dispatches that were traced.
    Rate rate;                             ///< Posts and sends.
    std::vector<SubscriberId> subscribers; ///< Those subscribed now, in call order.
    NodeId node{};
    FrameId first_seen{};
    FrameRange active{FrameId{}, FrameId{}}; ///< From its first post or send to its last.
    friend bool operator==(const CategoryInfo&, const CategoryInfo&) = default;
};

/// One part of a dotted name. Its figures cover its own category, if it has one, and all below it.
struct CategoryNode {
    std::string label; ///< `damage`
    std::string path;  ///< `combat.damage`; empty for the root.
    NodeId parent{};
    std::uint32_t depth = 0;      ///< 0 for the root.
    std::vector<NodeId> children; ///< By label.
    std::optional<CategoryId> category;
    Counts totals;
    Rate rate;           ///< Posts and sends.
    Sparkline sparkline; ///< Posts and sends.
    std::uint64_t subscribers = 0;
    friend bool operator==(const CategoryNode&, const CategoryNode&) = default;
};

struct SubscriberInfo : SubscriberRecord {
    FrameId joined{};            ///< Or the frame in which the stream began.
    std::optional<FrameId> left; ///< Set once it is no longer `active`.
    std::uint64_t calls = 0;     ///< Exact.
    Rate rate;                   ///< Calls.
    Histogram times;             ///< In nanoseconds, of the calls that were timed.
    EventId worst_event{};       ///< That of the slowest call.
    FrameId worst_frame{};
    FrameRange called{FrameId{}, FrameId{}}; ///< From its first call to its last.

    [[nodiscard]] Duration mean() const noexcept { return Duration{static_cast<Duration::rep>(times.mean())}; }
    [[nodiscard]] Duration p99() const noexcept { return Duration{times.percentile(99)}; }
    [[nodiscard]] Duration worst() const noexcept { return Duration{times.max()}; }
    friend bool operator==(const SubscriberInfo&, const SubscriberInfo&) = default;
};

struct MailboxInfo : MailboxRecord {
    FrameId first_seen{};
    std::optional<FrameId> last_read;
    std::optional<FrameId> unread_since; ///< When the oldest unread message came, as far as is known.
    /// The unread messages that were traced, oldest first. There may be fewer than `unread()`: the bus does not see
    /// what is posted straight to a mailbox.
    std::deque<EventId> contents;

    [[nodiscard]] std::uint64_t unread() const noexcept {
        return delivered >= read && delivered - read >= dropped ? delivered - read - dropped : 0;
    }
    friend bool operator==(const MailboxInfo&, const MailboxInfo&) = default;
};

struct OwnerInfo : OwnerRecord {
    std::uint64_t posts = 0;         ///< Posts and sends that were traced.
    std::uint64_t calls = 0;         ///< Of its subscribers.
    std::uint64_t subscriptions = 0; ///< Now.
    Rate rate;                       ///< Posts and sends.
    FrameId last_seen{};
    friend bool operator==(const OwnerInfo&, const OwnerInfo&) = default;
};

/// A call site that posts or sends to a category. From there on, the flow is `CategoryInfo::subscribers`.
struct FlowEdge {
    SiteId site{};
    CategoryId category{};
    std::uint64_t events = 0; ///< Those that were traced.
    Rate rate;
    friend bool operator==(const FlowEdge&, const FlowEdge&) = default;
};

/// How much is known of a frame's events. Its counts are exact in every case.
enum class Detail : std::uint8_t {
    full,
    gap,         ///< The observer fell behind, and events were left out.
    counts_only, ///< The source was observed at the counters level.
    evicted,     ///< They no longer fit in the model's history, or lie outside `ModelOptions::detail`.
};

struct FrameInfo {
    FrameId id{};
    Frames folded; ///< Frames just before this one that have no record, and whose counts are in `counts`.
    Counts counts; ///< Over all categories.
    std::optional<DrainRecord> drain; ///< Absent while the frame is unfinished.
    Detail detail = Detail::full;
    bool tuned = false;    ///< A setting changed in it.
    bool snapshot = false; ///< The whole queue was listed in it.
    friend bool operator==(const FrameInfo&, const FrameInfo&) = default;
};

/// Finished frames, summed up for one pixel of a chart.
struct FrameBin {
    FrameRange frames{FrameId{}, FrameId{}};
    std::uint64_t drains = 0;
    FrameId busiest{}; ///< The frame that dispatched most: stack its `Model::frame_counts`.
    FrameId deepest{};
    FrameId slowest{};
    std::uint64_t max_dispatched = 0;
    std::uint64_t max_posted = 0;
    std::uint64_t min_depth = 0; ///< Depth is what remained after the drain.
    std::uint64_t max_depth = 0;
    std::uint64_t min_cap = 0;
    std::uint64_t max_cap = 0;
    std::uint64_t max_wait = 0; ///< Of the events dispatched or still waiting.
    Duration max_time{};
    Duration total_time{};
    std::uint64_t posted = 0;
    std::uint64_t dispatched = 0;
    std::uint64_t dropped = 0;
    std::uint64_t wait_total = 0;
    std::uint8_t stop_reasons = 0; ///< A bit for each StopReason.
    bool gap = false;
    bool tuned = false;

    [[nodiscard]] bool stopped_by(StopReason reason) const noexcept { return (stop_reasons >> raw(reason) & 1U) != 0; }
    /// Adds the frames of `later`.
    void add(const FrameBin& later) noexcept;
    friend bool operator==(const FrameBin&, const FrameBin&) = default;
};

/// One event. `payload` and `schema` point into the model, and last until its next `apply`.
struct EventInfo : PostRecord {
    FrameId posted{};
    Frames wait; ///< So far, if it is queued. It ended in the frame `posted` + `wait`.
    Outcome outcome = Outcome::queued;
    bool lost = false;                 ///< It was queued when a gap began; what became of it is unknown.
    bool from_backlog = false;         ///< Known from a snapshot, not from its post.
    EventId survivor{};                ///< If coalesced: the event that took its value.
    const FieldType* schema = nullptr; ///< Never null.
    std::span<const std::byte> payload;

    [[nodiscard]] FrameId ended() const noexcept { return FrameId{raw(posted) + wait.count}; }
    [[nodiscard]] bool waiting() const noexcept { return outcome == Outcome::queued && !lost; }
    /// Whether it was dispatched or sent, heard or not.
    [[nodiscard]] bool delivered() const noexcept { return outcome >= Outcome::handled && outcome <= Outcome::threw; }
};

/// One delivery: a bar of the timeline.
struct DispatchInfo {
    EventId event{};
    Timestamp start{};
    Duration time{};         ///< Of all its calls, nested sends included.
    std::uint8_t depth = 0;  ///< How many deliveries it is nested in.
    std::uint64_t index = 0; ///< Among its frame's dispatches, sends included.
    friend bool operator==(const DispatchInfo&, const DispatchInfo&) = default;
};

/// One subscriber's turn within a delivery.
struct CallInfo {
    SubscriberId subscriber{};
    Timestamp start{};
    Duration time{};
    friend bool operator==(const CallInfo&, const CallInfo&) = default;
};

enum class Setting : std::uint8_t {
    max_per_frame,
    time_budget,
    capacity,
    held,
    priority,
    limit,
    overflow,
    category_muted,
    subscriber_muted
};

/// `before` and `after` are a count, nanoseconds, 0 or 1, or the value of a Priority or Overflow.
struct TuningChange {
    FrameId frame{};
    Setting setting = Setting::max_per_frame;
    CategoryId category{};     ///< From `priority` on.
    SubscriberId subscriber{}; ///< For `subscriber_muted`.
    std::uint64_t before = 0;
    std::uint64_t after = 0;
    friend bool operator==(const TuningChange&, const TuningChange&) = default;
};

struct NoticeInfo : NoticeRecord {
    FrameId frame{};
    std::uint64_t number = 0; ///< Counts up from 1, so that a reader can tell which are new.
    friend bool operator==(const NoticeInfo&, const NoticeInfo&) = default;
};

/// The queue in the order of dispatch, supposing that nothing more is posted. See `Model::queued_at`.
struct QueueInfo {
    /// False in a gap and at the counters level, when only `depth` is known and `listed` is 0.
    bool known = false;
    std::uint64_t depth = 0;
    std::uint64_t listed = 0;
    std::array<std::uint64_t, priority_count> by_priority{}; ///< Of those listed.
    /// How many of the first the next drain will handle: 0 if held; with a time budget, an estimate.
    std::uint64_t next_drain = 0;
    Frames oldest_wait;
    friend bool operator==(const QueueInfo&, const QueueInfo&) = default;
};

} // namespace evscope
