// Handles to a handler and to a delayed post. Both may outlive their bus.
#pragma once

#include <evscope/detail/engine.hpp>

namespace evscope {

struct SubscribeOptions {
    Owner owner;
    bool once = false; ///< Unsubscribes just before the first call.
};

namespace detail {

struct Subscriber;

/// A handler on its way into the bus, which builds its own copy from `source`.
struct HandlerSpec {
    void (*call)(void* handler, const void* payload);
    Streak* streak;
    void (*construct)(void* storage, void* source);
    void (*destroy)(void* handler) noexcept;
    std::size_t size;
    std::size_t alignment;
    void* source;
    Module* module;
};

template <class Payload, class Handler>
EVSCOPE_ALWAYS_INLINE void call_handler(void* self, [[maybe_unused]] const void* payload) {
    if constexpr (std::is_invocable_v<Handler&, const Payload&> && !std::is_same_v<Payload, NoPayload>) {
        (*static_cast<Handler*>(self))(*static_cast<const Payload*>(payload));
    } else if constexpr (std::is_invocable_v<Handler&>) {
        (*static_cast<Handler*>(self))();
    }
}

/// Saves an indirect call for each event, and the wait for each record's size before the next can be read.
template <class Payload, class Handler> void call_streak(void* self, Run& run, std::byte* record) {
    const auto header = load<std::uint64_t>(record);
    const std::size_t size = load<RecordHeader>(record).size;
    std::atomic<std::uint64_t>& popped = *run.popped;
    std::uint64_t count = popped.load(std::memory_order_relaxed);
    do {
        run.current = record;
        popped.store(++count, std::memory_order_release);
        call_handler<Payload, Handler>(self, record + sizeof header);
        record += size;
    } while (EVSCOPE_LIKELY(count < run.limit) && EVSCOPE_LIKELY(load<std::uint64_t>(record) == header));
}

template <class Payload, class Handler> HandlerSpec handler_spec(Handler& handler) noexcept {
    Streak* streak = nullptr;
    if constexpr (storage_of<Payload>() != Storage::parcel) {
        streak = &call_streak<Payload, Handler>;
    }
    return {[](void* self, const void* payload) { call_handler<Payload, Handler>(self, payload); },
            streak,
            [](void* storage, void* source) { ::new (storage) Handler(std::move(*static_cast<Handler*>(source))); },
            [](void* self) noexcept { static_cast<Handler*>(self)->~Handler(); },
            sizeof(Handler),
            alignof(Handler),
            &handler,
            &this_module};
}

} // namespace detail

/// Owns a handler's place on the bus. Use it on the bus's thread; reset elsewhere, it is a reported error and takes
/// effect at the next drain.
class [[nodiscard]] Subscription {
public:
    Subscription() = default;
    Subscription(detail::CoreRef core, detail::Subscriber* subscriber, std::uint64_t serial) noexcept
        : core_{std::move(core)}, subscriber_{subscriber}, serial_{serial} {}
    Subscription(Subscription&& other) noexcept = default;
    Subscription& operator=(Subscription&& other) noexcept;
    ~Subscription() { reset(); }

    /// The handler is not called again. It is destroyed now, or when the delivery that it is part of ends.
    void reset() noexcept;
    /// Leaves the handler subscribed for as long as the bus lives, or until its owner is unsubscribed.
    void detach() noexcept { core_ = {}; }
    [[nodiscard]] bool active() const noexcept;

private:
    detail::CoreRef core_;
    detail::Subscriber* subscriber_ = nullptr;
    std::uint64_t serial_ = 0;
};

/// A delayed post. Dropping the handle does not cancel it. Safe on any thread.
class Timer {
public:
    Timer() = default;
    explicit Timer(detail::TimerState* adopted) noexcept : state_{adopted} {}
    Timer(const Timer& other) noexcept;
    Timer(Timer&& other) noexcept : state_{std::exchange(other.state_, nullptr)} {}
    Timer& operator=(Timer other) noexcept {
        std::swap(state_, other.state_);
        return *this;
    }
    ~Timer();

    /// Whether this stopped the event; false once it has joined the queue.
    bool cancel() noexcept;
    [[nodiscard]] bool pending() const noexcept;

private:
    detail::TimerState* state_ = nullptr;
};

namespace detail {
Subscription subscribe(ChannelHead& channel, std::string_view name, const HandlerSpec& handler,
                       const SubscribeOptions& options, std::source_location site);
} // namespace detail

} // namespace evscope
