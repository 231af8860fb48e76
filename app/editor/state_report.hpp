// The window's state as text, for scripts that drive it with a mouse and keyboard.
#pragma once

#include "ui/desk.hpp"

namespace evscope::editor {

/// One `name value` a line. A place is `left top right bottom`, in the window. Call it after the frame is built.
std::string describe_state(const Desk& desk);

} // namespace evscope::editor
