// The few controls that the editor's frame is made of. Text given to them is shown as it is, `##` and `%` included.
#pragma once

#include "window/theme.hpp"

#include <evscope/inspector.hpp>

#include <string>

namespace evscope::editor {

struct ButtonLook {
    const char* icon = "";
    std::string text;
    ImU32 icon_ink = app::colour::text;
    ImU32 fill = app::colour::clear;
    bool opens_menu = false;
    float width = 0; ///< 0: as wide as it needs. Text that does not fit is cut short.
    float rounding = app::px(4);
};

bool flat_button(const char* id, const ButtonLook& look);
/// A dialog's button; the one that Enter presses is blue.
bool dialog_button(const char* label, bool is_default = false);
/// Moves the cursor so that this many dialog buttons end at the window's right edge.
void align_dialog_buttons(int count);

struct MenuRow {
    const char* icon = "";
    std::string text;
    std::string hint; ///< Dim, at the right: a shortcut or a status.
    bool checked = false;
    bool enabled = true;
};

/// Rows with the same text in one menu need a PushID each.
bool menu_row(const MenuRow& row);
void menu_heading(const char* text);
/// Opens the popup `id` under the last item if `clicked`. As with BeginPopup, end it only if this returns true.
bool begin_drop_down(const char* id, bool clicked);

/// For the last item, even if it is disabled.
void tooltip(const std::string& text);
void text_in(ImU32 ink, const std::string& text);
/// `text`, or as much of it as fits with an ellipsis.
std::string fit_text(std::string text, float width);

ImU32 ink_of(LogLevel level);
const char* icon_of(LogLevel level);

} // namespace evscope::editor
