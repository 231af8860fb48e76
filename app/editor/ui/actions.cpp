#include "ui/actions.hpp"

#include "run_tuning.hpp"
#include "source_editor.hpp"
#include "ui/file_flows.hpp"
#include "ui/icons.hpp"
#include "ui/widgets.hpp"

#include <GLFW/glfw3.h>

#include <array>

namespace evscope::editor {
namespace {

constexpr int ctrl = GLFW_MOD_CONTROL;
constexpr int shift = GLFW_MOD_SHIFT;
constexpr int alt = GLFW_MOD_ALT;

/// In the order in which Help lists them.
constexpr std::array with_shortcuts{
    &action::play,         &action::pause,    &action::step_frame,     &action::step_event,   &action::freeze,
    &action::record,       &action::console,  &action::restart_sample, &action::undo,         &action::redo,
    &action::back,         &action::forward,  &action::open_capture,   &action::save_capture, &action::save_tuning,
    &action::close_source, &action::maximise, &action::focus_camera,   &action::shortcuts,    &action::quit,
};

bool has_data(const Desk& desk) {
    return desk.session().model().revision() > 0;
}

bool can_hold(const Desk& desk) {
    return desk.inspector().capabilities().hold;
}

bool close_button(bool enter) {
    align_dialog_buttons(1);
    return dialog_button("Close", true) || enter;
}

bool draw_shortcuts(bool enter) {
    const auto row = [](const std::string& keys, const char* meaning) {
        ImGui::TableNextColumn();
        text_in(app::colour::bright, keys);
        ImGui::TableNextColumn();
        ImGui::TextUnformatted(meaning);
    };
    if (ImGui::BeginTable("shortcuts", 4, ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX)) {
        for (const float share : {1.F, 1.6F, 1.F, 1.6F}) {
            ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, share);
        }
        for (const Action* entry : with_shortcuts) {
            row(entry->shortcut_text(), entry->label);
        }
        row("Drag in viewport", "Orbit");
        row("Middle or Shift drag", "Pan");
        row("Wheel", "Zoom");
        row("Drag a tab", "Dock it; Esc cancels");
        row("Double-click a tab", "Maximise or restore");
        row("Middle-click a tab", "Close it");
        ImGui::EndTable();
    }
    return close_button(enter);
}

bool draw_about(bool enter) {
    text_in(app::colour::bright, "evscope " EVSCOPE_APP_VERSION);
    ImGui::TextWrapped("An event bus for games, with a live inspector. MIT licence.");
    ImGui::TextWrapped("Built on Dear ImGui %s and GLFW. Set in Roboto, JetBrains Mono and Font Awesome.",
                       ImGui::GetVersion());
    ImGui::TextWrapped("Settings are kept in %s", config_folder().c_str());
    return close_button(enter);
}

void ask_for_source_editor(Desk& desk) {
    std::array<char, 1024> command{};
    desk.settings.source_editor.copy(command.data(), command.size() - 1);
    const auto draw = [&desk, command, found = default_source_editor()](bool enter) mutable {
        ImGui::TextWrapped("The command that opens a source file, with {file} and {line} where they belong. "
                           "No shell runs it. Leave it empty to use an editor found on PATH.");
        ImGui::SetNextItemWidth(-1);
        if (ImGui::IsWindowAppearing()) {
            ImGui::SetKeyboardFocusHere();
        }
        ImGui::InputTextWithHint("##command",
                                 found.empty() ? "None found; for example code --goto {file}:{line}" : found.c_str(),
                                 command.data(), command.size());
        align_dialog_buttons(2);
        const bool accepted = dialog_button("OK", true) || enter;
        if (accepted) {
            desk.settings.source_editor = command.data();
        }
        return dialog_button("Cancel") || accepted;
    };
    desk.dialogs.open({"Source editor", 520, draw});
}

/// A foreign bus offers its cap but cannot be held, and has none of the functions that the copied code calls.
bool has_own_bus(const Desk& desk) {
    const Capabilities can = desk.session().model().source().capabilities;
    return has_data(desk) && (can.hold || !can.cap);
}

void copy_tuning_as_cpp(Desk& desk) {
    ImGui::SetClipboardText(to_cpp(tuning_of(desk.session().model())).c_str());
    desk.session().notify(LogLevel::info, "The tuning is on the clipboard, as C++.");
}

} // namespace

