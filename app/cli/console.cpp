#include "console.hpp"

#include <evscope/payload.hpp>

#include <fmt/format.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>

#ifdef _WIN32
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#else
#include <unistd.h>
#endif

namespace evscope::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds quick_work{300};
constexpr std::chrono::milliseconds progress_period{100};
constexpr std::size_t output_piece_bytes = std::size_t{256} << 10U;

std::atomic<bool> was_interrupted{false};
/// The columns of the terminal's last line that progress has written.
std::size_t progress_columns = 0;

bool is_terminal(std::FILE* stream) {
#ifdef _WIN32
    return _isatty(_fileno(stream)) != 0;
#else
    return isatty(fileno(stream)) != 0;
#endif
}

/// The columns that `text` takes, by fmt's own measure: what it does not have to pad.
std::size_t width_of(std::string_view text) {
    const std::size_t ample = 2 * text.size();
    return ample - (fmt::formatted_size("{:{}}", text, ample) - text.size());
}

void erase_progress() {
    if (progress_columns > 0) {
        std::fputs(fmt::format("\r{:{}}\r", "", progress_columns).c_str(), stderr);
        progress_columns = 0;
    }
}

void on_interrupt(int signal) {
    was_interrupted = true;
    std::signal(signal, SIG_DFL);
}

} // namespace

std::vector<std::string> start_console([[maybe_unused]] int count, [[maybe_unused]] char** arguments) {
#ifdef _WIN32
    SetConsoleOutputCP(CP_UTF8);
    _setmode(_fileno(stdout), _O_BINARY);
    wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> narrow;
    for (int i = 1; i < count; ++i) {
        narrow.push_back(to_utf8(wide[i]));
    }
    LocalFree(wide);
    return narrow;
#else
    return {arguments + std::min(count, 1), arguments + count};
#endif
}

void catch_interrupts() {
    std::signal(SIGINT, on_interrupt);
    std::signal(SIGTERM, on_interrupt);
}

bool interrupted() {
    return was_interrupted;
}

void print(std::string_view text) {
    erase_progress();
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw Failure{std::string{"cannot write the output: "} + std::strerror(errno)};
    }
}

void warn(std::string_view message) {
    erase_progress();
    std::fprintf(stderr, "evscope: %s\n", printable(message).c_str());
}

Progress::Progress(std::string_view label)
    : label_{printable(label)}, next_{is_terminal(stderr) ? Clock::now() + quick_work : Clock::time_point::max()} {}

Progress::~Progress() {
    erase_progress();
}

bool Progress::due() const {
    return Clock::now() >= next_;
}

void Progress::show(std::string_view detail) {
    const std::string line = fmt::format("{}: {}", label_, detail);
    std::fputs(fmt::format("\r{:{}}", line, progress_columns).c_str(), stderr);
    progress_columns = std::max(progress_columns, width_of(line));
    next_ = Clock::now() + progress_period;
}

void Progress::show_fraction(double fraction) {
    if (due()) {
        show(fmt::format("{:.0f}%", 100 * fraction));
    }
}

void run(Job& job, const Model& model, std::string_view label) {
    Progress progress{label};
    while (!job.step(model, progress_period)) {
        progress.show_fraction(job.progress());
    }
}

Table::Table(std::vector<std::string> headings) {
    for (std::string& heading : headings) {
        is_text_.push_back(heading.starts_with('<'));
        heading.erase(0, is_text_.back() ? 1 : 0);
    }
    rows_.push_back(std::move(headings));
}

void Table::print() const {
    std::vector<std::size_t> widths(is_text_.size());
    for (const auto& row : rows_) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], width_of(row[column]));
        }
    }
    std::string text;
    for (const auto& row : rows_) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - width_of(row[column]), ' ');
            text += (is_text_[column] ? row[column] + padding : padding + row[column]) + "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    cli::print(text);
}

Output::Output(const std::string& file) {
    if (!file.empty() && file != "-") {
        catch_interrupts();
        file_ = expect(OutputFile::create(path_from_utf8(file)));
    }
}

void Output::add_formatted(fmt::string_view format, fmt::format_args values) {
    fmt::memory_buffer text;
    fmt::vformat_to(fmt::appender{text}, format, values);
    pending_.append(text.data(), text.size());
    if (pending_.size() >= output_piece_bytes) {
        flush();
    }
}

void Output::flush() {
    if (file_) {
        expect(file_->write(pending_));
    } else {
        print(pending_);
    }
    pending_.clear();
}

void Output::finish() {
    flush();
    if (file_) {
        expect(file_->finish());
    }
}

} // namespace evscope::cli
