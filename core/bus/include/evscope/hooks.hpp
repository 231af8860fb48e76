// All that a bus knows of its observers (Hooks), and all that they can do to it (Controls).
#pragma once

#include <evscope/detail/engine.hpp>
#include <evscope/records.hpp>

#include <memory>
#include <optional>

namespace evscope {

/// A payload that can write its described fields. Valid only during the hook that it is passed to.
class PayloadView {
public:
    using Encoder = decltype(detail::PayloadType::encode);

    PayloadView() = default;
    template <class T> PayloadView(const T* payload, Encoder encoder) noexcept : payload_{payload}, encoder_{encoder} {}

    void write(detail::ByteBuffer& out) const {
        if (encoder_ != nullptr && payload_ != nullptr) {
            encoder_(payload_, out);
        }
    }

private:
    const void* payload_ = nullptr;
    Encoder encoder_ = nullptr;
};

/// What the observer wants kept with a waiting event, and handed back when it is dispatched or listed.
struct Ticket {
    EventId id{};
    EventId cause{};
    OwnerId owner = OwnerId::none;
    SiteId site{};
    ThreadId thread{};
    Method method = Method::post;
};

/// The event that a hook is about.
struct EventView {
    CategoryId category{};
    Priority priority = Priority::normal;
    bool untyped = false;
    PayloadView payload;
};

/// How an event was sent.
struct Posting {
    const detail::Origin& origin;
    Method method = Method::post;
    detail::ThreadToken thread{}; ///< `none` for the bus's own.
    std::uint64_t key = 0;
    EventId cause{}; ///< For a timer: the event that was being handled when it was set.
};

/// A subscriber, with a scratch number that lets the observer count its calls without a lookup.
struct Listener {
    SubscriberId id{};
    std::uint32_t hint = 0;
};

/// Called on the bus's thread. While the bus is not observed, only `drain_starting`, `module_unloading` and `closing`
/// are.
class Hooks {
public:
    virtual ~Hooks() = default;

    virtual void settings_changed(const SettingsRecord& settings) = 0;
    virtual void category_changed(const CategoryRecord& category) = 0;
    virtual void subscriber_changed(SubscriberRecord subscriber, const detail::Origin& origin) = 0;
    virtual void mailbox_changed(const MailboxRecord& mailbox) = 0;
    /// One event of the backlog. An empty ticket is filled in.
    virtual void waiting(Ticket& ticket, const EventView& event, std::uint64_t key, FrameId posted) = 0;

    /// Before coalescing or refusal. The ticket is empty.
    virtual void posted(Ticket& ticket, const EventView& event, const Posting& posting) = 0;
    /// The commonest case of `posted`, at a quarter less cost: a typed `post` on the bus's thread, while it is traced.
    virtual void posted_plainly(Ticket& ticket, CategoryId category, Priority priority, PayloadView payload,
                                const detail::Origin& origin) = 0;
    virtual void ended(EventId event, CategoryId category, Outcome outcome, EventId survivor) = 0;
    /// Posts that other threads had refused, of which only the number is known.
    virtual void refused_elsewhere(CategoryId category, std::uint64_t count) = 0;
    [[nodiscard]] virtual EventId current_event() const = 0;

    /// Before anything else, with no delivery under way: the moment for commands. Returns whether a debugger holds,
    /// mutes or watches anything, so that `objection` must be asked before each event.
    virtual bool drain_starting() = 0;
    /// After timers and other threads' posts have joined the queue.
    virtual void drain_began() = 0;
    /// Why the next queued event must stay where it is, if it must. `again`: a breakpoint has stopped at it before.
    virtual std::optional<StopReason> objection(const Ticket& ticket, const EventView& event, Frames wait,
                                                std::size_t depth, bool again) = 0;
    /// `wait` is 0 for a send.
    virtual void delivery_began(const Ticket& ticket, CategoryId category, Frames wait) = 0;
    virtual void called(Listener& listener) = 0;
    virtual void delivery_ended(Outcome outcome) = 0;
    /// Those three around one handler, which it calls. The commonest delivery costs a third less this way.
    virtual void deliver_to_one(const Ticket& ticket, CategoryId category, Frames wait, Listener& listener,
                                const detail::Call& call) = 0;
    /// At the counters level, events may be reported with these two in place of the hooks above.
    virtual void counted_in_bulk(const CountRecord& posts_and_dispatches) = 0;
    virtual void called_in_bulk(Listener& listener, std::uint64_t calls) = 0;
    /// Notes deliveries that went by without hooks. Returns how many more may, before one is wanted for timing.
    virtual std::size_t went_untimed(std::size_t deliveries) = 0;
    /// The observer fills in the times.
    virtual void drain_ended(DrainRecord drain) = 0;

    virtual void error_reported(std::string_view message) = 0;
    /// The call sites seen so far may be gone from memory.
    virtual void module_unloading() = 0;
    virtual void closing() = 0;
};

/// Used on the bus's thread, with no delivery under way. Calls that name something say whether it exists.
class Controls {
public:
    /// Any thread: a bus has one set of hooks for life. Installs `candidate` if it has none, and returns that set.
    virtual std::shared_ptr<Hooks> install(std::shared_ptr<Hooks> candidate) = 0;

    /// Any thread: whether the rest may be called now.
    [[nodiscard]] virtual bool available() const noexcept = 0;
    [[nodiscard]] virtual Capabilities capabilities() const noexcept = 0;
    [[nodiscard]] virtual FrameId frame() const noexcept = 0;

    /// With no level, the bus is not observed. On rising to `trace`, waiting events get empty tickets.
    virtual void set_level(std::optional<Level> level) = 0;
    /// Tells the hooks the settings, and every category, subscriber and mailbox.
    virtual void report_names() = 0;
    /// Tells the hooks of the counts and mailboxes that changed since it was last called. Allowed during a delivery.
    virtual void report_changes() = 0;
    virtual void report_backlog() = 0;

    virtual void set_max_per_frame(std::size_t events) = 0;
    virtual void set_time_budget(Duration budget) = 0;
    virtual void set_held(bool held) = 0;
    virtual bool set_priority(CategoryId category, Priority priority) = 0;
    virtual bool set_limit(CategoryId category, std::size_t events, Overflow overflow) = 0;
    virtual bool mute(CategoryId category, bool muted) = 0;
    virtual bool mute(SubscriberId subscriber, bool muted) = 0;
    /// False if `payload` does not make a value of the category's type.
    virtual bool post(CategoryId category, std::span<const std::byte> payload, bool untyped) = 0;

protected:
    ~Controls() = default;
};

} // namespace evscope
