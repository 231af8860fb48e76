#include "core.hpp"

namespace evscope::detail {
namespace {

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

Blank ParcelPool::allocate_anew(ParcelPool* pool, ChannelHead* channel, std::size_t size, std::size_t alignment) {
    std::size_t bytes = payload_offset(alignment) + size;
    const std::size_t size_class = class_of(bytes);
    const bool pooled = pool != nullptr && is_pooled(size_class, alignment);
    bytes = pooled ? std::size_t{1} << (size_class + smallest_block_log) : bytes;
    const std::size_t block_alignment = pooled ? cache_line : std::max(alignment, least_alignment);
    auto* const parcel = ::new (::operator new(bytes, std::align_val_t{block_alignment})) Parcel;
    parcel->pool = pooled ? pool : nullptr;
    parcel->size_class = static_cast<std::uint8_t>(size_class);
    parcel->alignment_log = static_cast<std::uint8_t>(std::countr_zero(block_alignment));
    return start(parcel, channel, alignment);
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
    return copy_to_parcel(channel_of(channel), &text);
}

ParcelRef borrowing_parcel(ChannelHead& channel, const void* payload) {
    Blank blank = blank_parcel(channel, 0, 1);
    blank.parcel->payload = const_cast<void*>(payload);
    blank.parcel->borrowed = true;
    return std::move(blank.parcel);
}

ParcelRef copy_to_parcel(Channel& channel, const void* payload) {
    Blank blank =
        ParcelPool::allocate(pool_for_this_thread(channel), &channel, channel.inline_size(payload), record_alignment);
    channel.place(blank.storage, payload);
    blank.parcel->payload = blank.storage;
    return std::move(blank.parcel);
}

} // namespace evscope::detail
