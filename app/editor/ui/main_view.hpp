// The whole window: menu bar, toolbar, banners, the dock and the status bar.
#pragma once

#include "ui/desk.hpp"

namespace evscope::editor {

/// Builds one ImGui frame, after acting on the keys that were pressed since the last.
void draw_main_view(Desk& desk, const std::vector<app::KeyPress>& keys);

} // namespace evscope::editor
