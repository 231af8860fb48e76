#include "ui/menus.hpp"

#include "ui/actions.hpp"
#include "ui/file_flows.hpp"
#include "ui/icons.hpp"
#include "ui/landmarks.hpp"
#include "ui/tab_contents.hpp"
#include "ui/widgets.hpp"

#include <cmath>

namespace evscope::editor {
namespace {

using app::px;
namespace colour = app::colour;

void draw_actions(Desk& desk, const char* heading, std::initializer_list<const Action*> actions) {
    if (heading != nullptr) {
        menu_heading(heading);
    }
    for (const Action* entry : actions) {
        if (menu_row({entry->icon, entry->label, entry->shortcut_text(), entry->is_checked(desk),
                      entry->is_enabled(desk)})) {
            entry->perform(desk);
        }
    }
}

void draw_submenu(Desk& desk, const char* icon, const std::string& label, void (*draw_rows)(Desk&),
                  bool enabled = true) {
    const ImVec2 start = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddText({start.x + px(2), start.y}, enabled ? colour::text : colour::dim, icon);
    // BeginMenu cannot indent its label but with spaces.
    const auto spaces = static_cast<std::size_t>(std::lround(px(27) / ImGui::CalcTextSize("          ").x * 10));
    if (ImGui::BeginMenu((std::string(spaces, ' ') + label).c_str(), enabled)) {
        draw_rows(desk);
        ImGui::EndMenu();
    }
}

void draw_recent_rows(Desk& desk) {
    for (const std::filesystem::path& file : std::vector{desk.settings.recent}) {
        ImGui::PushID(file.c_str());
        if (menu_row({icon::capture, file.filename().string(), fit_text(file.parent_path().string(), px(320))})) {
            desk.attempt([&] { open_capture(desk, file); });
        }
        ImGui::PopID();
    }
    ImGui::Separator();
    if (menu_row({.text = "Clear this list"})) {
        desk.settings.recent.clear();
    }
}

void draw_scale_rows(Desk& desk) {
    for (const int percent : {0, 100, 125, 150, 175, 200}) {
        const float scale = static_cast<float>(percent) / 100;
        const std::string text = percent == 0 ? "Follow the monitor" : std::to_string(percent) + '%';
        if (menu_row({.text = text, .checked = desk.settings.scale == scale})) {
            desk.settings.scale = scale;
            desk.window.set_scale(scale);
        }
    }
}

void draw_file_menu(Desk& desk) {
    draw_actions(desk, "CAPTURES", {&action::open_capture});
    draw_submenu(desk, icon::timeline, "Open recent", draw_recent_rows, !desk.settings.recent.empty());
    draw_actions(desk, nullptr, {&action::save_capture, &action::compare, &action::stop_comparing});
    draw_actions(desk, "TUNING", {&action::load_tuning, &action::save_tuning, &action::copy_tuning});
    ImGui::Separator();
    draw_actions(desk, nullptr, {&action::close_source, &action::quit});
}

void draw_edit_menu(Desk& desk) {
    draw_actions(desk, "HISTORY", {&action::undo, &action::redo, &action::back, &action::forward});
    draw_actions(desk, "PREFERENCES", {&action::source_editor});
    draw_submenu(desk, icon::eye, "Interface scale", draw_scale_rows);
}

void draw_debug_menu(Desk& desk) {
    draw_actions(desk, "QUEUE", {&action::play, &action::pause, &action::step_frame, &action::step_event});
    draw_actions(desk, "VIEW", {&action::freeze, &action::record, &action::console});
    draw_actions(desk, "SAMPLE", {&action::restart_sample, &action::focus_camera});
    draw_submenu(desk, icon::scenario, "Scenario", draw_scenario_rows);
}

void draw_window_menu(Desk& desk) {
    menu_heading("PANELS");
    for (const std::string& tab : default_layout().all_tabs()) {
        const TabLook look = look_of(tab);
        if (menu_row({look.icon, look.title, desk.settings.layout.is_open(tab) ? "" : "closed"})) {
            desk.show(tab);
        }
    }
    draw_actions(desk, "LAYOUT", {&action::maximise, &action::reset_layout});
}

void draw_help_menu(Desk& desk) {
    draw_actions(desk, nullptr, {&action::shortcuts, &action::about});
}

/// Three bars under a cap's line.
void draw_logo(float bar_height) {
    const ImVec2 origin{px(12), std::floor(bar_height / 2) + px(7)};
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    float x = origin.x;
    for (const float height : {6.F, 11.F, 8.F}) {
        canvas.AddRectFilled({x, origin.y - px(height)}, {x + px(4), origin.y}, app::rgb(0x26BBFF));
        x += px(6);
    }
    canvas.AddRectFilled({origin.x, origin.y - px(15)}, {x - px(2), origin.y - px(13)}, colour::bright);
    ImGui::SetCursorPosX(x + px(12));
}

} // namespace

const char* icon_of(const Session& session) {
    return dynamic_cast<const SampleSession*>(&session) != nullptr ? icon::viewport
           : dynamic_cast<const GameSession*>(&session) != nullptr ? icon::game
                                                                   : icon::capture;
}

void draw_source_rows(Desk& desk) {
    Workspace& workspace = desk.workspace;
    menu_heading("OPEN");
    for (Session* session : workspace.sessions()) {
        const std::string status =
            std::string{session->status()} + (session->has_unsaved_recording() ? ", unsaved" : "");
        ImGui::PushID(session);
        if (menu_row({icon_of(*session), session->name(), status, session == &desk.session()})) {
            workspace.switch_to(*session);
        }
        ImGui::PopID();
    }
    menu_heading("RUNNING GAMES");
    const std::vector<RunningGame> games = workspace.other_games();
    for (const RunningGame& game : games) {
        if (menu_row({icon::game, describe(game), game.read_only ? "watch" : "attach"})) {
            workspace.attach(game);
        }
    }
    if (games.empty()) {
        menu_row({.text = "None. A game is listed once it has an evscope::Server.", .enabled = false});
    }
    ImGui::Separator();
    if (workspace.sample() == nullptr && menu_row({icon::viewport, "Run the sample"})) {
        action::restart_sample.perform(desk);
    }
    draw_actions(desk, nullptr, {&action::open_capture, &action::close_source});
}

void draw_scenario_rows(Desk& desk) {
    const SampleSession* running = desk.workspace.sample();
    for (const bool faults : {false, true}) {
        menu_heading(faults ? "PLANTED FAULTS" : "LOADS");
        for (const sample::Scenario& scenario : sample::scenarios()) {
            const bool current = running != nullptr && &running->simulation().scenario() == &scenario;
            const std::string name{scenario.name};
            if (scenario.has_planted_fault() == faults &&
                menu_row({"", name, std::string{scenario.summary}, current})) {
                run_scenario(desk, name);
            }
        }
    }
}

float draw_menu_bar(Desk& desk) {
    constexpr std::pair<const char*, void (*)(Desk&)> menus[] = {
        {"File", draw_file_menu},     {"Edit", draw_edit_menu}, {"Debug", draw_debug_menu},
        {"Window", draw_window_menu}, {"Help", draw_help_menu},
    };
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(8), px(6)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, 0);
    const float height = ImGui::GetFrameHeight();
    const bool shown = ImGui::BeginMainMenuBar();
    ImGui::PopStyleVar(3);
    if (!shown) {
        return height;
    }
    draw_logo(height);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(12), ImGui::GetStyle().ItemSpacing.y});
    for (const auto& [name, draw] : menus) {
        if (ImGui::BeginMenu(name)) {
            draw(desk);
            ImGui::EndMenu();
        } else {
            mark_last_item(std::string{"menu."} + name);
        }
    }
    ImGui::PopStyleVar();
    const char* product = "evscope " EVSCOPE_APP_VERSION;
    ImGui::SetCursorPosX(ImGui::GetWindowWidth() - ImGui::CalcTextSize(product).x - px(12));
    text_in(colour::dim, product);
    ImGui::EndMainMenuBar();
    return height;
}

} // namespace evscope::editor
