// The storage behind a category's KeyIndex. Dispatch never touches it: entries go stale, and are swept as it fills.
#pragma once

#include "lane.hpp"

#include <algorithm>
#include <vector>

namespace evscope::detail {

/// Kept at most a quarter full: a probe that goes past its first entry costs a mispredicted branch.
class KeyTable {
public:
    explicit KeyTable(KeyIndex& index) noexcept : index_{index} {}

    /// The record that waits under `key`, or a null one.
    [[nodiscard]] Record find(std::uint64_t key) const noexcept {
        const KeyEntry* const entry = entries_.empty() ? nullptr : &index_.place_of(key);
        return {entry != nullptr && waits(*entry) ? entry->record : nullptr};
    }

    /// Notes that the lane's newest record has `key`, under which no other waits.
    void add(std::uint64_t key, Lane& lane, Record record) {
        if (used_ * sparseness >= entries_.size()) [[unlikely]] {
            make_room();
        }
        KeyEntry& entry = index_.place_of(key);
        used_ += entry.record == nullptr ? 1 : 0;
        entry.key = key;
        point(entry, lane, record);
    }

    /// Makes the entry stand for the lane's newest record.
    static void point(KeyEntry& entry, Lane& lane, Record record) noexcept {
        entry = {entry.key, record.at, lane.pushed.load(std::memory_order_relaxed), lane.popped.address()};
    }

    /// Calls `visit(KeyEntry&)` for each key under which a record waits.
    template <class Visit> void for_each_waiting(Visit visit) {
        for (KeyEntry& entry : entries_) {
            if (waits(entry)) {
                visit(entry);
            }
        }
    }

    void shrink() {
        sweep();
        const std::size_t enough = used_ == 0 ? 0 : std::max(std::bit_ceil(used_ * sparseness + 1), first_size);
        if (enough < entries_.size()) {
            resize(enough);
        }
    }

private:
    static constexpr std::size_t sparseness = 4;
    static constexpr std::size_t first_size = 16;

    static bool waits(const KeyEntry& entry) noexcept { return entry.in_queue() && Record{entry.record}.live(); }

    /// Grows only if a sweep frees less than half, so that the next sweep is as far away as this one took long.
    EVSCOPE_NOINLINE void make_room() {
        sweep();
        if (2 * used_ * sparseness >= entries_.size()) {
            resize(std::max(2 * entries_.size(), first_size));
        }
    }

    /// In place. It starts at an empty entry, so that each cluster is put back together from its beginning.
    void sweep() noexcept {
        const auto start =
            static_cast<std::size_t>(std::ranges::find(entries_, nullptr, &KeyEntry::record) - entries_.begin());
        used_ = 0;
        for (std::size_t step = 1; step < entries_.size(); ++step) {
            keep_if_waiting(std::exchange(entries_[(start + step) & index_.mask], {}));
        }
    }

    void resize(std::size_t size) {
        const std::vector<KeyEntry> old = std::exchange(entries_, std::vector<KeyEntry>(size));
        index_ = size != 0 ? KeyIndex{entries_.data(), size - 1,
                                      static_cast<unsigned>(std::countl_zero(std::uint64_t{size - 1}))}
                           : KeyIndex{};
        used_ = 0;
        for (const KeyEntry& entry : old) {
            keep_if_waiting(entry);
        }
    }

    void keep_if_waiting(const KeyEntry& entry) noexcept {
        if (waits(entry)) {
            index_.place_of(entry.key) = entry;
            ++used_;
        }
    }

    KeyIndex& index_;
    std::vector<KeyEntry> entries_;
    std::size_t used_ = 0; ///< Entries that are not empty, stale ones included.
};

} // namespace evscope::detail
