#include "ui/widgets.hpp"

#include "ui/icons.hpp"
#include "ui/landmarks.hpp"

#include <evscope/payload.hpp>

#include <algorithm>
#include <cmath>

namespace evscope::editor {
namespace {

using app::px;
namespace colour = app::colour;

constexpr float icon_column = 21;
constexpr float dialog_button_width = 92;

float width_of(const std::string& text) {
    return ImGui::CalcTextSize(text.c_str()).x;
}

/// Dims a colour where the item is disabled.
ImU32 faded(ImU32 ink) {
    return ImGui::GetColorU32(ink);
}

} // namespace

bool flat_button(const char* id, const ButtonLook& look) {
    const float padding = px(8);
    const float icon = *look.icon == 0 ? 0 : look.text.empty() ? width_of(look.icon) : px(icon_column);
    const float around_text = 2 * padding + icon + (look.opens_menu ? px(16) : 0);
    const std::string text = look.width > 0 ? fit_text(look.text, look.width - around_text) : look.text;
    const ImVec2 size{look.width > 0 ? look.width : around_text + width_of(text), ImGui::GetFrameHeight()};
    const bool pressed = ImGui::InvisibleButton(id, size);
    mark_last_item(id);

    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    const bool hovered = ImGui::IsItemHovered();
    const ImU32 fill = ImGui::IsItemActive() ? colour::selection : hovered ? colour::hover : look.fill;
    const ImU32 ink = faded(hovered ? colour::bright : colour::text);
    const float y = low.y + ImGui::GetStyle().FramePadding.y;
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(low, high, fill, look.rounding);
    canvas.AddText({low.x + padding, y}, faded(look.icon_ink), look.icon);
    canvas.AddText({low.x + padding + icon, y}, ink, text.c_str());
    if (look.opens_menu) {
        canvas.AddText({high.x - px(20), y}, ink, icon::chevron);
    }
    return pressed;
}

bool dialog_button(const char* label, bool is_default) {
    ImGui::PushStyleColor(ImGuiCol_Button, is_default ? colour::selection : colour::outline);
    ImGui::PushStyleColor(ImGuiCol_Text, is_default ? colour::bright : colour::text);
    const bool pressed = ImGui::Button(label, {px(dialog_button_width), 0});
    ImGui::PopStyleColor(2);
    ImGui::SameLine();
    return pressed;
}

void align_dialog_buttons(int count) {
    const float spacing = ImGui::GetStyle().ItemSpacing.x;
    const float width = static_cast<float>(count) * (px(dialog_button_width) + spacing) - spacing;
    ImGui::Dummy({0, px(4)});
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.F, ImGui::GetContentRegionAvail().x - width));
}

bool menu_row(const MenuRow& row) {
    const std::string text = fit_text(row.text, px(460));
    const float hint_width = row.hint.empty() ? 0 : width_of(row.hint);
    const float needed = px(icon_column + 6) + width_of(text) + px(28) + hint_width;
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const float right = start.x + std::max(needed, ImGui::GetContentRegionAvail().x);

    ImGui::BeginDisabled(!row.enabled);
    ImGui::PushID(row.text.data(), row.text.data() + row.text.size());
    ImGui::PushStyleColor(ImGuiCol_HeaderHovered, colour::selection);
    const bool chosen = ImGui::Selectable("##row", false, ImGuiSelectableFlags_None, {0, ImGui::GetFontSize() + px(2)});
    const bool hovered = ImGui::IsItemHovered();
    mark_last_item("row." + text);
    ImGui::PopStyleColor();
    ImGui::PopID();
    ImGui::SameLine(0, 0);
    ImGui::SetCursorScreenPos(start);
    ImGui::Dummy({needed, 0}); // The menu grows to its widest row.

    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const float y = start.y + px(1);
    const ImU32 ink = faded(hovered ? colour::bright : colour::text);
    canvas.AddText({start.x + px(2), y}, ink, row.checked ? icon::check : row.icon);
    canvas.AddText({start.x + px(icon_column + 6), y}, ink, text.c_str());
    canvas.AddText({right - hint_width, y}, hovered ? ink : faded(colour::dim), row.hint.c_str());
    ImGui::EndDisabled();
    return chosen;
}

void menu_heading(const char* text) {
    ImGui::Dummy({0, 0});
    text_in(colour::dim, text);
    const float y = std::floor((ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2);
    const float right = ImGui::GetItemRectMin().x + ImGui::GetContentRegionAvail().x;
    ImGui::GetWindowDrawList()->AddLine({ImGui::GetItemRectMax().x + px(8), y}, {right, y},
                                        ImGui::GetColorU32(ImGuiCol_Separator));
}

bool begin_drop_down(const char* id, bool clicked) {
    if (clicked) {
        ImGui::OpenPopup(id);
    }
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + px(2)});
    return ImGui::BeginPopup(id);
}

void tooltip(const std::string& text) {
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) {
        ImGui::SetTooltip("%s", text.c_str());
    }
}

void text_in(ImU32 ink, const std::string& text) {
    ImGui::PushStyleColor(ImGuiCol_Text, ink);
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopStyleColor();
}

std::string fit_text(std::string text, float width) {
    constexpr std::size_t longest = 400;
    text = printable(text);
    if (text.size() <= longest && width_of(text) <= width) {
        return text;
    }
    const std::string ellipsis = "\u2026";
    std::size_t length = std::min(text.size(), longest) - (text.empty() ? 0 : 1);
    const auto splits_a_letter = [&] { return (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U; };
    while (length > 0 && (splits_a_letter() || width_of(text.substr(0, length) + ellipsis) > width)) {
        --length;
    }
    return text.substr(0, length) + ellipsis;
}

ImU32 ink_of(LogLevel level) {
    return level == LogLevel::error ? colour::bad : level == LogLevel::warning ? colour::warning : app::rgb(0x26BBFF);
}

const char* icon_of(LogLevel level) {
    return level == LogLevel::error ? icon::error : level == LogLevel::warning ? icon::problems : icon::details;
}

} // namespace evscope::editor
