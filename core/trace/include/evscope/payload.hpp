// A recorded payload as a tree of values: to show, to edit, and to turn back into bytes.
#pragma once

#include <evscope/schema.hpp>

#include <optional>
#include <span>
#include <string_view>

namespace evscope {

/// Decoding visits at most this many values of one payload, whatever its bytes and schema claim.
inline constexpr std::size_t max_payload_values = 16'384;

/// The value of a FieldType. `kind` says which member holds it; for a field of kind `any`, it is the kind stored.
struct FieldValue {
    FieldKind kind = FieldKind::opaque;
    bool boolean = false;
    std::int64_t signed_integer = 0;
    std::uint64_t unsigned_integer = 0;
    double floating = 0;
    std::string text;
    /// A structure's members, one for each of its type's and in that order; or a list's stored items.
    std::vector<FieldValue> items;
    /// How many bytes of a text, or items of a list, the record left out.
    std::uint32_t omitted = 0;
    friend bool operator==(const FieldValue&, const FieldValue&) = default;
};

/// Nothing if the bytes end early, nest too deep or hold too many values. Safe for any bytes and any type.
[[nodiscard]] std::optional<FieldValue> decode_payload(const FieldType& type, std::span<const std::byte> bytes);

/// The bytes of `value`, with nothing marked as omitted. Whatever does not fit `type` is stored as its default.
[[nodiscard]] std::vector<std::byte> encode_payload(const FieldType& type, const FieldValue& value);

/// Zeros, empty texts and empty lists; an enum's first enumerator.
[[nodiscard]] FieldValue default_value(const FieldType& type);

struct ParsedValue {
    FieldValue value;
    std::string error; ///< Empty on success; otherwise `value` is the one that parsing started from.
};

/// Reads what `value_text` writes: `12`, `0x1f`, `true`, an enumerator, `"text"`, `[1, 2]`, `{target=7, amount=1.5}`.
/// At the top level, text may go without quotes and a structure without braces. Members may be given in order
/// without names, and those left out keep their default.
[[nodiscard]] ParsedValue parse_value(const FieldType& type, std::string_view text);
/// The same, but members left out keep what they have in `start`.
[[nodiscard]] ParsedValue parse_value(const FieldType& type, std::string_view text, const FieldValue& start);

/// One line of valid UTF-8, such as `target=7 amount=12.5 at={x=1 y=2} name="red"`.
[[nodiscard]] std::string value_text(const FieldType& type, const FieldValue& value);

/// `value_text` of the decoded bytes, cut to about `max_length` bytes. Empty for an opaque type.
[[nodiscard]] std::string payload_text(const FieldType& type, std::span<const std::byte> bytes,
                                       std::size_t max_length = 256);

/// `text` as one line of valid UTF-8: control characters and stray bytes become escapes such as `\n` and `\xff`.
[[nodiscard]] std::string printable(std::string_view text);
/// The same between double quotes, with quotes and backslashes escaped: a literal for `parse_value` or a filter.
[[nodiscard]] std::string quote(std::string_view text);

} // namespace evscope
