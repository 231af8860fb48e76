// Payload bytes to a tree of values, and back.
#include "payload_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace evscope {
namespace {

using namespace payload;

FieldValue from_scalar(const Scalar& scalar) {
    FieldValue value{
        .kind = scalar.kind, .floating = scalar.floating, .text = std::string{scalar.text}, .omitted = scalar.omitted};
    if (scalar.kind == FieldKind::boolean) {
        value.boolean = scalar.bits != 0;
    } else if (scalar.kind == FieldKind::signed_integer) {
        value.signed_integer = static_cast<std::int64_t>(scalar.bits);
    } else {
        value.unsigned_integer = scalar.bits;
    }
    return value;
}

FieldValue decode(Reader& reader, const FieldType& type, int depth) {
    if (!reader.enter(type, depth)) {
        return {};
    }
    if (!is_composite(type.kind)) {
        return from_scalar(reader.scalar(type));
    }
    FieldValue value{.kind = type.kind};
    const bool list = type.kind == FieldKind::list;
    const Length length = list ? reader.length() : Length{static_cast<std::uint32_t>(type.members.size())};
    value.omitted = length.omitted;
    for (std::uint32_t i = 0; i < length.stored && reader.ok(); ++i) {
        value.items.push_back(decode(reader, type.members[list ? 0 : i], depth + 1));
    }
    return value;
}

FieldValue default_of(const FieldType& type, int depth) {
    FieldValue value{.kind = type.kind == FieldKind::any ? FieldKind::signed_integer : type.kind};
    if (!type.enumerators.empty() && type.kind == FieldKind::signed_integer) {
        value.signed_integer = type.enumerators.front().value;
    } else if (!type.enumerators.empty() && type.kind == FieldKind::unsigned_integer) {
        value.unsigned_integer = static_cast<std::uint64_t>(type.enumerators.front().value);
    } else if (type.kind == FieldKind::structure && depth < max_depth) {
        for (const FieldType& member : type.members) {
            value.items.push_back(default_of(member, depth + 1));
        }
    }
    return value;
}

/// Converting a finite double that no float can hold would be undefined.
float narrowed(double value) {
    constexpr double greatest = std::numeric_limits<float>::max();
    return static_cast<float>(std::isfinite(value) ? std::clamp(value, -greatest, greatest) : value);
}

class Writer {
public:
    void value(const FieldType& type, const FieldValue& given, int depth) {
        if (depth > max_depth) {
            return;
        }
        if (type.kind == FieldKind::any) {
            const FieldKind kind = given.kind <= FieldKind::text ? given.kind : FieldKind::opaque;
            number(static_cast<std::uint8_t>(kind), 1);
            scalar(kind, widest, given);
        } else if (given.kind != type.kind) {
            value(type, default_of(type, depth), depth);
        } else if (type.kind == FieldKind::structure) {
            for (std::size_t i = 0; i < type.members.size(); ++i) {
                value(type.members[i], i < given.items.size() ? given.items[i] : absent_, depth + 1);
            }
        } else if (type.kind == FieldKind::list) {
            const std::size_t count = type.members.empty() ? 0 : given.items.size();
            length(count);
            for (std::size_t i = 0; i < count; ++i) {
                value(type.members.front(), given.items[i], depth + 1);
            }
        } else {
            scalar(type.kind, type.width, given);
        }
    }

    std::vector<std::byte> take() { return std::move(bytes_); }

private:
    void number(std::uint64_t bits, std::uint8_t width) {
        for (unsigned i = 0; i < std::min(width, widest); ++i) {
            bytes_.push_back(static_cast<std::byte>(bits >> (i * byte_bits)));
        }
    }

    void length(std::size_t count) {
        number(count, length_width);
        number(count, length_width);
    }

    void scalar(FieldKind kind, std::uint8_t width, const FieldValue& given) {
        if (kind == FieldKind::boolean) {
            number(given.boolean ? 1 : 0, 1);
        } else if (kind == FieldKind::signed_integer) {
            number(static_cast<std::uint64_t>(given.signed_integer), width);
        } else if (kind == FieldKind::unsigned_integer) {
            number(given.unsigned_integer, width);
        } else if (kind == FieldKind::floating) {
            number(width == sizeof(float) ? std::bit_cast<std::uint32_t>(narrowed(given.floating))
                                          : std::bit_cast<std::uint64_t>(given.floating),
                   width);
        } else if (kind == FieldKind::text) {
            length(given.text.size());
            for (const char c : given.text) {
                bytes_.push_back(static_cast<std::byte>(c));
            }
        }
    }

    std::vector<std::byte> bytes_;
    FieldValue absent_;
};

} // namespace

std::optional<FieldValue> decode_payload(const FieldType& type, std::span<const std::byte> bytes) {
    Reader reader{bytes};
    FieldValue value = decode(reader, type, 0);
    return reader.ok() ? std::optional{std::move(value)} : std::nullopt;
}

std::vector<std::byte> encode_payload(const FieldType& type, const FieldValue& value) {
    Writer writer;
    writer.value(type, value, 0);
    return writer.take();
}

FieldValue default_value(const FieldType& type) {
    return default_of(type, 0);
}

} // namespace evscope
