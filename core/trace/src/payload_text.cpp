// Payload values as one line of text, and the literals in it.
#include "payload_literals.hpp"
#include "payload_reader.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace evscope {
namespace {

constexpr int hex = 16;
constexpr std::string_view ellipsis = "...";

constexpr bool continues_character(char c) noexcept {
    return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
}

/// The length of the printable UTF-8 character that `text` begins with, or 0.
std::size_t character_length(std::string_view text) noexcept {
    const auto lead = static_cast<unsigned char>(text.front());
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length == 0) {
        return lead >= ' ' && lead != 0x7F ? 1 : 0;
    }
    if (length < 2 || length > 4 || length > text.size()) {
        return 0;
    }
    std::uint32_t code = lead & (0x7FU >> length);
    for (const char c : text.substr(1, length - 1)) {
        if (!continues_character(c)) {
            return 0;
        }
        code = code << 6U | (static_cast<unsigned char>(c) & 0x3FU);
    }
    // Two bytes start at U+00A0, since terminals obey the control characters below it.
    constexpr std::array<std::uint32_t, 5> least{0, 0, 0xA0, 0x800, 0x10000};
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

void append_escaped(std::string& out, std::string_view text, bool quoted) {
    while (!text.empty()) {
        const char c = text.front();
        const std::size_t length = character_length(text);
        if (quoted && (c == '"' || c == '\\')) {
            out += '\\';
        }
        if (length > 0) {
            out += text.substr(0, length);
        } else if (c == '\n' || c == '\t' || c == '\r') {
            out += c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\r";
        } else {
            constexpr std::string_view digits = "0123456789abcdef";
            const auto byte = static_cast<unsigned char>(c);
            out += {'\\', 'x', digits[byte / hex], digits[byte % hex]};
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
}

template <class Number> void append_number(std::string& out, Number number) {
    std::array<char, 32> digits{};
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

class Printer {
public:
    explicit Printer(std::size_t max_length) : max_length_{max_length} {}

    void value(const FieldType& type, const FieldValue& given, int depth) {
        if (payload::is_composite(given.kind)) {
            if (depth <= payload::max_depth && given.kind == type.kind) {
                parts(type, given, depth);
            }
        } else if (given.kind != FieldKind::opaque) {
            scalar(type, given);
        } else if (depth > 0) {
            out_ += '?';
        }
    }

    std::string take() {
        if (out_.size() > max_length_) {
            std::size_t size = max_length_;
            while (size > 0 && continues_character(out_[size])) {
                --size;
            }
            out_.resize(size);
            out_ += ellipsis;
        }
        return std::move(out_);
    }

private:
    void parts(const FieldType& type, const FieldValue& given, int depth) {
        const bool list = type.kind == FieldKind::list;
        out_ += list ? "[" : depth > 0 ? "{" : "";
        for (std::size_t i = 0; i < given.items.size() && out_.size() <= max_length_; ++i) {
            const std::size_t member = list ? 0 : i;
            if (member >= type.members.size()) {
                break;
            }
            out_ += i == 0 ? "" : list ? ", " : " ";
            if (!list) {
                append_escaped(out_, type.members[member].name, false);
                out_ += '=';
            }
            value(type.members[member], given.items[i], depth + 1);
        }
        if (given.omitted > 0) {
            out_ += ", +" + std::to_string(given.omitted) + " more";
        }
        out_ += list ? "]" : depth > 0 ? "}" : "";
    }

    void scalar(const FieldType& type, const FieldValue& given) {
        if (given.kind == FieldKind::boolean) {
            out_ += given.boolean ? "true" : "false";
        } else if (given.kind == FieldKind::text) {
            out_ += quote(given.text);
            out_ += given.omitted > 0 ? ellipsis : "";
        } else if (given.kind == FieldKind::floating) {
            floating(type, given.floating);
        } else if (given.kind == FieldKind::signed_integer) {
            integer(type, given.signed_integer);
        } else {
            integer(type, given.unsigned_integer);
        }
    }

    void floating(const FieldType& type, double number) {
        const std::size_t begin = out_.size();
        if (type.width == sizeof(float)) {
            append_number(out_, static_cast<float>(number));
        } else {
            append_number(out_, number);
        }
        // With no type to tell, only the point keeps it from being read back as an integer.
        if (type.kind == FieldKind::any && payload::parse_integer(std::string_view{out_}.substr(begin))) {
            out_ += ".0";
        }
    }

    template <class Number> void integer(const FieldType& type, Number number) {
        const auto named = std::ranges::find(type.enumerators, static_cast<std::int64_t>(number), &Enumerator::value);
        if (named != type.enumerators.end()) {
            append_escaped(out_, named->name, false);
        } else {
            append_number(out_, number);
        }
    }

    std::string out_;
    std::size_t max_length_;
};

template <class Number, class... Base> bool parse_whole(std::string_view text, Number& number, Base... base) noexcept {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
    return error == std::errc{} && end == text.data() + text.size();
}

} // namespace

std::string printable(std::string_view text) {
    std::string out;
    append_escaped(out, text, false);
    return out;
}

std::string quote(std::string_view text) {
    std::string out(1, '"');
    append_escaped(out, text, true);
    return out += '"';
}

std::string value_text(const FieldType& type, const FieldValue& value) {
    Printer printer{std::string::npos};
    printer.value(type, value, 0);
    return printer.take();
}

std::string payload_text(const FieldType& type, std::span<const std::byte> bytes, std::size_t max_length) {
    const std::optional<FieldValue> value = decode_payload(type, bytes);
    if (!value) {
        return bytes.empty() ? "" : "(unreadable)";
    }
    Printer printer{max_length};
    printer.value(type, *value, 0);
    return printer.take();
}

std::optional<payload::Integer> payload::parse_integer(std::string_view text) noexcept {
    Cursor cursor{text};
    Integer number{.negative = !cursor.take("+") && cursor.take("-")};
    const int base = cursor.take("0x") || cursor.take("0X") ? hex : 10;
    if (!parse_whole(text.substr(cursor.position), number.magnitude, base)) {
        return std::nullopt;
    }
    number.negative = number.negative && number.magnitude != 0;
    return number;
}

std::optional<double> payload::parse_real(std::string_view text) noexcept {
    if (double number = 0; parse_whole(text.substr(text.starts_with('+') ? 1 : 0), number)) {
        return number;
    }
    const std::optional<Integer> integer = parse_integer(text);
    return integer ? std::optional{integer->real()} : std::nullopt;
}

std::optional<std::string> payload::read_quoted(std::string_view text, std::size_t& position) {
    std::string out;
    for (std::size_t i = position + 1; i < text.size(); ++i) {
        if (text[i] == text[position]) {
            position = i + 1;
            return out;
        }
        if (text[i] != '\\' || i + 1 == text.size()) {
            out += text[i];
            continue;
        }
        const char c = text[++i];
        if (std::uint8_t byte = 0; c == 'x' && i + 2 < text.size() && parse_whole(text.substr(i + 1, 2), byte, hex)) {
            out += static_cast<char>(byte);
            i += 2;
        } else {
            out += c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? '\r' : c;
        }
    }
    return std::nullopt;
}

} // namespace evscope
