#include "listing.hpp"
#include "tuning/toml.hpp"

#include <evscope/files.hpp>
#include <evscope/payload.hpp>

#include <algorithm>
#include <charconv>

namespace evscope {
namespace {

namespace fs = std::filesystem;
using Microseconds = std::chrono::microseconds;

constexpr std::string_view listing_extension = ".evscope-game";
constexpr std::size_t max_listed_name = 256;
constexpr std::size_t max_listing_bytes = 8192;

template <class Number> bool parse_number(std::string_view text, Number& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size();
}

std::optional<RunningGame> parse_listing(std::string_view text) {
    const toml::parse_result parsed = toml::parse(text);
    if (!parsed) {
        return std::nullopt;
    }
    const LinkResult<Endpoint> endpoint = parse_endpoint(parsed["endpoint"].value_or(std::string_view{}));
    if (!endpoint) {
        return std::nullopt;
    }
    const Microseconds started{parsed["started_us"].value_or(std::int64_t{0})};
    return RunningGame{.name = parsed["name"].value_or(std::string{}),
                       .bus = parsed["bus"].value_or(std::string{}),
                       .process = parsed["process"].value_or(std::uint64_t{0}),
                       .started = std::chrono::system_clock::time_point{started},
                       .read_only = parsed["read_only"].value_or(false),
                       .endpoint = *endpoint};
}

bool is_meant(const RunningGame& game, std::string_view wanted) {
    const std::string process = std::to_string(game.process);
    return wanted.empty() || wanted == game.name || wanted == game.bus || wanted == process ||
           wanted == game.name + "/" + game.bus || wanted == process + "/" + game.bus;
}

std::string describe(const std::vector<RunningGame>& games) {
    std::string text;
    for (const RunningGame& game : games) {
        text += (text.empty() ? "" : ", ") + std::to_string(game.process) + "/" + game.bus + " (" + game.name + ")";
    }
    return text;
}

} // namespace

std::unique_ptr<sys::HeldFile> net::list_game(const RunningGame& game) {
    const auto started = std::chrono::duration_cast<Microseconds>(game.started.time_since_epoch());
    std::ostringstream text;
    text << toml::table{{"name", printable(game.name.substr(0, max_listed_name))},
                        {"bus", printable(game.bus.substr(0, max_listed_name))},
                        {"process", static_cast<std::int64_t>(game.process)},
                        {"started_us", std::int64_t{started.count()}},
                        {"read_only", game.read_only},
                        {"endpoint", to_string(game.endpoint)}}
         << '\n';
    const std::string name = std::to_string(game.process) + "-" + sys::random_hex(4) + std::string{listing_extension};
    std::string failure;
    for (const fs::path& folder : sys::listing_folders()) {
        try {
            sys::ensure_private_folder(folder);
            return std::make_unique<sys::HeldFile>(folder / name, text.str());
        } catch (const std::system_error& error) {
            failure = to_utf8(folder) + ": " + error.what();
        }
    }
    throw std::runtime_error{failure};
}

std::string to_string(const Endpoint& endpoint) {
    const bool is_v6 = endpoint.host.find(':') != std::string::npos;
    return endpoint.token + "@" + (is_v6 ? "[" + endpoint.host + "]" : endpoint.host) + ":" +
           std::to_string(endpoint.port) + "/" + std::to_string(endpoint.bus);
}

LinkResult<Endpoint> parse_endpoint(std::string_view text) {
    // The text holds a secret, so the error does not repeat it.
    const LinkError malformed{
        "an endpoint has the form TOKEN@HOST:PORT or TOKEN@HOST:PORT/BUS, with numbers for PORT and BUS"};
    Endpoint endpoint;
    if (const std::size_t slash = text.rfind('/'); slash != std::string_view::npos) {
        if (!parse_number(text.substr(slash + 1), endpoint.bus)) {
            return malformed;
        }
        text = text.substr(0, slash);
    }
    const std::size_t at = text.find('@');
    const std::size_t colon = text.rfind(':');
    if (at == std::string_view::npos || colon == std::string_view::npos || colon <= at + 1 ||
        !parse_number(text.substr(colon + 1), endpoint.port)) {
        return malformed;
    }
    endpoint.token = text.substr(0, at);
    std::string_view host = text.substr(at + 1, colon - at - 1);
    if (host.starts_with('[') && host.ends_with(']')) {
        host = host.substr(1, host.size() - 2);
    }
    if (host != "localhost") {
        endpoint.host = host;
    }
    return endpoint;
}

std::vector<RunningGame> running_games() {
    std::vector<RunningGame> games;
    for (const fs::path& folder : sys::listing_folders()) {
        std::error_code error;
        for (fs::directory_iterator entry{folder, error}; !error && entry != fs::directory_iterator{};
             entry.increment(error)) {
            if (entry->path().extension() != listing_extension) {
                continue;
            }
            const std::optional<std::string> text = sys::read_held_file(entry->path(), max_listing_bytes);
            std::optional<RunningGame> game = text ? parse_listing(*text) : std::nullopt;
            if (game && std::ranges::find(games, *game) == games.end()) { // Two of the folders may be one.
                games.push_back(std::move(*game));
            }
        }
    }
    std::ranges::sort(
        games, {}, [](const RunningGame& game) { return std::tuple{game.started, game.process, game.endpoint.bus}; });
    return games;
}

LinkResult<RunningGame> find_game(std::string_view wanted) {
    const std::vector<RunningGame> games = running_games();
    std::vector<RunningGame> meant;
    std::ranges::copy_if(games, std::back_inserter(meant),
                         [&](const RunningGame& game) { return is_meant(game, wanted); });
    if (meant.size() == 1) {
        return meant.front();
    }
    if (meant.size() > 1) {
        return LinkError{"several games fit; name one of " + describe(meant)};
    }
    if (wanted.find('@') != std::string_view::npos) {
        const LinkResult<Endpoint> endpoint = parse_endpoint(wanted);
        if (!endpoint) {
            return LinkError{endpoint.error()};
        }
        return RunningGame{.name = endpoint->host + ":" + std::to_string(endpoint->port), .endpoint = *endpoint};
    }
    if (games.empty()) {
        return LinkError{"no game is running; a game is listed once it has an evscope::Server"};
    }
    return LinkError{"no running game is called '" + std::string{wanted} + "'; there is " + describe(games)};
}

} // namespace evscope
