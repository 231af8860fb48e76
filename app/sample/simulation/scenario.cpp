#include "simulation/scenario.hpp"

#include <algorithm>

namespace evscope::sample {

std::span<const Scenario> scenarios() {
    static constexpr Scenario all[] = {
        {.name = "calm", .summary = "Patrols and turrets; the queue empties every frame"},
        {.name = "burst",
         .summary = "An explosion every three seconds, whose backlog clears",
         .frames_between_blasts = 180},
        {.name = "overload", .summary = "Explosions come faster than the cap clears them", .frames_between_blasts = 14},
        {.name = "stress", .summary = "100,000 events a frame", .extra = Extra::swarm, .max_per_frame = 120'000},
        {"backlog", "Sight checks outrun the cap", Extra::backlog, "ai.sight", "backlog"},
        {"drops", "Decals overflow their category's limit", Extra::drops, "fx.decal", "drops"},
        {"feedback", "An alarm's handler raises the alarm again", Extra::feedback, "ai.alarm", "feedback"},
        {"slow-handler", "The autosave runs inside a handler", Extra::slow_handler, "save.checkpoint", "slow-handler"},
        {"starved", "Network traffic leaves no room for telemetry", Extra::starved, "stats.telemetry", "starved"},
        {"typo", "The turrets post to a misspelt category", Extra::typo, "combat.damge", "unheard"},
        {"unread-mailbox", "The quest log never reads its mail", Extra::unread_mailbox, "ai.noise", "unread-mailbox"},
        {"subscription-leak", "Tooltips subscribe and never leave", Extra::subscription_leak, "hud.health",
         "subscription-leak"},
        {"coalescible", "Every physics substep posts a transform", Extra::coalescible, "physics.transform",
         "coalescible"},
    };
    return all;
}

const Scenario* find_scenario(std::string_view name) {
    const auto found = std::ranges::find(scenarios(), name, &Scenario::name);
    return found == scenarios().end() ? nullptr : &*found;
}

} // namespace evscope::sample
