#include <evscope/panel.hpp>

namespace evscope {
namespace {

struct PanelNames {
    const char* title;
    std::string_view name;
};

constexpr std::array<PanelNames, all_panels.size()> names{{
    {"Categories", "categories"},
    {"Subscribers", "subscribers"},
    {"Frames", "frames"},
    {"Queue", "queue"},
    {"Event log", "event_log"},
    {"Details", "details"},
    {"Timeline", "timeline"},
    {"Mailboxes", "mailboxes"},
    {"Flow", "flow"},
    {"Outliner", "outliner"},
    {"Problems", "problems"},
    {"Cap advisor", "cap_advisor"},
    {"Output log", "output_log"},
}};

} // namespace

const char* title(Panel panel) noexcept {
    return names[raw(panel)].title;
}

std::string_view to_string(Panel panel) noexcept {
    return names[raw(panel)].name;
}

std::optional<Panel> panel_named(std::string_view name) noexcept {
    for (const Panel panel : all_panels) {
        if (to_string(panel) == name) {
            return panel;
        }
    }
    return std::nullopt;
}

} // namespace evscope
