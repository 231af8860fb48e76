// The look that the editor and the sample share: colours, metrics and the fonts that are built into them.
#pragma once

#include <imgui.h>

namespace evscope::app {

constexpr ImU32 rgb(unsigned hex, unsigned alpha = 255) {
    return IM_COL32((hex >> 16U) & 255U, (hex >> 8U) & 255U, hex & 255U, alpha);
}

namespace colour {
inline constexpr ImU32 background = rgb(0x151515);
inline constexpr ImU32 panel = rgb(0x242424);
inline constexpr ImU32 recessed = rgb(0x1A1A1A);
inline constexpr ImU32 header = rgb(0x2F2F2F);
inline constexpr ImU32 input = rgb(0x0F0F0F);
inline constexpr ImU32 outline = rgb(0x383838);
inline constexpr ImU32 hover = rgb(0x575757);
inline constexpr ImU32 text = rgb(0xC0C0C0);
inline constexpr ImU32 bright = rgb(0xFFFFFF);
inline constexpr ImU32 dim = rgb(0x8E8E8E);
inline constexpr ImU32 selection = rgb(0x0070E0);
inline constexpr ImU32 good = rgb(0x8BC24A);
inline constexpr ImU32 warning = rgb(0xFFB800);
inline constexpr ImU32 bad = rgb(0xEF4A4A);
inline constexpr ImU32 clear = 0;
} // namespace colour

/// Owned by ImGui's atlas, and replaced whenever the theme is applied. `regular` and `medium` include the icons.
struct Fonts {
    ImFont* regular = nullptr;
    ImFont* medium = nullptr;
    ImFont* mono = nullptr;
};

/// Sets the current context's style and fonts; call it between frames. `scale` multiplies every size, and `density`
/// is the number of pixels in one of the window's units.
Fonts apply_theme(float scale, float density);

/// Begins a window with no frame, padding or background, which stays behind all others. End it with ImGui::End.
void begin_bare_window(const char* name);

/// A length given at 100% scale, in the current theme's units. Whole, so that lines stay sharp.
float px(float length);

} // namespace evscope::app
