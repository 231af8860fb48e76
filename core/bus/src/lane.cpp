#include "lane.hpp"

#include <algorithm>

namespace evscope::detail {

Record Lane::append(std::uint32_t slot, std::size_t size) {
    if (last_ == nullptr || static_cast<std::size_t>(last_->bytes + Chunk::capacity - cursor) < size) {
        Chunk* const chunk = spare_ != nullptr ? std::exchange(spare_, spare_->next) : new Chunk;
        chunk->next = nullptr;
        chunk->end = nullptr;
        if (last_ == nullptr) {
            first_ = chunk;
            head = chunk->bytes;
        } else {
            last_->next = chunk;
            last_->end = cursor;
            last_->pushed_at_end = pushed.load(std::memory_order_relaxed);
        }
        last_ = chunk;
        cursor = chunk->bytes;
    }
    const Record record{cursor};
    push(slot, size);
    limit = cursor;
    return record;
}

void Lane::allow(std::size_t events) noexcept {
    if (last_ != nullptr) {
        const auto in_chunk = static_cast<std::size_t>(last_->bytes + Chunk::capacity - cursor);
        limit = cursor + std::min(in_chunk, std::min(events, Chunk::capacity) * min_record_size);
    }
}

void Lane::passed(Record record) noexcept {
    dead.add(-1);
    if (record.slot() == mark_slot) {
        head_frame = load<FrameId>(record.contents());
    }
}

Record Lane::skip_to_front() noexcept {
    while (true) {
        const Record record{head};
        if (head == first_->end) {
            retire_first();
        } else if (record.live()) {
            return record;
        } else {
            passed(record);
            pop(record);
        }
    }
}

void Lane::retire_first() noexcept {
    Chunk* const used = std::exchange(first_, first_->next);
    used->next = std::exchange(spare_, used);
    head = first_->bytes;
}

void Lane::begin_frame_with_leftovers(FrameId frame) {
    if (depth() > 0) {
        mark(frame);
        return;
    }
    while (first_ != last_) {
        retire_first();
    }
    dead.set(0);
    popped.set(pushed.load(std::memory_order_relaxed));
    begin_frame(frame);
}

void Lane::mark(FrameId frame) {
    const std::uint64_t count = pushed.load(std::memory_order_relaxed);
    const bool mark_waits = pushed_at_mark_ > popped.get();
    if (count == popped.get()) {
        head_frame = frame;
    } else if (frame != (mark_waits ? last_mark_frame_ : head_frame)) {
        // A frame with no posts reuses the last mark, so that a held queue does not grow.
        if (!mark_waits || pushed_at_mark_ != count) {
            dead.add(1);
            last_mark_ = append(mark_slot, min_record_size);
            pushed_at_mark_ = count + 1;
        }
        store(last_mark_.contents(), frame);
        last_mark_frame_ = frame;
    }
}

void Lane::move_records_to(Lane& other) noexcept {
    other.first_ = std::exchange(first_, nullptr);
    other.last_ = std::exchange(last_, nullptr);
    other.head = std::exchange(head, nullptr);
    other.cursor = std::exchange(cursor, nullptr);
    other.head_frame = head_frame;
    limit = nullptr;
    dead.set(0);
    popped.set(pushed.load(std::memory_order_relaxed));
}

void Lane::shrink() noexcept {
    while (spare_ != nullptr) {
        delete std::exchange(spare_, spare_->next);
    }
}

void Lane::release() noexcept {
    if (last_ != nullptr) {
        last_->next = std::exchange(spare_, first_);
    }
    shrink();
    first_ = last_ = nullptr;
    head = cursor = limit = nullptr;
    dead.set(0);
    popped.set(pushed.load(std::memory_order_relaxed));
}

} // namespace evscope::detail
