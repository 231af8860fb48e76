#include "ui/tab_contents.hpp"

#include "ui/actions.hpp"
#include "ui/icons.hpp"
#include "ui/menus.hpp"
#include "ui/widgets.hpp"

namespace evscope::editor {
namespace {

using app::px;
namespace colour = app::colour;

/// In the order of `Panel`.
constexpr std::array<const char*, all_panels.size()> panel_icons{
    icon::categories, icon::subscribers, icon::frames,     icon::queue, icon::event_log,
    icon::details,    icon::timeline,    icon::mailboxes,  icon::flow,  icon::outliner,
    icon::problems,   icon::advisor,     icon::output_log,
};

bool pill(const char* id, const char* icon, std::string text, bool opens_menu) {
    return flat_button(id, {icon, std::move(text), colour::text, app::rgb(0x2F2F2F, 225), opens_menu, 0, px(12)});
}

void draw_show_rows(sample::SceneView::Show& show) {
    const std::pair<const char*, bool&> rows[] = {
        {"Events, as pulses", show.pulses},
        {"Sound cues, as rings", show.rings},
        {"Health bars", show.health},
        {"Names", show.labels},
        {"Axes", show.axes},
        {"Antialiasing", show.antialias},
    };
    for (const auto& [text, on] : rows) {
        on = on != menu_row({.text = text, .checked = on});
    }
}

void draw_viewport_controls(Desk& desk, const sample::Simulation& simulation) {
    const sample::Scenario& scenario = simulation.scenario();
    const bool choosing = pill("scenario", icon::scenario, "Scenario: " + std::string{scenario.name}, true);
    tooltip(std::string{scenario.summary});
    if (begin_drop_down("scenarios", choosing)) {
        draw_scenario_rows(desk);
        ImGui::EndPopup();
    }
    ImGui::SameLine();
    if (begin_drop_down("shown", pill("show", icon::eye, "Show", true))) {
        draw_show_rows(desk.scene.show);
        ImGui::EndPopup();
    }
    ImGui::SameLine();
    if (pill("whole", icon::focus, "", false)) {
        desk.scene.focus(simulation.world(), OwnerId::none);
    }
    tooltip("Show the whole arena");
}

void draw_viewport(Desk& desk, SampleSession& session) {
    // The controls come first, so that they get the mouse, but on a layer above the picture.
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    ImDrawListSplitter layers;
    layers.Split(canvas, 2);
    layers.SetCurrentChannel(canvas, 1);
    ImGui::SetCursorScreenPos({corner.x + px(8), corner.y + px(8)});
    draw_viewport_controls(desk, session.simulation());

    layers.SetCurrentChannel(canvas, 0);
    ImGui::SetCursorScreenPos(corner);
    Inspector& inspector = session.inspector();
    if (const std::optional<OwnerId> clicked =
            desk.scene.draw(session.simulation().world(), inspector.selected_owner())) {
        inspector.select(*clicked == OwnerId::none ? Selection{} : Selection{*clicked});
    }
    layers.Merge(canvas);
}

void draw_no_viewport(Desk& desk) {
    const auto centre = [](float width) { ImGui::SetCursorPosX((ImGui::GetWindowWidth() - width) / 2); };
    const char* reason = "Only the sample has a scene to show. For this source, see Flow.";
    ImGui::SetCursorPosY(ImGui::GetWindowHeight() / 2 - ImGui::GetFrameHeight());
    centre(ImGui::CalcTextSize(reason).x);
    text_in(colour::dim, reason);
    centre(px(160));
    if (ImGui::Button("Go to the sample", {px(160), 0})) {
        if (SampleSession* sample = desk.workspace.sample()) {
            desk.workspace.switch_to(*sample);
        } else {
            action::restart_sample.perform(desk);
        }
    }
}

} // namespace

TabLook look_of(const std::string& tab) {
    if (const std::optional<Panel> panel = panel_named(tab)) {
        return {panel_icons[raw(*panel)], title(*panel)};
    }
    return {.icon = icon::viewport, .title = "Viewport", .padded = false};
}

TabLook DeskTabs::look(const std::string& tab) {
    TabLook look = look_of(tab);
    if (panel_named(tab) == Panel::problems) {
        look.badge = desk_.inspector().problem_count();
    }
    return look;
}

void DeskTabs::draw(const std::string& tab) {
    if (const std::optional<Panel> panel = panel_named(tab)) {
        desk_.inspector().draw_panel(*panel);
    } else if (auto* sample = desk_.workspace.current_as<SampleSession>()) {
        draw_viewport(desk_, *sample);
    } else {
        draw_no_viewport(desk_);
    }
}

} // namespace evscope::editor
