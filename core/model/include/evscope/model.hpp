// All that is known of one run of one bus, built from its records alone.
#pragma once

#include <evscope/batch.hpp>
#include <evscope/filter.hpp>
#include <evscope/model_types.hpp>

#include <memory>

namespace evscope {

struct ModelOptions {
    /// For events, their payloads and their calls. Past it the oldest frames lose theirs; what still waits is kept.
    std::size_t history_bytes = std::size_t{256} << 20U;
    /// Half for frames, half for their counts by category. Past it the oldest are forgotten; totals stay exact.
    std::size_t summary_bytes = std::size_t{512} << 20U;
    /// If set, only these frames keep their events: from the first on, as many as fit in `history_bytes`.
    std::optional<FrameRange> detail;
};

/// What a model accepts. A record past a limit, or that makes no sense, is left out and counted in `ignored()`.
namespace model_limits {
inline constexpr std::size_t categories = 65'536; ///< Also the bound on their ids.
inline constexpr std::size_t sites = 262'144;     ///< Also the bound on their ids.
inline constexpr std::size_t flows = 262'144;
inline constexpr std::size_t subscribers = 262'144;                ///< Those that left are forgotten to make room.
inline constexpr std::size_t mailboxes = 65'536;                   ///< Those that died are forgotten to make room.
inline constexpr std::size_t owners = 262'144;                     ///< Those longest unused are forgotten to make room.
inline constexpr std::size_t queued = std::size_t{1} << 22U;       ///< Past it the queue is not `known`.
inline constexpr std::size_t queued_bytes = std::size_t{1} << 30U; ///< Of waiting events older than the history.
inline constexpr std::size_t mail = std::size_t{1} << 22U;         ///< Listed in all mailboxes together.
inline constexpr std::size_t name_length = 1024;                   ///< Longer names and notices are cut.
inline constexpr std::size_t name_bytes = std::size_t{256} << 20U; ///< All names and schemas together.
inline constexpr std::size_t payload_bytes = 131'072;              ///< Longer payloads are cut.
inline constexpr std::size_t tree_depth = 8;                       ///< Further dots stay in the last label.
inline constexpr std::size_t log_entries = 4096;                   ///< The latest changes, gaps and notices.
} // namespace model_limits

/// Not synchronized: apply and read on one thread at a time; any number of threads may read together. Pointers,
/// references and spans last until the next `apply`; ids and rows last for good. Unless a member says otherwise, its
/// cost does not grow with the run, beyond a binary search.
class Model {
public:
    explicit Model(ModelOptions options = {});
    Model(Model&&) noexcept;
    Model& operator=(Model&&) noexcept;
    ~Model();

    /// Takes the stream's next batch. Any batch is safe, however wrong.
    void apply(const Batch& batch);

    /// Rises with each batch; 0 before the first.
    [[nodiscard]] std::uint64_t revision() const noexcept;
    /// Changes only when a category, subscriber, mailbox, owner, site or flow appears, leaves or is changed.
    [[nodiscard]] std::uint64_t names_revision() const noexcept;
    /// Differs between any two models of a process, so that a cache can tell that its model was replaced.
    [[nodiscard]] std::uint64_t identity() const noexcept;
    [[nodiscard]] const ModelOptions& options() const noexcept;
    [[nodiscard]] std::size_t history_bytes() const noexcept;
    [[nodiscard]] std::uint64_t ignored() const noexcept;

    // The bus

    [[nodiscard]] const SourceRecord& source() const noexcept;
    [[nodiscard]] const SettingsRecord& settings() const noexcept;
    /// Whether the stream's last batch has come.
    [[nodiscard]] bool ended() const noexcept;
    [[nodiscard]] const Counts& totals() const noexcept;
    /// Of the dispatches that were traced.
    [[nodiscard]] const Histogram& waits() const noexcept;
    /// In nanoseconds.
    [[nodiscard]] const Histogram& drain_times() const noexcept;
    /// Oldest first, as are `gaps` and `notices`.
    [[nodiscard]] const std::deque<TuningChange>& changes() const noexcept;
    [[nodiscard]] const std::deque<FrameRange>& gaps() const noexcept;
    [[nodiscard]] const std::deque<NoticeInfo>& notices() const noexcept;
    /// The event at which a breakpoint holds the queue, or `none`.
    [[nodiscard]] EventId stopped_at() const noexcept;
    [[nodiscard]] std::span<const CategoryId> muted_categories() const noexcept;
    [[nodiscard]] std::span<const SubscriberId> muted_subscribers() const noexcept;

    // Names. A lookup gives null for an id that is not known.

    /// Indexed by id.
    [[nodiscard]] std::span<const CategoryInfo> categories() const noexcept;
    [[nodiscard]] const CategoryInfo* category(CategoryId id) const noexcept;
    [[nodiscard]] const CategoryInfo* find_category(std::string_view name) const;
    /// Indexed by NodeId; the root is first.
    [[nodiscard]] std::span<const CategoryNode> tree() const noexcept;
    /// In order of appearance, as are mailboxes and owners. Those that have left are included.
    [[nodiscard]] std::span<const SubscriberInfo> subscribers() const noexcept;
    [[nodiscard]] const SubscriberInfo* subscriber(SubscriberId id) const noexcept;
    [[nodiscard]] std::span<const MailboxInfo> mailboxes() const noexcept;
    [[nodiscard]] const MailboxInfo* mailbox(MailboxId id) const noexcept;
    [[nodiscard]] std::span<const OwnerInfo> owners() const noexcept;
    [[nodiscard]] const OwnerInfo* owner(OwnerId id) const noexcept;
    /// Indexed by id. An entry whose own `id` is `none` is not known.
    [[nodiscard]] std::span<const SiteRecord> sites() const noexcept;
    [[nodiscard]] const SiteRecord* site(SiteId id) const noexcept;
    /// In order of appearance.
    [[nodiscard]] std::span<const FlowEdge> flows() const noexcept;
    /// Indices into `flows` of up to 64 with the highest rates, chosen afresh in each `Rate::window`.
    [[nodiscard]] std::span<const std::uint32_t> busiest_flows() const noexcept;

