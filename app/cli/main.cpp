// The arguments of `evscope`.
#include "console.hpp"

#include <evscope/bus.hpp>
#include <evscope/format.hpp>

#include <CLI/CLI.hpp>

#include <charconv>

namespace evscope::cli {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
/// Commands that stream need little history; those that search it want all of it.
constexpr std::size_t streaming_mebibytes = 128;
constexpr std::size_t searching_mebibytes = 2048;

/// Each reader gives the value, or nothing if the text is wrong. `wanted` then ends "must be ...".
template <class Value> struct Syntax {
    std::optional<Value> (*read)(std::string_view);
    const char* name;
    const char* wanted;
};

std::optional<std::uint64_t> read_count(std::string_view text) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional{value} : std::nullopt;
}

std::optional<std::uint64_t> read_positive(std::string_view text) {
    const std::optional<std::uint64_t> count = read_count(text);
    return count > 0U && count <= max_event_count ? count : std::nullopt;
}

std::optional<Frames> read_frames(std::string_view text) {
    const std::optional<std::uint64_t> count = read_count(text);
    return count ? std::optional{Frames{*count}} : std::nullopt;
}

std::optional<double> read_percent(std::string_view text) {
    const std::string copy{text};
    char* end = nullptr;
    const double value = std::strtod(copy.c_str(), &end);
    return *end == '\0' && value > 0 && value <= 100 ? std::optional{value} : std::nullopt;
}

std::optional<FrameRange> read_range(std::string_view text) {
    const std::size_t dash = text.find('-');
    const std::optional<std::uint64_t> first = read_count(text.substr(0, dash));
    const std::optional<std::uint64_t> last = dash == std::string_view::npos ? first
                                              : dash + 1 == text.size()      ? UINT64_MAX - 1
                                                                             : read_count(text.substr(dash + 1));
    if (!first || !last || *last < *first || *last == UINT64_MAX) {
        return std::nullopt;
    }
    return FrameRange{FrameId{*first}, FrameId{*last + 1}};
}

std::optional<ExportFormat> read_format(std::string_view text) {
    return text == "csv"      ? ExportFormat::csv
           : text == "jsonl"  ? ExportFormat::jsonl
           : text == "chrome" ? std::optional{ExportFormat::chrome}
                              : std::nullopt;
}

constexpr Syntax<std::uint64_t> a_count{read_count, "N", "a whole number, 0 or more"};
constexpr Syntax<std::uint64_t> a_positive{read_positive, "N", "a whole number from 1 to 1000000000"};
constexpr Syntax<Frames> some_frames{read_frames, "FRAMES", "a whole number of frames"};
constexpr Syntax<double> a_percent{read_percent, "PERCENT", "above 0 and at most 100"};
constexpr Syntax<Duration> a_time{parse_duration, "TIME", "a time with its unit, such as 500us, 2ms or 10s"};
constexpr Syntax<FrameRange> a_range{read_range, "FIRST-LAST", "a frame or a range, such as 100, 100-200 or 100-"};
constexpr Syntax<ExportFormat> a_format{read_format, "FORMAT", "csv, jsonl or chrome"};

template <class Value, class Place>
CLI::Option* add(CLI::App& command, const std::string& names, Syntax<Value> syntax, Place& place,
                 const std::string& help) {
    const auto store = [&place, syntax, name = names.substr(0, names.find(','))](const std::string& text) {
        const std::optional<Value> value = syntax.read(text);
        if (!value) {
            throw Failure{fmt::format("{} must be {}, not '{}'", name, syntax.wanted, text)};
        }
        place = *value;
    };
    return command.add_option_function<std::string>(names, store, help)->type_name(syntax.name);
}

CLI::Option* add(CLI::App& command, const std::string& names, const char* type, std::string& place,
                 const std::string& help) {
    return command.add_option(names, place, help)->type_name(type);
}

class Program {
public:
    Program() {
        app_.set_version_flag("--version", "evscope " EVSCOPE_VERSION);
        app_.require_subcommand(0, 1);
        app_.footer(
            "Exit status: 0 success; 1 a broken budget, differing runs or a refusal; 2 bad usage or unreadable\n"
            "input; 3 the capture lacks what check or diff needs. `evscope COMMAND --help` says more.");
        declare_live_commands();
        declare_reading_commands();
        declare_questions();
        declare_verdicts();
    }

