#include "dock/dock_view.hpp"

#include "ui/icons.hpp"
#include "window/theme.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace evscope::editor {
namespace {

using app::px;
using app::rgb;
namespace colour = app::colour;

constexpr float bar_height = 25;
constexpr float tab_padding = 9;
constexpr float icon_width = 20;
constexpr float close_width = 20;
constexpr float window_edge_zone = 12;

ImVec2 low(const Rect& rect) {
    return {rect.left, rect.top};
}

ImVec2 high(const Rect& rect) {
    return {rect.right, rect.bottom};
}

DockMetrics scaled_metrics() {
    const DockMetrics plain;
    return {px(plain.gutter), px(plain.least_width), px(plain.least_height)};
}

bool invisible_button(const char* id, const Rect& rect) {
    ImGui::SetCursorScreenPos(low(rect));
    return ImGui::InvisibleButton(id, {std::max(1.F, rect.width()), std::max(1.F, rect.height())});
}

float badge_width(const TabLook& look) {
    return look.badge == 0 ? 0 : ImGui::CalcTextSize(std::to_string(look.badge).c_str()).x + px(16);
}

float full_width(const TabLook& look, bool active) {
    return px(tab_padding + icon_width) + ImGui::CalcTextSize(look.title).x + badge_width(look) +
           (active ? px(close_width + 6) : px(tab_padding + 3));
}

/// When the bar is short of room, tabs behind the front one shrink to their icons, from the last on.
std::vector<float> tab_widths(const DockNode& group, const std::vector<TabLook>& looks, float room) {
    std::vector<float> widths;
    for (std::size_t index = 0; index < looks.size(); ++index) {
        widths.push_back(full_width(looks[index], group.tabs[index] == group.active));
    }
    const auto total = [&widths] { return std::accumulate(widths.begin(), widths.end(), 0.F); };
    for (std::size_t index = looks.size(); index-- > 0 && total() > room;) {
        if (group.tabs[index] != group.active) {
            widths[index] = px(tab_padding + icon_width + 3);
        }
    }
    const float squeeze = std::min(1.F, room / total());
    for (float& width : widths) {
        width = std::floor(width * squeeze);
    }
    return widths;
}

void draw_tab_label(ImDrawList& canvas, const TabLook& look, const Rect& header, bool with_title, ImU32 ink) {
    const float y = header.top + std::floor((header.height() - ImGui::GetFontSize()) / 2);
    float x = header.left + px(tab_padding);
    canvas.PushClipRect(low(header), high(header), true);
    canvas.AddText({x, y}, look.badge > 0 && !with_title ? colour::warning : ink, look.icon);
    if (with_title) {
        x += px(icon_width);
        canvas.AddText({x, y}, ink, look.title);
        x += ImGui::CalcTextSize(look.title).x + px(6);
        if (look.badge > 0) {
            canvas.AddRectFilled({x, y}, {x + badge_width(look) - px(6), y + ImGui::GetFontSize()}, colour::warning,
                                 px(7));
            canvas.AddText({x + px(5), y}, colour::input, std::to_string(look.badge).c_str());
        }
    }
    canvas.PopClipRect();
}

void draw_splitter(const Arrangement::Splitter& splitter) {
    const bool columns = splitter.node->split == Split::columns;
    ImGui::PushID(splitter.node);
    invisible_button("splitter", splitter.handle);
    ImGui::PopID();
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
        ImGui::SetMouseCursor(columns ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
        ImGui::GetWindowDrawList()->AddRectFilled(low(splitter.handle), high(splitter.handle),
                                                  ImGui::IsItemActive() ? colour::selection : colour::hover);
    }
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
        drag_splitter(splitter, columns ? ImGui::GetMousePos().x : ImGui::GetMousePos().y, scaled_metrics());
    }
}

void draw_contents(const std::string& tab, const Rect& area, TabContents& contents) {
    ImGui::GetWindowDrawList()->AddRectFilled(low(area), high(area), colour::panel);
    if (area.width() < 1 || area.height() < 1) {
        return;
    }
    const float padding = contents.look(tab).padded ? px(6) : 0;
    ImGui::SetCursorScreenPos(low(area));
    // A child window is padded only if it has a border, so a padded one gets a border that cannot be seen.
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {padding, padding});
    ImGui::PushStyleColor(ImGuiCol_Border, colour::clear);
    const bool shown = ImGui::BeginChild(tab.c_str(), {area.width(), area.height()}, padding > 0,
                                         ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    if (shown) {
        contents.draw(tab);
    }
    ImGui::EndChild();
}

} // namespace

