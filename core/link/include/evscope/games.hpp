// How a debugger finds this user's running games.
#pragma once

#include <evscope/link_result.hpp>

#include <chrono>
#include <cstdint>
#include <string_view>
#include <vector>

namespace evscope {

/// All that is needed to attach to one bus. Whoever has it controls that game's queue.
struct Endpoint {
    std::string host = "127.0.0.1"; ///< A numeric address.
    std::uint16_t port = 0;
    std::string token;
    std::uint32_t bus = 0; ///< In the order in which the server was given them.
    friend bool operator==(const Endpoint&, const Endpoint&) = default;
};

/// `TOKEN@HOST:PORT/BUS`.
std::string to_string(const Endpoint& endpoint);
/// Reads what `to_string` writes; `/BUS` may be left out, and `localhost` stands for 127.0.0.1.
LinkResult<Endpoint> parse_endpoint(std::string_view text);

/// One bus of a game that has a Server. After a restart, a game has the same `name` and `bus`.
struct RunningGame {
    std::string name;
    std::string bus;
    std::uint64_t process = 0;
    std::chrono::system_clock::time_point started;
    bool read_only = false;
    Endpoint endpoint;
    friend bool operator==(const RunningGame&, const RunningGame&) = default;
};

/// Oldest first. It reads a few small files and opens no socket, so it can be called every second. The environment
/// variable EVSCOPE_GAMES_DIR names another folder for those files, to games and debuggers alike.
std::vector<RunningGame> running_games();

/// The one game that `wanted` means: its name, its process id, its bus's name, `NAME/BUS`, `PID/BUS`, or an endpoint
/// as text. When empty, the only one that runs. If none or several match, the error lists what there is.
LinkResult<RunningGame> find_game(std::string_view wanted);

} // namespace evscope
