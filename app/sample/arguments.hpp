// The command-line options that the editor and the sample share.
#pragma once

#include "simulation/simulation.hpp"
#include "window/window.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

namespace evscope::app {

inline constexpr int exit_failure = 1;
inline constexpr int exit_bad_usage = 2;

struct SharedArguments {
    sample::SimulationOptions game;
    WindowOptions window;
    std::uint64_t frames = 0; ///< 0: until the user quits.
    std::string screenshot;
};

inline void add_game_arguments(CLI::App& cli, SharedArguments& arguments) {
    std::vector<std::string> names;
    std::string list = "Scenarios:";
    for (const sample::Scenario& scenario : sample::scenarios()) {
        constexpr std::size_t name_column = 19;
        const std::string& name = names.emplace_back(scenario.name);
        list += "\n  " + name + std::string(name_column - name.size(), ' ') + std::string{scenario.summary};
    }
    cli.footer(list);
    cli.add_option("--scenario", arguments.game.scenario, "What the sample plays; by default burst")
        ->check(CLI::IsMember(names).description(""))
        ->type_name("NAME");
    cli.add_option("--seed", arguments.game.seed, "The same seed gives the same run; by default 1")->type_name("N");
    cli.add_option_function<std::int64_t>(
           "--max-per-frame", [&arguments](std::int64_t cap) { arguments.game.max_per_frame = cap; },
           "The most queued events that one frame handles; by default the scenario's")
        ->check(CLI::Range(std::int64_t{0}, std::int64_t{max_event_count}).description(""))
        ->type_name("N");
    cli.add_option("--frames", arguments.frames, "Quit after this many frames, and print a summary of the drains")
        ->check(CLI::Range(std::int64_t{1}, INT64_MAX).description(""))
        ->type_name("N");
}

inline void add_window_arguments(CLI::App& cli, SharedArguments& arguments) {
    const auto set_size = [&window = arguments.window](const std::string& text) {
        std::istringstream in{text};
        char by = 0;
        if (!(in >> window.width >> by >> window.height) || by != 'x' || !in.eof() ||
            !is_valid_window_size(window.width, window.height)) {
            throw CLI::ValidationError{"--size", text + " is not WIDTHxHEIGHT, from 640x400 to 16384x16384"};
        }
    };
    cli.add_option_function<std::string>("--size", set_size, "The window's size, such as 1280x720")->type_name("WxH");
    cli.add_option("--scale", arguments.window.scale,
                   "The size of text and controls, from 0.5 to 4; by default the monitor's")
        ->check(CLI::Range(0.5, 4.0).description(""))
        ->type_name("FACTOR");
    cli.add_option("--screenshot", arguments.screenshot,
                   "Save the last frame as a PNG; --frames is then 240 by default")
        ->type_name("FILE");
    cli.callback([&arguments] {
        constexpr std::uint64_t frames_before_a_screenshot = 240;
        if (arguments.frames == 0 && !arguments.screenshot.empty()) {
            arguments.frames = frames_before_a_screenshot;
        }
    });
}

/// Parses the command line and calls `run`. Whatever goes wrong becomes one line on stderr, and an exit code.
template <class Run> int parse_and_run(CLI::App& cli, int argc, char** argv, Run run) {
    cli.set_version_flag("--version", cli.get_name() + " " EVSCOPE_APP_VERSION, "Print the version and exit");
    try {
        cli.parse(argc, argv);
        return run();
    } catch (const CLI::Success& request) {
        return cli.exit(request);
    } catch (const CLI::ParseError& error) {
        std::cerr << cli.get_name() << ": " << error.what() << " (see --help)\n";
        return exit_bad_usage;
    } catch (const std::invalid_argument& error) {
        std::cerr << cli.get_name() << ": " << error.what() << '\n';
        return exit_bad_usage;
    } catch (const std::exception& error) {
        std::cerr << cli.get_name() << ": " << error.what() << '\n';
        return exit_failure;
    }
}

} // namespace evscope::app
