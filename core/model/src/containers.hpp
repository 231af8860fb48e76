// The two containers that the model's speed rests on.
#pragma once

#include <evscope/types.hpp>

#include <algorithm>
#include <bit>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace evscope::modelling {

/// A sequence of plain values that grows at the back and is cut at either end. An item keeps its index and address.
template <class T, unsigned BlockBits = 12> class Ring {
public:
    static constexpr std::uint64_t block_size = std::uint64_t{1} << BlockBits;

    [[nodiscard]] std::uint64_t begin() const noexcept { return begin_; }
    [[nodiscard]] std::uint64_t end() const noexcept { return end_; }
    [[nodiscard]] bool empty() const noexcept { return begin_ == end_; }
    [[nodiscard]] bool holds(std::uint64_t index) const noexcept { return index - begin_ < end_ - begin_; }
    [[nodiscard]] std::size_t bytes() const noexcept { return (end_ - begin_) * sizeof(T); }

    [[nodiscard]] T& operator[](std::uint64_t index) const noexcept {
        return blocks_[(index >> BlockBits) - first_block_][index % block_size];
    }

    /// Adds `count` items, from 1 to a block's worth, that lie together in memory and hold anything. They end at `end`.
    T* append(std::uint64_t count = 1) {
        if (count > room_) [[unlikely]] {
            make_room(count);
        }
        room_ -= count;
        end_ += count;
        return std::exchange(next_, next_ + count);
    }

    void drop_before(std::uint64_t index) {
        begin_ = std::clamp(index, begin_, end_);
        const auto unused = blocks_.begin() + static_cast<std::ptrdiff_t>((begin_ >> BlockBits) - first_block_);
        for (auto block = blocks_.begin(); block != unused && spares_.size() < max_spares; ++block) {
            spares_.push_back(std::move(*block));
        }
        blocks_.erase(blocks_.begin(), unused);
        first_block_ = begin_ >> BlockBits;
    }

    void drop_from(std::uint64_t index) noexcept {
        end_ = std::clamp(index, begin_, end_);
        room_ = 0;
    }

private:
    /// A full history frees about as much in each frame as it takes; reuse spares the page faults.
    static constexpr std::size_t max_spares = (std::size_t{4} << 20U) / (block_size * sizeof(T));

    void make_room(std::uint64_t count) {
        if (end_ % block_size + count > block_size) {
            end_ += block_size - end_ % block_size;
        }
        while ((end_ >> BlockBits) - first_block_ >= blocks_.size()) {
            blocks_.push_back(fresh_block());
        }
        next_ = &(*this)[end_];
        room_ = block_size - end_ % block_size;
    }

    std::unique_ptr<T[]> fresh_block() {
        if (spares_.empty()) {
            return std::make_unique_for_overwrite<T[]>(block_size);
        }
        std::unique_ptr<T[]> block = std::move(spares_.back());
        spares_.pop_back();
        return block;
    }

    std::vector<std::unique_ptr<T[]>> blocks_;
    std::vector<std::unique_ptr<T[]>> spares_;
    std::uint64_t first_block_ = 0;
    std::uint64_t begin_ = 0;
    std::uint64_t end_ = 0;
    T* next_ = nullptr;
    std::uint64_t room_ = 0; ///< From `next_` to the end of its block; 0 if not known.
};

template <class T> constexpr std::uint64_t id_key(const T& item) noexcept {
    return raw(item.id);
}

/// Items in order of arrival, found by a 64-bit key.
template <class T, std::uint64_t (*KeyOf)(const T&) noexcept = id_key<T>> class Table {
public:
    [[nodiscard]] std::span<T> items() noexcept { return items_; }
    [[nodiscard]] std::span<const T> items() const noexcept { return items_; }
    [[nodiscard]] std::size_t size() const noexcept { return items_.size(); }

    [[nodiscard]] const T* find(std::uint64_t key) const noexcept {
        const std::uint32_t entry = slots_[slot_of(key)];
        return entry == 0 ? nullptr : &items_[entry - 1];
    }

    [[nodiscard]] T* find(std::uint64_t key) noexcept {
        const std::uint32_t entry = slots_[slot_of(key)];
        return entry == 0 ? nullptr : &items_[entry - 1];
    }

    /// As `find`, and quicker if the key is the one that it was last given.
    [[nodiscard]] T* find_again(std::uint64_t key) noexcept {
        if (last_found_ == nullptr || KeyOf(*last_found_) != key) {
            last_found_ = find(key);
        }
        return last_found_;
    }

    /// Its key must be new.
    T& add(T item) {
        items_.push_back(std::move(item));
        last_found_ = nullptr;
        if (items_.size() * 2 > slots_.size()) {
            reindex();
        } else {
            slots_[slot_of(KeyOf(items_.back()))] = static_cast<std::uint32_t>(items_.size());
        }
        return items_.back();
    }

    /// Asks about each item once, in order.
    template <class Predicate> void erase_if(Predicate unwanted) {
        std::erase_if(items_, unwanted);
        last_found_ = nullptr;
        reindex();
    }

private:
    static constexpr std::size_t min_slots = 16;
    static constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;

    [[nodiscard]] std::size_t slot_of(std::uint64_t key) const noexcept {
        std::uint64_t hash = (key ^ seed_) * golden;
        hash = (hash ^ hash >> 32U) * golden >> 32U;
        const std::size_t mask = slots_.size() - 1;
        std::size_t slot = hash & mask;
        while (slots_[slot] != 0 && KeyOf(items_[slots_[slot] - 1]) != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    void reindex() {
        slots_.assign(std::max(min_slots, std::bit_ceil(items_.size() * 3)), 0);
        for (std::size_t i = 0; i < items_.size(); ++i) {
            slots_[slot_of(KeyOf(items_[i]))] = static_cast<std::uint32_t>(i + 1);
        }
    }

    std::vector<T> items_;
    T* last_found_ = nullptr;
    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(min_slots); ///< 0, or 1 + an index.
    /// An address, so that a file cannot hold ids chosen to collide.
    std::uint64_t seed_ = reinterpret_cast<std::uintptr_t>(slots_.data());
};

} // namespace evscope::modelling
