// Colours and sizes. Neutral colours come from the host's style; those that carry a meaning are fixed.
#pragma once

#include "widgets/imgui_compat.hpp"

#include <evscope/inspector.hpp>

#include <cmath>

namespace evscope::ui {

constexpr ImU32 rgb(std::uint32_t hex) {
    return IM_COL32((hex >> 16U) & 0xFFU, (hex >> 8U) & 0xFFU, hex & 0xFFU, 0xFFU);
}

constexpr ImU32 faded(ImU32 color, float opacity) {
    return (color & ~IM_COL32_A_MASK) | (static_cast<ImU32>(opacity * 255) << IM_COL32_A_SHIFT);
}

namespace color {
inline constexpr ImU32 selection = rgb(0x0070E0);
inline constexpr ImU32 link = rgb(0x4FA8FF);
inline constexpr ImU32 good = rgb(0x8BC24A);
inline constexpr ImU32 warning = rgb(0xFFB800);
inline constexpr ImU32 error = rgb(0xFF5A52);
inline constexpr ImU32 comparison = rgb(0xE08CFF);
inline constexpr ImU32 other = rgb(0x808080); ///< Many categories lumped together.
inline constexpr ImU32 white = rgb(0xFFFFFF);
inline constexpr ImU32 black = rgb(0x101010);
inline constexpr ImU32 recessed = faded(rgb(0), 0.28F);

inline ImU32 text() {
    return ImGui::GetColorU32(ImGuiCol_Text);
}
inline ImU32 dim() {
    return faded(text(), 0.62F);
}
inline ImU32 grid() {
    return faded(text(), 0.11F);
}
inline ImU32 stripe() {
    return faded(text(), 0.03F);
}
inline ImU32 header() {
    return ImGui::GetColorU32(ImGuiCol_TableHeaderBg);
}
ImU32 of(LogLevel level);
/// Black or white, whichever can be read on `ground` over a dark panel.
ImU32 ink_on(ImU32 ground);
} // namespace color

/// Sizes are multiples of the font's, so that they follow the host's scale.
inline float em(float count = 1) {
    return std::round(ImGui::GetFontSize() * count);
}

inline float row_height() {
    return em(1.34F);
}

/// The space between text and the edge of its cell.
inline float inset() {
    return em(0.4F);
}

/// The editor's colours and spacing, for the overlay's own windows, until it goes out of scope.
class ScopedTheme {
public:
    ScopedTheme();
    ScopedTheme(const ScopedTheme&) = delete;
    ScopedTheme& operator=(const ScopedTheme&) = delete;
    ~ScopedTheme();

private:
    int colors_ = 0;
    int sizes_ = 0;
};

class ScopedFont {
public:
    explicit ScopedFont(ImFont* font) { push_font(font); }
    ScopedFont(const ScopedFont&) = delete;
    ScopedFont& operator=(const ScopedFont&) = delete;
    ~ScopedFont() { ImGui::PopFont(); }
};

} // namespace evscope::ui
