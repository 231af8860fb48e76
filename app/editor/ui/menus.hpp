// The menu bar, and the lists that other places drop down too.
#pragma once

#include "ui/desk.hpp"

namespace evscope::editor {

/// Call it outside any window. Returns its height.
float draw_menu_bar(Desk& desk);

/// These fill the current popup.
void draw_source_rows(Desk& desk);
void draw_scenario_rows(Desk& desk);

const char* icon_of(const Session& session);

} // namespace evscope::editor
