// The controls that belong to no panel: tuning, debugging, the banner and the status line.
#pragma once

#include "session.hpp"
#include "widgets/controls.hpp"

namespace evscope::ui {

/// A whole number of events up to the bus's limit; commas may group its digits.
std::optional<std::uint64_t> parse_event_count(std::string_view text);
/// "off", a duration, or a bare number of milliseconds.
std::optional<Duration> parse_budget(std::string_view text);
/// A game's own bus may have no cap, which it reports as the greatest.
bool is_capped(std::uint64_t cap);
std::string cap_text(std::uint64_t cap);
std::string budget_text(Duration budget);

/// Each sends the command that `text` asks for. It returns what is wrong with the text, or nothing.
std::string set_cap(Session& session, std::string_view text);
std::string set_budget(Session& session, std::string_view text);
std::string set_limit(Session& session, CategoryId category, std::string_view text, Overflow overflow);

class TuningControls {
public:
    explicit TuningControls(Session& session) : session_{session} {}

    void draw_cap(float slider_width);
    /// A width of 0 takes the rest of the line.
    void draw_cap_field(float width);
    void draw_budget_field(float width);
    [[nodiscard]] const Rect& track() const { return track_; }

private:
    void draw_slider(float width);

    Session& session_;
    ValueFields fields_;
    Rect track_;
    double slider_max_ = 1000;
    bool dragged_ = false;
};

void draw_debug_controls(Session& session);

bool has_banner(const Session& session);
void draw_banner(Session& session);

struct Health {
    std::string_view word;
    ImU32 color = 0;
    std::string_view explanation;
};
Health health_of(const Session& session);
/// A lamp and a word, in a slot that fits any of the words.
void draw_health(const Session& session);

float status_width();
void draw_status(const Session& session);

} // namespace evscope::ui
