// Carries tuning between a run and a tuning file.
#pragma once

#include <evscope/commands.hpp>
#include <evscope/model.hpp>
#include <evscope/tuning.hpp>

namespace evscope {

/// The cap and budget, and each priority and limit that is not the default, was changed during the run, or is in
/// `also`.
Tuning tuning_of(const Model& model, const Tuning& also = {});

struct TuningCommands {
    std::vector<Command> commands;
    std::vector<std::string> unknown_categories; ///< Those that the run has not declared, and so were left out.
};

/// There are no commands once the run has all that is wanted.
TuningCommands commands_for(const Tuning& tuning, const Model& model);

} // namespace evscope
