// What `set` is asked for, what a game has, and the commands that lead from one to the other.
#pragma once

#include "commands.hpp"

#include <evscope/commands.hpp>
#include <evscope/tuning.hpp>

namespace evscope::cli {

/// The file's settings, and then those of the words.
Tuning wanted_tuning(const SetArguments& arguments);

/// The cap, the budget, every priority or limit that is not the default, and those that `also` mentions.
Tuning tuning_of(const Model& model, const Tuning& also);

/// Empty once the game has all that is wanted. Fails for a category that the game does not have.
std::vector<Command> commands_for(const Model& model, const Tuning& wanted);

/// Each setting of `after`, with what it was if that differs.
void print_changes(const Tuning& before, const Tuning& after);

} // namespace evscope::cli
