// Carries out commands, and remembers whose holds, breakpoints and mutes are in force.
#pragma once

#include "tap.hpp"

#include <evscope/filter.hpp>
#include <evscope/hooks.hpp>

#include <map>
#include <set>

namespace evscope::detail {

/// Used on the bus's thread.
class Debugger {
public:
    /// Returns why the command was not carried out, or nothing.
    std::optional<std::string> apply(const Tap& from, const Command& command, Controls& bus);
    /// Lifts what this observer had put in force.
    void forget(const Tap& tap, Controls& bus);

    /// Returns whether events must be asked about.
    bool begin_drain() noexcept;
    void end_drain() noexcept { event_steps_ = 0; }

    enum class Verdict : std::uint8_t { hold, step, run };
    /// Uses up a step, if the next event may go because of one.
    Verdict next_event() noexcept;
    [[nodiscard]] bool has_breakpoints() const noexcept;
    /// If a breakpoint matches, holds the bus and returns its filter.
    const std::string* break_at(const EventFacts& event, Controls& bus);

private:
    struct Breakpoint {
        std::string text;
        Filter filter;
    };
    struct Claims {
        bool holds = false;
        std::map<BreakpointId, Breakpoint> breakpoints;
        std::set<CategoryId> muted_categories;
        std::set<SubscriberId> muted_subscribers;
    };
    struct Applier;

    void update_hold(Controls& bus);

    std::map<const Tap*, Claims> claims_;
    bool held_ = false;
    bool stepping_frame_ = false;
    std::size_t frame_steps_ = 0;
    std::size_t event_steps_ = 0;
};

} // namespace evscope::detail
