// A category as the bus keeps it, and the subscribers that hear it.
#pragma once

#include "errors.hpp"
#include "key_table.hpp"
#include "lane.hpp"

namespace evscope::detail {

struct Channel;

/// One call to `subscribe`. Nodes are reused; `serial` tells a handle whether its subscription still holds this one.
struct Subscriber {
    enum class Kind : std::uint8_t { typed, message, mailbox };

    struct Seat {
        Channel* channel;
        std::size_t index;
    };

    static constexpr std::size_t inline_handler_size = 48;

    /// Nearly every subscriber has one seat, which is kept in place to spare a cache miss.
    class Seats {
    public:
        void add(Seat seat) {
            if (count_ == 1) {
                several_.assign(1, only_);
            }
            if (count_++ == 0) {
                only_ = seat;
            } else {
                several_.push_back(seat);
            }
        }
        void clear() noexcept { count_ = 0; }
        [[nodiscard]] std::span<Seat> all() noexcept { return {count_ > 1 ? several_.data() : &only_, count_}; }

    private:
        Seat only_{};
        std::size_t count_ = 0;
        std::vector<Seat> several_;
    };

    // What leaving reads comes first, in one cache line.
    alignas(64) std::atomic<std::uint64_t> serial{0}; ///< 0 once it has left.
    Kind kind = Kind::typed;
    bool once = false;
    bool wildcard = false;
    std::uint32_t heap_alignment = 0; ///< 0 if the handler is in `storage`.
    void (*destroy)(void* handler) noexcept = nullptr;
    OwnerId owner = OwnerId::none;
    Seats seats;
    Target target; ///< For a mailbox, the context is its state.
    Streak* streak = nullptr;
    Module* module = nullptr;
    std::source_location site;
    alignas(std::max_align_t) std::byte storage[inline_handler_size];
    std::string name;
    std::string pattern; ///< Unless it is typed.
    std::string owner_name;
    Subscriber* previous_of_owner = nullptr;
    Subscriber* next_of_owner = nullptr;

    /// Whether it can be called straight from the queue, with no bookkeeping.
    [[nodiscard]] bool plain() const noexcept { return kind == Kind::typed && !once; }
    [[nodiscard]] bool mailbox_by_name() const noexcept { return kind == Kind::mailbox && !wildcard; }
    [[nodiscard]] MailboxState* mailbox() const noexcept {
        return kind == Kind::mailbox ? static_cast<MailboxState*>(target.context) : nullptr;
    }
};

/// A subscriber's place in one category's call order.
struct Link {
    Subscriber* subscriber = nullptr; ///< Null once it has left.
    Listener listener;
    std::uint32_t seat = 0;
    bool muted = false;
    std::uint64_t calls = 0; ///< Counted in bulk, and not yet reported.
};

/// A category's events that were counted in bulk, and are not yet reported.
struct Tally {
    std::uint64_t posted = 0;
    std::uint64_t dispatched = 0;
    std::uint64_t wait_total = 0;
    std::uint64_t wait_max = 0;
};

struct Channel : ChannelHead {
    struct Provider {
        Module* module;
        const PayloadType* type;
    };

    Channel(Core& owner, CategoryId category, std::string_view category_name)
        : core{owner}, id{category}, name{category_name} {}

    Core& core;
    const CategoryId id;
    Priority priority = Priority::normal;
    bool muted = false;

    /// Parallel, in call order. One that left is a blank until no delivery is under way and blanks are the majority.
    std::vector<Target> handlers;
    std::vector<Link> links;
    std::size_t subscribers = 0;
    std::size_t fussy = 0;     ///< Subscribers that are not `plain`.
    std::size_t keepers = 0;   ///< Subscribers that may keep a payload.
    std::size_t mailboxes = 0; ///< Those subscribed by this very name: no two of them are the same.
    std::size_t deliveries = 0;
    bool untidy = false;
    Tally tally;

