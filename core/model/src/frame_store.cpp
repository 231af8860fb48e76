#include "frame_store.hpp"

namespace evscope::modelling {
namespace {

FrameBin bin_of(const FrameInfo& frame) noexcept {
    const DrainRecord drain = frame.drain.value_or(DrainRecord{.remaining = frame.counts.queued});
    return {.frames = {FrameId{raw(frame.id) - frame.folded.count}, FrameId{raw(frame.id) + 1}},
            .drains = frame.folded.count + 1,
            .busiest = frame.id,
            .deepest = frame.id,
            .slowest = frame.id,
            .max_dispatched = drain.dispatched,
            .max_posted = frame.counts.posted / (frame.folded.count + 1),
            .min_depth = drain.remaining,
            .max_depth = drain.remaining,
            .min_cap = drain.cap,
            .max_cap = drain.cap,
            .max_wait = std::max(frame.counts.wait_max, drain.oldest_wait.count),
            .max_time = drain.time,
            .total_time = drain.time,
            .posted = frame.counts.posted,
            .dispatched = frame.counts.dispatched,
            .dropped = frame.counts.dropped,
            .wait_total = frame.counts.wait_total,
            .stop_reasons = static_cast<std::uint8_t>(frame.drain ? 1U << raw(drain.stopped) : 0U),
            .gap = frame.detail == Detail::gap,
            .tuned = frame.tuned};
}

} // namespace

std::uint64_t FrameStore::index_from(FrameId id) const noexcept {
    if (entries_.empty() || id > entries_.back().info.id) {
        return end();
    }
    // Unless frames were folded since, counting back from the last one finds it.
    if (const std::uint64_t back = raw(entries_.back().info.id) - raw(id);
        back < entries_.size() && entries_[entries_.size() - 1 - back].info.id == id) {
        return end() - 1 - back;
    }
    const auto place = std::ranges::lower_bound(entries_, id, {}, [](const FrameEntry& it) { return it.info.id; });
    return begin_ + static_cast<std::uint64_t>(place - entries_.begin());
}

const FrameEntry* FrameStore::find(FrameId id) const noexcept {
    const std::uint64_t index = index_from(id);
    return index < end() && (*this)[index].info.id == id ? &(*this)[index] : nullptr;
}

std::pair<std::uint64_t, std::uint64_t> FrameStore::indices(FrameRange range) const noexcept {
    const std::uint64_t first = index_from(range.begin);
    if (range.empty()) {
        return {first, first};
    }
    const std::uint64_t last = index_from(range.end);
    const bool reaches_in =
        last < end() && raw((*this)[last].info.id) - (*this)[last].info.folded.count < raw(range.end);
    return {first, last + (reaches_in ? 1 : 0)};
}

void FrameStore::open(FrameInfo info, const Marks& first) {
    const std::uint64_t gaps = entries_.empty() ? 0 : last().gaps_before + (last().untraced ? 1 : 0);
    entries_.push_back({.info = info, .first = first, .gaps_before = gaps});
    open_ = true;
}

void FrameStore::count(CategoryId category, const Counts& counts) {
    std::vector<CategoryCounts>& all = last().counts;
    places_.resize(std::max<std::size_t>(places_.size(), raw(category) + 1));
    std::uint32_t& place = places_[raw(category)];
    if (place < all.size() && all[place].category == category) {
        all[place].counts.add(counts);
    } else {
        place = static_cast<std::uint32_t>(all.size());
        all.push_back({category, counts});
        ++counts_held_;
    }
}

void FrameStore::close() {
    std::ranges::sort(last().counts, [](const CategoryCounts& a, const CategoryCounts& b) {
        return a.counts.dispatched != b.counts.dispatched ? a.counts.dispatched > b.counts.dispatched
                                                          : a.category < b.category;
    });
    last().counts.shrink_to_fit();
    open_ = false;
    for (unsigned height = 1; height <= static_cast<unsigned>(std::countr_zero(end())); ++height) {
        const std::uint64_t size = std::uint64_t{1} << height;
        if (size > entries_.size()) {
            break;
        }
        FrameBin bin = node(height - 1, end() - size);
        bin.add(node(height - 1, end() - size / 2));
        levels_.resize(std::max<std::size_t>(levels_.size(), height));
        Level& level = levels_[height - 1];
        level.begin = level.bins.empty() ? (end() - size) >> height : level.begin;
        level.bins.push_back(bin);
    }
}

bool FrameStore::exceeds(std::size_t bytes) const noexcept {
    return entries_.size() > 2 && entries_.size() * (sizeof(FrameEntry) + sizeof(FrameBin)) > bytes;
}

void FrameStore::drop_first() {
    if (counted_begin_ == begin_) {
        drop_counts();
    }
    entries_.pop_front();
    ++begin_;
    for (std::size_t i = 0; i < levels_.size(); ++i) {
        if (Level& level = levels_[i]; !level.bins.empty() && level.begin << (i + 1) < begin_) {
            level.bins.pop_front();
            ++level.begin;
        }
    }
}

void FrameStore::drop_counts() {
    std::vector<CategoryCounts>& counts = (*this)[counted_begin_++].counts;
    counts_held_ -= counts.size();
    counts = std::vector<CategoryCounts>{};
}

void FrameStore::limit_counts(std::size_t bytes) {
    while (counts_held_ * sizeof(CategoryCounts) > bytes && counted_begin_ + 1 < finished_end()) {
        drop_counts();
    }
}

FrameBin FrameStore::node(unsigned height, std::uint64_t index) const noexcept {
    if (height == 0) {
        return bin_of((*this)[index].info);
    }
    const Level& level = levels_[height - 1];
    return level.bins[(index >> height) - level.begin];
}

FrameBin FrameStore::summarize(std::uint64_t first, std::uint64_t last) const noexcept {
    FrameBin sum;
    while (first < last) {
        const auto height = std::min(static_cast<unsigned>(std::countr_zero(first)),
                                     static_cast<unsigned>(std::bit_width(last - first)) - 1);
        sum.add(node(height, first));
        first += std::uint64_t{1} << height;
    }
    return sum;
}

} // namespace evscope::modelling
