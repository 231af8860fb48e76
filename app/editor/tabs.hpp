// The editor's tabs: the viewport, and the inspector's panels under their own names.
#pragma once

#include "dock/layout.hpp"

namespace evscope::editor {

inline const std::string viewport_tab = "viewport";

/// It has every tab, once.
const DockNode& default_layout();

inline bool is_known_tab(std::string_view tab) {
    return default_layout().group_of(tab) != nullptr;
}

} // namespace evscope::editor
