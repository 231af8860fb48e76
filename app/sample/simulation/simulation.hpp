// The sample game with no window. Its step is fixed, and one scenario and seed always post the same events in the
// same order, worker thread included, unless a time budget or a debugger changes what a drain handles.
#pragma once

#include "simulation/scenario.hpp"
#include "simulation/world.hpp"

#include <evscope/bus.hpp>

#include <memory>
#include <optional>

namespace evscope::sample {

struct SimulationOptions {
    std::string scenario{default_scenario};
    std::uint64_t seed = 1;
    std::optional<std::size_t> max_per_frame; ///< By default the scenario's.
    /// As in BusOptions: by default errors go to stderr.
    std::function<void(const Error&)> on_error;
};

/// Nothing is posted before the first frame, so an observer attached to `bus()` by then sees everything.
class Simulation {
public:
    /// Throws std::invalid_argument for a scenario that does not exist.
    explicit Simulation(const SimulationOptions& options = {});
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    /// One frame: `update`, then the drain. While a debugger holds the queue the game stands still and only drains,
    /// moving on by one frame for each drain that the debugger lets through.
    DrainStats step();
    /// One frame of game logic, with no drain.
    void update();

    [[nodiscard]] Bus& bus() noexcept;
    [[nodiscard]] const World& world() const noexcept;
    [[nodiscard]] const Scenario& scenario() const noexcept;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace evscope::sample
