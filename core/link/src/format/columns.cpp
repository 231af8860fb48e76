#include "columns.hpp"

#include <evscope/schema.hpp>

namespace evscope::wire {
namespace {

/// How the integers of one column follow each other. The values are in the format.
enum class Pattern : std::uint8_t { constant, ramp, plain, delta };

/// How many rows decide between `plain` and `delta`.
constexpr std::size_t sampled_rows = 16;
/// A payload's type, its fields to the deepest level, and a list's item below those.
constexpr int max_type_depth = 2 * max_field_depth + 2;

template <class Int> std::uint64_t load(const char* field) noexcept {
    Int value;
    std::memcpy(&value, field, sizeof value);
    return value;
}

template <class Int> void store(char* field, std::uint64_t value) noexcept {
    const auto narrow = static_cast<Int>(value);
    std::memcpy(field, &narrow, sizeof narrow);
}

template <class Visit> void with_width(std::size_t width, Visit visit) {
    switch (width) {
    case 1:
        return visit(std::uint8_t{});
    case 2:
        return visit(std::uint16_t{});
    case 4:
        return visit(std::uint32_t{});
    default:
        return visit(std::uint64_t{});
    }
}

template <class Int> Pattern choose_pattern(ConstRows fields) {
    const std::uint64_t first = load<Int>(fields[0]);
    const std::uint64_t step = fields.count > 1 ? load<Int>(fields[1]) - first : 0;
    std::size_t row = 1;
    while (row < fields.count && load<Int>(fields[row]) == first + row * step) {
        ++row;
    }
    if (row == fields.count) {
        return step == 0 ? Pattern::constant : Pattern::ramp;
    }
    std::size_t plain_bits = 0;
    std::size_t delta_bits = 0;
    for (row = 1; row < fields.count; row += 1 + fields.count / sampled_rows) {
        const std::uint64_t value = load<Int>(fields[row]);
        plain_bits += std::bit_width(value);
        delta_bits += std::bit_width(zigzag(value - load<Int>(fields[row - 1])));
    }
    // Small values repeat as they are, which compresses better than their differences even when those are smaller.
    const bool fits_a_byte = plain_bits <= varint_bits * std::min(fields.count - 1, sampled_rows);
    return plain_bits <= delta_bits || (fits_a_byte && plain_bits <= 2 * delta_bits) ? Pattern::plain : Pattern::delta;
}

template <class Int> void write_integers(Buffer& out, ConstRows fields) {
    const Pattern pattern = choose_pattern<Int>(fields);
    out.varint(static_cast<std::uint8_t>(pattern));
    const std::size_t stored = pattern == Pattern::constant ? 1 : pattern == Pattern::ramp ? 2 : fields.count;
    char* const start = out.reserve(stored * max_varint_bytes);
    char* next = start;
    std::uint64_t previous = 0;
    for (std::size_t row = 0; row < stored; ++row) {
        const std::uint64_t value = load<Int>(fields[row]);
        next = put_varint(next, pattern == Pattern::plain ? value : zigzag(value - previous));
        previous = value;
    }
    out.commit(next - start);
}

Pattern read_pattern(Reader& in) {
    return static_cast<Pattern>(in.count(static_cast<std::size_t>(Pattern::delta), "a column's pattern"));
}

/// Stores `next()` in each row, and returns the largest.
template <class Int, class Next> std::uint64_t fill(Rows fields, Next next) {
    std::uint64_t largest = 0;
    for (std::size_t row = 0; row < fields.count; ++row) {
        const std::uint64_t value = next();
        largest = std::max(largest, value);
        store<Int>(fields[row], value);
    }
    return largest;
}

template <class Int> std::uint64_t read_integers(Reader& source, Rows fields) {
    Reader in = source; // A local copy stays in registers, which stores through char* would otherwise prevent.
    std::uint64_t value = 0;
    std::uint64_t largest = 0;
    switch (read_pattern(in)) {
    case Pattern::constant:
        largest = unzigzag(in.varint());
        fill<Int>(fields, [largest] { return largest; });
        break;
    case Pattern::ramp: {
        value = unzigzag(in.varint());
        const std::uint64_t step = unzigzag(in.varint());
        value -= step;
        largest = fill<Int>(fields, [&] { return value += step; });
        break;
    }
    case Pattern::plain:
        largest = fill<Int>(fields, [&] { return in.varint(); });
        break;
    case Pattern::delta:
        largest = fill<Int>(fields, [&] { return value += unzigzag(in.varint()); });
        break;
    }
    source = in;
    return largest;
}

void write_type(Buffer& out, const FieldType& type) {
    out.text(type.name);
    out.varint(static_cast<std::uint8_t>(type.kind));
    out.varint(type.width);
    out.varint(type.members.size());
    for (const FieldType& member : type.members) {
        write_type(out, member);
    }
    out.varint(type.enumerators.size());
    for (const Enumerator& enumerator : type.enumerators) {
        out.varint(zigzag(static_cast<std::uint64_t>(enumerator.value)));
        out.text(enumerator.name);
    }
}

bool is_well_formed(const FieldType& type) {
    switch (type.kind) {
    case FieldKind::signed_integer:
    case FieldKind::unsigned_integer:
        return std::has_single_bit(type.width) && type.width <= sizeof(std::uint64_t);
    case FieldKind::floating:
        return type.width == sizeof(float) || type.width == sizeof(double);
    case FieldKind::list:
        return type.members.size() == 1;
    default:
        return true;
    }
}

FieldType read_type(Reader& in, Allowance& allowance, int depth) {
    if (depth > max_type_depth) {
        throw FormatError{"a payload type nests deeper than " + std::to_string(max_type_depth)};
    }
    FieldType type;
    type.name = in.text(max_text_bytes);
    type.kind = static_cast<FieldKind>(in.count(static_cast<std::size_t>(FieldKind::any), "a field's kind"));
    type.width = static_cast<std::uint8_t>(in.count(UINT8_MAX, "a field's width"));
    const std::size_t members = in.count(in.left(), "the number of fields");
    allowance.spend(members, sizeof(FieldType));
    type.members.reserve(members);
    while (type.members.size() < members) {
        type.members.push_back(read_type(in, allowance, depth + 1));
    }
    const std::size_t enumerators = in.count(in.left(), "the number of enumerators");
    allowance.spend(enumerators, sizeof(Enumerator));
    type.enumerators.resize(enumerators);
    for (Enumerator& enumerator : type.enumerators) {
        enumerator.value = static_cast<std::int64_t>(unzigzag(in.varint()));
        enumerator.name = in.text(max_text_bytes);
    }
    if (!is_well_formed(type)) {
        throw FormatError{"a payload field has a width or item that its kind does not allow"};
    }
    return type;
}

void write_text(Buffer& out, Storage storage, const char* field) {
    Buffer encoded;
    std::string_view text;
    if (storage == Storage::string) {
        text = *reinterpret_cast<const std::string*>(field);
    } else if (storage == Storage::byte_vector) {
        const auto& bytes = *reinterpret_cast<const std::vector<std::byte>*>(field);
        text = {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    } else {
        write_type(encoded, *reinterpret_cast<const FieldType*>(field));
        if (encoded.size() > max_text_bytes) { // Half a type means nothing: show the payload as opaque.
            encoded.clear();
            write_type(encoded, {});
        }
        text = encoded.view();
    }
    out.text(text.substr(0, max_text_bytes));
}

void read_text(Reader& in, Storage storage, char* field, Allowance& allowance) {
    const std::string_view text = in.text(max_text_bytes);
    allowance.spend(text.size());
    if (storage == Storage::string) {
        *reinterpret_cast<std::string*>(field) = text;
    } else if (storage == Storage::byte_vector) {
        const auto* const bytes = reinterpret_cast<const std::byte*>(text.data());
        reinterpret_cast<std::vector<std::byte>*>(field)->assign(bytes, bytes + text.size());
    } else {
        Reader encoded{text};
        *reinterpret_cast<FieldType*>(field) = read_type(encoded, allowance, 0);
    }
}

} // namespace

void write_column(Buffer& out, const Column& column, ConstRows rows) {
    rows.first += column.offset;
    switch (column.type()) {
    case ColumnType::integer:
        return with_width(column.width, [&]<class Int>(Int) { write_integers<Int>(out, rows); });
    case ColumnType::raw:
        return out.append({rows.first, rows.count});
    case ColumnType::text:
        for (std::size_t row = 0; row < rows.count; ++row) {
            write_text(out, column.storage, rows[row]);
        }
    }
}

void read_column(Reader& in, const Column& column, Rows rows, Allowance& allowance) {
    rows.first += column.offset;
    switch (column.type()) {
    case ColumnType::integer:
        return with_width(column.width, [&]<class Int>(Int) {
            if (const std::uint64_t largest = read_integers<Int>(in, rows); largest > column.max) {
                throw FormatError{"'" + std::string{column.name} + "' cannot be " + std::to_string(largest)};
            }
        });
    case ColumnType::raw:
        std::memcpy(rows.first, in.bytes(rows.count).data(), rows.count);
        return;
    case ColumnType::text:
        for (std::size_t row = 0; row < rows.count; ++row) {
            read_text(in, column.storage, rows[row], allowance);
        }
    }
}

void skip_column(Reader& in, ColumnType type, std::size_t rows) {
    if (type == ColumnType::raw) {
        in.bytes(rows);
        return;
    }
    if (type == ColumnType::integer) {
        const Pattern pattern = read_pattern(in);
        rows = pattern == Pattern::constant ? 1 : pattern == Pattern::ramp ? 2 : rows;
    }
    for (std::size_t row = 0; row < rows; ++row) {
        if (type == ColumnType::text) {
            in.text(max_text_bytes);
        } else {
            in.varint();
        }
    }
}

} // namespace evscope::wire
