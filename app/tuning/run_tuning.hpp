// Carries tuning between a run and a tuning file.
#pragma once

#include <evscope/commands.hpp>
#include <evscope/model.hpp>
#include <evscope/tuning.hpp>

namespace evscope::editor {

/// The cap and budget, and each priority and limit that is not the default or was changed during the run.
Tuning tuning_of(const Model& model);

struct TuningCommands {
    std::vector<Command> commands;
    std::vector<std::string> unknown_categories; ///< Those that the run has not declared, and so were left out.
};

TuningCommands commands_for(const Tuning& tuning, const Model& model);

} // namespace evscope::editor
