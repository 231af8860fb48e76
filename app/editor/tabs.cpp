#include "tabs.hpp"

namespace evscope::editor {

const DockNode& default_layout() {
    static const DockNode layout = [] {
        const auto group = DockNode::group;
        const auto divide = DockNode::divide;
        const DockNode left = divide(Split::rows, 0.6F, group({"categories"}), group({"subscribers"}));
        const DockNode centre =
            divide(Split::rows, 0.6F, group({viewport_tab, "flow", "cap_advisor"}), group({"frames"}));
        const DockNode right = divide(Split::rows, 0.34F, group({"outliner"}), group({"details"}));
        const DockNode bottom = group({"event_log", "queue", "timeline", "mailboxes", "problems", "output_log"});
        const DockNode top = divide(Split::columns, 0.31F, left, centre);
        return divide(Split::columns, 0.79F, divide(Split::rows, 0.745F, top, bottom), right);
    }();
    return layout;
}

} // namespace evscope::editor
