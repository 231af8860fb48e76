#include "ui/main_view.hpp"

#include "ui/actions.hpp"
#include "ui/icons.hpp"
#include "ui/landmarks.hpp"
#include "ui/menus.hpp"
#include "ui/tab_contents.hpp"
#include "ui/widgets.hpp"

#include <GLFW/glfw3.h>
#include <evscope/format.hpp>

#include <algorithm>
#include <cmath>

namespace evscope::editor {
namespace {

using app::px;
namespace colour = app::colour;

constexpr float toolbar_height = 38;
constexpr float notice_height = 28;
constexpr float status_height = 30;
constexpr float gutter = 3;
constexpr float margin = 8;
/// In a narrower window, toolbar buttons have only their icons.
constexpr float width_for_labels = 1220;

/// Draws one line of controls on a band across the window, and returns the band's bottom.
template <class Draw> float draw_band(const char* id, float top, float height, ImU32 fill, Draw draw) {
    const float width = ImGui::GetWindowWidth();
    ImGui::GetWindowDrawList()->AddRectFilled({0, top}, {width, top + height}, fill);
    ImGui::SetCursorScreenPos({px(margin), top + std::floor((height - ImGui::GetFrameHeight()) / 2)});
    ImGui::BeginChild(id, {width - 2 * px(margin), ImGui::GetFrameHeight()}, false,
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    draw();
    ImGui::EndChild();
    return top + height;
}

void draw_divider() {
    ImGui::SameLine(0, px(9));
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddRectFilled(at, {at.x + px(2), at.y + ImGui::GetFrameHeight()}, colour::background);
    ImGui::SameLine(0, px(20));
}

void draw_action_button(Desk& desk, const Action& entry, ButtonLook look) {
    ImGui::BeginDisabled(!entry.is_enabled(desk));
    const bool pressed = flat_button(entry.label, look);
    ImGui::EndDisabled();
    tooltip(std::string{entry.label} + "  (" + entry.shortcut_text() + ')');
    if (pressed) {
        entry.perform(desk);
    }
}

void draw_transport(Desk& desk, bool labelled) {
    // The buttons share one plate, which must be drawn before their width is known.
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    ImDrawListSplitter layers;
    layers.Split(canvas, 2);
    layers.SetCurrentChannel(canvas, 1);
    const ImVec2 start = ImGui::GetCursorScreenPos();
    for (const Action* entry : {&action::play, &action::pause, &action::step_frame, &action::step_event}) {
        const ImU32 ink = entry == &action::play ? colour::good : colour::text;
        draw_action_button(desk, *entry, {entry->icon, labelled ? entry->label : "", ink});
        ImGui::SameLine(0, 0);
    }
    layers.SetCurrentChannel(canvas, 0);
    canvas->AddRectFilled(start, ImGui::GetItemRectMax(), colour::outline, px(4));
    layers.Merge(canvas);
}

void draw_record_button(Desk& desk, bool labelled) {
    const bool recording = action::record.is_checked(desk);
    ButtonLook look{icon::record, labelled ? "Record" : "", colour::bad};
    if (recording) {
        look = {icon::stop, labelled ? "Stop" : "", colour::bright, app::rgb(0xA82A2A)};
    }
    look.width = labelled ? px(82) : 0;
    draw_action_button(desk, action::record, look);
}

void draw_source_chooser(Desk& desk, bool labelled) {
    const Session& session = desk.session();
    const std::string_view status = session.status();
    const ImU32 ink = status == "running" || status == "attached" ? colour::good
                      : status == "killed" || status == "failed"  ? colour::bad
                                                                  : colour::text;
    if (labelled) {
        ImGui::AlignTextToFramePadding();
        ImGui::TextUnformatted("Source");
        ImGui::SameLine();
    }
    const float width = px(ImGui::GetIO().DisplaySize.x >= px(1500) ? 270 : 200);
    const bool clicked = flat_button("source", {icon_of(session), session.name(), ink, colour::input, true, width});
    ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), colour::outline, px(4));
    tooltip(session.name() + ": " + std::string{status});
    if (begin_drop_down("sources", clicked)) {
        draw_source_rows(desk);
        ImGui::EndPopup();
    }
}

void draw_toolbar(Desk& desk) {
    const bool labelled = ImGui::GetIO().DisplaySize.x >= px(width_for_labels);
    draw_action_button(desk, action::save_capture, {icon::save});
    ImGui::SameLine(0, 0);
    draw_action_button(desk, action::open_capture, {icon::open});
    draw_divider();
    draw_transport(desk, labelled);
    ImGui::SameLine();
    draw_record_button(desk, labelled);
    ImGui::SameLine(0, 0);
    const bool frozen = action::freeze.is_checked(desk);
    draw_action_button(desk, action::freeze,
                       {icon::freeze, "", colour::text, frozen ? colour::selection : colour::clear});
    draw_divider();
    draw_source_chooser(desk, labelled);
    draw_divider();
    desk.inspector().draw_tuning();
}

void draw_progress(Session& session, const Progress& progress) {
    ImGui::AlignTextToFramePadding();
    text_in(colour::text, fit_text(progress.what, ImGui::GetContentRegionAvail().x / 2));
    ImGui::SameLine();
    ImGui::ProgressBar(progress.fraction, {px(260), 0});
    ImGui::SameLine();
    if (ImGui::Button("Cancel")) {
        session.cancel();
    }
}

void draw_notice(const Notice& notice) {
    ImGui::AlignTextToFramePadding();
    text_in(ink_of(notice.level), icon_of(notice.level));
    ImGui::SameLine();
    text_in(colour::text, fit_text(notice.text, ImGui::GetContentRegionAvail().x));
    tooltip(notice.text);
}

float draw_banners(Desk& desk, float top) {
    Session& session = desk.session();
    const auto band = [&top](const char* id, const auto& draw) {
        top = draw_band(id, top + px(1), px(notice_height), colour::recessed, draw);
    };
    if (const std::optional<Progress> progress = session.progress()) {
        band("progress", [&] { draw_progress(session, *progress); });
    } else if (const Notice notice = session.standing_notice(); !notice.text.empty()) {
        band("notice", [&] { draw_notice(notice); });
    }
    if (session.inspector().has_banner()) {
        band("banner", [&] { session.inspector().draw_banner(); });
    }
    return top;
}

void draw_status_bar(Desk& desk) {
    Inspector& inspector = desk.inspector();
    const float width = ImGui::GetContentRegionAvail().x;
    const float status_left = std::max(px(200), width - inspector.status_width());
    inspector.draw_console(std::min(px(440), status_left - px(16)));

    const auto* live = desk.workspace.current_as<LiveSession>();
    if (const Recording* recording = live != nullptr ? live->recording() : nullptr) {
        ImGui::SameLine(0, px(14));
        ImGui::AlignTextToFramePadding();
        const std::string text =
            (recording->running() ? "Recording: " : "Not saved: ") + format_quantity(recording->frames(), "frame");
        text_in(recording->running() ? colour::bad : colour::warning,
                fit_text(text, status_left - ImGui::GetCursorPosX()));
    }
    ImGui::SameLine(status_left);
    inspector.draw_status();
}

} // namespace

