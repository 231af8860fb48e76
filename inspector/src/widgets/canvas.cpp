#include "widgets/canvas.hpp"

#include "widgets/text.hpp"

namespace evscope::ui {
namespace {

/// Leaves room below 65,536 for the largest single shape, and for the items that follow the canvas.
constexpr int vertices_per_list = 40'000;

} // namespace

Canvas::Canvas(const char* id, ImVec2 size) : list_{ImGui::GetWindowDrawList()}, id_{ImGui::GetID(id)} {
    const ImVec2 room = ImGui::GetContentRegionAvail();
    size = {std::max(std::floor(size.x > 0 ? size.x : room.x), 1.0F),
            std::max(std::floor(size.y > 0 ? size.y : room.y), 1.0F)};
    const ImVec2 origin = ImGui::GetCursorScreenPos();
    area_ = {origin.x, origin.y, origin.x + size.x, origin.y + size.y};
    const bool released = ImGui::InvisibleButton(id, size);
    const ImVec2 drag = ImGui::GetMouseDragDelta();
    clicked_ = released && drag.x == 0 && drag.y == 0;
    hovered_ = ImGui::IsItemHovered();
    held_ = ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left);

    list_->PushClipRect(area_.min(), area_.max(), true);
    const ImVec2 low = list_->GetClipRectMin();
    const ImVec2 high = list_->GetClipRectMax();
    clip_ = visible_ = {low.x, low.y, high.x, high.y};
}

Canvas::~Canvas() {
    list_->PopClipRect();
    if (extra_lists_ > 0) {
        ImGui::SetCursorScreenPos(area_.min());
        ImGui::Dummy({area_.width(), area_.height()});
    }
}

ImDrawList& Canvas::list() {
    if (list_->VtxBuffer.Size > vertices_per_list) {
        // Not every renderer can offset vertices, but every window has a list of its own.
        list_->PopClipRect();
        ImGui::SetCursorScreenPos(area_.min());
        ImGui::PushID(static_cast<int>(id_) + ++extra_lists_);
        begin_child("more", {area_.width(), area_.height()},
                    ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar);
        list_ = ImGui::GetWindowDrawList();
        ImGui::EndChild();
        ImGui::PopID();
        list_->PushClipRect(clip_.min(), clip_.max());
    }
    return *list_;
}

void Canvas::clip(const Rect& part) {
    clip_.left = std::max(part.left, visible_.left);
    clip_.top = std::max(part.top, visible_.top);
    clip_.right = std::max(std::min(part.right, visible_.right), clip_.left);
    clip_.bottom = std::max(std::min(part.bottom, visible_.bottom), clip_.top);
    list_->PopClipRect();
    list_->PushClipRect(clip_.min(), clip_.max());
}

void Canvas::fill(const Rect& part, ImU32 color, float rounding) {
    list().AddRectFilled(part.min(), part.max(), color, rounding);
}

void Canvas::outline(const Rect& part, ImU32 color, float rounding) {
    list().AddRect(part.min(), part.max(), color, rounding);
}

void Canvas::horizontal(float left, float right, float y, ImU32 color) {
    fill({left, std::floor(y), right, std::floor(y) + 1}, color);
}

void Canvas::vertical(float x, float top, float bottom, ImU32 color) {
    fill({std::floor(x), top, std::floor(x) + 1, bottom}, color);
}

void Canvas::arrow(ImVec2 center, Direction direction, ImU32 color) {
    const float size = em(0.27F);
    const float x = direction == Direction::right ? size : direction == Direction::left ? -size : 0;
    const float y = direction == Direction::down ? size : direction == Direction::up ? -size : 0;
    constexpr float reach = 0.65F;
    const ImVec2 base{center.x - x * reach, center.y - y * reach};
    list().AddTriangleFilled({center.x + x * reach, center.y + y * reach}, {base.x - y, base.y + x},
                             {base.x + y, base.y - x}, color);
}

bool Canvas::text(const Rect& part, std::string_view text, ImU32 color, Align align) {
    if (text.empty()) {
        return true;
    }
    const std::string shown = fitted(text, part.width());
    const float slack = align == Align::left ? 0 : part.width() - text_width(shown);
    const ImVec2 at{std::floor(part.left + (align == Align::center ? slack / 2 : slack)),
                    std::floor(part.center().y - ImGui::GetFontSize() / 2)};
    list().AddText(ImGui::GetFont(), ImGui::GetFontSize(), at, color, shown.data(), shown.data() + shown.size());
    return shown == text;
}

} // namespace evscope::ui