void DockView::draw(DockLayout& layout, const Rect& area, TabContents& contents) {
    placed_.clear();
    hovered_.clear();
    const Arrangement arrangement = arrange(layout.on_screen(), area, scaled_metrics());
    for (const Arrangement::Group& group : arrangement.groups) {
        draw_group(group, contents, layout.maximised());
    }
    for (const Arrangement::Splitter& splitter : arrangement.splitters) {
        draw_splitter(splitter);
    }
    follow_drag(arrangement, area, contents);
    if (change_) {
        std::exchange(change_, nullptr)(layout);
    }
}

void DockView::draw_group(const Arrangement::Group& group, TabContents& contents, bool maximised) {
    const DockNode& node = *group.node;
    const Rect& area = group.area;
    if (node.tabs.empty()) {
        const char* hint = "Every panel is closed. Open one from the Window menu.";
        const ImVec2 place{area.left + (area.width() - ImGui::CalcTextSize(hint).x) / 2, area.top + area.height() / 2};
        ImGui::GetWindowDrawList()->AddText(place, colour::dim, hint);
        return;
    }
    if (area.contains(ImGui::GetMousePos().x, ImGui::GetMousePos().y) &&
        ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows | ImGuiHoveredFlags_AllowWhenBlockedByActiveItem)) {
        hovered_ = node.active;
        focused_ = ImGui::IsMouseClicked(ImGuiMouseButton_Left) ? node.active : focused_;
    }

    std::vector<TabLook> looks;
    for (const std::string& tab : node.tabs) {
        looks.push_back(contents.look(tab));
    }
    const float bar_bottom = std::min(area.bottom, area.top + px(bar_height));
    const Rect restore{area.right - (maximised ? px(2 * tab_padding + icon_width) : 0), area.top, area.right,
                       bar_bottom};
    const std::vector<float> widths = tab_widths(node, looks, restore.left - area.left);
    float x = area.left;
    for (std::size_t index = 0; index < looks.size(); ++index) {
        const Rect header{x, area.top, x + widths[index], bar_bottom};
        placed_.push_back({node.tabs[index], header, area});
        draw_tab(node.tabs[index], looks[index], header, node.tabs[index] == node.active, maximised);
        x = header.right;
    }
    if (maximised) {
        if (invisible_button("restore", restore)) {
            change_ = [](DockLayout& layout) { layout.toggle_maximised({}); };
        }
        draw_tab_label(*ImGui::GetWindowDrawList(), {icon::restore}, restore, false,
                       ImGui::IsItemHovered() ? colour::bright : colour::text);
    }
    draw_contents(node.active, {area.left, bar_bottom, area.right, area.bottom}, contents);
}

void DockView::draw_tab(const std::string& tab, const TabLook& look, const Rect& header, bool active, bool maximised) {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const bool with_title = header.width() >= std::floor(full_width(look, active));
    const Rect cross{header.right - (active && with_title ? px(close_width) : 0), header.top, header.right,
                     header.bottom};
    const auto close = [this, &tab] { change_ = [tab](DockLayout& layout) { layout.close(tab); }; };

    ImGui::PushID(tab.c_str());
    invisible_button("tab", {header.left, header.top, cross.left, header.bottom});
    const bool hovered = ImGui::IsItemHovered();
    // Both clicks must be on this tab: it may have slid under the mouse after its neighbour was dragged or closed.
    if (hovered && clicked_ == tab && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
        change_ = [tab](DockLayout& layout) { layout.toggle_maximised(tab); };
    } else if (ImGui::IsItemActivated()) {
        pressed_ = clicked_ = focused_ = tab;
        change_ = [tab](DockLayout& layout) { layout.show(tab, {}); };
    } else if (ImGui::IsItemClicked(ImGuiMouseButton_Middle)) {
        close();
    }
    if (hovered && !with_title) {
        ImGui::SetTooltip("%s", look.title);
    }
    draw_tab_menu(tab, maximised);

    if (active || hovered) {
        canvas.AddRectFilled(low(header), high(header), active ? colour::panel : rgb(0x1E1E1E), px(4),
                             ImDrawFlags_RoundCornersTop);
    }
    if (active && tab == focused_) {
        canvas.AddRectFilled({header.left + px(3), header.top}, {header.right - px(3), header.top + px(2)},
                             colour::selection);
    }
    draw_tab_label(canvas, look, header, with_title, active ? rgb(0xE6E6E6) : hovered ? colour::text : rgb(0x9A9A9A));
    if (cross.width() > 0) {
        if (invisible_button("close", cross)) {
            close();
        }
        const ImVec2 centre{cross.left + px(7), std::floor(cross.top + cross.height() / 2)};
        const ImU32 ink = ImGui::IsItemHovered() ? colour::bright : colour::dim;
        for (const float slope : {-px(3), px(3)}) {
            canvas.AddLine({centre.x - px(3), centre.y - slope}, {centre.x + px(3), centre.y + slope}, ink,
                           1.2F * px(1));
        }
    }
    ImGui::PopID();
}