    Exit run(std::vector<std::string> arguments) {
        std::ranges::reverse(arguments); // As CLI11 wants them.
        try {
            app_.parse(arguments);
        } catch (const CLI::ParseError& error) {
            if (error.get_exit_code() == 0) { // --help or --version
                app_.exit(error);
                return Exit::success;
            }
            throw Failure{std::string{error.what()} + "; see --help"};
        }
        if (!action_) {
            std::fputs(app_.help().c_str(), stderr);
            return Exit::bad_input;
        }
        for (const std::string& entry : budgets_.problem_options.silenced) {
            if (!parse_rule(entry)) {
                throw Failure{"--silence takes a rule or a problem's key, as `evscope problems` shows them, not '" +
                              entry + "'"};
            }
        }
        return action_();
    }

private:
    CLI::App& command(const std::string& name, const std::string& help, std::function<Exit()> action,
                      bool has_json = true) {
        CLI::App& added = *app_.add_subcommand(name, help);
        added.callback([this, action = std::move(action)] { action_ = action; });
        if (has_json) {
            added.add_flag("--json", json_, "Answer in JSON");
        }
        return added;
    }

    void add_target(CLI::App& to) {
        add(to, "--game,-g", "GAME", target_.game,
            "Its name, process id, NAME/BUS or endpoint; not needed if only one runs")
            ->envname("EVSCOPE_GAME");
        add(to, "--timeout", a_time, target_.patience, "How long to wait for the game's answer (10s)");
    }

    void add_capture(CLI::App& to, std::size_t usual_mebibytes, bool has_frames) {
        add(to, "FILE", "", file_, "A capture")->required();
        add(to, "--memory", a_positive, mebibytes_, fmt::format("The MiB that events may take ({})", usual_mebibytes));
        if (has_frames) {
            add(to, "--frames", a_range, frames_, "Only these frames");
        }
    }

    [[nodiscard]] Input input(const std::string& file, std::size_t usual_mebibytes) const {
        const auto mebibytes = std::min<std::uint64_t>(mebibytes_.value_or(usual_mebibytes), SIZE_MAX / mebibyte);
        return {file, static_cast<std::size_t>(mebibytes) * mebibyte, frames_};
    }

    void declare_live_commands() {
        command("list", "List this user's running games", [this] { return list(list_, json_); })
            .add_flag("--endpoints", list_.endpoints,
                      "Show each endpoint, with its secret token, for use through a tunnel");

        CLI::App& recording = command("record", "Record a running game until it quits, or Ctrl-C",
                                      [this] { return record(target_, record_, json_); });
        add(recording, "OUTPUT,-o,--output", "FILE", record_.file, "The capture to write")->required();
        add_target(recording);
        add(recording, "--frames", a_positive, record_.frames, "Stop after this many frames");
        add(recording, "--time", a_time, record_.time, "Stop after this long");
        recording.add_flag("--counters", record_.counters, "Record counts only, which costs the game far less");
        recording.add_flag("--wait", record_.wait, "Wait for the game to start");

        CLI::App& setting =
            command("set", "Tune a running game, or show its tuning", [this] { return set(target_, set_, json_); });
        setting.add_option("SETTING", set_.words, "Any of those below")->type_name("");
        add_target(setting);
        add(setting, "--from", "FILE", set_.from, "Apply a tuning file");
        add(setting, "--save", "FILE", set_.save, "Save the game's tuning afterwards");
        setting.footer("Settings:\n  MAX_PER_FRAME N\n  time_budget TIME|off\n  priority CATEGORY high|normal|low\n"
                       "  limit CATEGORY N [refuse|drop_oldest]");
    }

    void declare_reading_commands() {
        add(command("stats", "Count a capture's events by category", [this] { return stats({file_}, json_); }), "FILE",
            "", file_, "A capture")
            ->required();

        const std::string filter_help = "Only events that match, such as 'combat.* wait>3 amount>=50'";
        CLI::App& logging = command("log", "List a capture's events",
                                    [this] { return log(input(file_, streaming_mebibytes), events_, json_); });
        add_capture(logging, streaming_mebibytes, true);
        add(logging, "--filter,-f", "FILTER", events_.filter, filter_help);
        add(logging, "--limit,-n", a_positive, events_.limit, "Stop after this many");

        CLI::App& exporting = command(
            "export", "Write a capture as CSV, JSON Lines, or a Chrome trace for Perfetto",
            [this] { return export_events(input(file_, streaming_mebibytes), events_); }, false);
        add_capture(exporting, streaming_mebibytes, true);
        add(exporting, "OUTPUT,-o,--output", "FILE", events_.output, "Where to write (stdout)");
        add(exporting, "--format", a_format, events_.format,
            "csv, jsonl or chrome; by default as the output ends: .csv, .jsonl, .json");
        add(exporting, "--filter,-f", "FILTER", events_.filter, filter_help);
    }

