// Every difference between Dear ImGui 1.86 and 1.92 that the inspector meets. Nothing else tests the version.
#pragma once

#include <imgui.h>

#include <span>

static_assert(IMGUI_VERSION_NUM >= 18600, "evscope needs Dear ImGui 1.86 or later");

namespace evscope::ui {

#if IMGUI_VERSION_NUM >= 18700
inline bool key_pressed(ImGuiKey key, bool repeat = true) {
    return ImGui::IsKeyPressed(key, repeat);
}

inline bool f1_pressed() {
    return ImGui::IsKeyPressed(ImGuiKey_F1, false);
}

inline bool any_key_down() {
    for (int key = ImGuiKey_Tab; key <= ImGuiKey_KeypadEqual; ++key) {
        if (ImGui::IsKeyDown(static_cast<ImGuiKey>(key))) {
            return true;
        }
    }
    return false;
}
#else
inline bool key_pressed(ImGuiKey key, bool repeat = true) {
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), repeat);
}

/// ImGui 1.86 has no name for F1, and each backend numbers keys its own way. The left arrow's code tells which.
inline bool f1_pressed() {
    struct Codes {
        int left_arrow;
        int f1;
    };
    constexpr Codes glfw{263, 290}, sdl{80, 58}, win32{0x25, 0x70}, glut{356, 257}, allegro{82, 47}, android{21, 131};
    for (const Codes backend : {glfw, sdl, win32, glut, allegro, android}) {
        if (ImGui::GetKeyIndex(ImGuiKey_LeftArrow) == backend.left_arrow) {
            return ImGui::IsKeyPressed(backend.f1, false);
        }
    }
    return false;
}

inline bool any_key_down() {
    for (const bool down : ImGui::GetIO().KeysDown) {
        if (down) {
            return true;
        }
    }
    return false;
}
#endif

/// Clears `WantCaptureKeyboard` for the next frame.
inline void leave_keyboard_to_host() {
#if IMGUI_VERSION_NUM >= 18800
    ImGui::SetNextFrameWantCaptureKeyboard(false);
#else
    ImGui::CaptureKeyboardFromApp(false);
#endif
}

/// A borderless child window. Always pair it with EndChild.
inline bool begin_child(const char* id, ImVec2 size, ImGuiWindowFlags flags = 0) {
#if IMGUI_VERSION_NUM >= 19000
    return ImGui::BeginChild(id, size, ImGuiChildFlags_None, flags);
#else
    return ImGui::BeginChild(id, size, false, flags);
#endif
}

/// Null keeps the current font.
inline void push_font(ImFont* font) {
#if IMGUI_VERSION_NUM >= 19200
    ImGui::PushFont(font, 0.0F);
#else
    ImGui::PushFont(font != nullptr ? font : ImGui::GetFont());
#endif
}

inline bool font_has(char32_t code_point) {
    if (code_point > IM_UNICODE_CODEPOINT_MAX) {
        return false;
    }
#if IMGUI_VERSION_NUM >= 19200
    return ImGui::GetFont()->IsGlyphInFont(static_cast<ImWchar>(code_point));
#else
    return ImGui::GetFont()->FindGlyphNoFallback(static_cast<ImWchar>(code_point)) != nullptr;
#endif
}

inline void add_polyline(ImDrawList& list, std::span<const ImVec2> points, ImU32 color, float thickness) {
#if IMGUI_VERSION_NUM >= 19280
    list.AddPolyline(points.data(), static_cast<int>(points.size()), color, thickness);
#else
    list.AddPolyline(points.data(), static_cast<int>(points.size()), color, 0, thickness);
#endif
}

} // namespace evscope::ui
