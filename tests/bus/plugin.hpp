// What the test's host and its plugin both know.
#pragma once

#include <evscope/bus.hpp>

struct Chat {
    std::string line;
};
EVSCOPE_FIELDS(Chat, line);

using PluginEntry = void(evscope::Bus& bus, std::vector<std::string>& heard);
