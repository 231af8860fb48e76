// A rectangle that is one ImGui item, painted by hand.
#pragma once

#include "widgets/theme.hpp"

#include <algorithm>
#include <string_view>

namespace evscope::ui {

struct Rect {
    float left = 0;
    float top = 0;
    float right = 0;
    float bottom = 0;

    [[nodiscard]] float width() const { return right - left; }
    [[nodiscard]] float height() const { return bottom - top; }
    [[nodiscard]] ImVec2 min() const { return {left, top}; }
    [[nodiscard]] ImVec2 max() const { return {right, bottom}; }
    [[nodiscard]] ImVec2 center() const { return {(left + right) / 2, (top + bottom) / 2}; }
    [[nodiscard]] bool contains(ImVec2 p) const { return p.x >= left && p.x < right && p.y >= top && p.y < bottom; }
    [[nodiscard]] Rect shrunk(float x, float y) const { return {left + x, top + y, right - x, bottom - y}; }

    /// Each removes a strip from one side, and returns it.
    Rect cut_left(float size) {
        const float edge = left;
        left = std::min(left + size, right);
        return {edge, top, left, bottom};
    }
    Rect cut_right(float size) {
        const float edge = right;
        right = std::max(right - size, left);
        return {right, top, edge, bottom};
    }
    Rect cut_top(float size) {
        const float edge = top;
        top = std::min(top + size, bottom);
        return {left, edge, right, top};
    }
};

enum class Align : std::uint8_t { left, center, right };
enum class Direction : std::uint8_t { left, right, up, down };

/// Submit no other item to the window while one lives; tooltips and popups are fine.
class Canvas {
public:
    /// A size of 0 takes what is left of the window.
    explicit Canvas(const char* id, ImVec2 size = {});
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas();

    [[nodiscard]] const Rect& area() const { return area_; }
    [[nodiscard]] bool hovered() const { return hovered_; }
    [[nodiscard]] bool hovered(const Rect& part) const { return hovered_ && part.contains(ImGui::GetMousePos()); }
    /// Whether the button went down there in this frame.
    [[nodiscard]] bool pressed(const Rect& part, ImGuiMouseButton button = ImGuiMouseButton_Left) const {
        return hovered(part) && ImGui::IsMouseClicked(button);
    }
    /// Whether the left button went down here and is still down.
    [[nodiscard]] bool held() const { return held_; }
    /// Whether the left button was let go here without having been dragged.
    [[nodiscard]] bool clicked() const { return clicked_; }

    /// Ask again for each few shapes: it moves on to a new list before 16-bit indices run out.
    ImDrawList& list();
    void clip(const Rect& part);
    void fill(const Rect& part, ImU32 color, float rounding = 0);
    void outline(const Rect& part, ImU32 color, float rounding = 0);
    void horizontal(float left, float right, float y, ImU32 color);
    void vertical(float x, float top, float bottom, ImU32 color);
    void arrow(ImVec2 center, Direction direction, ImU32 color);
    /// Any text, centred in height and cut to fit. Returns whether it was all shown.
    bool text(const Rect& part, std::string_view text, ImU32 color, Align align = Align::left);

private:
    Rect area_;
    Rect clip_;
    Rect visible_;
    ImDrawList* list_ = nullptr;
    ImGuiID id_ = 0;
    int extra_lists_ = 0;
    bool hovered_ = false;
    bool held_ = false;
    bool clicked_ = false;
};

} // namespace evscope::ui
