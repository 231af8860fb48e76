#include "widgets/text.hpp"

#include "widgets/imgui_compat.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdio>

namespace evscope::ui {
namespace {

bool same_letter(char left, char right) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return lower(left) == lower(right);
}

bool is_plain(char c) {
    return c >= ' ' && c <= '~';
}

/// The length of the character that starts `text`, which is valid UTF-8, and its code point.
std::pair<std::size_t, char32_t> first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    const auto length = static_cast<std::size_t>(std::max(std::countl_one(lead), 1));
    char32_t value = lead & (0xFFU >> length);
    for (const char next : text.substr(1, length - 1)) {
        value = (value << 6U) | (static_cast<unsigned char>(next) & 0x3FU);
    }
    return {length, value};
}

} // namespace

std::string decimal(double value, int places) {
    char buffer[32]; // to_chars, because the game may have set a locale with a decimal comma.
    const auto written = std::to_chars(std::begin(buffer), std::end(buffer), value, std::chars_format::fixed, places);
    return written.ec == std::errc{} ? std::string{buffer, written.ptr} : "huge";
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
    return part.empty() || std::search(text.begin(), text.end(), part.begin(), part.end(), same_letter) != text.end();
}

bool starts_ignoring_case(std::string_view text, std::string_view start) {
    return equal_ignoring_case(text.substr(0, start.size()), start);
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end(), same_letter);
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string take_word(std::string_view& text) {
    text = trimmed(text);
    std::string word;
    bool quoted = false;
    for (; !text.empty() && (quoted || text.front() != ' '); text.remove_prefix(1)) {
        if (text.front() == '"') {
            quoted = !quoted;
            continue;
        }
        if (quoted && text.front() == '\\' && text.size() > 1) {
            text.remove_prefix(1);
        }
        word += text.front();
    }
    text = trimmed(text);
    return word;
}

std::string as_word(std::string_view text) {
    if (!text.empty() && text.find_first_of(" \"") == std::string_view::npos) {
        return std::string{text};
    }
    std::string word = "\"";
    for (const char c : text) {
        word.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
    }
    return word + '"';
}

std::string displayable(std::string_view text) {
    if (std::all_of(text.begin(), text.end(), is_plain)) {
        return std::string{text};
    }
    const std::string valid = printable(text);
    std::string shown;
    for (std::string_view rest = valid; !rest.empty();) {
        const auto [length, code_point] = first_character(rest);
        if (length == 1 || font_has(code_point)) {
            shown += rest.substr(0, length);
        } else {
            char escape[12];
            std::snprintf(escape, sizeof escape, "\\u%04X", static_cast<unsigned>(code_point));
            shown += escape;
        }
        rest.remove_prefix(std::min(length, rest.size()));
    }
    return shown;
}

float text_width(std::string_view text) {
    return text.empty() ? 0 : ImGui::CalcTextSize(text.data(), text.data() + text.size()).x;
}

std::string fitted(std::string_view text, float width) {
    std::string shown = displayable(text);
    if (text_width(shown) <= width) {
        return shown;
    }
    constexpr std::string_view ellipsis = "...";
    const float room = width - text_width(ellipsis);
    if (room <= 0) {
        return {};
    }
    const char* end = nullptr;
    ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), room, 0, shown.data(), shown.data() + shown.size(), &end);
    shown.resize(static_cast<std::size_t>(end - shown.data()));
    return shown.append(ellipsis);
}

} // namespace evscope::ui
