// The little of a bus's state that inline code touches, and the calls into the library for everything else.
#pragma once

#include <evscope/delivery.hpp>
#include <evscope/detail/payload_type.hpp>
#include <evscope/types.hpp>

#include <atomic>
#include <source_location>

namespace evscope::detail {

struct Core;
struct Parcel;
struct TimerState;

constexpr std::size_t padded(std::size_t size) noexcept {
    return (size + record_alignment - 1) & ~(record_alignment - 1);
}

template <class T> T load(const void* from) noexcept {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

/// Starts each record of the queue. `slot` says what to call with the bytes that follow.
struct RecordHeader {
    std::uint32_t slot;
    std::uint32_t size;
};

/// Every record has room for a pointer, so that it can be turned into a parcel's in place.
inline constexpr std::size_t min_record_size = sizeof(RecordHeader) + record_alignment;

struct Target {
    void (*call)(void* context, const void* payload) = nullptr;
    void* context = nullptr;
};

struct Call {
    Target target;
    const void* payload = nullptr;

    void operator()() const { target.call(target.context, payload); }
};

/// Runs `action` when the scope ends, by whatever way.
template <class Action> struct OnExit {
    Action action;
    EVSCOPE_ALWAYS_INLINE explicit OnExit(Action at_exit) : action{at_exit} {}
    OnExit(const OnExit&) = delete;
    OnExit& operator=(const OnExit&) = delete;
    EVSCOPE_ALWAYS_INLINE ~OnExit() { action(); }
};

/// Where a drain has got to in a run: a stretch of records in one chunk, which it delivers with no other bookkeeping.
struct Run {
    std::byte* current = nullptr;                 ///< The record that is being delivered.
    std::uint64_t limit = 0;                      ///< The value of `popped` at which it ends; 0 to end it now.
    std::atomic<std::uint64_t>* popped = nullptr; ///< Its lane's count of records taken.
};

/// Delivers `record`, and those right after it that have its header, to one handler that is compiled into the loop.
using Streak = void(void* handler, Run& run, std::byte* record);

/// The writing end of one priority's queue. Whatever fits before `limit` also fits the bus's capacity, so that one
/// comparison checks both.
struct LaneHead {
    std::byte* cursor = nullptr;
    std::byte* limit = nullptr;
    std::atomic<std::uint64_t> pushed{0};

    [[nodiscard]] EVSCOPE_ALWAYS_INLINE bool has_room(std::size_t size) const noexcept {
        return EVSCOPE_LIKELY(static_cast<std::size_t>(limit - cursor) >= size);
    }

    /// Appends a record, and returns the place for its contents.
    EVSCOPE_ALWAYS_INLINE std::byte* push(std::uint32_t slot, std::size_t size) noexcept {
        std::byte* const record = std::exchange(cursor, cursor + size);
        pushed.store(pushed.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
        const RecordHeader header{slot, static_cast<std::uint32_t>(size)};
        std::memcpy(record, &header, sizeof header);
        return record + sizeof header;
    }
};

/// Writes a view of `text` followed by the characters that it views.
EVSCOPE_ALWAYS_INLINE void place_text(void* place, std::string_view text) noexcept {
    char* const characters = static_cast<char*>(place) + sizeof(std::string_view);
    ::new (place) std::string_view{characters, text.size()};
    if (!text.empty()) {
        std::memcpy(characters, text.data(), text.size());
    }
}

/// The record that was last queued under a coalescing key.
struct KeyEntry {
    std::uint64_t key = 0;
    std::byte* record = nullptr; ///< Null in an empty entry.
    std::uint64_t number = 0;    ///< The value of `*popped` once its lane has given it up.
    const std::atomic<std::uint64_t>* popped = nullptr;

    /// Only then may `record` be read. It may have been removed all the same.
    [[nodiscard]] EVSCOPE_ALWAYS_INLINE bool in_queue() const noexcept {
        return record != nullptr && number > popped->load(std::memory_order_relaxed);
    }
};

/// One category's keys, with open addressing.
struct KeyIndex {
    KeyEntry* entries = nullptr;
    std::size_t mask = 0;
    unsigned shift = 0;

    /// The entry of `key`, or the empty one where it belongs.
    [[nodiscard]] EVSCOPE_ALWAYS_INLINE KeyEntry& place_of(std::uint64_t key) const noexcept {
        constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
        std::size_t at = (key * golden_ratio) >> shift;
        while (!EVSCOPE_LIKELY(entries[at].key == key) && entries[at].record != nullptr) {
            at = (at + 1) & mask;
        }
        return entries[at];
    }
};

struct ChannelHead {
    LaneHead* lane = nullptr; ///< One with no room, if each post needs the library's attention.
    std::uint32_t slot = 0;
    Target send_target; ///< Null, if each send does.
    std::atomic<const PayloadType*> type{nullptr};
    KeyIndex key_index;

    /// The payload that waits under `key`, if it lies in the queue itself and not in a parcel; otherwise null.
    [[nodiscard]] EVSCOPE_ALWAYS_INLINE void* inline_payload_of(std::uint64_t key) const noexcept {
        if (key_index.entries == nullptr) [[unlikely]] {
            return nullptr;
        }
        const KeyEntry& entry = key_index.place_of(key);
        const bool found = entry.in_queue() && load<RecordHeader>(entry.record).slot == slot;
        return EVSCOPE_LIKELY(found) ? entry.record + sizeof(RecordHeader) : nullptr;
    }
};

struct CoreHead {
    /// The bus's thread while it is not traced and no other thread's post waits; otherwise `none`. So one comparison
    /// checks the thread, the observers and the order between threads.
    alignas(64) std::atomic<ThreadToken> post_gate{};
    /// The same, but while it is traced.
    std::atomic<ThreadToken> trace_gate{};
    /// As `post_gate`, but `none` while it is observed at all, since a coalesced post leaves no record to count.
    std::atomic<ThreadToken> coalesce_gate{};
    /// The bus's thread while it is unobserved; otherwise `none`.
    std::atomic<ThreadToken> send_gate{};
    std::atomic<ThreadToken> thread{};
    alignas(64) ChannelHead* sending = nullptr; ///< The outermost send that took the inline path.
    bool untidy = false;                        ///< Something was put off until a delivery ends.
};

EVSCOPE_ALWAYS_INLINE bool is_this_thread(const std::atomic<ThreadToken>& thread) noexcept {
    return EVSCOPE_LIKELY(thread.load(std::memory_order_relaxed) == this_thread());
}

/// Keeps a bus's state in memory, though not working, after the bus is destroyed.
class CoreRef {
public:
    CoreRef() = default;
    explicit CoreRef(CoreHead* core) noexcept;
    CoreRef(const CoreRef& other) noexcept : CoreRef{other.core_} {}
    CoreRef(CoreRef&& other) noexcept : core_{std::exchange(other.core_, nullptr)} {}
    CoreRef& operator=(CoreRef other) noexcept {
        std::swap(core_, other.core_);
        return *this;
    }
    ~CoreRef() {
        if (core_ != nullptr) {
            release(core_);
        }
    }

    [[nodiscard]] CoreHead* head() const noexcept { return core_; }
    [[nodiscard]] Core* get() const noexcept;

private:
    static void release(CoreHead* core) noexcept;

    CoreHead* core_ = nullptr;
};

/// An executable or shared library. When it unloads, every bus that it used lets go of its code.
struct Module {
    struct User;
    std::atomic<bool> locked{false};
    User* users = nullptr;
    ~Module();
};

EVSCOPE_PER_MODULE inline Module this_module;

struct Origin {
    Owner owner;
    std::source_location site;
};

/// A parcel starts with a pointer to its payload, which is null until the payload is constructed.
struct ParcelHead {
    void* payload = nullptr;
    ChannelHead* channel = nullptr;
    bool untyped = false;
    std::uint32_t references = 1;
};

void destroy(ParcelHead* parcel) noexcept;

/// One counted reference to a parcel. The count is not atomic: a parcel is on one thread at a time.
class ParcelRef {
public:
    ParcelRef() = default;
    explicit ParcelRef(ParcelHead* adopted) noexcept : parcel_{adopted} {}
    ParcelRef(ParcelRef&& other) noexcept : parcel_{other.release()} {}
    ParcelRef& operator=(ParcelRef&& other) noexcept {
        const ParcelRef old{std::exchange(parcel_, other.release())};
        return *this;
    }
    ~ParcelRef() {
        if (parcel_ != nullptr && --parcel_->references == 0) {
            destroy(parcel_);
        }
    }

    [[nodiscard]] ParcelRef share() const noexcept {
        ++parcel_->references;
        return ParcelRef{parcel_};
    }
    [[nodiscard]] ParcelHead* head() const noexcept { return parcel_; }
    [[nodiscard]] Parcel* operator->() const noexcept;
    ParcelHead* release() noexcept { return std::exchange(parcel_, nullptr); }

private:
    ParcelHead* parcel_ = nullptr;
};

struct Blank {
    ParcelRef parcel;
    void* storage;
};

/// From the bus's pool on its thread, and from the heap on any other.
Blank blank_parcel(ChannelHead& channel, std::size_t size, std::size_t alignment);
ParcelRef text_parcel(ChannelHead& channel, std::string_view text);
/// A parcel that points to a payload on the sender's stack, for one that can be neither copied nor moved.
ParcelRef borrowing_parcel(ChannelHead& channel, const void* payload);

template <class T, class From> ParcelRef make_parcel(ChannelHead& channel, From&& value) {
    if constexpr (storage_of<T>() == Storage::text) {
        return text_parcel(channel, value);
    } else if constexpr (std::is_constructible_v<T, From>) {
        Blank blank = blank_parcel(channel, sizeof(T), alignof(T));
        blank.parcel.head()->payload = ::new (blank.storage) T(std::forward<From>(value));
        return std::move(blank.parcel);
    } else {
        return borrowing_parcel(channel, &value);
    }
}

/// The function given to `post_merged`. On another thread than the bus's it travels with the post, and is owned.
struct Merger {
    void (*merge)(void* context, void* pending, const void* next) = nullptr;
    void (*destroy)(void* context) = nullptr;
    void* context = nullptr;
};

struct Delay {
    std::uint64_t amount = 0;
    bool in_frames = false;
};

PostResult post_inline(ChannelHead& channel, const void* payload, const Origin& origin);
PostResult post_parcel(ParcelRef parcel, const Origin& origin);
PostResult post_keyed(ChannelHead& channel, const void* payload, std::uint64_t key, const Merger* merger,
                      const Origin& origin);
PostResult post_keyed(ParcelRef parcel, std::uint64_t key, const Merger* merger, const Origin& origin);
TimerState* post_later(ParcelRef parcel, Delay delay, const Origin& origin);

/// Whether a send may go ahead; if not, the reason has been reported.
bool may_send(ChannelHead& channel);
/// Whether a subscriber may keep the payload, which must then be in a parcel.
bool keeps_payloads(const ChannelHead& channel) noexcept;
void send_payload(ChannelHead& channel, const void* payload, const Origin& origin);
void send_parcel(ParcelRef parcel, const Origin& origin);
/// Does what was put off during a delivery. It may free the core.
void tidy(CoreHead& core) noexcept;

} // namespace evscope::detail
