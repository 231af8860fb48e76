// The waiting event of each coalescing key in one category.
#pragma once

#include "parcel.hpp"

#include <vector>

namespace evscope::detail {

/// Open addressing, kept at most a quarter full: a probe that goes past its first entry costs a mispredicted branch.
class KeyTable {
public:
    [[nodiscard]] Parcel* find(std::uint64_t key) const noexcept {
        return count_ == 0 ? nullptr : entries_[place_of(key)].parcel;
    }

    /// False if the key is taken.
    bool add(std::uint64_t key, Parcel* parcel) {
        if (count_ * sparseness >= mask_) [[unlikely]] {
            resize(std::max(2 * entries_.size(), first_size));
        }
        Entry& entry = entries_[place_of(key)];
        if (entry.parcel != nullptr) {
            return false;
        }
        ++count_;
        entry = {key, parcel};
        parcel->key = key;
        parcel->keyed = true;
        return true;
    }

    /// Puts the parcel in the place of the one that has its key.
    void replace(Parcel* parcel) noexcept { entries_[place_of(parcel->key)].parcel = parcel; }

    void erase(std::uint64_t key) noexcept {
        std::size_t hole = place_of(key);
        // Later entries of the same cluster move back, so that no tombstones pile up.
        for (std::size_t at = (hole + 1) & mask_; entries_[at].parcel != nullptr; at = (at + 1) & mask_) {
            if (((at - home_of(entries_[at].key)) & mask_) >= ((at - hole) & mask_)) {
                entries_[std::exchange(hole, at)] = entries_[at];
            }
        }
        entries_[hole] = {};
        --count_;
    }

    void shrink() { resize(count_ == 0 ? 0 : std::max(std::bit_ceil(count_ * sparseness + 1), first_size)); }

private:
    struct Entry {
        std::uint64_t key = 0;
        Parcel* parcel = nullptr;
    };

    static constexpr std::size_t sparseness = 4;
    static constexpr std::size_t first_size = 16;

    [[nodiscard]] std::size_t home_of(std::uint64_t key) const noexcept {
        constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
        return (key * golden_ratio) >> shift_;
    }

    [[nodiscard]] std::size_t place_of(std::uint64_t key) const noexcept {
        std::size_t at = home_of(key);
        while (entries_[at].key != key && entries_[at].parcel != nullptr) {
            at = (at + 1) & mask_;
        }
        return at;
    }

    EVSCOPE_NOINLINE void resize(std::size_t size) {
        const std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(size));
        mask_ = size != 0 ? size - 1 : 0;
        shift_ = static_cast<unsigned>(std::countl_zero(std::uint64_t{mask_}));
        for (const Entry& entry : old) {
            if (entry.parcel != nullptr) {
                entries_[place_of(entry.key)] = entry;
            }
        }
    }

    std::vector<Entry> entries_;
    std::size_t mask_ = 0;
    std::size_t count_ = 0;
    unsigned shift_ = 0;
};

} // namespace evscope::detail
