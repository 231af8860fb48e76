// A bus's state. Its functions are grouped below by the file that defines them.
#pragma once

#include "mailbox_state.hpp"
#include "timers.hpp"

#include <evscope/scheduler.hpp>

#include <deque>
#include <unordered_map>

namespace evscope::detail {

/// What other threads have left for the bus's thread.
struct Inbox {
    alignas(64) std::atomic<bool> locked{false};
    std::atomic<bool> pending{false};
    bool closed = false;
    Envelopes envelopes;
    std::size_t accepted = 0;  ///< Events here that count against the capacity.
    std::size_t undecided = 0; ///< Events here that may yet be coalesced or refused.
    std::size_t credit = 0;    ///< How many more are known to fit.
    std::size_t depth_once_taken =
        0;                   ///< While the bus's thread moves envelopes to the lanes: the depth that it will reach.
    std::uint64_t round = 1; ///< Counts the times that it was emptied.
    std::vector<Channel*> refusing;

    /// The bus's thread alone uses these.
    alignas(64) Envelopes taken;
    std::size_t taken_done = 0;    ///< The offset of the envelope that is next, or partly opened.
    std::size_t contents_done = 0; ///< Of that envelope.
};

/// How an event comes to the queue.
struct Arrival {
    Posting posting;
    bool accepted = false; ///< Another thread was already told `queued`.
    const Merger* merger = nullptr;
    bool refused = false; ///< Another thread was already told `full`.

    [[nodiscard]] bool keyed() const noexcept {
        return posting.method == Method::post_latest || posting.method == Method::post_merged;
    }
};

/// The functions that targets are made of. A bus uses those of the module that made it, since a plugin's may unload.
struct Deliverers;

struct Core final : CoreHead, Controls {
    Core(const BusOptions& options, Module& home_module);
    Core(const Core&) = delete;
    Core& operator=(const Core&) = delete;
    ~Core() = default;

    // The drain loop's state comes first, to share cache lines with `sending`.
    Run run;
    Lane* running = nullptr;
    std::vector<Target> targets;  ///< By slot.
    std::vector<Streak*> streaks; ///< By slot: null unless the target is one handler.
    std::size_t skipped = 0;      ///< Dead records and marks that the run has passed.
    std::size_t unheard = 0;
    std::size_t nested_sends = 0;
    bool draining = false;
    std::optional<Level> level;      ///< None while it is not observed.
    std::atomic<bool> hooked{false}; ///< Whether `hooks` may be read.
    std::shared_ptr<Hooks> hooks;
    bool reporting = false;
    std::atomic<bool> held{false};
    std::atomic<bool> closed{false};
    Scheduler scheduler;
    FrameId frame_id{};
    std::int64_t drains_begun = 0;
    std::atomic<std::size_t> max_per_frame;
    std::atomic<Duration> time_budget{};
    std::size_t capacity;
    std::array<Lane, priority_count> lanes;
    LaneHead no_room;
    TimerHeap frame_timers;
    TimerHeap clock_timers;
    ParcelPool parcels;
    Inbox inbox;

    std::vector<std::unique_ptr<Channel>> channels;
    std::unordered_map<std::string_view, Channel*> channels_by_name;
    std::deque<Subscriber> subscribers;
    std::vector<Subscriber*> spare_subscribers;
    std::vector<Subscriber*> wildcards; ///< In subscription order.
    std::vector<Subscriber*> departed;  ///< Left during a delivery that may be running them.
    std::vector<Channel*> untidy_channels;
    std::unordered_map<OwnerId, Subscriber*> subscribers_by_owner;
    std::uint64_t last_serial = 0;
    std::uint64_t last_subscriber_id = 0;
    std::vector<MailboxState*> mailboxes;
    std::uint64_t last_mailbox_id = 0;
    const Deliverers* deliverers = nullptr;
    std::vector<Channel*> tallied; ///< Those whose tally is not empty.
    std::size_t untimed = 0;       ///< Dispatches counted in bulk that the hooks' sampling has yet to hear of.
    Module* home;
    std::vector<Module*> modules;
    CoreRef until_torn_down; ///< Set while a destroyed bus waits for a delivery to end.

