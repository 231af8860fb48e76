#pragma once

#include "channel.hpp"

namespace evscope::detail {

struct TimerState {
    enum class Phase : std::uint8_t { pending, fired, cancelled };

    std::atomic<std::size_t> holders; ///< Its handles, and the bus until the timer is spent.
    std::atomic<Phase> phase{Phase::pending};
    CoreRef core;
    /// The rest belongs to the bus's thread once the timer has reached it.
    ParcelRef parcel;
    TimerState* next = nullptr; ///< In its chain.
    Delay delay;
    std::string owner_name;
    Origin origin;
    ThreadToken thread{};
    EventId cause{};
    FrameId set_in{};
    bool scheduled = false;

    bool leave_pending(Phase outcome) noexcept {
        Phase expected = Phase::pending;
        return phase.compare_exchange_strong(expected, outcome);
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
/// The heap holds chains of timers that are due together, so that a frame's timers cost it one entry.
class TimerHeap {
public:
    [[nodiscard]] bool empty() const noexcept { return chains_.empty(); }
    /// Takes over one holder's share.
    void push(std::int64_t due, TimerState* timer);
    /// The next timer that is due at `now`, or null. The caller releases it.
    TimerState* pop_due(std::int64_t now) noexcept;
    /// One of its timers has given up its parcel.
    void note_cancelled() noexcept;
    /// Releases every timer that has no parcel.
    void release_spent() noexcept;
    void shrink() { chains_.shrink_to_fit(); }

    /// Calls `visit(TimerState&)`, in no order.
    template <class Visit> void for_each(Visit visit) const {
        for (const Chain& chain : chains_) {
            for (TimerState* timer = chain.first; timer != nullptr; timer = timer->next) {
                visit(*timer);
            }
        }
    }

private:
    struct Chain {
        std::int64_t due;
        std::uint64_t order;
        TimerState* first;
    };
    /// The end of the newest chain that is due then. One that is forgotten only makes the next timer start a chain.
    struct Tail {
        std::int64_t due = 0;
        TimerState* last = nullptr;
    };

    static bool later(const Chain& a, const Chain& b) noexcept {
        return a.due != b.due ? a.due > b.due : a.order > b.order;
    }
    Tail& tail_of(std::int64_t due) noexcept { return tails_[static_cast<std::uint64_t>(due) % tails_.size()]; }

    std::vector<Chain> chains_;
    std::array<Tail, 128> tails_{};
    std::size_t size_ = 0;
    std::size_t cancelled_ = 0;
    std::uint64_t chains_begun_ = 0;
};

} // namespace evscope::detail
