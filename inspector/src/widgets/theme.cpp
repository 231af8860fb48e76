#include "widgets/theme.hpp"

#include <initializer_list>

namespace evscope {

std::uint32_t category_color(CategoryId category) noexcept {
    // Okabe and Ito's colours, then Paul Tol's, ordered so that neighbours differ in lightness as well as hue.
    constexpr std::uint32_t palette[] = {0x56B4E9, 0xE69F00, 0x009E73, 0xF0E442, 0xCC79A7, 0x2F7FC1, 0xD55E00,
                                         0x99DDFF, 0xAAAA00, 0xFFAABB, 0x44BB99, 0xAA4499, 0xEEDD88, 0x7B6FD0,
                                         0xEE8866, 0xBBCC33, 0xEE3377, 0xDDDDDD, 0x228833, 0xA6761D};
    return ui::rgb(palette[raw(category) % std::size(palette)]);
}

namespace ui {

ImU32 color::of(LogLevel level) {
    return level == LogLevel::error ? error : level == LogLevel::warning ? warning : text();
}

ImU32 color::ink_on(ImU32 ground) {
    const ImVec4 paint = ImGui::ColorConvertU32ToFloat4(ground);
    const float luma = 0.299F * paint.x + 0.587F * paint.y + 0.114F * paint.z;
    return luma * paint.w > 0.52F ? black : white;
}

ScopedTheme::ScopedTheme() {
    const auto paint = [this](ImU32 value, std::initializer_list<ImGuiCol> roles) {
        for (const ImGuiCol role : roles) {
            ImGui::PushStyleColor(role, value);
            ++colors_;
        }
    };
    paint(rgb(0xC0C0C0), {ImGuiCol_Text});
    paint(faded(rgb(0x242424), 0.97F), {ImGuiCol_WindowBg});
    paint(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
    paint(rgb(0x151515), {ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TitleBgCollapsed});
    paint(rgb(0x1A1A1A), {ImGuiCol_PopupBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
    paint(rgb(0x0F0F0F), {ImGuiCol_FrameBg});
    paint(rgb(0x2F2F2F), {ImGuiCol_TableHeaderBg, ImGuiCol_Header});
    paint(rgb(0x383838), {ImGuiCol_Border, ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_ResizeGrip});
    paint(rgb(0x575757), {ImGuiCol_ButtonHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_ResizeGripHovered});
    paint(color::selection, {ImGuiCol_ButtonActive, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_CheckMark,
                             ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_ResizeGripActive});

    const auto size = [this](ImGuiStyleVar role, auto value) {
        ImGui::PushStyleVar(role, value);
        ++sizes_;
    };
    size(ImGuiStyleVar_WindowPadding, ImVec2{em(0.5F), em(0.45F)});
    size(ImGuiStyleVar_FramePadding, ImVec2{em(0.5F), em(0.25F)});
    size(ImGuiStyleVar_ItemSpacing, ImVec2{em(0.5F), em(0.3F)});
    size(ImGuiStyleVar_WindowRounding, em(0.3F));
    size(ImGuiStyleVar_FrameRounding, em(0.3F));
    size(ImGuiStyleVar_FrameBorderSize, 1.0F);
}

ScopedTheme::~ScopedTheme() {
    ImGui::PopStyleVar(sizes_);
    ImGui::PopStyleColor(colors_);
}

} // namespace ui
} // namespace evscope