namespace action {

const Action open_capture{"Open capture\u2026", icon::open, {GLFW_KEY_O, ctrl}, ask_to_open_capture};
const Action save_capture{"Save capture\u2026", icon::save, {GLFW_KEY_S, ctrl}, ask_to_save_capture, has_data};
const Action compare{"Compare with a capture\u2026", icon::compare, {}, ask_to_compare};
const Action stop_comparing{"Stop comparing",
                            "",
                            {},
                            [](Desk& desk) { desk.session().stop_comparing(); },
                            [](const Desk& desk) { return desk.session().comparing(); }};
const Action close_source{
    "Close this source", icon::close, {GLFW_KEY_W, ctrl}, editor::close_source, [](const Desk& desk) {
        return desk.workspace.sessions().size() > 1 || desk.workspace.sample() == nullptr;
    }};
const Action quit{"Quit", icon::quit, {GLFW_KEY_Q, ctrl}, editor::quit};

const Action load_tuning{"Load tuning\u2026", icon::tuning, {}, ask_to_load_tuning, [](const Desk& desk) {
                             return desk.inspector().capabilities().cap;
                         }};
const Action save_tuning{"Save tuning\u2026", icon::save, {GLFW_KEY_T, ctrl}, ask_to_save_tuning, has_data};
const Action copy_tuning{"Copy tuning as C++", icon::copy, {}, copy_tuning_as_cpp, has_own_bus};

const Action undo{"Undo tuning",
                  icon::undo,
                  {GLFW_KEY_Z, ctrl},
                  [](Desk& desk) { desk.inspector().undo(); },
                  [](const Desk& desk) { return desk.inspector().can_undo(); }};
const Action redo{"Redo tuning",
                  icon::redo,
                  {GLFW_KEY_Y, ctrl},
                  [](Desk& desk) { desk.inspector().redo(); },
                  [](const Desk& desk) { return desk.inspector().can_redo(); }};
const Action back{"Previous selection",
                  icon::back,
                  {GLFW_KEY_LEFT, alt},
                  [](Desk& desk) { desk.inspector().go_back(); },
                  [](const Desk& desk) { return desk.inspector().can_go_back(); }};
const Action forward{"Next selection",
                     icon::forward,
                     {GLFW_KEY_RIGHT, alt},
                     [](Desk& desk) { desk.inspector().go_forward(); },
                     [](const Desk& desk) { return desk.inspector().can_go_forward(); }};
const Action source_editor{"Source editor\u2026", icon::code, {}, ask_for_source_editor};

const Action play{"Play",
                  icon::play,
                  {GLFW_KEY_F5},
                  [](Desk& desk) { desk.inspector().hold(false); },
                  [](const Desk& desk) { return can_hold(desk) && desk.inspector().held(); }};
const Action pause{"Pause",
                   icon::pause,
                   {GLFW_KEY_F6},
                   [](Desk& desk) { desk.inspector().hold(true); },
                   [](const Desk& desk) { return can_hold(desk) && !desk.inspector().held(); }};
const Action step_frame{
    "Step frame", icon::step_frame, {GLFW_KEY_F10}, [](Desk& desk) { desk.inspector().step_frame(); }, can_hold};
const Action step_event{
    "Step event", icon::step_event, {GLFW_KEY_F11}, [](Desk& desk) { desk.inspector().step_event(); }, can_hold};
const Action freeze{"Freeze view", icon::freeze,
                    {GLFW_KEY_F8}, [](Desk& desk) { desk.inspector().freeze(!desk.inspector().frozen()); },
                    has_data,      [](const Desk& desk) { return desk.inspector().frozen(); }};
const Action record{"Record",
                    icon::record,
                    {GLFW_KEY_R, ctrl},
                    toggle_recording,
                    [](const Desk& desk) {
                        return desk.workspace.current_as<LiveSession>() != nullptr && has_data(desk) &&
                               !desk.session().model().ended();
                    },
                    [](const Desk& desk) {
                        const auto* live = desk.workspace.current_as<LiveSession>();
                        return live != nullptr && live->is_recording();
                    }};
const Action restart_sample{"Restart the sample", icon::restart, {GLFW_KEY_F5, ctrl | shift}, [](Desk& desk) {
                                run_scenario(desk, desk.workspace.sample_options().scenario);
                            }};
const Action console{"Go to the console", icon::output_log, {GLFW_KEY_GRAVE_ACCENT}, [](Desk& desk) {
                         desk.inspector().focus_console();
                     }};

const Action maximise{"Maximise panel",
                      icon::maximise,
                      {GLFW_KEY_SPACE, shift},
                      [](Desk& desk) { desk.settings.layout.toggle_maximised(desk.dock.current_tab()); },
                      [](const Desk& desk) {
                          return desk.settings.layout.maximised() ||
                                 desk.settings.layout.is_open(desk.dock.current_tab());
                      },
                      [](const Desk& desk) { return desk.settings.layout.maximised(); }};
const Action reset_layout{
    "Reset layout", icon::restart, {}, [](Desk& desk) { desk.settings.layout = DockLayout{default_layout()}; }};
const Action focus_camera{"Look at the selected actor",
                          icon::focus,
                          {GLFW_KEY_F},
                          [](Desk& desk) {
                              desk.scene.focus(desk.workspace.sample()->simulation().world(),
                                               desk.inspector().selected_owner());
                          },
                          [](const Desk& desk) { return desk.workspace.current_as<SampleSession>() != nullptr; }};

const Action shortcuts{"Keyboard shortcuts", icon::keyboard, {GLFW_KEY_F1}, [](Desk& desk) {
                           desk.dialogs.open({"Keyboard shortcuts", 720, draw_shortcuts});
                       }};
const Action about{"About evscope", icon::details, {}, [](Desk& desk) {
                       desk.dialogs.open({.title = "About evscope", .draw = draw_about});
                   }};

} // namespace action