    KeyTable keys{key_index};
    /// Under a limit, every waiting event is a parcel in this list, oldest first.
    Parcel* oldest = nullptr;
    Parcel* newest = nullptr;
    SharedCount listed;
    SharedCount limit;
    std::atomic<Overflow> overflow{Overflow::refuse};
    bool priority_tuned = false;
    bool limit_tuned = false;

    std::atomic<std::uint64_t> dropped{0};
    std::uint64_t refused_elsewhere = 0; ///< Not yet reported. Under the inbox's lock, as are the next two.
    std::uint64_t in_inbox = 0;
    std::uint64_t inbox_round = 0;
    Throttle throttle;

    const std::string name;
    /// The modules that have asked for it. `type` is the first one's, or `orphan` once all have unloaded.
    std::vector<Provider> providers;
    PayloadType orphan;
    std::string orphan_name;
    FieldType orphan_schema;

    [[nodiscard]] const PayloadType& payload_type() const noexcept { return *type.load(std::memory_order_acquire); }
    [[nodiscard]] bool typed() const noexcept { return type.load(std::memory_order_relaxed) != nullptr; }
    [[nodiscard]] bool at_limit() const noexcept { return limit.get() != 0 && listed.get() >= limit.get(); }

    /// With one subscriber and at most one blank.
    [[nodiscard]] Link& only_link() noexcept { return links[links[0].subscriber != nullptr ? 0 : 1]; }

    /// The bytes that a payload of `Storage::bytes` or `Storage::text` takes in a record.
    [[nodiscard]] std::size_t inline_size(const void* payload) const noexcept {
        const PayloadType& described = payload_type();
        return described.size +
               (described.storage == Storage::text ? static_cast<const std::string_view*>(payload)->size() : 0);
    }
    void place(void* place, const void* payload) const noexcept;

    void list(Parcel* parcel) noexcept;
    /// Forgets a parcel that has stopped waiting.
    void forget(Parcel* parcel) noexcept {
        if (parcel->listed) {
            unlist(parcel);
        }
    }
    void unlist(Parcel* parcel) noexcept;
    /// Gives `next` the places of the waiting parcel `pending`, and returns that one.
    ParcelRef replace(Parcel* pending, ParcelRef next);
};

EVSCOPE_ALWAYS_INLINE void Channel::place(void* place, const void* payload) const noexcept {
    if (const PayloadType& described = payload_type(); described.storage == Storage::text) {
        place_text(place, *static_cast<const std::string_view*>(payload));
    } else {
        const std::size_t words = described.size & ~(record_alignment - 1);
        copy_words(place, payload, words);
        if (words != described.size) {
            std::memcpy(static_cast<std::byte*>(place) + words, static_cast<const std::byte*>(payload) + words,
                        described.size - words);
        }
    }
}

inline Channel& channel_of(ChannelHead& head) noexcept {
    return static_cast<Channel&>(head);
}

/// For a payload of `Storage::bytes` or `Storage::text`.
ParcelRef copy_to_parcel(Channel& channel, const void* payload);

/// An event in hand: a payload that someone else keeps, or a parcel.
struct Event {
    Channel& channel;
    const void* payload = nullptr;
    ParcelRef parcel;

    Event(Channel& category, const void* borrowed) noexcept : channel{category}, payload{borrowed} {}
    explicit Event(ParcelRef owned) noexcept
        : channel{channel_of(*owned->channel)}, payload{owned->payload}, parcel{std::move(owned)} {}

    [[nodiscard]] bool untyped() const noexcept { return parcel.head() != nullptr && parcel->untyped; }

    void ensure_parcel() {
        if (parcel.head() == nullptr) {
            parcel = copy_to_parcel(channel, payload);
            payload = parcel->payload;
        }
    }

    [[nodiscard]] EventView view(Priority priority) const noexcept {
        return {
            channel.id, priority, untyped(), {payload, untyped() ? &encode_untyped : channel.payload_type().encode}};
    }
};

} // namespace evscope::detail
