#include "tap.hpp"

#include <utility>

namespace evscope::detail {

void Tap::push(BatchPtr batch) {
    bytes_ += batch->bytes();
    ready_.push_back(std::move(batch));
}

void Tap::keep_counts(const Batch& batch) {
    constexpr std::size_t least_room_for_counts = std::size_t{1} << 20U;
    if (folding_ != nullptr) {
        folding_->fold(batch);
        return;
    }
    auto counts = std::make_shared<Batch>(batch.without_events());
    counts->gap = behind_ && level() == Level::trace;
    if (bytes_ <= options_.buffer_bytes + std::max(options_.buffer_bytes / 4, least_room_for_counts)) {
        push(std::move(counts));
    } else {
        folding_ = counts;
        ready_.push_back(std::move(counts));
    }
}

void Tap::offer(const BatchPtr& batch) {
    {
        const std::lock_guard lock{mutex_};
        if (finished_) {
            return;
        }
        const bool was_empty = ready_.empty();
        next_frame_ = FrameId{raw(batch->frame) + (batch->drain ? 1 : 0)};
        // One batch always fits, so that a frame larger than the buffer is not lost to an observer that keeps up.
        const bool fits = folding_ == nullptr && (was_empty || bytes_ + batch->bytes() <= options_.buffer_bytes);
        behind_ = level() == Level::trace && !batch->snapshot && (behind_ || !fits);
        const bool has_events = !batch->posts.empty() || !batch->dispatches.empty() || !batch->fates.empty();
        if (level() == Level::trace ? !behind_ : fits && !has_events) {
            push(batch);
        } else {
            keep_counts(*batch);
        }
        if (!was_empty) {
            return;
        }
    }
    notify();
}

void Tap::notify() {
    const std::lock_guard lock{callback_mutex_};
    if (options_.on_ready) {
        options_.on_ready();
    }
}

bool Tap::wants_snapshot() const {
    const std::lock_guard lock{mutex_};
    return behind_ && folding_ == nullptr && bytes_ <= options_.buffer_bytes / 2;
}

BatchPtr Tap::take() {
    const std::lock_guard lock{mutex_};
    if (ready_.empty()) {
        return nullptr;
    }
    BatchPtr batch = std::move(ready_.front());
    ready_.pop_front();
    if (batch == folding_) {
        folding_ = nullptr;
    } else {
        bytes_ -= batch->bytes();
    }
    return batch;
}

void Tap::submit(Command command) {
    const std::lock_guard lock{mutex_};
    if (commands_.accepted.size() < max_commands && !finished_) {
        commands_.accepted.push_back(std::move(command));
    } else {
        ++commands_.rejected;
    }
}

Tap::Commands Tap::take_commands() {
    const std::lock_guard lock{mutex_};
    return std::exchange(commands_, {});
}

void Tap::finish(bool wake) {
    {
        const std::lock_guard lock{mutex_};
        if (!std::exchange(finished_, true)) {
            push(std::make_shared<Batch>(Batch{.frame = next_frame_, .last = true}));
        }
    }
    if (wake) {
        notify();
    }
    const std::lock_guard lock{callback_mutex_};
    options_.on_ready = nullptr;
}

bool Tap::finished() const {
    const std::lock_guard lock{mutex_};
    return finished_;
}

} // namespace evscope::detail
