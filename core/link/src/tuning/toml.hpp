// toml++ as the link uses it: compiled once, in toml.cpp, so that a game needs no shared library for it.
#pragma once

// A game may link another version, whose symbols must not be merged with ours.
#define toml evscope_toml
#undef TOML_SHARED_LIB
#undef TOML_HEADER_ONLY
#define TOML_HEADER_ONLY 0
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_WINDOWS_COMPAT 0
// Some of its assertions fail on malformed input that it goes on to reject properly.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <sstream>
