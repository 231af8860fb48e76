// Each thing that the user can ask of the editor, written once for its menu row, its button and its shortcut.
#pragma once

#include "ui/desk.hpp"

namespace evscope::editor {

struct Action {
    const char* label;
    const char* icon;
    app::KeyPress shortcut; ///< Key 0: none.
    void (*run)(Desk&);
    bool (*enabled)(const Desk&) = nullptr; ///< Null: always.
    bool (*checked)(const Desk&) = nullptr;

    [[nodiscard]] bool is_enabled(const Desk& desk) const { return enabled == nullptr || enabled(desk); }
    [[nodiscard]] bool is_checked(const Desk& desk) const { return checked != nullptr && checked(desk); }
    /// Such as "Ctrl+O"; empty if there is none.
    [[nodiscard]] std::string shortcut_text() const;
    /// A failure is shown to the user.
    void perform(Desk& desk) const;
};

namespace action {
extern const Action open_capture, save_capture, compare, stop_comparing, close_source, quit;
extern const Action load_tuning, save_tuning, copy_tuning;
extern const Action undo, redo, back, forward, source_editor;
extern const Action play, pause, step_frame, step_event, freeze, record, restart_sample, console;
extern const Action maximise, reset_layout, focus_camera;
extern const Action shortcuts, about;
} // namespace action

/// Performs the action whose shortcut that is, if there is one and the key is not being typed into a field.
void press_shortcut(Desk& desk, app::KeyPress key);

} // namespace evscope::editor
