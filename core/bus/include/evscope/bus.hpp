// The event bus. This header brings in all that gameplay code needs.
#pragma once

#include <evscope/category.hpp>
#include <evscope/mailbox.hpp>
#include <evscope/producer.hpp>

#include <functional>

namespace evscope {

/// The most that `max_per_frame`, `capacity` or a category's limit may be.
inline constexpr std::size_t max_event_count = 1'000'000'000;
inline constexpr std::size_t max_categories = 1'000'000;
/// A send inside this many others is refused.
inline constexpr std::size_t max_send_depth = 64;

enum class ErrorKind : std::uint8_t {
    full,          ///< The bus, a category or a mailbox refused or evicted events.
    type_mismatch, ///< A category was asked for with a second payload type.
    nested_drain,
    send_too_deep,
    wrong_thread,
    bad_argument,
    payload_lost, ///< A payload's code was unloaded, or a mailbox was sent one that can't be copied.
};

/// The views last until the callback returns.
struct Error {
    ErrorKind kind = ErrorKind::full;
    std::string_view message;  ///< Whole, with the cause and the cure.
    std::string_view category; ///< Empty if it concerns none.
};

struct BusOptions {
    std::string_view name = "bus";
    Count max_per_frame = 20; ///< 0 holds the queue.
    Count capacity = std::size_t{1} << 20U;
    Duration time_budget{}; ///< 0: none.
    /// By default errors go to stderr. `full` is reported at most once a second for each category or mailbox, and any
    /// other kind as often after its first 16. `wrong_thread` is reported on that thread, the rest on the bus's.
    /// The callback may use the bus, and must not throw.
    std::function<void(const Error&)> on_error;
    /// The time that `post_after` counts in, such as game time. By default the steady clock.
    std::function<Duration()> timer_clock;
    /// The time that the budget counts in. By default the steady clock.
    std::function<Duration()> budget_clock;
};

namespace detail {
/// The setting is in the name, so that code built with the other one does not link.
#if EVSCOPE_INSTRUMENT
#define EVSCOPE_OPEN_BUS open_bus_built_with_EVSCOPE_INSTRUMENT_ON
#define EVSCOPE_DECLARE_CATEGORY declare_category_built_with_EVSCOPE_INSTRUMENT_ON
#else
#define EVSCOPE_OPEN_BUS open_bus_built_with_EVSCOPE_INSTRUMENT_OFF
#define EVSCOPE_DECLARE_CATEGORY declare_category_built_with_EVSCOPE_INSTRUMENT_OFF
#endif
CoreRef EVSCOPE_OPEN_BUS(const BusOptions& options, Module& home);
ChannelHead* EVSCOPE_DECLARE_CATEGORY(CoreHead& core, std::string_view name, const PayloadType& type,
                                      const CategoryOptions& options, Module& module);
} // namespace detail

class Controls;

/// A bus belongs to the thread that made it. A call that is not marked "any thread" is a reported error elsewhere,
/// and does nothing. Wherever a category is named, the empty name means "default".
class Bus {
public:
    using Site = std::source_location;

    Bus() : Bus{BusOptions{}} {}
    explicit Bus(const BusOptions& options) : core_{detail::EVSCOPE_OPEN_BUS(options, detail::this_module)} {}
    Bus(const Bus&) = delete;
    Bus& operator=(const Bus&) = delete;
    /// Destroys waiting payloads and all handlers. A handler may do this too.
    ~Bus();

    /// Declares the category, or finds it. Asking with a second payload type is a reported error, and gives a handle
    /// that is false.
    template <class T = void> Category<T> category(std::string_view name, const CategoryOptions& options = {}) {
        const detail::PayloadType& type = detail::payload_type<typename Category<T>::Payload>;
        auto* const channel = detail::EVSCOPE_DECLARE_CATEGORY(*core_.head(), name, type, options, detail::this_module);
        return channel != nullptr ? Category<T>{core_, channel} : Category<T>{};
    }

    /// Handles up to `max_per_frame` waiting events. If a handler throws, that event's other handlers still run, and
    /// then the first exception leaves.
    DrainStats drain();

    /// `handler(const Message&)` hears every event, typed or not, of the categories that `pattern` covers, present
    /// and future: `combat.*`, `*`, or one name.
    template <class Handler>
    Subscription subscribe(std::string_view pattern, std::string_view name, Handler handler,
                           const SubscribeOptions& options = {}, Site site = Site::current()) {
        static_assert(std::is_invocable_v<Handler&, const Message&>,
                      "evscope: a handler that is subscribed by name takes const evscope::Message&");
        return subscribe_to_pattern(pattern, name, detail::handler_spec<Message>(handler), options, site);
    }

    /// The mailbox gets each message once, however many of its patterns cover it.
    void subscribe(Mailbox& mailbox, std::string_view pattern = {}, Site site = Site::current());
    void unsubscribe(Mailbox& mailbox, std::string_view pattern);
    void unsubscribe(Mailbox& mailbox);
    /// Ends every subscription of this owner, its mailboxes' too, and returns how many.
    std::size_t unsubscribe(OwnerId owner);

    /// Delivers an untyped message at once, to mailboxes and to handlers that take a Message.
    template <class... Args> void publish(MessageText text, std::string_view category = {}, const Args&... args) {
        detail::with_untyped([&](const detail::Untyped& message) { publish_untyped(message, text.site); }, text.text,
                             category, args...);
    }

    /// As `publish`, but queued for a drain. Any thread.
    template <class... Args> PostResult post(MessageText text, std::string_view category = {}, const Args&... args) {
        return detail::with_untyped([&](const detail::Untyped& message) { return post_untyped(message, text.site); },
                                    text.text, category, args...);
    }

    /// Cap and budget take effect at the next drain.
    void set_max_per_frame(Count events);
    void set_time_budget(Duration budget);
    /// For events posted from now on. It may come before the category is declared, and then outranks its options.
    void set_priority(std::string_view category, Priority priority);
    /// As `set_priority`. Events already over the limit stay. 0 lifts it.
    void set_limit(std::string_view category, Count events, Overflow overflow = Overflow::refuse);

    /// These six are safe on any thread.
    [[nodiscard]] std::string_view name() const noexcept;
    [[nodiscard]] std::size_t max_per_frame() const noexcept;
    [[nodiscard]] Duration time_budget() const noexcept;
    [[nodiscard]] std::size_t capacity() const noexcept;
    [[nodiscard]] std::size_t depth() const noexcept;
    /// Whether a debugger holds the queue, so that the game can pause itself. It should go on calling `drain`.
    [[nodiscard]] bool held() const noexcept;

    /// Gives back the memory that a burst took.
    void shrink();
    /// Makes the calling thread the bus's. The old one must have finished with it, as after a join.
    void move_to_this_thread();

    /// For observers: see hooks.hpp.
    [[nodiscard]] Controls& controls() noexcept;

private:
    friend class Producer;

    Subscription subscribe_to_pattern(std::string_view pattern, std::string_view name,
                                      const detail::HandlerSpec& handler, const SubscribeOptions& options, Site site);
    void publish_untyped(const detail::Untyped& message, Site site);
    PostResult post_untyped(const detail::Untyped& message, Site site);

    detail::CoreRef core_;
};

} // namespace evscope
