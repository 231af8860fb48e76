// What the sample's systems share. They talk to each other only through the bus.
#pragma once

#include "simulation/events.hpp"
#include "simulation/simulation.hpp"

#include <algorithm>
#include <random>

namespace evscope::sample {

struct Stage {
    const Scenario& scenario;
    World world = make_arena();
    Bus bus;
    Events events{bus};

    Stage(const Scenario& chosen, const SimulationOptions& options);

    /// From `low` up to `high`. The same on every platform, which the standard's distributions are not.
    float random(float low, float high);
    /// From 0 up to, but not including, `count`.
    std::size_t random_index(std::size_t count) { return random_() % count; }

    /// True once in every `period` frames, at a time that depends on `phase`, so that actors take turns.
    [[nodiscard]] bool every(std::uint64_t period, std::uint64_t phase = 0) const {
        return (world.frame + phase) % period == 0;
    }

    /// Past a few thousand effects at once, further ones are left out.
    void show(const Effect& effect);
    void show_pulse(const CategoryHandle& category, Point from, Point to);
    /// Where any actor is; the middle of the arena if there is no such actor.
    [[nodiscard]] Point place_of(std::uint32_t actor) const;

private:
    std::mt19937_64 random_;
};

/// Null if none of them has that id.
template <class Kind> Kind* find_actor(std::vector<Kind>& actors, std::uint32_t id) {
    const auto found = std::ranges::find(actors, id, &Kind::id);
    return found == actors.end() ? nullptr : &*found;
}

/// One part of the game's rules.
class System {
public:
    explicit System(Stage& stage) : stage_{stage}, world_{stage.world}, events_{stage.events} {}
    System(const System&) = delete;
    System& operator=(const System&) = delete;
    virtual ~System() = default;

    /// Once a frame, before the drain.
    virtual void update() = 0;

protected:
    void keep(Subscription subscription) { subscriptions_.push_back(std::move(subscription)); }

    Stage& stage_;
    World& world_;
    Events& events_;

private:
    std::vector<Subscription> subscriptions_;
};

std::unique_ptr<System> make_drones(Stage& stage);
std::unique_ptr<System> make_combat(Stage& stage);
std::unique_ptr<System> make_props(Stage& stage);
std::unique_ptr<System> make_presentation(Stage& stage);
/// The scenario's planted fault or load; null if it has none that runs by itself.
std::unique_ptr<System> make_extra(Stage& stage);

} // namespace evscope::sample
