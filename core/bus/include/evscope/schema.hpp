// The shape of a described payload, which gives meaning to its bytes in a record.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace evscope {

/// A payload is its fields in order, with no padding. Numbers are little-endian.
enum class FieldKind : std::uint8_t {
    opaque,           ///< Not described: no bytes.
    boolean,          ///< One byte.
    signed_integer,   ///< `width` bytes: 1, 2, 4 or 8. An enum is an integer with `enumerators`.
    unsigned_integer, ///< As `signed_integer`.
    floating,         ///< IEEE 754, `width` 4 or 8.
    text,             ///< A 32-bit stored length, a 32-bit full length, then the stored bytes. Not always UTF-8.
    structure,        ///< Each of `members` in order.
    list,             ///< A 32-bit stored count, a 32-bit full count, then the stored values of `members[0]`.
    any,              ///< One byte with a FieldKind from `opaque` to `text`, then such a value, of width 8.
};

/// A record stores this much of each text and list, and says how long the whole was.
inline constexpr std::size_t max_recorded_text = 1024;
inline constexpr std::size_t max_recorded_items = 64;
/// Described types nest at most this deep; what lies deeper is opaque.
inline constexpr int max_field_depth = 8;

struct Enumerator {
    std::int64_t value = 0;
    std::string name;
    friend bool operator==(const Enumerator&, const Enumerator&) = default;
};

struct FieldType {
    std::string name; ///< Empty for the payload as a whole, and for a list's item.
    FieldKind kind = FieldKind::opaque;
    std::uint8_t width = 0;
    std::vector<FieldType> members;
    std::vector<Enumerator> enumerators;
    friend bool operator==(const FieldType&, const FieldType&) = default;
};

/// The shape of an untyped message: a structure of `text`, and `args`, a list of `any`.
const FieldType& message_schema();

} // namespace evscope