    void declare_questions() {
        CLI::App& advising = command("advise", "Estimate the smallest MAX_PER_FRAME that meets a goal", [this] {
            goal_.range = frames_;
            return advise(input(file_, searching_mebibytes), goal_, set_.save, json_);
        });
        add_capture(advising, searching_mebibytes, true);
        add(advising, "--wait-frames", some_frames, goal_.wait, "The longest that events should wait (2)");
        add(advising, "--percentile", a_percent, goal_.percentile,
            "The share of events, and of drains, that must meet the goal (99)");
        add(advising, "--drain-time", a_time, goal_.drain_time, "The longest that a drain may take (no limit)");
        add(advising, "--max-cap", a_positive, goal_.max_cap, "The greatest cap to consider (1000000)");
        add(advising, "--time-budget", a_time, goal_.time_budget, "The time budget to suppose (the recorded one)");
        add(advising, "--save", "FILE", set_.save, "Put the recommended cap in this tuning file");

        CLI::App& asking =
            command("why", "Explain why an event was late and what caused it, or why something did not fire",
                    [this] { return why(input(file_, searching_mebibytes), why_, json_); });
        add_capture(asking, searching_mebibytes, true);
        add(asking, "NAME", "", why_.name, "A category, subscriber or mailbox that did not fire");
        add(asking, "--category", "NAME", why_.category, "The same, for a category");
        add(asking, "--subscriber", "NAME", why_.subscriber, "The same, for a subscriber or mailbox");
        add(asking, "--event", a_count, why_.event, "Explain this event, as `evscope log` numbers it");
        asking
            .add_option_function<std::string>(
                "--late", [this](const std::string& filter) { why_.late = filter; },
                "Explain the event that waited longest among those that match, such as 'door.*' or '*'")
            ->type_name("FILTER");
    }

    void add_problem_options(CLI::App& to) {
        ProblemOptions& options = budgets_.problem_options;
        to.add_option("--silence", options.silenced,
                      "Leave out a rule or one problem, such as 'unheard:debug.*'; may be repeated")
            ->type_name("KEY")
            ->allow_extra_args(false);
        add(to, "--slow-call", a_time, options.slow_call, "A handler that takes longer is slow (1ms)");
    }

    void declare_verdicts() {
        CLI::App& finding = command("problems", "Find known faults in a capture", [this] {
            return problems(input(file_, searching_mebibytes), budgets_.problem_options, json_);
        });
        add_capture(finding, searching_mebibytes, false);
        add_problem_options(finding);

        CLI::App& checking = command("check", "Exit with 1 if a capture breaks a budget",
                                     [this] { return check(input(file_, searching_mebibytes), budgets_, json_); });
        add_capture(checking, searching_mebibytes, false);
        add(checking, "--max-wait", some_frames, budgets_.wait, "The longest that an event may wait");
        add(checking, "--max-depth", a_count, budgets_.depth, "The most events that a drain may leave");
        add(checking, "--max-drops", a_count, budgets_.drops, "The most events that may be dropped");
        add(checking, "--max-drain-time", a_time, budgets_.drain_time, "The longest that a drain may take");
        add(checking, "--max-problems", a_count, budgets_.problems, "The most problems that may be found");
        add(checking, "--percentile", a_percent, budgets_.percentile,
            "The share of events and drains held to wait and drain time (100)");
        add_problem_options(checking);

        CLI::App& comparing = command("diff", "Compare two captures, and find their first differing event", [this] {
            return diff(input(file_, searching_mebibytes), input(other_file_, searching_mebibytes), json_);
        });
        add_capture(comparing, searching_mebibytes, false);
        add(comparing, "OTHER", "", other_file_, "The capture to compare it with")->required();
    }

    CLI::App app_{"Looks into games that use evscope, and into their captures.", "evscope"};
    std::function<Exit()> action_;
    bool json_ = false;
    std::string file_;
    std::string other_file_;
    std::optional<std::uint64_t> mebibytes_;
    FrameRange frames_;
    Target target_{.patience = std::chrono::seconds{10}};
    ListArguments list_;
    RecordArguments record_;
    SetArguments set_;
    EventArguments events_;
    AdvisorGoal goal_;
    WhyArguments why_;
    Budgets budgets_;
};

} // namespace
} // namespace evscope::cli

int main(int count, char** arguments) {
    using namespace evscope::cli;
    try {
        return evscope::raw(Program{}.run(start_console(count, arguments)));
    } catch (const Failure& failure) {
        warn(failure.message);
        return evscope::raw(failure.exit);
    } catch (const std::bad_alloc&) {
        warn("out of memory; lower --memory, or choose --frames");
    } catch (const std::exception& error) {
        warn(error.what());
    }
    return evscope::raw(Exit::bad_input);
}
