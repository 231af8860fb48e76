// Payload values from the text that a user types.
#include "payload_literals.hpp"
#include "payload_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace evscope {
namespace {

using namespace payload;

constexpr std::string_view delimiters = ",={}[]";
/// Halfway between the greatest float and the next power of two: all below it rounds to a finite float.
constexpr double float_overflow = 0x1.ffffffp127;

std::string names_of(const auto& entries) {
    constexpr std::size_t most = 12;
    std::string names;
    for (std::size_t i = 0; i < std::min(entries.size(), most); ++i) {
        names += i == 0 ? "" : ", ";
        names += printable(entries[i].name);
    }
    return entries.size() > most ? names + ", ..." : names;
}

class ValueParser {
public:
    explicit ValueParser(std::string_view text) : cursor_{text} {}

    std::string parse(const FieldType& type, FieldValue& value) {
        cursor_.skip_spaces();
        if (type.kind == FieldKind::text && !is_quote(cursor_.peek())) {
            value = {.kind = FieldKind::text, .text = std::string{cursor_.text}};
            return {};
        }
        if (type.kind == FieldKind::structure && cursor_.peek() != '{') {
            members(type, value, 0, "");
        } else if (type.kind != FieldKind::opaque || !cursor_.at_end()) {
            any_value(type, value, 0);
        }
        cursor_.skip_spaces();
        if (!cursor_.at_end()) {
            fail(type, "unexpected " + quote(cursor_.text.substr(cursor_.position)));
        }
        return std::move(error_);
    }

private:
    void fail(const FieldType& type, const std::string& message) {
        if (error_.empty()) {
            error_ = type.name.empty() ? message : printable(type.name) + ": " + message;
        }
    }

    /// Moves to the next part of a structure or list. False once that has ended.
    bool has_part(const FieldType& type, std::string_view closer) {
        cursor_.skip_spaces();
        cursor_.take(",");
        cursor_.skip_spaces();
        if (cursor_.at_end() && !closer.empty()) {
            fail(type, "missing " + std::string{closer});
        }
        return error_.empty() && !cursor_.at_end() && (closer.empty() || !cursor_.take(closer));
    }

    void any_value(const FieldType& type, FieldValue& value, int depth) {
        cursor_.skip_spaces();
        if (depth > max_depth || ++values_ > max_payload_values) {
            fail(type, "too many values, or nested too deep");
        } else if (!is_composite(type.kind)) {
            scalar(type, value);
        } else if (type.kind == FieldKind::structure && cursor_.take("{")) {
            members(type, value, depth, "}");
        } else if (type.kind == FieldKind::list && !type.members.empty() && cursor_.take("[")) {
            value = {.kind = FieldKind::list};
            while (has_part(type, "]")) {
                any_value(type.members.front(), value.items.emplace_back(), depth + 1);
            }
        } else {
            fail(type, type.kind == FieldKind::list ? "expected a list such as [1, 2]" : "expected {name=value ...}");
        }
    }

    void members(const FieldType& type, FieldValue& value, int depth, std::string_view closer) {
        if (value.kind != FieldKind::structure || value.items.size() != type.members.size()) {
            value = default_value(type);
        }
        for (std::size_t next = 0; has_part(type, closer); ++next) {
            const std::size_t begin = cursor_.position;
            const std::string_view name = is_quote(cursor_.peek()) ? "" : cursor_.word(delimiters);
            cursor_.skip_spaces();
            if (!name.empty() && cursor_.take("=")) {
                next = static_cast<std::size_t>(std::ranges::find(type.members, name, &FieldType::name) -
                                                type.members.begin());
                if (next == type.members.size()) {
                    return fail(type, "no field " + quote(name) + "; the fields are " + names_of(type.members));
                }
            } else if (next >= type.members.size()) {
                return fail(type, "too many values; the fields are " + names_of(type.members));
            } else {
                cursor_.position = begin;
            }
            any_value(type.members[next], value.items[next], depth + 1);
        }
    }