    [[nodiscard]] double per_frame(const Rate& rate) const noexcept;
    [[nodiscard]] double per_second(const Rate& rate) const noexcept;
    /// Over the latest frames; 60 until two have ended.
    [[nodiscard]] double frames_per_second() const noexcept;

    // Frames

    /// The frame in progress: the number of drains that have ended.
    [[nodiscard]] FrameId now() const noexcept;
    /// The frame in which the stream began.
    [[nodiscard]] FrameId first_frame() const noexcept;
    /// The finished frames that are remembered. It ends at `now()`.
    [[nodiscard]] FrameRange frames() const noexcept;
    /// Those of them, and the unfinished one, that still have their counts by category.
    [[nodiscard]] FrameRange counted_frames() const noexcept;
    /// Those of them, and the unfinished one, whose events are in the history, gaps aside.
    [[nodiscard]] FrameRange detailed_frames() const noexcept;
    /// Also the unfinished frame, once it has a record. Null for a frame that was folded into a later one.
    [[nodiscard]] const FrameInfo* frame(FrameId id) const noexcept;
    /// The first frame from `id` on that has a record, or null: for walking a range.
    [[nodiscard]] const FrameInfo* frame_from(FrameId id) const noexcept;
    /// The latest finished frame, or null.
    [[nodiscard]] const FrameInfo* last_frame() const noexcept;
    /// The categories in which anything happened; once the frame is finished, the most dispatched first.
    [[nodiscard]] std::span<const CategoryCounts> frame_counts(FrameId id) const noexcept;
    [[nodiscard]] FrameBin summarize(FrameRange range) const noexcept;
    /// At most `max_bins` (at least 2) that cover the range's frames in order, each once. Their edges stay put as
    /// the range moves, so a chart does not shimmer. Costs in proportion to `max_bins`.
    void bins(FrameRange range, std::size_t max_bins, std::vector<FrameBin>& out) const;
    /// Whether every event of the range's frames, as far as they have run, is in the history.
    [[nodiscard]] bool has_detail(FrameRange range) const noexcept;

    // Events

    /// The log: the events in the history.
    [[nodiscard]] RowRange rows() const noexcept;
    /// Those of them that were posted, or first listed by a snapshot, in `range`.
    [[nodiscard]] RowRange rows(FrameRange range) const noexcept;
    /// `row` must be in `rows()`.
    [[nodiscard]] EventInfo event_at(Row row) const noexcept;
    [[nodiscard]] std::optional<Row> row_of(EventId id) const noexcept;
    /// Also finds an event older than the log, if it still waits or ended in a frame of the history.
    [[nodiscard]] std::optional<EventInfo> event(EventId id) const noexcept;
    /// The next such event after `id`, or `none`: for walking them, from `none` on.
    [[nodiscard]] EventId next_older(EventId id) const noexcept;
    /// Nothing if it was not delivered, or not in a frame of the history.
    [[nodiscard]] std::optional<DispatchInfo> dispatch_of(EventId id) const noexcept;
    /// Its dispatch's `time`, or 0; quicker than `dispatch_of`.
    [[nodiscard]] Duration handler_time(EventId id) const noexcept;
    /// In call order.
    [[nodiscard]] std::vector<CallInfo> calls(EventId id) const;
    /// A frame's timeline: its deliveries, sends included, in order of their start.
    [[nodiscard]] std::uint64_t dispatch_count(FrameId frame) const noexcept;
    /// `index` must be below `dispatch_count(frame)`.
    [[nodiscard]] DispatchInfo dispatch_at(FrameId frame, std::uint64_t index) const noexcept;
    /// What `filter` needs to know of `event`. `depth` is the queue's as the drain of the event's last frame began.
    [[nodiscard]] EventFacts facts(const EventInfo& event, const Filter& filter) const noexcept;
    [[nodiscard]] bool matches(const EventInfo& event, const Filter& filter) const noexcept;

    // The queue

    [[nodiscard]] const QueueInfo& queue() const noexcept;
    /// `index` must be below `queue().listed`.
    [[nodiscard]] EventId queued_at(std::uint64_t index) const noexcept;
    /// The inverse, or nothing if the event does not wait.
    [[nodiscard]] std::optional<std::uint64_t> queue_position(EventId id) const noexcept;

    struct State;

private:
    std::unique_ptr<State> state_;
};

/// Names the first thing that differs between two models, or gives nothing if they are equal. What an observer may
/// do to its source (`Capabilities`) is not compared. Costs in proportion to the history.
[[nodiscard]] std::optional<std::string> first_difference(const Model& a, const Model& b);

inline bool operator==(const Model& a, const Model& b) {
    return !first_difference(a, b);
}

} // namespace evscope
