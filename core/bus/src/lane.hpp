// One priority's queue: records end to end in chunks that never move, so a handler can post while it reads.
#pragma once

#include "parcel.hpp"

#include <evscope/hooks.hpp>

namespace evscope::detail {

/// The slots that come before the categories' own.
inline constexpr std::uint32_t dead_slot = 0;   ///< A removed event.
inline constexpr std::uint32_t mark_slot = 1;   ///< Holds the frame in which the records after it were posted.
inline constexpr std::uint32_t parcel_slot = 2; ///< Holds one reference to a parcel.
inline constexpr std::uint32_t first_category_slot = 3;

template <class T> void store(void* to, T value) noexcept {
    std::memcpy(to, &value, sizeof value);
}

/// Most payloads are a word or two, for which a call to memcpy costs more than the copy.
inline void copy_words(void* to, const void* from, std::size_t bytes) noexcept {
    for (std::size_t done = 0; done < bytes; done += sizeof(std::uint64_t)) {
        store(static_cast<std::byte*>(to) + done, load<std::uint64_t>(static_cast<const std::byte*>(from) + done));
        EVSCOPE_KEEP_DISTINCT(done);
    }
}

/// A view of one record. While the bus is traced, each live record ends with a Ticket.
struct Record {
    std::byte* at = nullptr;

    [[nodiscard]] std::uint32_t slot() const noexcept { return load<RecordHeader>(at).slot; }
    [[nodiscard]] std::uint32_t size() const noexcept { return load<RecordHeader>(at).size; }
    [[nodiscard]] std::byte* contents() const noexcept { return at + sizeof(RecordHeader); }
    [[nodiscard]] bool live() const noexcept { return slot() >= parcel_slot; }
    [[nodiscard]] Parcel* parcel() const noexcept {
        return slot() == parcel_slot ? load<Parcel*>(contents()) : nullptr;
    }
    [[nodiscard]] Ticket& ticket() const noexcept { return *reinterpret_cast<Ticket*>(at + size() - sizeof(Ticket)); }
    void set_slot(std::uint32_t slot) const noexcept { store(at, slot); }

    void hold(ParcelRef parcel, Priority lane) const noexcept {
        set_slot(parcel_slot);
        parcel->record = at;
        parcel->lane = lane;
        store(contents(), static_cast<Parcel*>(parcel.release()));
    }
};

/// A count that only the bus's thread changes, and that other threads read.
class SharedCount {
public:
    [[nodiscard]] std::uint64_t get() const noexcept { return value_.load(std::memory_order_acquire); }
    void set(std::uint64_t value) noexcept { value_.store(value, std::memory_order_release); }
    void add(std::int64_t change) noexcept { set(get() + static_cast<std::uint64_t>(change)); }

    [[nodiscard]] std::atomic<std::uint64_t>* address() noexcept { return &value_; }

private:
    std::atomic<std::uint64_t> value_{0};
};

class Lane : public LaneHead {
public:
    Lane() = default;
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;
    ~Lane() { release(); }

    /// Live events. Exact on the bus's thread; elsewhere it may lag by the events being handled.
    [[nodiscard]] std::size_t depth() const noexcept {
        const std::uint64_t gone = popped.get() + dead.get();
        const std::uint64_t all = pushed.load(std::memory_order_relaxed);
        return all > gone ? all - gone : 0;
    }

    /// Appends a record whatever `limit` says, and leaves no room, so that the owner works the room out afresh.
    Record append(std::uint32_t slot, std::size_t size);
    /// Lets inline code append at most `events` records.
    void allow(std::size_t events) noexcept;

    /// The oldest live record, of which there must be one. Dead ones before it are popped.
    Record front() noexcept { return head != first_->end && Record{head}.live() ? Record{head} : skip_to_front(); }
    void pop(Record record) noexcept {
        head = record.at + record.size();
        popped.add(1);
    }
    /// After `front`: the value of `popped` at which its chunk is used up.
    [[nodiscard]] std::uint64_t end_of_run() const noexcept {
        return first_ == last_ ? pushed.load(std::memory_order_relaxed) : first_->pushed_at_end;
    }
    void kill(Record record) noexcept {
        stopped_at = record.at == stopped_at.at ? Record{} : stopped_at;
        record.set_slot(dead_slot);
        dead.add(1);
    }
    /// Accounts for a dead record or mark that is being popped.
    void passed(Record record) noexcept;