    void scalar(const FieldType& type, FieldValue& value) {
        const bool takes_text = type.kind == FieldKind::text || type.kind == FieldKind::any;
        if (is_quote(cursor_.peek()) && takes_text) {
            std::optional<std::string> text = read_quoted(cursor_.text, cursor_.position);
            if (!text) {
                return fail(type, "missing closing quote");
            }
            value = {.kind = FieldKind::text, .text = std::move(*text)};
            return;
        }
        const std::string_view word = cursor_.word(delimiters);
        if (word.empty()) {
            return fail(type, "expected a value");
        }
        value = {.kind = type.kind == FieldKind::any ? kind_of(word) : type.kind};
        if (value.kind == FieldKind::text) {
            value.text = word;
        } else if (value.kind == FieldKind::boolean) {
            value.boolean = word == "true" || word == "1";
            if (!value.boolean && word != "false" && word != "0") {
                fail(type, "expected true or false, not " + quote(word));
            }
        } else if (value.kind == FieldKind::floating) {
            floating(type, word, value);
        } else if (value.kind != FieldKind::opaque) {
            integer(type, word, value);
        } else if (word != "?") {
            fail(type, "its type is not described, so it takes no value");
        }
    }

    static FieldKind kind_of(std::string_view word) {
        if (const std::optional<Integer> number = parse_integer(word)) {
            return number->negative || number->magnitude <= INT64_MAX ? FieldKind::signed_integer
                                                                      : FieldKind::unsigned_integer;
        }
        if (word == "true" || word == "false") {
            return FieldKind::boolean;
        }
        return parse_real(word) ? FieldKind::floating : word == "?" ? FieldKind::opaque : FieldKind::text;
    }

    void floating(const FieldType& type, std::string_view word, FieldValue& value) {
        const std::optional<double> number = parse_real(word);
        if (!number) {
            return fail(type, "expected a number, not " + quote(word));
        }
        const bool narrow = type.width == sizeof(float);
        if (narrow && std::isfinite(*number) && std::abs(*number) >= float_overflow) {
            return fail(type, std::string{word} + " is too large for a float");
        }
        value.floating = narrow ? static_cast<float>(*number) : *number;
    }

    void integer(const FieldType& type, std::string_view word, FieldValue& value) {
        const bool is_signed = value.kind == FieldKind::signed_integer;
        std::uint64_t bits = 0;
        if (const auto named = std::ranges::find(type.enumerators, word, &Enumerator::name);
            named != type.enumerators.end()) {
            bits = static_cast<std::uint64_t>(named->value);
        } else if (const std::optional<Integer> number = parse_integer(word)) {
            const unsigned width = is_integer_width(type.width) ? type.width : widest;
            const std::uint64_t greatest = UINT64_MAX >> ((widest - width) * byte_bits + (is_signed ? 1 : 0));
            const std::uint64_t least = is_signed ? greatest + 1 : 0;
            if (number->magnitude > (number->negative ? least : greatest)) {
                return fail(type, std::string{word} + " is outside " + (is_signed ? "-" : "") + std::to_string(least) +
                                      " to " + std::to_string(greatest));
            }
            bits = number->bits();
        } else {
            const std::string others = type.enumerators.empty() ? "" : " or one of " + names_of(type.enumerators);
            return fail(type, "expected a whole number" + others + ", not " + quote(word));
        }
        if (is_signed) {
            value.signed_integer = static_cast<std::int64_t>(bits);
        } else {
            value.unsigned_integer = bits;
        }
    }

    Cursor cursor_;
    std::string error_;
    std::size_t values_ = 0;
};

} // namespace

ParsedValue parse_value(const FieldType& type, std::string_view text) {
    return parse_value(type, text, default_value(type));
}

ParsedValue parse_value(const FieldType& type, std::string_view text, const FieldValue& start) {
    ParsedValue parsed{.value = start};
    parsed.error = ValueParser{text}.parse(type, parsed.value);
    if (!parsed.error.empty()) {
        parsed.value = start;
    }
    return parsed;
}

} // namespace evscope
