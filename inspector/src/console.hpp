// The console: a line of input with completion and history, and the commands behind it.
#pragma once

#include "event_list.hpp"
#include "problem_watch.hpp"

#include <evscope/why_not.hpp>

namespace evscope::ui {

class Console {
public:
    Console(Session& session, ProblemWatch& problems);
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    /// Call once a frame: it logs the answer to a slow question when there is one.
    void update();
    /// A width of 0 takes the rest of the line.
    void draw(float width, bool by_host);
    void focus() { wants_focus_ = true; }
    void execute(std::string_view line);
    void forget_question() { question_.reset(); }
    void ask(FireQuery query) { question_.start(std::move(query)); }

    /// Whether the host has lately been drawing the line itself.
    [[nodiscard]] bool drawn_by_host() const { return host_drew_at_ && *host_drew_at_ + 1 >= session_.ticks; }
    [[nodiscard]] std::uint64_t commands_run() const { return commands_run_; }

private:
    /// The host's first, since they replace ours.
    [[nodiscard]] std::vector<const ConsoleCommand*> commands() const;
    [[nodiscard]] const ConsoleCommand* find(std::string_view name) const;
    [[nodiscard]] ConsoleReply help(std::string_view topic) const;
    Suggestions complete(std::string_view typed);

    Session& session_;
    std::vector<ConsoleCommand> own_commands_;
    CompletingInput input_;
    FilterCompleter filter_completer_;
    std::vector<std::string> history_;
    Task<WhyNot> question_;
    std::optional<std::uint64_t> host_drew_at_;
    std::uint64_t commands_run_ = 0;
    bool wants_focus_ = false;
};

/// A command whose arguments are just this is completed as a filter.
inline constexpr std::string_view filter_argument = "[FILTER]";

std::vector<ConsoleCommand> built_in_commands(Session& session, ProblemWatch& problems, Console& console);

} // namespace evscope::ui
