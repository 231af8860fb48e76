#include "simulation/stage.hpp"

namespace evscope::sample {

Stage::Stage(const Scenario& chosen, const SimulationOptions& options)
    : scenario{chosen},
      bus{{.name = "arena",
           .max_per_frame = options.max_per_frame.value_or(chosen.max_per_frame),
           .on_error = options.on_error,
           .timer_clock = [this] { return Duration{std::chrono::seconds{world.frame}} / frames_per_second; }}},
      random_{options.seed} {}

float Stage::random(float low, float high) {
    constexpr std::size_t steps = 1U << 24U;
    return low + (high - low) * static_cast<float>(random_index(steps)) / steps;
}

void Stage::show(const Effect& effect) {
    constexpr std::size_t most_effects = 2000;
    if (world.effects.size() < most_effects) {
        world.effects.push_back(effect);
    }
}

void Stage::show_pulse(const CategoryHandle& category, Point from, Point to) {
    constexpr int pulse_frames = 30;
    show({.kind = Effect::Kind::pulse, .from = from, .to = to, .life_frames = pulse_frames, .category = category.id()});
}

Point Stage::place_of(std::uint32_t actor) const {
    const std::vector<const Actor*> actors = world.actors();
    const auto found = std::ranges::find(actors, actor, &Actor::id);
    return found == actors.end() ? Point{} : (*found)->at;
}

} // namespace evscope::sample
