// A payload that has a block of its own: one that is not plain bytes, or that is limited, delayed or kept as mail.
#pragma once

#include <evscope/message.hpp>
#include <evscope/records.hpp>

#include <array>

namespace evscope::detail {

class ParcelPool;

struct Parcel : ParcelHead {
    ParcelPool* pool = nullptr;  ///< Null if the block goes back to the heap.
    Parcel* previous = nullptr;  ///< In its category's list, while it waits under a limit.
    Parcel* next = nullptr;      ///< There, or in the pool.
    std::byte* record = nullptr; ///< Its place in the queue, while it waits.
    EventId event{};
    std::uint8_t size_class = 0;
    std::uint8_t alignment_log = 0;
    Priority lane = Priority::normal;
    bool listed = false;
    bool borrowed = false;

    /// Runs the payload's destructor now, which is user code, and leaves the parcel empty.
    void destroy_payload() noexcept;
};

inline Parcel* ParcelRef::operator->() const noexcept {
    return static_cast<Parcel*>(parcel_);
}

/// Free blocks, by size. Used on the bus's thread only.
class ParcelPool {
public:
    ParcelPool() = default;
    ParcelPool(const ParcelPool&) = delete;
    ParcelPool& operator=(const ParcelPool&) = delete;
    ~ParcelPool() { shrink(); }

    /// With no pool, the block comes from the heap.
    EVSCOPE_ALWAYS_INLINE static Blank allocate(ParcelPool* pool, ChannelHead* channel, std::size_t size,
                                                std::size_t alignment) {
        const std::size_t size_class = class_of(payload_offset(alignment) + size);
        if (pool == nullptr || !is_pooled(size_class, alignment) || pool->free_[size_class] == nullptr) [[unlikely]] {
            return allocate_anew(pool, channel, size, alignment);
        }
        Parcel* const parcel = pool->free_[size_class];
        pool->free_[size_class] = parcel->next;
        return start(parcel, channel, alignment);
    }
    static void free(Parcel* parcel) noexcept;
    void shrink() noexcept;

private:
    static constexpr std::size_t smallest_block_log = 7;
    static constexpr std::size_t size_classes = 14;
    static constexpr std::size_t least_alignment = 16;
    static constexpr std::size_t cache_line = 64;

    static constexpr std::size_t payload_offset(std::size_t alignment) noexcept {
        return (sizeof(Parcel) + alignment - 1) & ~(alignment - 1);
    }
    static constexpr std::size_t class_of(std::size_t bytes) noexcept {
        return static_cast<std::size_t>(std::bit_width((bytes - 1) >> smallest_block_log));
    }
    static constexpr bool is_pooled(std::size_t size_class, std::size_t alignment) noexcept {
        return size_class < size_classes && alignment <= cache_line;
    }
    /// Clears what the block's last use left behind.
    EVSCOPE_ALWAYS_INLINE static Blank start(Parcel* parcel, ChannelHead* channel, std::size_t alignment) noexcept {
        static_cast<ParcelHead&>(*parcel) = {.channel = channel};
        parcel->event = EventId::none;
        parcel->listed = parcel->borrowed = false;
        return {ParcelRef{parcel}, reinterpret_cast<std::byte*>(parcel) + payload_offset(alignment)};
    }
    EVSCOPE_NOINLINE static Blank allocate_anew(ParcelPool* pool, ChannelHead* channel, std::size_t size,
                                                std::size_t alignment);

    std::array<Parcel*, size_classes> free_{};
};

/// A parcel with its own copy of the message.
ParcelRef untyped_parcel(ParcelPool* pool, const Untyped& message);
void encode_untyped(const void* message, ByteBuffer& out);
/// Null if the bytes are not in `message_schema()`.
ParcelRef decode_untyped(ParcelPool& pool, std::string_view category, FieldReader in);

} // namespace evscope::detail
