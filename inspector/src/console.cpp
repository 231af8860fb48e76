#include "console.hpp"

#include "widgets/text.hpp"

#include <utility>

namespace evscope::ui {
namespace {

constexpr std::size_t lines_remembered = 200;
constexpr std::size_t most_suggestions = 200;
constexpr std::size_t usage_width = 40;

std::string usage_of(const ConsoleCommand& command) {
    return command.arguments.empty() ? command.name : command.name + ' ' + command.arguments;
}

/// Where the last word begins, be it empty or inside an open quote.
std::size_t last_word(std::string_view text) {
    std::size_t start = 0;
    bool quoted = false;
    for (std::size_t index = 0; index < text.size(); ++index) {
        quoted = quoted != (text[index] == '"');
        start = text[index] == ' ' && !quoted ? index + 1 : start;
    }
    return start;
}

} // namespace

Console::Console(Session& session, ProblemWatch& problems)
    : session_{session}, own_commands_{built_in_commands(session, problems, *this)} {
    input_.history = &history_;
    own_commands_.push_back({"help", "[COMMAND]", "List the commands, or explain one.",
                             [this](std::string_view topic) { return help(topic); },
                             [this](std::string_view) {
                                 std::vector<std::string> names;
                                 for (const ConsoleCommand* command : commands()) {
                                     names.push_back(command->name);
                                 }
                                 return names;
                             }});
}

std::vector<const ConsoleCommand*> Console::commands() const {
    std::vector<const ConsoleCommand*> all;
    for (const auto* list : {&session_.host.commands, &own_commands_}) {
        for (const ConsoleCommand& command : *list) {
            if (find(command.name) == &command) {
                all.push_back(&command);
            }
        }
    }
    return all;
}

const ConsoleCommand* Console::find(std::string_view name) const {
    for (const auto* list : {&session_.host.commands, &own_commands_}) {
        for (const ConsoleCommand& command : *list) {
            if (equal_ignoring_case(command.name, name)) {
                return &command;
            }
        }
    }
    return nullptr;
}

ConsoleReply Console::help(std::string_view topic) const {
    std::string text;
    for (const ConsoleCommand* command : commands()) {
        if (topic.empty() || equal_ignoring_case(command->name, topic)) {
            std::string usage = usage_of(*command) + "  ";
            usage.resize(std::max(usage.size(), usage_width), ' ');
            text += usage + command->help + '\n';
        }
    }
    return text.empty() ? ConsoleReply{"There is no command called " + quote(topic) + '.', LogLevel::error}
                        : ConsoleReply{text};
}

void Console::execute(std::string_view line) {
    line = trimmed(line);
    if (line.empty()) {
        return;
    }
    ++commands_run_;
    std::string whole{line};
    std::erase(history_, whole);
    if (history_.size() == lines_remembered) {
        history_.erase(history_.begin());
    }
    history_.push_back(whole);
    session_.log.add(LogLevel::info, "> " + printable(whole));

    std::string_view arguments = whole;
    const std::string name = take_word(arguments);
    const ConsoleCommand* command = find(name);
    if (command == nullptr || !command->run) {
        session_.complain("There is no command called " + quote(name) + ". Type help for a list.");
        return;
    }
    const std::uint64_t before = session_.log.written();
    // Copied, since a host's command may add others.
    const ConsoleReply reply = ConsoleCommand{*command}.run(arguments);
    session_.log.add(reply.level, reply.text);
    if (session_.log.written() != before && !session_.panel_request) {
        session_.panel_request = Panel::output_log;
    }
}

void Console::update() {
    if (question_.step(session_)) {
        for (const FireFinding& finding : question_.result()->findings) {
            session_.log.add(finding.verdict == FireVerdict::fired ? LogLevel::info : LogLevel::warning,
                             std::string{to_string(finding.verdict)} + ": " + finding.sentence, finding.example);
        }
        session_.panel_request = Panel::output_log;
    }
}

Suggestions Console::complete(std::string_view typed) {
    Suggestions suggestions{last_word(typed)};
    std::string_view word = typed.substr(suggestions.start);
    word.remove_prefix(word.starts_with('"') ? 1 : 0);
    std::string_view before = trimmed(typed.substr(0, suggestions.start));
    if (before.empty()) {
        for (const ConsoleCommand* command : commands()) {
            if (starts_ignoring_case(command->name, word)) {
                suggestions.items.push_back({command->name + ' ', command->arguments + "  " + command->help});
            }
        }
        return suggestions;
    }
    const ConsoleCommand* command = find(take_word(before));
    if (command != nullptr && command->arguments == filter_argument) {
        const std::size_t offset = typed.find(' ', typed.find_first_not_of(' ')) + 1;
        return filter_completer_.complete(session_.model, typed.substr(offset), offset);
    }
    if (command == nullptr || !command->complete) {
        return suggestions;
    }
    for (const std::string& candidate : command->complete(before)) {
        if (starts_ignoring_case(candidate, word) && suggestions.items.size() < most_suggestions) {
            suggestions.items.push_back({as_word(candidate) + (candidate.ends_with('=') ? "" : " ")});
        }
    }
    return suggestions;
}

void Console::draw(float width, bool by_host) {
    host_drew_at_ = by_host ? session_.ticks : host_drew_at_;
    caption("Cmd >", color::dim());
    ImGui::SameLine();
    const float field = width > 0 ? width - text_width("Cmd >") - ImGui::GetStyle().ItemSpacing.x : 0;
    if (std::exchange(wants_focus_, false)) {
        ImGui::SetKeyboardFocusHere();
    }
    if (input_
            .draw("##console", "Enter a command, or help", field,
                  [this](std::string_view typed) { return complete(typed); })
            .entered) {
        execute(std::exchange(input_.text, {}));
        wants_focus_ = true;
    }
}

} // namespace evscope::ui
