// The terminal: output, warnings, progress, tables and Ctrl-C.
#pragma once

#include "commands.hpp"

#include <evscope/files.hpp>

#include <fmt/core.h>

namespace evscope::cli {

/// The arguments after the program's name, as UTF-8. It also readies the console for UTF-8.
std::vector<std::string> start_console(int count, char** arguments);

/// From now on Ctrl-C only sets `interrupted`, so that a file can be closed in good order. A second one ends the
/// program.
void catch_interrupts();
bool interrupted();

/// The value, or a Failure with its error.
template <class T> T expect(LinkResult<T> result) {
    if (!result) {
        throw Failure{result.error()};
    }
    return std::move(*result);
}

/// Writes to stdout. Game text must have been through `printable` or a `format_` function.
void print(std::string_view text);
template <class... Values> void print_line(fmt::format_string<Values...> format, Values&&... values) {
    print(fmt::format(format, std::forward<Values>(values)...) + "\n");
}
/// Writes a line to stderr, with its control characters made harmless.
void warn(std::string_view message);

/// A line on stderr that is rewritten as work goes on. It shows only on a terminal, and not for quick work.
class Progress {
public:
    explicit Progress(std::string_view label);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    /// Whether it is time to call `show` again.
    [[nodiscard]] bool due() const;
    void show(std::string_view detail);
    void show_fraction(double fraction);

private:
    std::string label_;
    std::chrono::steady_clock::time_point next_;
};

/// Runs an analysis to its end, with progress.
void run(Job& job, const Model& model, std::string_view label);

/// Lines of cells in aligned columns.
class Table {
public:
    /// A heading that starts with `<` is for a column of text; the others are right-aligned.
    explicit Table(std::vector<std::string> headings);
    void add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }
    void print() const;

private:
    std::vector<bool> is_text_;
    std::vector<std::vector<std::string>> rows_;
};

/// Much text, for stdout or for a file that appears only once it is whole.
class Output {
public:
    /// An empty name, or `-`, means stdout.
    explicit Output(const std::string& file);

    template <class... Values> void add(fmt::format_string<Values...> format, Values&&... values) {
        add_formatted(format, fmt::make_format_args(values...));
    }
    void finish();

private:
    void add_formatted(fmt::string_view format, fmt::format_args values);
    void flush();

    std::optional<OutputFile> file_;
    std::string pending_;
};

} // namespace evscope::cli