    const std::string name;
    std::function<void(const Error&)> on_error;
    std::function<Duration()> timer_clock;
    std::function<Duration()> budget_clock;
    std::array<Throttle, raw(ErrorKind::payload_lost) + 1> throttles;
    std::atomic<std::size_t> references{0};

    [[nodiscard]] bool on_thread() const noexcept { return is_this_thread(thread); }
    [[nodiscard]] bool observed() const noexcept { return EVSCOPE_INSTRUMENT != 0 && level.has_value(); }
    [[nodiscard]] bool traced() const noexcept { return EVSCOPE_INSTRUMENT != 0 && level == Level::trace; }
    [[nodiscard]] bool counting() const noexcept { return EVSCOPE_INSTRUMENT != 0 && level == Level::counters; }
    /// Of the event that is being dispatched.
    [[nodiscard]] Frames current_wait() const noexcept { return {raw(frame_id) - raw(running->head_frame)}; }
    [[nodiscard]] bool delivering() const noexcept { return draining || sending != nullptr || nested_sends != 0; }
    [[nodiscard]] std::size_t depth() const noexcept { return lanes[0].depth() + lanes[1].depth() + lanes[2].depth(); }
    [[nodiscard]] Lane& lane(Priority priority) noexcept { return lanes[raw(priority)]; }
    [[nodiscard]] Channel& channel_at(Record record) noexcept {
        Parcel* const parcel = record.parcel();
        return parcel != nullptr ? channel_of(*parcel->channel) : *channels[record.slot() - first_category_slot];
    }

    /// The event in a record that stays in the queue.
    [[nodiscard]] Event peek(Record record) noexcept {
        if (Parcel* const parcel = record.parcel()) {
            ++parcel->references;
            return Event{ParcelRef{parcel}};
        }
        return {channel_at(record), record.contents()};
    }

    /// The event in a record that has just been popped.
    EVSCOPE_ALWAYS_INLINE Event take(Record record) noexcept {
        if (Parcel* const parcel = record.parcel()) {
            channel_of(*parcel->channel).forget(parcel);
            return Event{ParcelRef{parcel}};
        }
        return {channel_at(record), record.contents()};
    }

    /// Whether `call` may go ahead: the bus is alive and this is its thread. The latter is reported.
    bool check_thread(std::string_view call) {
        if (!on_thread()) [[unlikely]] {
            report_wrong_thread(call);
            return false;
        }
        return !closed.load(std::memory_order_relaxed);
    }

    /// A run does not move its lane's head for each event.
    void update_head() const noexcept {
        if (run.current != nullptr) {
            running->head = run.current + Record{run.current}.size();
        }
    }

    /// Ends the run after the event in hand, so that the drain looks at the queue and the targets afresh.
    void interrupt() noexcept {
        update_head();
        run.limit = 0;
    }

    // lifetime.cpp
    /// Under the inbox's lock.
    void update_gates() noexcept;
    void close();
    void stop_observing();
    void tear_down();
    void note_module(Module& module);
    void unload(Module& module);
    void shrink();

    // errors.cpp
    void report(ErrorKind kind, std::string_view category, const std::string& what);
    EVSCOPE_COLD void report_wrong_thread(std::string_view call);
    EVSCOPE_COLD void report_drops(Channel& channel);
    bool check_count(std::string_view setting, std::size_t value, std::size_t least = 0);

    // channels.cpp
    [[nodiscard]] Channel* find_channel(std::string_view category) const;
    /// Finds or makes it; null, and reported, past `max_categories`.
    Channel* channel_named(std::string_view category);
    void change_priority(Channel& channel, Priority priority);
    void change_limit(Channel& channel, std::size_t events, Overflow overflow);
    void announce(const Channel& channel);

    // subscribers.cpp
    Subscriber& new_subscriber(Subscriber::Kind kind, const HandlerSpec* handler);
    Subscription enrol(Subscriber& subscriber, std::string_view label, const Origin& origin);
    void seat(Subscriber& subscriber, Channel& channel);
    void seat_by_pattern(Subscriber& subscriber, std::string_view pattern);
    void remove(Subscriber& subscriber);
    void tidy_subscribers();
    void announce(const Channel& channel, const Link& link, bool active);

