// Keeps a fixed step in time with the wall clock.
#pragma once

#include "simulation/world.hpp"

#include <algorithm>

namespace evscope::sample {

class Pacer {
public:
    using Clock = std::chrono::steady_clock;

    /// How many frames should be played now. A machine that falls far behind plays slowly instead of catching up.
    int frames_due() {
        constexpr int most_at_once = 8;
        const Clock::time_point now = Clock::now();
        next_ = std::max(next_ == Clock::time_point{} ? now : next_, now - step * (most_at_once - 1));
        int due = 0;
        for (; next_ <= now; next_ += step) {
            ++due;
        }
        return due;
    }

    /// When the next frame falls due.
    [[nodiscard]] Clock::time_point next() const { return next_; }

private:
    static constexpr Clock::duration step = Clock::duration{std::chrono::seconds{1}} / frames_per_second;

    Clock::time_point next_;
};

} // namespace evscope::sample
