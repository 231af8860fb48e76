// Numbers and quoted text, as both payload values and filters write them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace evscope::payload {

/// Any integer of 64 bits and either sign, held exactly.
struct Integer {
    bool negative = false;
    std::uint64_t magnitude = 0;

    [[nodiscard]] static constexpr Integer of(std::int64_t value) noexcept {
        const auto bits = static_cast<std::uint64_t>(value);
        return {value < 0, value < 0 ? 0 - bits : bits};
    }
    [[nodiscard]] constexpr std::uint64_t bits() const noexcept { return negative ? 0 - magnitude : magnitude; }
    [[nodiscard]] constexpr double real() const noexcept {
        return negative ? -static_cast<double>(magnitude) : static_cast<double>(magnitude);
    }
};

/// The whole of `text` as a decimal or `0x` integer.
[[nodiscard]] std::optional<Integer> parse_integer(std::string_view text) noexcept;
/// The whole of `text` as any number, `inf` and `nan` included.
[[nodiscard]] std::optional<double> parse_real(std::string_view text) noexcept;

/// Reads the literal whose opening quote is at `position`, and moves past it. Nothing if it never closes.
[[nodiscard]] std::optional<std::string> read_quoted(std::string_view text, std::size_t& position);

constexpr bool is_space(char c) noexcept {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

constexpr bool is_quote(char c) noexcept {
    return c == '"' || c == '\'';
}

constexpr char lower(char c) noexcept {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr std::string_view trimmed(std::string_view text) noexcept {
    while (!text.empty() && is_space(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_space(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

/// A place in a text that is being parsed.
struct Cursor {
    std::string_view text;
    std::size_t position = 0;

    [[nodiscard]] bool at_end() const noexcept { return position >= text.size(); }
    [[nodiscard]] char peek() const noexcept { return at_end() ? '\0' : text[position]; }

    void skip_spaces() noexcept {
        while (is_space(peek())) {
            ++position;
        }
    }

    bool take(std::string_view symbol) noexcept {
        const bool there = text.substr(position).starts_with(symbol);
        position += there ? symbol.size() : 0;
        return there;
    }

    /// Takes all up to a space or one of `stops`.
    std::string_view word(std::string_view stops) noexcept {
        const std::size_t begin = position;
        while (!at_end() && !is_space(peek()) && stops.find(peek()) == std::string_view::npos) {
            ++position;
        }
        return text.substr(begin, position - begin);
    }
};

} // namespace evscope::payload
