// The game's own ImGui configuration. It counts the assertions that pass, which shows whose code was compiled with it.
#pragma once

#include <cstdlib>

inline int game_assertions = 0;
#define IM_ASSERT(condition) ((condition) ? void(++game_assertions) : std::abort())
