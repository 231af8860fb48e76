// The frames of a run, with a pyramid of sums over them so that any range costs the same to chart.
#pragma once

#include "event_store.hpp"

namespace evscope::modelling {

struct FrameEntry {
    FrameInfo info;
    std::vector<CategoryCounts> counts;
    Marks first;                   ///< Where its events begin.
    EventId last_id{};             ///< The highest id by its end.
    std::uint64_t gaps_before = 0; ///< Earlier entries that never had their events.
    bool untraced = false;
};

/// Entries are numbered from the first of the run, and keep their number. Only the last may be open.
class FrameStore {
public:
    [[nodiscard]] std::uint64_t begin() const noexcept { return begin_; }
    [[nodiscard]] std::uint64_t end() const noexcept { return begin_ + entries_.size(); }
    [[nodiscard]] std::uint64_t finished_end() const noexcept { return end() - (open_ ? 1 : 0); }
    /// The first entry that still has its counts by category.
    [[nodiscard]] std::uint64_t counted_begin() const noexcept { return counted_begin_; }
    [[nodiscard]] bool is_open() const noexcept { return open_; }

    [[nodiscard]] FrameEntry& operator[](std::uint64_t index) noexcept { return entries_[index - begin_]; }
    [[nodiscard]] const FrameEntry& operator[](std::uint64_t index) const noexcept { return entries_[index - begin_]; }
    [[nodiscard]] FrameEntry& last() noexcept { return entries_.back(); }
    /// The first entry whose frame is `id` or later; `end()` if there is none.
    [[nodiscard]] std::uint64_t index_from(FrameId id) const noexcept;
    [[nodiscard]] const FrameEntry* find(FrameId id) const noexcept;
    /// The entries that cover any of `range`, be it only by a frame that was folded into them.
    [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> indices(FrameRange range) const noexcept;

    void open(FrameInfo info, const Marks& first);
    /// Adds to the open frame's counts for a category.
    void count(CategoryId category, const Counts& counts);
    void close();

    /// Whether the entries take more than `bytes`, and there is one to spare.
    [[nodiscard]] bool exceeds(std::size_t bytes) const noexcept;
    void drop_first();
    void limit_counts(std::size_t bytes);

    /// Over finished entries.
    [[nodiscard]] FrameBin summarize(std::uint64_t first, std::uint64_t last) const noexcept;

private:
    /// Sums of equal, aligned runs of entries. Those that would begin before the first entry are left out.
    struct Level {
        std::deque<FrameBin> bins;
        std::uint64_t begin = 0;
    };

    /// Of the 2^`height` entries from `index` on.
    [[nodiscard]] FrameBin node(unsigned height, std::uint64_t index) const noexcept;
    void drop_counts();

    std::deque<FrameEntry> entries_;
    std::vector<Level> levels_;         ///< From height 1 up.
    std::vector<std::uint32_t> places_; ///< For each category, where it may be among the open frame's counts.
    std::uint64_t begin_ = 0;
    std::uint64_t counted_begin_ = 0;
    std::size_t counts_held_ = 0;
    bool open_ = false;
};

} // namespace evscope::modelling
