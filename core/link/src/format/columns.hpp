// One field of many records, stored side by side. Neighbours are alike, so most columns shrink to a few bytes.
#pragma once

#include "bytes.hpp"

namespace evscope::wire {

/// Longer texts are cut.
inline constexpr std::size_t max_text_bytes = std::size_t{256} << 10U;

/// How a column is stored. The values are in the format.
enum class ColumnType : std::uint8_t { integer, text, raw };

/// What a field is in memory.
enum class Storage : std::uint8_t { integer, string, byte_vector, field_type, byte };

struct Column {
    std::string_view name;
    Storage storage = Storage::integer;
    std::size_t offset = 0;
    std::size_t width = 0;
    std::uint64_t max = 0; ///< The largest valid integer.

    [[nodiscard]] ColumnType type() const noexcept {
        if (storage == Storage::integer) {
            return ColumnType::integer;
        }
        return storage == Storage::byte ? ColumnType::raw : ColumnType::text;
    }
};

/// Records that lie `stride` bytes apart.
template <class Byte> struct Strided {
    Byte* first = nullptr;
    std::size_t stride = 0;
    std::size_t count = 0;

    Byte* operator[](std::size_t row) const noexcept { return first + row * stride; }
};
using Rows = Strided<char>;
using ConstRows = Strided<const char>;

/// There is at least one row.
void write_column(Buffer& out, const Column& column, ConstRows rows);
void read_column(Reader& in, const Column& column, Rows rows, Allowance& allowance);
void skip_column(Reader& in, ColumnType type, std::size_t rows);

} // namespace evscope::wire
