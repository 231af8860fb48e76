#include "simulation/simulation.hpp"

#include "simulation/stage.hpp"

#include <stdexcept>

namespace evscope::sample {
namespace {

const Scenario& require_scenario(const std::string& name) {
    if (const Scenario* scenario = find_scenario(name)) {
        return *scenario;
    }
    throw std::invalid_argument{"there is no scenario named \"" + name + '"'};
}

} // namespace

struct Simulation::Parts {
    Stage stage;
    std::vector<std::unique_ptr<System>> systems;
    bool drain_was_let_through = false;

    explicit Parts(const SimulationOptions& options) : stage{require_scenario(options.scenario), options} {
        // Drones go first: their worker's posts must not race with those of any other system.
        for (const auto make : {make_drones, make_combat, make_props, make_presentation, make_extra}) {
            if (std::unique_ptr<System> system = make(stage)) {
                systems.push_back(std::move(system));
            }
        }
    }
};

Simulation::Simulation(const SimulationOptions& options) : parts_{std::make_unique<Parts>(options)} {}

Simulation::~Simulation() = default;

DrainStats Simulation::step() {
    if (!bus().held() || parts_->drain_was_let_through) {
        update();
    }
    const DrainStats stats = bus().drain();
    parts_->drain_was_let_through =
        stats.stopped != StopReason::held && stats.stopped != StopReason::breakpoint && stats.dispatched > 0;
    return stats;
}

void Simulation::update() {
    for (const std::unique_ptr<System>& system : parts_->systems) {
        system->update();
    }
    ++parts_->stage.world.frame;
}

Bus& Simulation::bus() noexcept {
    return parts_->stage.bus;
}

const World& Simulation::world() const noexcept {
    return parts_->stage.world;
}

const Scenario& Simulation::scenario() const noexcept {
    return parts_->stage.scenario;
}

} // namespace evscope::sample
