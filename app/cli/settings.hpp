// What `set` is asked for, what a game has, and the commands that lead from one to the other.
#pragma once

#include "commands.hpp"
#include "run_tuning.hpp"

namespace evscope::cli {

/// The file's settings, and then those of the words.
Tuning wanted_tuning(const SetArguments& arguments);

/// As `commands_for`, but fails if the game lacks a category or a setting, so that it gets all of `wanted` or none.
std::vector<Command> commands_or_failure(const Tuning& wanted, const Model& model);

/// Each setting of `after`, with what it was if that differs.
void print_changes(const Tuning& before, const Tuning& after);

} // namespace evscope::cli
