// A scenario played with a model watching.
#pragma once

#include "simulation/simulation.hpp"

#include <evscope/model.hpp>
#include <evscope/probe.hpp>

namespace evscope::sample {

struct ObservedRun {
    Simulation simulation;
    Probe probe{simulation.bus()};
    Model model;
    std::vector<BatchPtr> latest; ///< Those of the last step.

    explicit ObservedRun(std::string_view scenario, std::uint64_t seed = 1, std::optional<std::size_t> cap = {})
        : simulation{{std::string{scenario}, seed, cap, [](const Error&) {}}} {}

    DrainStats step() {
        const DrainStats stats = simulation.step();
        latest.clear();
        while (BatchPtr batch = probe.take()) {
            model.apply(*batch);
            latest.push_back(std::move(batch));
        }
        return stats;
    }

    void play(int frames) {
        for (; frames > 0; --frames) {
            step();
        }
    }

    [[nodiscard]] const Counts& totals(std::string_view category) const {
        return model.find_category(category)->totals;
    }
};

} // namespace evscope::sample
