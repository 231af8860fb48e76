// What each command of `evscope` is given. main.cpp fills these in from the arguments.
#pragma once

#include <evscope/analysis.hpp>

namespace evscope::cli {

enum class Exit : std::uint8_t {
    success,
    no,        ///< A budget is broken, the runs differ, or the game refused.
    bad_input, ///< Bad usage, or something that cannot be read, written or reached.
    unknown,   ///< The capture lacks what `check` or `diff` would need to say yes.
};

/// Ends the program with a message on stderr.
struct Failure {
    std::string message;
    Exit exit = Exit::bad_input;
};

struct Input {
    std::string file;
    std::size_t history_bytes = 0; ///< 0: no event is kept.
    FrameRange frames;
    bool counts_only = false; ///< Events are not even read, which is far faster.
};

struct Target {
    std::string game;
    Duration patience{};
};

struct ListArguments {
    bool endpoints = false;
};

struct RecordArguments {
    std::string file;
    std::optional<Duration> time;
    std::optional<std::uint64_t> frames;
    bool counters = false;
    bool wait = false;
};

struct SetArguments {
    std::vector<std::string> words;
    std::string from;
    std::string save;
};

enum class ExportFormat : std::uint8_t { csv, jsonl, chrome };

struct EventArguments {
    std::string filter;
    std::uint64_t limit = UINT64_MAX;
    std::optional<ExportFormat> format;
    std::string output;
};

struct WhyArguments {
    std::string name;
    std::string category;
    std::string subscriber;
    std::optional<std::uint64_t> event;
    std::optional<std::string> late;
};

Exit list(const ListArguments& arguments, bool json);
Exit record(const Target& target, const RecordArguments& arguments, bool json);
Exit set(const Target& target, const SetArguments& arguments, bool json);

Exit stats(const Input& input, bool json);
Exit log(const Input& input, const EventArguments& arguments, bool json);
Exit export_events(const Input& input, const EventArguments& arguments);

Exit advise(const Input& input, const AdvisorGoal& goal, const std::string& save, bool json);
Exit why(const Input& input, const WhyArguments& arguments, bool json);
Exit problems(const Input& input, const ProblemOptions& options, bool json);
Exit check(const Input& input, const Budgets& budgets, bool json);
Exit diff(const Input& a, const Input& b, bool json);

} // namespace evscope::cli
