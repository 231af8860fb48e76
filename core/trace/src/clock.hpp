#pragma once

#include <evscope/detail/compiler.hpp>
#include <evscope/records.hpp>

namespace evscope::detail {

/// Time since it was made. It reads the cycle counter where there is one, at less than half the steady clock's cost.
class TraceClock {
public:
    TraceClock() noexcept : origin_{ticks()}, nanoseconds_per_tick_{calibration()} {}

    [[nodiscard]] EVSCOPE_ALWAYS_INLINE Timestamp now() const noexcept {
        const auto elapsed = static_cast<std::int64_t>(ticks() - origin_);
        return Timestamp{static_cast<std::int64_t>(static_cast<double>(elapsed) * nanoseconds_per_tick_)};
    }

private:
    static std::uint64_t steady_ticks() noexcept {
        return static_cast<std::uint64_t>(Duration{std::chrono::steady_clock::now().time_since_epoch()}.count());
    }

    EVSCOPE_ALWAYS_INLINE static std::uint64_t ticks() noexcept {
        if constexpr (has_cycle_counter) {
            return cycle_counter();
        } else {
            return steady_ticks();
        }
    }

    /// Measured once a process, over a millisecond.
    static double calibration() noexcept {
        struct Reading {
            std::uint64_t ticks;
            std::uint64_t nanoseconds;
        };
        // The narrowest of a few tries, since the thread may be preempted between the two clocks.
        const auto read_both = [] {
            constexpr int tries = 5;
            Reading best{};
            std::uint64_t narrowest = UINT64_MAX;
            for (int attempt = 0; attempt < tries; ++attempt) {
                const Reading reading{ticks(), steady_ticks()};
                if (const std::uint64_t width = ticks() - reading.ticks; width < narrowest) {
                    narrowest = width;
                    best = reading;
                }
            }
            return best;
        };
        static const double measured = [&] {
            constexpr std::uint64_t span = 1'000'000;
            const Reading first = read_both();
            Reading last = first;
            while (last.nanoseconds - first.nanoseconds < span) {
                last = read_both();
            }
            return static_cast<double>(last.nanoseconds - first.nanoseconds) /
                   static_cast<double>(last.ticks - first.ticks);
        }();
        return measured;
    }

    std::uint64_t origin_;
    double nanoseconds_per_tick_;
};

} // namespace evscope::detail
