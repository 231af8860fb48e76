// The game's side of the list of running games.
#pragma once

#include "system/system.hpp"

#include <evscope/games.hpp>

namespace evscope::net {

/// Lists `game` for as long as the result lives. Throws if there is no private place for it.
std::unique_ptr<sys::HeldFile> list_game(const RunningGame& game);

} // namespace evscope::net
