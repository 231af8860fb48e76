// Where a window lies on the desktop.
#pragma once

#include <algorithm>
#include <span>

namespace evscope::app {

struct ScreenRect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    friend bool operator==(const ScreenRect&, const ScreenRect&) = default;
};

inline constexpr int min_window_width = 640;
inline constexpr int min_window_height = 400;
inline constexpr int max_window_side = 16'384;

constexpr bool is_valid_window_size(int width, int height) {
    return width >= min_window_width && height >= min_window_height && std::max(width, height) <= max_window_side;
}

/// Whether enough of the window's top edge is on one of the monitors to take hold of it.
constexpr bool is_reachable(const ScreenRect& window, std::span<const ScreenRect> monitors) {
    constexpr long long grip = 100;
    return std::any_of(monitors.begin(), monitors.end(), [&](const ScreenRect& monitor) {
        const long long left = std::max(window.x, monitor.x);
        const long long right = std::min(0LL + window.x + window.width, 0LL + monitor.x + monitor.width);
        return right - left >= grip && window.y >= monitor.y && window.y + grip <= monitor.y + monitor.height;
    });
}

} // namespace evscope::app
