// What a debugger can ask of a game. Commands are applied between drains; one that fails comes back as a notice.
#pragma once

#include <evscope/records.hpp>

#include <variant>
#include <vector>

namespace evscope {
namespace command {

struct SetMaxPerFrame {
    std::uint64_t value = 0;
    friend bool operator==(const SetMaxPerFrame&, const SetMaxPerFrame&) = default;
};

struct SetTimeBudget {
    Duration value{}; ///< 0: none.
    friend bool operator==(const SetTimeBudget&, const SetTimeBudget&) = default;
};

struct SetPriority {
    CategoryId category{};
    Priority value = Priority::normal;
    friend bool operator==(const SetPriority&, const SetPriority&) = default;
};

struct SetLimit {
    CategoryId category{};
    std::uint64_t value = 0; ///< 0: none.
    Overflow overflow = Overflow::refuse;
    friend bool operator==(const SetLimit&, const SetLimit&) = default;
};

/// While held, drains handle nothing. Letting go lifts every debugger's hold, and gets past a breakpoint.
struct Hold {
    bool held = true;
    friend bool operator==(const Hold&, const Hold&) = default;
};

/// Holds, but lets the next drain run as usual.
struct StepFrame {
    friend bool operator==(const StepFrame&, const StepFrame&) = default;
};

/// Holds, but lets the next drain handle one event.
struct StepEvent {
    friend bool operator==(const StepEvent&, const StepEvent&) = default;
};

/// Holds before the handlers of an event that matches `filter`, which may also test `wait` and `depth`.
struct SetBreakpoint {
    BreakpointId id{};
    std::string filter;
    friend bool operator==(const SetBreakpoint&, const SetBreakpoint&) = default;
};

struct ClearBreakpoint {
    BreakpointId id{};
    friend bool operator==(const ClearBreakpoint&, const ClearBreakpoint&) = default;
};

/// A muted category's events are still queued and dispatched, to no one.
struct MuteCategory {
    CategoryId category{};
    bool muted = true;
    friend bool operator==(const MuteCategory&, const MuteCategory&) = default;
};

struct MuteSubscriber {
    SubscriberId subscriber{};
    bool muted = true;
    friend bool operator==(const MuteSubscriber&, const MuteSubscriber&) = default;
};

struct Post {
    CategoryId category{};
    std::vector<std::byte> payload; ///< In the category's schema, or in `message_schema()` if `untyped`.
    bool untyped = false;
    friend bool operator==(const Post&, const Post&) = default;
};

} // namespace command

using Command = std::variant<command::SetMaxPerFrame, command::SetTimeBudget, command::SetPriority, command::SetLimit,
                             command::Hold, command::StepFrame, command::StepEvent, command::SetBreakpoint,
                             command::ClearBreakpoint, command::MuteCategory, command::MuteSubscriber, command::Post>;

/// What a source must offer to carry out the command.
bool Capabilities::* capability_for(const Command& what) noexcept;

template <class... Kinds> bool is_one_of(const Command& what) noexcept {
    return (std::holds_alternative<Kinds>(what) || ...);
}

/// Where panels send commands: a probe in the same process, or a link to another.
class CommandSink {
public:
    virtual ~CommandSink() = default;
    virtual void submit(Command command) = 0;
};

} // namespace evscope
