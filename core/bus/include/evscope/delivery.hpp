// How an event was sent, and how it ended. Enumerators' values are stored in captures.
#pragma once

#include <cstdint>
#include <string_view>

namespace evscope {

enum class Method : std::uint8_t { post, post_latest, post_merged, post_after, send, publish, debugger };

enum class Outcome : std::uint8_t {
    queued,    ///< Still waiting.
    handled,   ///< At least one subscriber got it.
    unheard,   ///< Dispatched with no subscriber.
    muted,     ///< Dispatched while a debugger muted its category or all its subscribers.
    threw,     ///< Handled, and a handler threw.
    coalesced, ///< Its value went into an event that was already waiting.
    refused,   ///< Dropped: the bus or its category was full.
    evicted,   ///< Dropped: the oldest in a category at its limit.
    removed,   ///< Dropped: the game cleared its category, or unloaded its type.
    cancelled, ///< A timer that never came due. It is not counted as posted.
};

/// Whether the method delivers at once, past the queue.
constexpr bool is_immediate(Method method) noexcept {
    return method == Method::send || method == Method::publish;
}

constexpr bool is_dropped(Outcome outcome) noexcept {
    return outcome == Outcome::refused || outcome == Outcome::evicted || outcome == Outcome::removed;
}

constexpr std::string_view to_string(Method method) noexcept {
    constexpr std::string_view names[] = {"post", "post_latest", "post_merged", "post_after",
                                          "send", "publish",     "debugger"};
    return names[static_cast<std::uint8_t>(method)];
}

constexpr std::string_view to_string(Outcome outcome) noexcept {
    constexpr std::string_view names[] = {"queued",    "handled", "unheard", "muted",   "threw",
                                          "coalesced", "refused", "evicted", "removed", "cancelled"};
    return names[static_cast<std::uint8_t>(outcome)];
}

} // namespace evscope
