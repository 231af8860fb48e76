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
    static Blank allocate(ParcelPool* pool, ChannelHead* channel, std::size_t size, std::size_t alignment);
    static void free(Parcel* parcel) noexcept;
    void shrink() noexcept;

private:
    static constexpr std::size_t smallest_block_log = 7;
    static constexpr std::size_t size_classes = 14;
    std::array<Parcel*, size_classes> free_{};
};

/// A parcel with its own copy of the message.
ParcelRef untyped_parcel(ParcelPool* pool, const Untyped& message);
void encode_untyped(const void* message, ByteBuffer& out);
/// Null if the bytes are not in `message_schema()`.
ParcelRef decode_untyped(ParcelPool& pool, std::string_view category, FieldReader in);

} // namespace evscope::detail
