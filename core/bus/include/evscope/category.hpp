// A typed category: what gameplay code posts to, sends to and subscribes to.
#pragma once

#include <evscope/subscription.hpp>

namespace evscope {

/// What events are coalesced by: any integer or enum, usually an entity's id.
struct Key {
    std::uint64_t value;

    template <class T>
        requires std::is_integral_v<T> || std::is_enum_v<T>
    constexpr Key(T key) noexcept : value{static_cast<std::uint64_t>(key)} {}
};

/// A number of events, from any integer type. A negative one is out of every range, and reported as such.
struct Count {
    std::size_t value;

    template <class T>
        requires std::is_integral_v<T>
    constexpr Count(T count) noexcept : value{static_cast<std::size_t>(count)} {}
    constexpr operator std::size_t() const noexcept { return value; }
};

/// Used when a category is first declared, unless it was tuned before that.
struct CategoryOptions {
    Priority priority = Priority::normal;
    Count limit = 0; ///< The most events of this category that may wait. 0: only the bus's capacity applies.
    Overflow overflow = Overflow::refuse;
};

/// The part of a category's handle that does not depend on its payload.
class CategoryHandle {
public:
    /// False for a default handle, and for one whose declaration was refused. Such a handle delivers nothing.
    explicit operator bool() const noexcept { return core_.head() != nullptr; }
    [[nodiscard]] std::string_view name() const noexcept;
    /// As observers know it. Meaningless for a handle that is false.
    [[nodiscard]] CategoryId id() const noexcept;
    /// Events refused, evicted or cleared so far. Any thread; other threads' refusals count at once.
    [[nodiscard]] std::uint64_t dropped() const noexcept;
    /// Drops this category's queued events, and returns how many. Bus's thread; time grows with the queue.
    std::size_t clear() const;

protected:
    CategoryHandle() = default;
    CategoryHandle(detail::CoreRef core, detail::ChannelHead* channel) noexcept
        : core_{std::move(core)}, channel_{channel} {}

    [[nodiscard]] EVSCOPE_ALWAYS_INLINE bool
    is_open(std::atomic<detail::ThreadToken> detail::CoreHead::* gate) const noexcept {
        return EVSCOPE_LIKELY(core_.head() != nullptr) && detail::is_this_thread(core_.head()->*gate);
    }

    detail::CoreRef core_;
    detail::ChannelHead* channel_ = nullptr;

