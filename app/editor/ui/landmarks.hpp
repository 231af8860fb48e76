// Where the menus and their rows are in this frame, for the state file.
#pragma once

#include "dock/geometry.hpp"

#include <imgui.h>

#include <algorithm>
#include <map>

namespace evscope::editor {

/// Like ImGui's own state, it belongs to the one window. Each frame begins by emptying it.
inline std::map<std::string, Rect> landmarks;

/// Notes the last item's place. Spaces in the name become underscores.
inline void mark_last_item(std::string name) {
    std::ranges::replace(name, ' ', '_');
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    landmarks[std::move(name)] = {low.x, low.y, high.x, high.y};
}

} // namespace evscope::editor