void draw_main_view(Desk& desk, const std::vector<app::KeyPress>& keys) {
    landmarks.clear();
    const auto pressed = [&keys](int key) { return std::ranges::find(keys, app::KeyPress{key}) != keys.end(); };
    for (const app::KeyPress key : keys) {
        if (!desk.dialogs.is_open()) {
            press_shortcut(desk, key);
        }
    }
    if (pressed(GLFW_KEY_ESCAPE)) {
        desk.dock.cancel_drag();
        if (!desk.dialogs.is_open() && ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
            ImGui::SetWindowFocus("editor"); // Closes every menu and list.
        }
    }
    // For all, since a menu can bring another to the front in the middle of the frame.
    for (Session* session : desk.workspace.sessions()) {
        session->inspector().set_monospace_font(desk.window.fonts().mono);
    }

    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float status_top = screen.y - px(status_height);
    float top = draw_menu_bar(desk);
    ImGui::SetNextWindowPos({0, top});
    ImGui::SetNextWindowSize({screen.x, screen.y - top});
    app::begin_bare_window("editor");
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(7), px(6)});
    top = draw_band("toolbar", top, px(toolbar_height), colour::panel, [&] { draw_toolbar(desk); });
    ImGui::PopStyleVar();
    top = draw_banners(desk, top);
    DeskTabs tabs{desk};
    desk.dock.draw(desk.settings.layout, {0, top + px(gutter + 1), screen.x, status_top - px(gutter)}, tabs);
    draw_band("status", status_top, px(status_height), colour::panel, [&] { draw_status_bar(desk); });
    ImGui::End();

    desk.dialogs.draw(pressed(GLFW_KEY_ENTER) || pressed(GLFW_KEY_KP_ENTER), pressed(GLFW_KEY_ESCAPE));
    desk.toasts.draw(status_top);
    if (const std::optional<Panel> panel = desk.inspector().take_panel_request()) {
        desk.show(std::string{to_string(*panel)});
    }
}

} // namespace evscope::editor
