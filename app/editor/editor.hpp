// evscope-editor: opens the window and a first source, and runs until the user quits.
#pragma once

#include "simulation/simulation.hpp"
#include "window/window.hpp"

#include <evscope/model.hpp>

namespace evscope::editor {

struct EditorOptions {
    sample::SimulationOptions sample;
    app::WindowOptions window;
    ModelOptions model;
    std::string capture;
    std::optional<std::string> attach; ///< As `find_game` takes it.
    std::string compare;
    std::vector<std::string> panels;   ///< Tabs to bring to the front.
    bool maximise = false;             ///< Whether the last of them fills the window.
    std::vector<std::string> commands; ///< Console lines, run at the start.
    std::uint64_t frames = 0;          ///< 0: until the user quits.
    std::string screenshot;
    std::string state_file;
};

/// Throws std::invalid_argument if the source cannot be opened, and std::runtime_error for any other failure.
void run_editor(const EditorOptions& options);

} // namespace evscope::editor
