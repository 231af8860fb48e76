#include "core.hpp"

namespace evscope::detail {
namespace {

constexpr std::size_t pool_alignment = 16;
constexpr std::size_t cache_line = 64;

void free_block(Parcel* parcel) noexcept {
    ::operator delete(parcel, std::align_val_t{std::size_t{1} << parcel->alignment_log});
}

ParcelPool* pool_for_this_thread(ChannelHead& head) noexcept {
    Core& core = channel_of(head).core;
    return core.on_thread() ? &core.parcels : nullptr;
}

} // namespace

void Parcel::destroy_payload() noexcept {
    void* const constructed = std::exchange(payload, nullptr);
    if (constructed != nullptr && !untyped && !borrowed) {
        if (const auto destructor = channel->type.load(std::memory_order_acquire)->destroy) {
            destructor(constructed);
        }
    }
}

Blank ParcelPool::allocate(ParcelPool* pool, ChannelHead* channel, std::size_t size, std::size_t alignment) {
    alignment = std::max(alignment, pool_alignment);
    const std::size_t offset = (sizeof(Parcel) + alignment - 1) & ~(alignment - 1);
    std::size_t bytes = offset + size;
    const auto size_class = static_cast<std::size_t>(std::bit_width((bytes - 1) >> smallest_block_log));
    if (size_class >= size_classes || alignment > cache_line) {
        pool = nullptr;
    }
    void* block = nullptr;
    if (pool != nullptr) {
        alignment = cache_line;
        bytes = std::size_t{1} << (size_class + smallest_block_log);
        if (Parcel* const reused = pool->free_[size_class]) {
            pool->free_[size_class] = reused->next;
            block = reused;
        }
    }
    if (block == nullptr) {
        block = ::operator new(bytes, std::align_val_t{alignment});
    }
    auto* const parcel = ::new (block) Parcel;
    parcel->channel = channel;
    parcel->pool = pool;
    parcel->size_class = static_cast<std::uint8_t>(size_class);
    parcel->alignment_log = static_cast<std::uint8_t>(std::countr_zero(alignment));
    return {ParcelRef{parcel}, static_cast<std::byte*>(block) + offset};
}

void ParcelPool::free(Parcel* parcel) noexcept {
    if (parcel->pool != nullptr) {
        parcel->next = std::exchange(parcel->pool->free_[parcel->size_class], parcel);
    } else {
        free_block(parcel);
    }
}

void ParcelPool::shrink() noexcept {
    for (Parcel*& list : free_) {
        while (list != nullptr) {
            free_block(std::exchange(list, list->next));
        }
    }
}

EVSCOPE_NOINLINE void destroy(ParcelHead* head) noexcept {
    auto* const parcel = static_cast<Parcel*>(head);
    parcel->destroy_payload();
    ParcelPool::free(parcel);
}

Blank blank_parcel(ChannelHead& channel, std::size_t size, std::size_t alignment) {
    return ParcelPool::allocate(pool_for_this_thread(channel), &channel, size, alignment);
}

ParcelRef text_parcel(ChannelHead& channel, std::string_view text) {
    Blank blank = blank_parcel(channel, sizeof(std::string_view) + text.size(), alignof(std::string_view));
    place_text(blank.storage, text);
    blank.parcel->payload = blank.storage;
    return std::move(blank.parcel);
}

ParcelRef borrowing_parcel(ChannelHead& channel, const void* payload) {
    Blank blank = blank_parcel(channel, 0, 1);
    blank.parcel->payload = const_cast<void*>(payload);
    blank.parcel->borrowed = true;
    return std::move(blank.parcel);
}

ParcelRef copy_to_parcel(Channel& channel, const void* payload) {
    const PayloadType& type = channel.payload_type();
    if (type.storage == Storage::text) {
        return text_parcel(channel, *static_cast<const std::string_view*>(payload));
    }
    Blank blank = blank_parcel(channel, type.size, type.alignment);
    blank.parcel->payload = std::memcpy(blank.storage, payload, type.size);
    return std::move(blank.parcel);
}

} // namespace evscope::detail
