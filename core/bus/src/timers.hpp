#pragma once

#include "channel.hpp"

namespace evscope::detail {

struct TimerState {
    enum class Phase : std::uint8_t { pending, fired, cancelled };

    std::atomic<std::size_t> holders{1};
    std::atomic<Phase> phase{Phase::pending};
    CoreRef core;
    /// The rest belongs to the bus's thread once the timer has reached it.
    ParcelRef parcel;
    Delay delay;
    std::string owner_name;
    Origin origin;
    ThreadToken thread{};
    EventId cause{};
    FrameId set_in{};
    bool scheduled = false;

    bool leave_pending(Phase next) noexcept {
        Phase expected = Phase::pending;
        return phase.compare_exchange_strong(expected, next);
    }
    TimerState* share() noexcept {
        ++holders;
        return this;
    }
    void release() noexcept {
        if (--holders == 0) {
            delete this;
        }
    }
    [[nodiscard]] Posting posting(FrameId now) const noexcept {
        return {origin, Method::post_after, thread, raw(now) - raw(set_in), cause};
    }
};

/// Timers by when they are due, and then by when they were set. Cancelled ones stay until they are the majority.
struct TimerHeap {
    struct Entry {
        std::int64_t due;
        std::uint64_t order;
        TimerState* timer;
    };

    std::vector<Entry> entries;
    std::size_t cancelled = 0;
    std::uint64_t added = 0;

    void push(std::int64_t due, TimerState* timer);
    /// The next timer that is due at `now`, or null. The caller releases it.
    TimerState* pop_due(std::int64_t now) noexcept;
    void note_cancelled() noexcept;
};

} // namespace evscope::detail