    // posting.cpp
    PostResult accept(Event&& event, const Arrival& arrival);
    /// Drops a channel's waiting events, or with null all of them.
    std::size_t remove_queued(const Channel* channel);
    /// Writes each lane afresh without its dead records, and with blank tickets if asked.
    void rebuild_lanes(bool new_tickets);
    void compact_if_mostly_dead();
    using KeysByRecord = std::unordered_map<const std::byte*, KeyEntry*>;
    [[nodiscard]] KeysByRecord waiting_keys();
    void share_out_room() noexcept;

    // inbox.cpp
    PostResult post_bytes_from_elsewhere(Channel& channel, const void* payload, const Origin& origin);
    /// The event is in a parcel.
    PostResult post_from_elsewhere(Event&& event, const Arrival& arrival);
    PostResult post_by_name_from_elsewhere(ParcelRef parcel, const Origin& origin);
    /// Asks the bus's thread to act on `subject`. False if the bus is closed.
    bool request(Envelope::Kind kind, void* subject, std::uint64_t serial = 0);
    void collect_inbox() {
        if (inbox.pending.load(std::memory_order_relaxed)) [[unlikely]] {
            empty_inbox();
        }
    }
    void empty_inbox();

    // timers.cpp
    void schedule(TimerState* timer);
    void fire_due_timers();
    void discard_cancelled(TimerState& timer);

    // delivery.cpp
    void init_targets();
    void retarget(Channel& channel);
    /// Runs the event's subscribers, and rethrows their first exception. There is a ticket if `Observed`.
    template <bool Observed> void deliver(Event& event, const Ticket* ticket, Frames wait, bool queued);
    void send(Event&& event, const Posting& posting);

    // counting.cpp
    /// Counts what was queued since it was last called. It must come before any of that leaves the queue.
    void count_posts();
    /// For the caller to add a post or a dispatch to.
    EVSCOPE_ALWAYS_INLINE Tally& tally(Channel& channel) {
        if ((channel.tally.posted | channel.tally.dispatched) == 0) [[unlikely]] {
            tallied.push_back(&channel);
        }
        return channel.tally;
    }
    EVSCOPE_ALWAYS_INLINE void count_dispatches(Channel& channel, std::uint64_t events) {
        Tally& counts = tally(channel);
        counts.dispatched += events;
        untimed += events;
        if (const std::uint64_t wait = current_wait().count; wait != 0) {
            counts.wait_total += wait * events;
            counts.wait_max = std::max(counts.wait_max, wait);
        }
    }
    void report_calls(Link& link);
    void report_tallies();

    // drain.cpp
    DrainStats drain();

    // mailbox.cpp
    void report_mailbox(MailboxState& mailbox, bool alive, bool even_if_unchanged);

    // controls.cpp
    std::shared_ptr<Hooks> install(std::shared_ptr<Hooks> candidate) override;
    [[nodiscard]] bool available() const noexcept override { return on_thread() && !delivering() && !reporting; }
    [[nodiscard]] Capabilities capabilities() const noexcept override { return {}; }
    [[nodiscard]] FrameId frame() const noexcept override { return frame_id; }
    void set_level(std::optional<Level> next) override;
    void report_names() override;
    void report_changes() override;
    void report_backlog() override;
    void set_max_per_frame(std::size_t events) override;
    void set_time_budget(Duration budget) override;
    void set_held(bool now_held) override;
    bool set_priority(CategoryId category, Priority priority) override;
    bool set_limit(CategoryId category, std::size_t events, Overflow overflow) override;
    bool mute(CategoryId category, bool muted) override;
    bool mute(SubscriberId subscriber, bool muted) override;
    bool post(CategoryId category, std::span<const std::byte> payload, bool untyped) override;
    void announce_settings();
};

/// A category's streak at the counters level. Its context is the channel.
Streak counted_streak;

inline Core* CoreRef::get() const noexcept {
    return static_cast<Core*>(core_);
}

inline std::string_view or_default(std::string_view category) noexcept {
    return category.empty() ? "default" : category;
}

} // namespace evscope::detail