void DockView::draw_tab_menu(const std::string& tab, bool maximised) {
    if (!ImGui::BeginPopupContextItem("menu")) {
        return;
    }
    if (ImGui::MenuItem(maximised ? "Restore" : "Maximise")) {
        change_ = [tab](DockLayout& layout) { layout.toggle_maximised(tab); };
    }
    if (ImGui::MenuItem("Close")) {
        change_ = [tab](DockLayout& layout) { layout.close(tab); };
    }
    ImGui::EndPopup();
}

std::optional<DockView::Drop> DockView::drop_under_mouse(const Arrangement& arrangement, const Rect& area) const {
    const auto [x, y] = ImGui::GetMousePos();
    const float zone = px(window_edge_zone);
    if (area.contains(x, y) && (x < area.left + zone || x >= area.right - zone || y >= area.bottom - zone)) {
        const Side side = x < area.left + zone ? Side::left : x >= area.right - zone ? Side::right : Side::bottom;
        return Drop{{.side = side}, area.part(side, edge_share)};
    }
    for (const auto& [node, group] : arrangement.groups) {
        if (!group.contains(x, y) || node->tabs.empty()) {
            continue;
        }
        if (y >= group.top + px(bar_height)) {
            const Side side = node->tabs == std::vector{dragged_} ? Side::centre : side_under(group, x, y);
            return Drop{{node->active, side}, group.part(side, group_share)};
        }
        // In the bar, the preview is a mark between two tabs.
        Drop drop{{node->active}, {}};
        for (const PlacedTab& tab : placed_) {
            if (tab.group == group && drop.target.before.empty()) {
                const bool ahead = x < tab.header.left + tab.header.width() / 2;
                const float edge = ahead ? tab.header.left : tab.header.right;
                drop = {{node->active, Side::centre, ahead ? tab.name : ""},
                        {edge - px(2), tab.header.top, edge + px(2), tab.header.bottom}};
            }
        }
        return drop;
    }
    return std::nullopt;
}

void DockView::follow_drag(const Arrangement& arrangement, const Rect& area, TabContents& contents) {
    if (!pressed_.empty() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(8))) {
        dragged_ = std::exchange(pressed_, {});
        clicked_.clear();
    }
    const std::optional<Drop> drop = dragged_.empty() ? std::nullopt : drop_under_mouse(arrangement, area);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        if (drop) {
            change_ = [tab = dragged_, target = drop->target](DockLayout& layout) { layout.move(tab, target); };
        }
        pressed_.clear();
        dragged_.clear();
    }
    if (dragged_.empty()) {
        return;
    }
    ImDrawList& canvas = *ImGui::GetForegroundDrawList();
    if (drop) {
        canvas.AddRectFilled(low(drop->preview), high(drop->preview), rgb(0x0070E0, 80), px(3));
        canvas.AddRect(low(drop->preview), high(drop->preview), colour::selection, px(3), ImDrawFlags_None, px(2));
    }
    const TabLook look = contents.look(dragged_);
    const auto [x, y] = ImGui::GetMousePos();
    const Rect ghost{x + px(10), y + px(10), x + px(10) + full_width(look, false), y + px(10 + bar_height)};
    canvas.AddRectFilled(low(ghost), high(ghost), colour::outline, px(4));
    draw_tab_label(canvas, look, ghost, true, colour::bright);
}

} // namespace evscope::editor
