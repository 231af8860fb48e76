// The runs that the sample can play.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace evscope::sample {

/// What a scenario adds to the ordinary game.
enum class Extra : std::uint8_t {
    none,
    swarm,
    backlog,
    drops,
    feedback,
    slow_handler,
    starved,
    typo,
    unread_mailbox,
    subscription_leak,
    coalescible,
};

struct Scenario {
    std::string_view name;
    std::string_view summary;
    Extra extra = Extra::none;
    /// For a planted fault: the category to blame, and the name of the rule that should find it. Otherwise empty.
    std::string_view culprit;
    std::string_view rule;
    int frames_between_blasts = 0; ///< 0: the reactor never explodes.
    std::size_t max_per_frame = 20;

    [[nodiscard]] bool has_planted_fault() const { return !culprit.empty(); }
};

inline constexpr std::string_view default_scenario = "burst";
inline constexpr std::size_t swarm_events_per_frame = 100'000;

std::span<const Scenario> scenarios();
/// Null if there is none of that name.
const Scenario* find_scenario(std::string_view name);

} // namespace evscope::sample
