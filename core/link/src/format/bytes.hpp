// The primitives of the encoding: a byte buffer, varints, and a reader that checks every step.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string_view>

namespace evscope::wire {

/// Input that breaks the format. It never leaves the library.
class FormatError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

inline constexpr std::size_t max_varint_bytes = 10;
inline constexpr unsigned varint_bits = 7;
inline constexpr std::uint64_t varint_more = 1U << varint_bits;

constexpr std::uint64_t zigzag(std::uint64_t value) noexcept {
    return (value << 1U) ^ (0 - (value >> 63U));
}

constexpr std::uint64_t unzigzag(std::uint64_t value) noexcept {
    return (value >> 1U) ^ (0 - (value & 1U));
}

inline char* put_varint(char* out, std::uint64_t value) noexcept {
    for (; value >= varint_more; value >>= varint_bits) {
        *out++ = static_cast<char>(value | varint_more);
    }
    *out++ = static_cast<char>(value);
    return out;
}

/// Bytes are added at the back and consumed from the front. Unlike a vector, it does not clear what it reserves.
class Buffer {
public:
    [[nodiscard]] std::string_view view() const noexcept { return {data_.get() + begin_, size()}; }
    [[nodiscard]] std::size_t size() const noexcept { return end_ - begin_; }
    [[nodiscard]] bool empty() const noexcept { return end_ == begin_; }

    /// Room for `count` more bytes, of which `commit` keeps some. It ends all views.
    char* reserve(std::size_t count) {
        if (capacity_ - end_ < count) {
            make_room(count);
        }
        return data_.get() + end_;
    }
    void commit(std::size_t count) noexcept { end_ += count; }
    void consume(std::size_t count) noexcept { begin_ += count; }
    void clear() noexcept { begin_ = end_ = 0; }

    void append(std::string_view bytes) {
        std::ranges::copy(bytes, reserve(bytes.size()));
        commit(bytes.size());
    }
    void varint(std::uint64_t value) {
        char* const start = reserve(max_varint_bytes);
        commit(put_varint(start, value) - start);
    }
    void text(std::string_view bytes) {
        varint(bytes.size());
        append(bytes);
    }
    void u32(std::uint32_t value) {
        for (unsigned shift = 0; shift < 32; shift += 8) {
            *reserve(1) = static_cast<char>(value >> shift);
            commit(1);
        }
    }

private:
    void make_room(std::size_t count) {
        const std::string_view kept = view();
        // Sliding down only when that frees half keeps the cost for each byte constant.
        if (begin_ >= kept.size() && capacity_ - kept.size() >= count) {
            std::ranges::copy(kept, data_.get());
        } else {
            const std::size_t capacity = 2 * kept.size() + count;
            std::unique_ptr<char[]> larger{new char[capacity]};
            std::ranges::copy(kept, larger.get());
            data_ = std::move(larger);
            capacity_ = capacity;
        }
        begin_ = 0;
        end_ = kept.size();
    }

    std::unique_ptr<char[]> data_;
    std::size_t capacity_ = 0;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
};

/// Throws FormatError instead of reading past its end.
class Reader {
public:
    explicit Reader(std::string_view bytes) noexcept : next_{bytes.data()}, end_{bytes.data() + bytes.size()} {}

    [[nodiscard]] std::size_t left() const noexcept { return end_ - next_; }

    std::uint64_t varint() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64 && next_ != end_; shift += varint_bits) {
            const auto byte = static_cast<std::uint8_t>(*next_++);
            value |= (byte & (varint_more - 1)) << shift;
            if (byte < varint_more) [[likely]] {
                return value;
            }
        }
        throw FormatError{"a number does not end"};
    }
    /// A varint of at most `limit`; `what` names it in the error.
    std::size_t count(std::size_t limit, const char* what) {
        const std::uint64_t value = varint();
        if (value > limit) {
            throw FormatError{std::string{what} + " is " + std::to_string(value) + ", past the limit of " +
                              std::to_string(limit)};
        }
        return static_cast<std::size_t>(value);
    }
    std::string_view bytes(std::size_t count) {
        if (count > left()) {
            throw FormatError{"a value runs past the end of its section"};
        }
        next_ += count;
        return {next_ - count, count};
    }
    std::string_view text(std::size_t limit) { return bytes(count(limit, "the length of a text")); }
    std::uint32_t u32() {
        std::uint32_t value = 0;
        unsigned shift = 0;
        for (const char byte : bytes(sizeof value)) {
            value |= std::uint32_t{static_cast<std::uint8_t>(byte)} << shift;
            shift += 8;
        }
        return value;
    }

private:
    const char* next_;
    const char* end_;
};

/// What one batch or command may still take of memory.
class Allowance {
public:
    explicit Allowance(std::size_t limit) noexcept : limit_{limit} {}

    void spend(std::size_t count, std::size_t size = 1) {
        if (count > (limit_ - spent_) / size) {
            throw FormatError{"a batch or command takes more than the limit of " + std::to_string(limit_) + " bytes"};
        }
        spent_ += count * size;
    }
    [[nodiscard]] std::size_t spent() const noexcept { return spent_; }
    void renew() noexcept { spent_ = 0; }

private:
    std::size_t limit_;
    std::size_t spent_ = 0;
};

} // namespace evscope::wire
