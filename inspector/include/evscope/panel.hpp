// The inspector's panels, and what can be selected in them.
#pragma once

#include <evscope/records.hpp>

#include <array>
#include <optional>
#include <variant>

namespace evscope {

enum class Panel : std::uint8_t {
    categories,
    subscribers,
    frames,
    queue,
    event_log,
    details,
    timeline,
    mailboxes,
    flow,
    outliner,
    problems,
    cap_advisor,
    output_log,
};

inline constexpr std::array all_panels{
    Panel::categories, Panel::subscribers, Panel::frames,     Panel::queue, Panel::event_log,
    Panel::details,    Panel::timeline,    Panel::mailboxes,  Panel::flow,  Panel::outliner,
    Panel::problems,   Panel::cap_advisor, Panel::output_log,
};

/// For a tab or a menu: "Event log".
[[nodiscard]] const char* title(Panel panel) noexcept;
/// For a settings file or a command line: "event_log".
[[nodiscard]] std::string_view to_string(Panel panel) noexcept;
[[nodiscard]] std::optional<Panel> panel_named(std::string_view name) noexcept;

/// The one thing that Details describes and every panel highlights.
using Selection = std::variant<std::monostate, CategoryId, SubscriberId, EventId, FrameId, MailboxId, OwnerId, SiteId>;

} // namespace evscope