    /// Notes that what is posted from now on belongs to `frame`. No payload may be in use.
    void begin_frame(FrameId frame) {
        if (depth() == 0 && first_ == last_ && dead.get() == 0) {
            head_frame = frame;
            limit = cursor = head = first_ != nullptr ? first_->bytes : nullptr;
        } else {
            begin_frame_with_leftovers(frame);
        }
    }

    /// Calls `visit(Record, FrameId posted)` on each live record, oldest first. It must not append.
    template <class Visit> void for_each(Visit visit) const {
        FrameId frame = head_frame;
        for (Chunk* chunk = first_; chunk != nullptr; chunk = chunk->next) {
            const std::byte* const end = chunk == last_ ? cursor : chunk->end;
            for (Record record{chunk == first_ ? head : chunk->bytes}; record.at != end; record.at += record.size()) {
                if (record.live()) {
                    visit(record, frame);
                } else if (record.slot() == mark_slot) {
                    frame = load<FrameId>(record.contents());
                }
            }
        }
    }

    /// Calls `visit(Record first, std::uint64_t count)` for the live records appended since this or `skip_new` was last
    /// called, none of which may have been popped. Neighbours of one slot and size are visited together, but for
    /// parcels.
    template <class Visit> void for_each_new(Visit visit) {
        if (seen_.pushed == pushed.load(std::memory_order_relaxed)) {
            return;
        }
        const Place from = seen_.pushed > popped.get() ? seen_ : Place{first_, head};
        for (Chunk* chunk = from.chunk; chunk != nullptr; chunk = chunk->next) {
            const std::byte* const end = chunk == last_ ? cursor : chunk->end;
            for (std::byte* at = chunk == from.chunk ? from.at : chunk->bytes; at != end;) {
                const Record first{at};
                const auto header = load<std::uint64_t>(at);
                const std::size_t size = first.size();
                const std::byte* const last = first.slot() == parcel_slot ? at + size : end;
                std::uint64_t count = 0;
                do {
                    at += size;
                    ++count;
                } while (at != last && load<std::uint64_t>(at) == header);
                if (first.live()) {
                    visit(first, count);
                }
            }
        }
        skip_new();
    }
    void skip_new() noexcept { seen_ = {last_, cursor, pushed.load(std::memory_order_relaxed)}; }

    /// Starts afresh, and calls `append_again(Record)`, which returns the copy, on each live record. No payload may be
    /// in use.
    template <class AppendAgain> void rebuild(FrameId now, AppendAgain append_again) {
        Lane old;
        move_records_to(old);
        old.for_each([&](Record record, FrameId posted) {
            mark(posted);
            const Record copy = append_again(record);
            stopped_at = record.at == stopped_at.at ? copy : stopped_at;
        });
        mark(now);
        skip_new();
    }

    /// Frees the spare chunks.
    void shrink() noexcept;
    /// Frees every chunk. The records must be dead or own nothing.
    void release() noexcept;

    std::byte* head = nullptr; ///< While a run is under way, `Core::update_head` brings it up to date.
    FrameId head_frame{};      ///< When the record at the head was posted.
    Record stopped_at;         ///< The record at the head, if a breakpoint has stopped a drain before it.
    SharedCount popped;
    SharedCount dead; ///< Dead records and marks not yet popped.

private:
    struct Chunk {
        static constexpr std::size_t capacity = 64 * 1024;
        Chunk* next = nullptr;
        std::byte* end = nullptr; ///< Set once the next chunk is begun.
        std::uint64_t pushed_at_end = 0;
        alignas(record_alignment) std::byte bytes[capacity];
    };

    /// Just past a record. It is good only until that record, the last of `pushed`, is popped.
    struct Place {
        Chunk* chunk = nullptr;
        std::byte* at = nullptr;
        std::uint64_t pushed = 0;
    };

    Record skip_to_front() noexcept;
    void begin_frame_with_leftovers(FrameId frame);
    void mark(FrameId frame);
    void retire_first() noexcept;
    void move_records_to(Lane& other) noexcept;

    Chunk* first_ = nullptr;
    Chunk* last_ = nullptr;
    Chunk* spare_ = nullptr;
    Place seen_;
    Record last_mark_;
    FrameId last_mark_frame_{};
    std::uint64_t pushed_at_mark_ = 0;
};

} // namespace evscope::detail
