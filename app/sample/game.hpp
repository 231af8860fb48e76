// evscope-sample: the arena as a game that embeds the overlay, the server and the recorder.
#pragma once

#include "simulation/simulation.hpp"
#include "window/window.hpp"

namespace evscope::sample {

struct GameOptions {
    SimulationOptions simulation;
    app::WindowOptions window;
    std::uint64_t frames = 0; ///< 0: until the window is closed, or SIGINT or SIGTERM comes.
    std::string screenshot;
    std::string record;
    std::string tuning;
    bool listen = false;
    bool read_only = false;
    bool headless = false;
    bool expanded = false;
};

/// Plays to the end, and prints what the drains did. Throws std::invalid_argument for a bad tuning file, and
/// std::runtime_error for any other failure.
void play(const GameOptions& options);

} // namespace evscope::sample
