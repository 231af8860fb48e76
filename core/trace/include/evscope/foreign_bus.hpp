// Lets an event system that is not evscope's be observed and tuned, by reporting what it does.
#pragma once

#include <evscope/bus.hpp>
#include <evscope/records.hpp>

#include <memory>

namespace evscope {

struct ForeignBusOptions {
    std::string_view name = "bus";
    /// The variable that caps the game's drain, if it has one. It is read at each drain, and a debugger's changes are
    /// written to it just before one. It must outlive the ForeignBus.
    std::size_t* max_per_frame = nullptr;
    /// Likewise for a time budget, where 0 means none.
    Duration* time_budget = nullptr;
};

/// A mirror of a game's own queue. Events of one category must leave in the order that they came. Use it on one
/// thread. With EVSCOPE_INSTRUMENT off, it keeps and reports nothing.
class ForeignBus {
    struct State;

public:
    using Site = std::source_location;

    /// Lasts while the game's drain runs.
    class [[nodiscard]] Drain {
    public:
        Drain(const Drain&) = delete;
        Drain& operator=(const Drain&) = delete;
        ~Drain();

    private:
        friend class ForeignBus;
        explicit Drain(State* state) noexcept : state_{state} {}
        State* state_;
    };

    /// Lasts while one event's handlers run. Deliveries end in the reverse of the order that they began in.
    class [[nodiscard]] Delivery {
    public:
        Delivery(Delivery&& other) noexcept;
        Delivery& operator=(Delivery&&) = delete;
        ~Delivery();

        /// Says that this subscriber has just returned. In a category for which no subscriber was ever reported, the
        /// whole delivery counts as one call.
        void called(SubscriberId subscriber);
        /// Says that no one got the event.
        void unheard() noexcept { outcome_ = Outcome::unheard; }

    private:
        friend class ForeignBus;
        Delivery(State* state, CategoryId category) noexcept : state_{state}, category_{category} {}
        State* state_;
        CategoryId category_;
        Outcome outcome_ = Outcome::queued;
    };

    explicit ForeignBus(const ForeignBusOptions& options = {});
    ForeignBus(const ForeignBus&) = delete;
    ForeignBus& operator=(const ForeignBus&) = delete;
    ~ForeignBus();

    /// Declares the category, or finds it. With a `T`, posts of a `T` show its EVSCOPE_FIELDS.
    template <class T = detail::NoPayload> CategoryId category(std::string_view name) {
        return declare(name, detail::payload_type<T>);
    }

    SubscriberId subscribed(CategoryId category, std::string_view name, Owner owner = {}, Site site = Site::current());
    void unsubscribed(SubscriberId subscriber);

    /// An event has joined the game's queue.
    template <class T = detail::NoPayload>
    void posted(CategoryId category, const T& payload = {}, Owner owner = {}, Site site = Site::current()) {
        post(category, {detail::payload_type<T>, &payload}, {owner, site});
    }

    /// The category's oldest waiting event has left the queue unhandled.
    void dropped(CategoryId category);

    /// Applies a debugger's commands, and begins a frame's drain. One inside another is part of the outer.
    Drain drain();

    /// The category's oldest waiting event is being handled. If none was reported, it counts as posted just now.
    Delivery dispatch(CategoryId category);

    /// An event is being handled at once, past the queue.
    template <class T = detail::NoPayload>
    Delivery send(CategoryId category, const T& payload = {}, Owner owner = {}, Site site = Site::current()) {
        return send_now(category, {detail::payload_type<T>, &payload}, {owner, site});
    }

    [[nodiscard]] std::size_t waiting(CategoryId category) const noexcept;
    [[nodiscard]] std::string_view name() const noexcept;
    /// For observers: see hooks.hpp.
    [[nodiscard]] Controls& controls() noexcept;

private:
    struct Typed {
        const detail::PayloadType& type;
        const void* payload;
    };

    CategoryId declare(std::string_view name, const detail::PayloadType& type);
    void post(CategoryId category, Typed payload, const detail::Origin& origin);
    Delivery send_now(CategoryId category, Typed payload, const detail::Origin& origin);

    std::unique_ptr<State> state_;
};

} // namespace evscope
