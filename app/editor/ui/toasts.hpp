// Short messages in the window's corner, which go away by themselves.
#pragma once

#include "sources/session.hpp"

namespace evscope::editor {

class Toasts {
public:
    void add(Notice notice);
    /// Removes those whose time is up, and returns whether there were any.
    bool expire();
    /// Stacks them upwards from `bottom`. Call it outside any window.
    void draw(float bottom);

private:
    struct Toast {
        Notice notice;
        Clock::time_point until;
    };
    std::deque<Toast> toasts_;
};

} // namespace evscope::editor
