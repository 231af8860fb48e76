// What an observer is told. Records hold no pointer into the game. Enumerators' values are stored in captures.
#pragma once

#include <evscope/delivery.hpp>
#include <evscope/schema.hpp>
#include <evscope/types.hpp>

#include <array>
#include <string>

namespace evscope {

/// Counts up from 1 on each bus.
enum class SiteId : std::uint32_t { none };
/// 0 is the bus's own thread; others count up from 1, and those past 65,534 share the last.
enum class ThreadId : std::uint16_t { bus };
/// Chosen by the debugger that sets the breakpoint.
enum class BreakpointId : std::uint32_t {};

/// Time since the bus was first observed.
using Timestamp = Duration;

enum class Level : std::uint8_t {
    counters, ///< Exact counts and drains; a sample of handler times; no events.
    trace,    ///< Every event.
};

/// What a source can be told to do. A foreign bus offers only some.
struct Capabilities {
    bool cap = true;
    bool budget = true;
    bool category_tuning = true;
    bool hold = true; ///< Also stepping and breakpoints.
    bool mute = true;
    bool post = true;
    friend bool operator==(const Capabilities&, const Capabilities&) = default;
};

/// Opens every observer's stream.
struct SourceRecord {
    std::string name;
    Capabilities capabilities; ///< All false for a read-only observer.
    Level level = Level::trace;
    friend bool operator==(const SourceRecord&, const SourceRecord&) = default;
};

/// The bus's settings: sent first, and again whenever one changes.
struct SettingsRecord {
    std::uint64_t max_per_frame = 0;
    Duration time_budget{}; ///< 0: none.
    std::uint64_t capacity = 0;
    bool held = false;
    friend bool operator==(const SettingsRecord&, const SettingsRecord&) = default;
};

/// Sent when a category appears, and again whenever any of this changes.
struct CategoryRecord {
    CategoryId id{};
    std::string name;
    std::string type_name; ///< Empty while no type is declared.
    FieldType schema;
    Priority priority = Priority::normal;
    std::uint64_t limit = 0; ///< 0: none.
    Overflow overflow = Overflow::refuse;
    bool muted = false;
    bool postable = false; ///< A debugger can build this payload from its fields.
    friend bool operator==(const CategoryRecord&, const CategoryRecord&) = default;
};

struct SiteRecord {
    SiteId id{};
    std::string file;
    std::string function;
    std::uint32_t line = 0;
    friend bool operator==(const SiteRecord&, const SiteRecord&) = default;
};

/// Sent before an owner's first use, and again if its name changes or it has long been unused.
struct OwnerRecord {
    OwnerId id = OwnerId::none;
    std::string name;
    friend bool operator==(const OwnerRecord&, const OwnerRecord&) = default;
};

/// Sent when a subscriber joins, and again when it is muted, unmuted or leaves. Ids rise in call order.
struct SubscriberRecord {
    SubscriberId id{};
    CategoryId category{};
    std::string name;
    std::string pattern;                 ///< The wildcard that it came from, or empty.
    MailboxId mailbox = MailboxId::none; ///< `none` for a handler.
    OwnerId owner = OwnerId::none;
    SiteId site{};
    bool once = false;
    bool typed = true; ///< Takes the payload, so it does not hear untyped messages.
    bool muted = false;
    bool active = true;
    friend bool operator==(const SubscriberRecord&, const SubscriberRecord&) = default;
};

/// A mailbox's state, sent in each frame in which it changed or was read. Counts are totals over its life.
struct MailboxRecord {
    MailboxId id{};
    std::string name;
    std::uint64_t capacity = 0;
    std::uint64_t delivered = 0; ///< Includes what was then dropped.
    std::uint64_t read = 0;
    std::uint64_t dropped = 0;
    std::uint64_t reads = 0; ///< Calls of `get`.
    EventId oldest_unread{}; ///< `none` if it is empty, or that message was not observed.
    bool alive = true;
    friend bool operator==(const MailboxRecord&, const MailboxRecord&) = default;
};

/// One post, send or publish, recorded before coalescing or refusal. Ids rise by one from record to record.
struct PostRecord {
    EventId id{};
    EventId cause{}; ///< The event whose handler made the call, or set the timer.
    OwnerId owner = OwnerId::none;
    std::uint64_t key = 0; ///< For `post_latest` and `post_merged`. For a timer, the frames since it was set.
    CategoryId category{};
    SiteId site{};
    std::uint32_t payload_size = 0; ///< Payloads lie end to end in the batch, in the order of their posts.
    std::uint32_t phase = 0;        ///< How many queued events this frame's drain had begun: 0 before it.
    ThreadId thread{};
    Method method = Method::post;
    Priority priority = Priority::normal;
    bool untyped = false; ///< The payload follows `message_schema()`, not its category's.
    friend bool operator==(const PostRecord&, const PostRecord&) = default;
};

/// An event that was waiting when a stream began or resumed. `post.id` may be lower than ids already seen.
struct BacklogRecord {
    PostRecord post;
    FrameId posted{};
    friend bool operator==(const BacklogRecord&, const BacklogRecord&) = default;
};

/// The start of an event's delivery. A send made by a handler comes after the event that it is nested in.
struct DispatchRecord {
    EventId event{};
    Timestamp start{};
    std::uint8_t depth = 0; ///< How many deliveries it is nested in.
    Outcome outcome = Outcome::handled;
    friend bool operator==(const DispatchRecord&, const DispatchRecord&) = default;
};

/// One subscriber's turn, recorded when it returns. It began when its event's previous call ended, or with the
/// dispatch, and its time includes nested sends. At the counters level these are a sample, with no event.
struct CallRecord {
    EventId event{};
    SubscriberId subscriber{};
    Duration time{};
    friend bool operator==(const CallRecord&, const CallRecord&) = default;
};

/// An event that ended without a dispatch.
struct FateRecord {
    EventId event{};
    Outcome outcome = Outcome::refused;
    EventId survivor{}; ///< For `coalesced`: the waiting event that took its value.
    friend bool operator==(const FateRecord&, const FateRecord&) = default;
};

/// One category's exact counts over one batch; absent if all but `queued` would be 0. Summed over a stream,
/// posted = dispatched + coalesced + dropped + the last `queued`. A stream's first batch counts the backlog as posted.
struct CountRecord {
    CategoryId category{};
    std::uint64_t posted = 0;
    std::uint64_t dispatched = 0;
    std::uint64_t coalesced = 0;
    std::uint64_t dropped = 0;
    std::uint64_t queued = 0;    ///< At the end of the batch.
    std::uint64_t sent = 0;      ///< Sends and publishes.
    std::uint64_t unheard = 0;   ///< Of those dispatched or sent.
    std::uint64_t muted = 0;     ///< Of those dispatched or sent.
    std::uint64_t cancelled = 0; ///< Timers that never came due; not part of `posted`.
    std::uint64_t wait_total = 0;
    std::uint64_t wait_max = 0;
    Duration handler_time{}; ///< Estimated from the sample at the counters level.
    friend bool operator==(const CountRecord&, const CountRecord&) = default;
};

/// One subscriber's calls in one batch. If it has several of these, they add up.
struct CallCountRecord {
    SubscriberId subscriber{};
    std::uint64_t calls = 0;
    friend bool operator==(const CallCountRecord&, const CallCountRecord&) = default;
};

/// The end of a frame.
struct DrainRecord {
    Timestamp start{};
    Duration time{};
    Duration budget{};
    std::uint64_t cap = 0;
    std::uint64_t dispatched = 0;
    std::uint64_t remaining = 0;
    Frames oldest_wait;                                     ///< Of the events that remain, this drain included.
    std::array<std::uint8_t, priority_count> passed_over{}; ///< The Scheduler's state after this drain.
    StopReason stopped = StopReason::empty;
    friend bool operator==(const DrainRecord&, const DrainRecord&) = default;
};

enum class NoticeKind : std::uint8_t {
    error,      ///< The bus reported an error to the game.
    rejected,   ///< A command could not be carried out.
    breakpoint, ///< A breakpoint stopped the drain before `event`.
};

struct NoticeRecord {
    NoticeKind kind = NoticeKind::error;
    std::string text;
    EventId event{};
    friend bool operator==(const NoticeRecord&, const NoticeRecord&) = default;
};

} // namespace evscope
