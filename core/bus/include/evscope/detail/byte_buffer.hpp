#pragma once

#include <evscope/detail/compiler.hpp>

#include <cstddef>
#include <cstring>
#include <span>
#include <utility>

namespace evscope::detail {

/// Growing bytes that, unlike a vector's, are appended without being zeroed first.
class ByteBuffer {
public:
    ByteBuffer() = default;
    ByteBuffer(ByteBuffer&& other) noexcept { swap(other); }
    ByteBuffer& operator=(ByteBuffer&& other) noexcept {
        swap(other);
        return *this;
    }
    ~ByteBuffer() { delete[] begin_; }

    /// Adds `count` bytes for the caller to fill. Earlier bytes may move.
    EVSCOPE_ALWAYS_INLINE std::byte* extend(std::size_t count) {
        if (static_cast<std::size_t>(limit_ - end_) < count) [[unlikely]] {
            grow(count);
        }
        return std::exchange(end_, end_ + count);
    }

    void append(std::span<const std::byte> more) {
        if (!more.empty()) {
            std::memcpy(extend(more.size()), more.data(), more.size());
        }
    }

    template <class T> EVSCOPE_ALWAYS_INLINE void put(T value) {
        std::memcpy(extend(sizeof value), &value, sizeof value);
    }

    [[nodiscard]] std::span<std::byte> bytes() const noexcept { return {begin_, end_}; }
    [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(end_ - begin_); }
    void clear() noexcept { end_ = begin_; }

    void swap(ByteBuffer& other) noexcept {
        std::swap(begin_, other.begin_);
        std::swap(end_, other.end_);
        std::swap(limit_, other.limit_);
    }

private:
    void grow(std::size_t count);

    std::byte* begin_ = nullptr;
    std::byte* end_ = nullptr;
    std::byte* limit_ = nullptr;
};

} // namespace evscope::detail