    friend class Producer;
};

/// A cheap, copyable handle, from `Bus::category`. The `post` family is safe on any thread; the rest belongs to the
/// bus's. Once the bus is gone, posts return `full` and sends do nothing. `Category<void>` has no payload.
template <class T = void> class Category : public CategoryHandle {
    static_assert(std::is_void_v<T> || (std::is_object_v<T> && !std::is_array_v<T> && !std::is_const_v<T>),
                  "evscope: a payload is a plain value type, not a reference, array, function or const type");

public:
    using Payload = std::conditional_t<std::is_void_v<T>, detail::NoPayload, std::decay_t<T>>;
    using Site = std::source_location;

    static_assert(std::is_move_constructible_v<Payload>, "evscope: a payload must be movable or copyable");
    static_assert(!std::is_same_v<Payload, const char*> && !std::is_same_v<Payload, char*>,
                  "evscope: a queued char* would dangle; use Category<std::string_view>, which copies the text");

    Category() = default;

    /// `handler` takes `const T&`, or nothing.
    template <class Handler>
    Subscription subscribe(std::string_view name, Handler handler, const SubscribeOptions& options = {},
                           Site site = Site::current()) const {
        static_assert(std::is_invocable_v<Handler&, const Payload&> || std::is_invocable_v<Handler&>,
                      "evscope: this handler cannot be called with the category's payload, as const T&");
        return *this ? detail::subscribe(*channel_, name, detail::handler_spec<Payload>(handler), options, site)
                     : Subscription{};
    }

    /// Calls a member function of `object`, which must outlive the subscription.
    template <class Object, class Member>
        requires std::is_member_function_pointer_v<Member>
    Subscription subscribe(std::string_view name, Object* object, Member member, const SubscribeOptions& options = {},
                           Site site = Site::current()) const {
        if constexpr (std::is_invocable_v<Member, Object*>) {
            return subscribe(name, [object, member] { (object->*member)(); }, options, site);
        } else {
            static_assert(std::is_invocable_v<Member, Object*, const Payload&>,
                          "evscope: this member function cannot be called with the category's payload, as const T&");
            return subscribe(name, [object, member](const Payload& event) { (object->*member)(event); }, options, site);
        }
    }

    /// Runs the handlers now. A mailbox gets a copy of an lvalue, and an rvalue itself.
    EVSCOPE_ALWAYS_INLINE void send(const Payload& event, Owner owner = {}, Site site = Site::current()) const {
        if (!sent_inline(event)) [[unlikely]] {
            send_through_library(event, {owner, site});
        }
    }

    EVSCOPE_ALWAYS_INLINE void send(Payload&& event, Owner owner = {}, Site site = Site::current()) const {
        if (!sent_inline(event)) [[unlikely]] {
            send_through_library(std::move(event), {owner, site});
        }
    }

    EVSCOPE_ALWAYS_INLINE void send(Site site = Site::current()) const
        requires std::is_void_v<T>
    {
        send({}, {}, site);
    }

    /// Queues the event for a drain.
    EVSCOPE_ALWAYS_INLINE PostResult post(Payload event, Owner owner = {}, Site site = Site::current()) const {
        if constexpr (storage == detail::Storage::parcel) {
            return *this ? detail::post_parcel(parcel(std::move(event)), {owner, site}) : PostResult::full;
        } else {
            if (posted_inline(event)) [[likely]] {
                return PostResult::queued;
            }
            // A second object, so that only this path puts the payload on the stack.
            const Payload spilled{std::move(event)};
            return *this ? detail::post_inline(*channel_, &spilled, {owner, site}) : PostResult::full;
        }
    }

    EVSCOPE_ALWAYS_INLINE PostResult post(Site site = Site::current()) const
        requires std::is_void_v<T>
    {
        return post({}, {}, site);
    }

    /// Keeps one waiting event for each key, in the first one's place, with the last one's value. On another thread
    /// the result is `queued`, and coalescing happens as the event joins the queue.
    EVSCOPE_ALWAYS_INLINE PostResult post_latest(Key key, Payload event, Owner owner = {},
                                                 Site site = Site::current()) const {
        if (void* const pending = find_pending(key)) {
            ::new (pending) Payload(std::move(event));
            return PostResult::coalesced;
        }
        return *this ? post_keyed(key, Payload(std::move(event)), nullptr, {owner, site}) : PostResult::full;
    }

    /// As `post_latest`, but `merge(T& pending, const T& next)` combines the two. It runs on the bus's thread, and
    /// must neither use the bus nor throw.
    template <class Merge>
    PostResult post_merged(Key key, Payload event, Merge merge, Owner owner = {}, Site site = Site::current()) const {
        static_assert(std::is_invocable_v<Merge&, Payload&, const Payload&>,
                      "evscope: a merge function takes (T& pending, const T& next)");
        static_assert(storage != detail::Storage::text, "evscope: a view can't hold merged text; use std::string");
        if (void* const pending = find_pending(key)) {
            merge(*static_cast<Payload*>(pending), std::as_const(event));
            return PostResult::coalesced;
        }
        if (!*this) {
            return PostResult::full;
        }
        detail::Merger merger{[](void* function, void* pending, const void* newer) {
                                  (*static_cast<Merge*>(function))(*static_cast<Payload*>(pending),
                                                                   *static_cast<const Payload*>(newer));
                              },
                              nullptr, &merge};
        if (!detail::is_this_thread(core_.head()->thread)) {
            merger.context = new Merge(std::move(merge));
            merger.destroy = [](void* function) { delete static_cast<Merge*>(function); };
        }
        return post_keyed(key, std::move(event), &merger, {owner, site});
    }

    /// Lets `delay` drains begin, and joins the queue at the start of the next.
    Timer post_after(Frames delay, Payload event, Owner owner = {}, Site site = Site::current()) const {
        return post_later({delay.count, true}, std::move(event), {owner, site});
    }

    /// Joins the queue at the start of the first drain that is at least `delay` later, on the bus's `timer_clock`.
    template <class Rep, class Period>
    Timer post_after(std::chrono::duration<Rep, Period> delay, Payload event, Owner owner = {},
                     Site site = Site::current()) const {
        constexpr double never = 4e18;
        const double wanted = std::chrono::duration<double, std::nano>{delay}.count();
        const double nanoseconds = wanted > never ? never : wanted;
        return post_later({wanted > 0 ? static_cast<std::uint64_t>(nanoseconds) : 0, false}, std::move(event),
                          {owner, site});
    }

    template <class Delay>
    Timer post_after(Delay delay, Site site = Site::current()) const
        requires std::is_void_v<T>
    {
        return post_after(delay, {}, {}, site);
    }

private:
    friend class Bus;
    static constexpr detail::Storage storage = detail::storage_of<Payload>();

    Category(detail::CoreRef core, detail::ChannelHead* channel) noexcept : CategoryHandle{std::move(core), channel} {}

    template <class From> detail::ParcelRef parcel(From&& event) const {
        return detail::make_parcel<Payload>(*channel_, std::forward<From>(event));
    }

    [[nodiscard]] EVSCOPE_ALWAYS_INLINE void* find_pending(Key key) const noexcept {
        return storage == detail::Storage::bytes && is_open(&detail::CoreHead::coalesce_gate)
                   ? channel_->inline_payload_of(key.value)
                   : nullptr;
    }

    PostResult post_keyed(Key key, Payload&& event, const detail::Merger* merger, const detail::Origin& origin) const {
        if constexpr (storage == detail::Storage::bytes) {
            return detail::post_keyed(*channel_, &event, key.value, merger, origin);
        } else {
            return detail::post_keyed(parcel(std::move(event)), key.value, merger, origin);
        }
    }

    Timer post_later(detail::Delay delay, Payload&& event, const detail::Origin& origin) const {
        return *this ? Timer{detail::post_later(parcel(std::move(event)), delay, origin)} : Timer{};
    }

    EVSCOPE_ALWAYS_INLINE bool posted_inline(Payload& event) const noexcept {
        std::size_t size = sizeof(detail::RecordHeader) + detail::padded(sizeof(Payload));
        if constexpr (storage == detail::Storage::text) {
            if (event.size() > detail::max_inline_payload) [[unlikely]] {
                return false;
            }
            size += detail::padded(event.size());
        }
        if (!is_open(&detail::CoreHead::post_gate) || !channel_->lane->has_room(size)) [[unlikely]] {
            return false;
        }
        void* const place = channel_->lane->push(channel_->slot, size);
        if constexpr (storage == detail::Storage::text) {
            detail::place_text(place, event);
        } else {
            ::new (place) Payload(std::move(event));
        }
        return true;
    }

    /// Reads nothing of `this` after the call, since a handler may destroy the handle.
    EVSCOPE_ALWAYS_INLINE bool sent_inline(const Payload& event) const {
        detail::CoreHead* const core = core_.head();
        if (core == nullptr || !detail::is_this_thread(core->send_gate) || core->sending != nullptr) [[unlikely]] {
            return false;
        }
        const detail::Target target = channel_->send_target;
        if (target.call == nullptr) [[unlikely]] {
            return false;
        }
        core->sending = channel_;
        const detail::OnExit finish{[core] {
            core->sending = nullptr;
            if (core->untidy) [[unlikely]] {
                detail::tidy(*core);
            }
        }};
        target.call(target.context, &event);
        return true;
    }

    template <class From> EVSCOPE_NOINLINE void send_through_library(From&& event, const detail::Origin& origin) const {
        if (!*this || !detail::may_send(*channel_)) {
            return;
        }
        if (detail::keeps_payloads(*channel_)) {
            detail::send_parcel(parcel(std::forward<From>(event)), origin);
        } else {
            detail::send_payload(*channel_, &event, origin);
        }
    }
};

} // namespace evscope
