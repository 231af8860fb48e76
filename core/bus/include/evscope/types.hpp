// The ids, units and small enumerations that every part shares. Enumerators' values are stored in captures.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace evscope {

/// Counts up from 0 on each bus.
enum class CategoryId : std::uint32_t {};
/// Counts up from 1 on each bus and is never reused. A wildcard has one for each category that it covers.
enum class SubscriberId : std::uint64_t { none };
/// Counts up from 1 on each bus.
enum class MailboxId : std::uint64_t { none };
/// Counts up from 1 over the posts and sends of one bus, while it is observed.
enum class EventId : std::uint64_t { none };
/// Chosen by the game: an entity's id. Any value but `none`, 0 included.
enum class OwnerId : std::uint64_t { none = UINT64_MAX };
/// The number of drains that have ended. A frame runs from the end of one drain to the end of the next.
enum class FrameId : std::uint64_t {};

/// The number behind an id or enumerator.
template <class Id> constexpr std::underlying_type_t<Id> raw(Id id) noexcept {
    return static_cast<std::underlying_type_t<Id>>(id);
}

/// A number of drains.
struct Frames {
    std::uint64_t count = 0;
    friend constexpr auto operator<=>(Frames, Frames) = default;
};

using Duration = std::chrono::nanoseconds;

/// The entity behind a subscription or a post. Calls copy the name where they keep it.
struct Owner {
    OwnerId id = OwnerId::none;
    std::string_view name;

    constexpr Owner() = default;
    constexpr Owner(OwnerId entity, std::string_view entity_name = {}) : id{entity}, name{entity_name} {}
    constexpr Owner(std::uint64_t entity, std::string_view entity_name) : id{entity}, name{entity_name} {}
};

enum class Priority : std::uint8_t { high, normal, low };
inline constexpr std::size_t priority_count = 3;

/// What a category or mailbox does with one more event when it is at its limit.
enum class Overflow : std::uint8_t { refuse, drop_oldest };

enum class PostResult : std::uint8_t { queued, coalesced, full };

enum class StopReason : std::uint8_t {
    empty,      ///< Nothing is left.
    cap,        ///< `max_per_frame` events were handled; so also a cap of 0.
    budget,     ///< The time budget is spent.
    held,       ///< A debugger holds the queue.
    breakpoint, ///< A debugger's breakpoint matched the next event.
    exception,  ///< A handler threw.
    refused,    ///< The call was nested or on the wrong thread, and did nothing.
};

struct DrainStats {
    std::size_t dispatched = 0;
    std::size_t remaining = 0;
    std::size_t unheard = 0; ///< Of those dispatched, the events that had no subscriber.
    StopReason stopped = StopReason::empty;
};

constexpr std::string_view to_string(Priority priority) noexcept {
    constexpr std::string_view names[] = {"high", "normal", "low"};
    return names[raw(priority)];
}

constexpr std::string_view to_string(Overflow overflow) noexcept {
    return overflow == Overflow::refuse ? "refuse" : "drop_oldest";
}

constexpr std::string_view to_string(StopReason reason) noexcept {
    constexpr std::string_view names[] = {"empty", "cap", "budget", "held", "breakpoint", "exception", "refused"};
    return names[raw(reason)];
}

/// Whether `name` is covered by `pattern`: `*` covers every name, `combat.*` every name below `combat`, and
/// anything else only itself.
constexpr bool matches_pattern(std::string_view pattern, std::string_view name) noexcept {
    if (pattern == "*" || pattern.ends_with(".*")) {
        return name.starts_with(pattern.substr(0, pattern.size() - 1));
    }
    return pattern == name;
}

} // namespace evscope
