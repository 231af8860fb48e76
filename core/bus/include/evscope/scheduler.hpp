// Which priority goes next, and when a drain stops. The bus and everything that predicts it run this one copy.
#pragma once

#include <evscope/types.hpp>

#include <algorithm>
#include <array>

namespace evscope {

/// Strict priority, with relief: a priority that waited through `patience` drains without being served goes first
/// in the next, for a quarter of the cap. So one with events waiting is served in every `starvation_bound` drains.
struct Scheduler {
    static constexpr std::uint8_t patience = 4;
    static constexpr Frames starvation_bound{patience + 2};

    /// For each priority, whether it has an event waiting.
    using Waiting = std::array<bool, priority_count>;

    /// Up to `events` events of `priority`. Ask again as soon as the set of waiting priorities changes.
    struct Turn {
        Priority priority = Priority::normal;
        std::size_t events = 0;
    };

    /// For each priority, the drains in a row that served only others while it waited. All that carries over.
    std::array<std::uint8_t, priority_count> passed_over{};
    std::array<std::size_t, priority_count> served{};
    std::size_t cap = 0;

    constexpr void begin_drain(std::size_t max_per_frame) noexcept {
        cap = max_per_frame;
        served = {};
    }

    [[nodiscard]] constexpr std::size_t dispatched() const noexcept { return served[0] + served[1] + served[2]; }

    /// Whether `budget` (0: none) ends the drain after `spent`. It never does before the first event.
    [[nodiscard]] constexpr bool out_of_time(Duration budget, Duration spent) const noexcept {
        return budget > Duration::zero() && dispatched() > 0 && spent >= budget;
    }

    /// A turn of no events means that the cap is reached or nothing waits.
    [[nodiscard]] constexpr Turn next(Waiting waiting) const noexcept {
        const std::size_t left = cap - dispatched();
        const std::size_t relief = std::max<std::size_t>(cap / 4, 1);
        Turn turn;
        std::uint8_t longest = patience - 1;
        for (std::size_t lane = 0; lane < priority_count; ++lane) {
            if (!waiting[lane]) {
                continue;
            }
            if (passed_over[lane] > longest && served[lane] < relief) {
                longest = passed_over[lane];
                turn = {static_cast<Priority>(lane), std::min(left, relief - served[lane])};
            } else if (turn.events == 0) {
                turn = {static_cast<Priority>(lane), left};
            }
        }
        return turn;
    }

    constexpr void count(Priority priority, std::size_t events) noexcept { served[raw(priority)] += events; }

    constexpr void end_drain(Waiting waiting) noexcept {
        for (std::size_t lane = 0; lane < priority_count; ++lane) {
            if (!waiting[lane] || served[lane] > 0) {
                passed_over[lane] = 0;
            } else if (dispatched() > 0) {
                ++passed_over[lane];
            }
        }
    }
};

} // namespace evscope
