// The Output log's lines.
#pragma once

#include <evscope/inspector.hpp>

#include <algorithm>
#include <deque>

namespace evscope::ui {

class Log {
public:
    static constexpr std::size_t capacity = 10'000;
    static constexpr std::size_t longest_line = 2000;

    struct Line {
        LogLevel level = LogLevel::info;
        FrameId frame{};
        std::string text;
        EventId event{};
    };

    /// Stamped on the lines that follow.
    FrameId frame{};

    /// Each line of `text` becomes one of the log.
    void add(LogLevel level, std::string_view text, EventId event = {}) {
        while (!text.empty()) {
            const std::size_t end = std::min(text.find('\n'), text.size());
            lines_.push_back({level, frame, std::string{text.substr(0, std::min(end, longest_line))}, event});
            text.remove_prefix(std::min(end + 1, text.size()));
            if (lines_.size() > capacity) {
                lines_.pop_front();
                ++forgotten_;
            }
        }
    }

    void clear() {
        forgotten_ += lines_.size();
        lines_.clear();
    }

    [[nodiscard]] const std::deque<Line>& lines() const { return lines_; }
    /// How many lines came before the first that is kept.
    [[nodiscard]] std::uint64_t forgotten() const { return forgotten_; }
    /// All lines ever added.
    [[nodiscard]] std::uint64_t written() const { return forgotten_ + lines_.size(); }

private:
    std::deque<Line> lines_;
    std::uint64_t forgotten_ = 0;
};

} // namespace evscope::ui