std::string Action::shortcut_text() const {
    const auto [key, modifiers] = shortcut;
    const std::string held = std::string{(modifiers & ctrl) != 0 ? "Ctrl+" : ""} +
                             ((modifiers & alt) != 0 ? "Alt+" : "") + ((modifiers & shift) != 0 ? "Shift+" : "");
    switch (key) {
    case 0:
        return {};
    case GLFW_KEY_SPACE:
        return held + "Space";
    case GLFW_KEY_LEFT:
        return held + "Left";
    case GLFW_KEY_RIGHT:
        return held + "Right";
    default: // GLFW's printable keys are their ASCII codes.
        return key >= GLFW_KEY_F1 ? held + 'F' + std::to_string(key - GLFW_KEY_F1 + 1) : held + static_cast<char>(key);
    }
}

void Action::perform(Desk& desk) const {
    if (is_enabled(desk)) {
        desk.attempt([&] { run(desk); });
    }
}

void press_shortcut(Desk& desk, app::KeyPress key) {
    const bool edits_text = key == action::undo.shortcut || key == action::redo.shortcut ||
                            ((key.modifiers & ctrl) == 0 && key.key < GLFW_KEY_F1);
    if (edits_text && ImGui::GetIO().WantTextInput) {
        return;
    }
    for (const Action* entry : with_shortcuts) {
        if (entry->shortcut == key) {
            entry->perform(desk);
        }
    }
}

} // namespace evscope::editor
