#include "sane.hpp"

#include <evscope/model_types.hpp>

#include <cmath>

namespace evscope {

Histogram::Bucket Histogram::bounds_of(std::size_t place) noexcept {
    const std::size_t shift = std::max<std::size_t>(place >> precision_bits, 1) - 1;
    const std::uint64_t low = std::uint64_t{place - (shift << precision_bits)} << shift;
    return {low, low + (std::uint64_t{1} << shift) - 1, 0};
}

void Histogram::widen(std::size_t place) {
    if (counts_.empty()) {
        first_ = place;
    } else if (place < first_) {
        counts_.insert(counts_.begin(), first_ - place, 0);
        first_ = place;
    }
    counts_.resize(std::max(counts_.size(), place - first_ + 1));
}

double Histogram::mean() const noexcept {
    return count_ == 0 ? 0 : static_cast<double>(sum_) / static_cast<double>(count_);
}

std::uint64_t Histogram::percentile(double percent) const noexcept {
    const std::uint64_t wanted = percentile_rank(count_, percent);
    std::uint64_t seen = 0;
    for (std::size_t i = 0; i < counts_.size(); ++i) {
        seen += counts_[i];
        if (seen >= wanted) {
            return std::min(bounds_of(first_ + i).high, max_);
        }
    }
    return max_;
}

std::vector<Histogram::Bucket> Histogram::buckets() const {
    std::vector<Bucket> all;
    for (std::size_t i = 0; i < counts_.size(); ++i) {
        all.push_back(bounds_of(first_ + i));
        all.back().count = counts_[i];
    }
    return all;
}

std::uint64_t percentile_rank(std::uint64_t count, double percent) noexcept {
    constexpr double rounding = 1e-6; // 99.9 is not exact in binary, and must not ask for one value more.
    const double wanted = std::ceil(static_cast<double>(count) * percent / 100 - rounding);
    return wanted < static_cast<double>(count) ? static_cast<std::uint64_t>(std::max(wanted, 1.0)) : count;
}

void Rate::advance(std::uint64_t to) noexcept {
    previous_ = to == window_ + 1 ? current_ : 0;
    current_ = 0;
    window_ = to;
}

double Rate::per_frame(FrameId first, FrameId now) const noexcept {
    const std::uint64_t latest = raw(now) / window;
    const std::uint64_t count = latest == window_ ? current_ + previous_ : latest == window_ + 1 ? current_ : 0;
    const std::uint64_t begin = std::max(raw(first), latest == 0 ? 0 : (latest - 1) * window);
    return raw(now) < begin ? 0 : static_cast<double>(count) / static_cast<double>(raw(now) - begin + 1);
}

void Sparkline::add(FrameId frame, std::uint64_t count) noexcept {
    const std::uint64_t point = raw(frame) / frames_per_point;
    if (frame != frame_) {
        const std::uint64_t passed = std::min<std::uint64_t>(point - raw(frame_) / frames_per_point, points);
        for (std::uint64_t i = 0; i < passed; ++i) {
            peaks_[(point - i) % points] = 0;
        }
        frame_ = frame;
        in_frame_ = 0;
    }
    in_frame_ += count;
    peaks_[point % points] = std::max(peaks_[point % points], static_cast<float>(in_frame_));
}

std::array<float, Sparkline::points> Sparkline::values(FrameId now) const noexcept {
    std::array<float, points> out{};
    const std::uint64_t last = raw(now) / frames_per_point;
    const std::uint64_t newest = raw(frame_) / frames_per_point;
    for (std::uint64_t age = 0; age < points && age <= last; ++age) {
        if (newest - (last - age) < points) {
            out[points - 1 - age] = peaks_[(last - age) % points];
        }
    }
    return out;
}

void Counts::add(const Counts& later) noexcept {
    for (const auto field : {&Counts::posted, &Counts::dispatched, &Counts::coalesced, &Counts::dropped, &Counts::sent,
                             &Counts::unheard, &Counts::muted, &Counts::cancelled, &Counts::wait_total}) {
        this->*field += later.*field;
    }
    queued = later.queued;
    wait_max = std::max(wait_max, later.wait_max);
    handler_time = modelling::sane(handler_time + later.handler_time);
}

double Counts::mean_wait() const noexcept {
    return dispatched == 0 ? 0 : static_cast<double>(wait_total) / static_cast<double>(dispatched);
}

void FrameBin::add(const FrameBin& later) noexcept {
    if (frames.empty() || later.frames.empty()) {
        *this = frames.empty() ? later : *this;
        return;
    }
    frames.end = later.frames.end;
    drains += later.drains;
    busiest = later.max_dispatched > max_dispatched ? later.busiest : busiest;
    deepest = later.max_depth > max_depth ? later.deepest : deepest;
    slowest = later.max_time > max_time ? later.slowest : slowest;
    max_dispatched = std::max(max_dispatched, later.max_dispatched);
    max_posted = std::max(max_posted, later.max_posted);
    min_depth = std::min(min_depth, later.min_depth);
    max_depth = std::max(max_depth, later.max_depth);
    min_cap = std::min(min_cap, later.min_cap);
    max_cap = std::max(max_cap, later.max_cap);
    max_wait = std::max(max_wait, later.max_wait);
    max_time = std::max(max_time, later.max_time);
    total_time = modelling::sane(total_time + later.total_time);
    posted += later.posted;
    dispatched += later.dispatched;
    dropped += later.dropped;
    wait_total += later.wait_total;
    stop_reasons |= later.stop_reasons;
    gap = gap || later.gap;
    tuned = tuned || later.tuned;
}

} // namespace evscope
