// Words, and a game's text made safe to show. Nothing here passes text to ImGui as a format or an id.
#pragma once

#include <evscope/format.hpp>
#include <evscope/payload.hpp>

#include <string>

namespace evscope::ui {

std::string decimal(double value, int places);

bool contains_ignoring_case(std::string_view text, std::string_view part);
bool starts_ignoring_case(std::string_view text, std::string_view start);
bool equal_ignoring_case(std::string_view left, std::string_view right);
std::string_view trimmed(std::string_view text);
/// Removes the first word of `text` and returns it. Double quotes keep spaces, and are dropped.
std::string take_word(std::string_view& text);
/// `text` as `take_word` would read it back.
std::string as_word(std::string_view text);

/// As `printable`, and what the current font lacks becomes \u65E5, so that different names never look alike.
std::string displayable(std::string_view text);

float text_width(std::string_view text);
/// Displayable, and cut with an ellipsis if it is wider than `width`.
std::string fitted(std::string_view text, float width);

} // namespace evscope::ui
