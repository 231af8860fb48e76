// Reads a payload's bytes in place, trusting neither them nor their schema.
#pragma once

#include <evscope/payload.hpp>

#include <bit>

namespace evscope::payload {

/// A list adds a level of its own to the nesting that a described type may have.
inline constexpr int max_depth = 2 * max_field_depth + 2;
inline constexpr unsigned byte_bits = 8;
inline constexpr std::uint8_t length_width = 4;
inline constexpr std::uint8_t widest = 8;

constexpr bool is_composite(FieldKind kind) noexcept {
    return kind == FieldKind::structure || kind == FieldKind::list;
}

constexpr bool is_integer_width(std::uint8_t width) noexcept {
    return width <= widest && std::has_single_bit(width);
}

/// A value that has no parts. `bits` holds a boolean or an integer, sign-extended.
struct Scalar {
    FieldKind kind = FieldKind::opaque;
    std::uint8_t width = 0;
    std::uint64_t bits = 0;
    double floating = 0;
    std::string_view text;
    std::uint32_t omitted = 0;
};

struct Length {
    std::uint32_t stored = 0;
    std::uint32_t omitted = 0;
};

/// Once it has failed it stays so, and reads only zeros.
class Reader {
public:
    explicit Reader(std::span<const std::byte> bytes) noexcept : rest_{bytes} {}

    [[nodiscard]] bool ok() const noexcept { return ok_; }

    /// Call before each value: it is what bounds the work when values take no bytes.
    bool enter(const FieldType& type, int depth) noexcept {
        ok_ = ok_ && depth <= max_depth && ++values_ <= max_payload_values &&
              (type.kind != FieldKind::list || !type.members.empty());
        return ok_;
    }

    Length length() noexcept {
        const auto stored = static_cast<std::uint32_t>(number(length_width));
        const auto full = static_cast<std::uint32_t>(number(length_width));
        return {stored, full > stored ? full - stored : 0};
    }

    Scalar scalar(const FieldType& type) noexcept {
        Scalar value{.kind = type.kind, .width = type.width};
        if (type.kind == FieldKind::any) {
            value.kind = static_cast<FieldKind>(number(1));
            value.width = widest;
        }
        switch (value.kind) {
        case FieldKind::opaque:
            break;
        case FieldKind::boolean:
            value.bits = number(1) != 0 ? 1 : 0;
            break;
        case FieldKind::signed_integer:
        case FieldKind::unsigned_integer:
            read_integer(value);
            break;
        case FieldKind::floating:
            ok_ = ok_ && (value.width == sizeof(float) || value.width == sizeof(double));
            value.floating = value.width == sizeof(float)
                                 ? std::bit_cast<float>(static_cast<std::uint32_t>(number(sizeof(float))))
                                 : std::bit_cast<double>(number(sizeof(double)));
            break;
        case FieldKind::text: {
            const Length size = length();
            const auto bytes = take(size.stored);
            value.text = {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
            value.omitted = size.omitted;
            break;
        }
        default:
            ok_ = false;
        }
        return value;
    }

private:
    std::span<const std::byte> take(std::size_t size) noexcept {
        ok_ = ok_ && size <= rest_.size();
        if (!ok_) {
            return {};
        }
        const auto taken = rest_.first(size);
        rest_ = rest_.subspan(size);
        return taken;
    }

    std::uint64_t number(std::size_t width) noexcept {
        std::uint64_t value = 0;
        unsigned shift = 0;
        for (const std::byte part : take(width)) {
            value |= std::uint64_t{std::to_integer<std::uint8_t>(part)} << shift;
            shift += byte_bits;
        }
        return value;
    }

    void read_integer(Scalar& value) noexcept {
        ok_ = ok_ && is_integer_width(value.width);
        value.bits = number(value.width);
        if (ok_ && value.kind == FieldKind::signed_integer) {
            const unsigned spare = (widest - value.width) * byte_bits;
            value.bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(value.bits << spare) >> spare);
        }
    }

    std::span<const std::byte> rest_;
    std::size_t values_ = 0;
    bool ok_ = true;
};

} // namespace evscope::payload
