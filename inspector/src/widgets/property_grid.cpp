#include "widgets/property_grid.hpp"

#include "widgets/controls.hpp"
#include "widgets/text.hpp"

namespace evscope::ui {

PropertyGrid::PropertyGrid(State& state) : state_{state} {
    begin_child("properties", {});
    name_width_ = std::floor(std::min(ImGui::GetContentRegionAvail().x * 0.4F, em(12)));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2{inset(), em(0.45F)});
}

PropertyGrid::~PropertyGrid() {
    if (title_.empty() || (!state_.search.empty() && row_ == 0)) {
        paragraph("No property matches the search.", color::dim());
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

bool PropertyGrid::section(std::string_view title) {
    title_ = title;
    header_pending_ = !state_.search.empty();
    return header_pending_ || draw_header();
}

bool PropertyGrid::draw_header() {
    const bool open = !state_.search.empty() || !state_.folded.contains(title_);
    Canvas canvas{title_.c_str(), {0, row_height() + 2}};
    Rect part = canvas.area();
    canvas.fill(part, color::header());
    canvas.fill(part, canvas.hovered() ? color::grid() : 0);
    canvas.arrow(part.cut_left(em(1.3F)).center(), open ? Direction::down : Direction::right, color::dim());
    canvas.text(part, title_, color::text());
    if (canvas.clicked() && state_.folded.erase(title_) == 0) {
        state_.folded.insert(title_);
    }
    return open;
}

bool PropertyGrid::begin_row(std::string_view name, std::string_view value) {
    const std::string& search = state_.search;
    if (!contains_ignoring_case(name, search) && !contains_ignoring_case(value, search) &&
        !contains_ignoring_case(title_, search)) {
        return false;
    }
    if (header_pending_) {
        header_pending_ = false;
        draw_header();
    }
    ImGui::PushID(++row_);
    ImGui::Indent(inset());
    return true;
}

void PropertyGrid::end_row() {
    ImGui::Unindent(inset());
    ImGui::PopID();
    const ImVec2 next = ImGui::GetCursorScreenPos();
    const float y = next.y - em(0.2F);
    ImGui::GetWindowDrawList()->AddRectFilled({next.x, y}, {next.x + ImGui::GetContentRegionAvail().x, y + 1},
                                              color::recessed);
}

void PropertyGrid::draw_name(std::string_view name, float height) {
    {
        Canvas canvas{"name", {std::max(name_width_ - 2 * inset(), 1.0F), height}};
        if (!canvas.text(canvas.area(), name, color::dim()) && canvas.hovered()) {
            tooltip(printable(name));
        }
    }
    ImGui::SameLine();
}

void PropertyGrid::row(std::string_view name, std::string_view value, ImU32 color) {
    if (!begin_row(name, value)) {
        return;
    }
    draw_name(name, em());
    // One long word, such as a path or a type, reads better cut than wrapped.
    if (const float room = ImGui::GetContentRegionAvail().x;
        value.find(' ') == std::string_view::npos && text_width(displayable(value)) > room) {
        label(fitted(value, room), color);
        hint(printable(value));
    } else {
        paragraph(value, color);
    }
    if (ImGui::BeginPopupContextItem("value menu")) {
        if (ImGui::MenuItem("Copy")) {
            ImGui::SetClipboardText(std::string{value}.c_str());
        }
        ImGui::EndPopup();
    }
    end_row();
}

bool PropertyGrid::link(std::string_view name, std::string_view value, ImU32 swatch) {
    if (!begin_row(name, value)) {
        return false;
    }
    draw_name(name, em());
    const bool clicked = ui::link("value", value, swatch);
    end_row();
    return clicked;
}

void PropertyGrid::control(std::string_view name, const std::function<void()>& draw) {
    if (begin_row(name, {})) {
        draw_name(name, ImGui::GetFrameHeight());
        ImGui::BeginGroup();
        ImGui::SetNextItemWidth(-inset());
        draw();
        ImGui::EndGroup();
        end_row();
    }
}

void PropertyGrid::note(std::string_view text, ImU32 color) {
    wide(text, [&] { paragraph(text, color); });
}

void PropertyGrid::wide(std::string_view searchable_text, const std::function<void()>& draw) {
    if (begin_row(searchable_text, {})) {
        draw();
        end_row();
    }
}

} // namespace evscope::ui
