// Small summaries of constant size, kept up as records arrive.
#pragma once

#include <evscope/types.hpp>

#include <array>
#include <bit>
#include <vector>

namespace evscope {

/// How many of `count` values must be at or below their `percent` percentile.
[[nodiscard]] std::uint64_t percentile_rank(std::uint64_t count, double percent) noexcept;

/// Counts of values in buckets that widen with the value: exact below 32, and within 1/16 above.
class Histogram {
public:
    struct Bucket {
        std::uint64_t low = 0;
        std::uint64_t high = 0; ///< Inclusive.
        std::uint64_t count = 0;
    };

    /// Greater values count as this one.
    static constexpr std::uint64_t max_value = (std::uint64_t{1} << 36U) - 1;

    void add(std::uint64_t value, std::uint64_t times = 1) {
        value = value < max_value ? value : max_value;
        const std::size_t place = bucket_of(value);
        if (place - first_ >= counts_.size()) {
            widen(place);
        }
        counts_[place - first_] += times;
        count_ += times;
        sum_ += value * times;
        max_ = value > max_ ? value : max_;
    }

    [[nodiscard]] std::uint64_t count() const noexcept { return count_; }
    [[nodiscard]] std::uint64_t sum() const noexcept { return sum_; }
    [[nodiscard]] std::uint64_t max() const noexcept { return max_; }
    [[nodiscard]] double mean() const noexcept;
    /// A value that at least `percent` of all are at or below: the top of its bucket. 0 if there are none.
    [[nodiscard]] std::uint64_t percentile(double percent) const noexcept;
    /// From the lowest bucket that has a value to the highest, empty ones between them included.
    [[nodiscard]] std::vector<Bucket> buckets() const;

    friend bool operator==(const Histogram&, const Histogram&) = default;

private:
    static constexpr unsigned precision_bits = 4;

    static constexpr std::size_t bucket_of(std::uint64_t value) noexcept {
        const auto shift = static_cast<unsigned>(std::bit_width((value >> precision_bits) | 1U)) - 1;
        return (std::size_t{shift} << precision_bits) + (value >> shift);
    }
    static Bucket bounds_of(std::size_t place) noexcept;
    void widen(std::size_t place);

    std::vector<std::uint64_t> counts_;
    std::size_t first_ = 0;
    std::uint64_t count_ = 0;
    std::uint64_t sum_ = 0;
    std::uint64_t max_ = 0;
};

/// How often something has happened lately. Read it through `Model::per_frame` or `Model::per_second`.
class Rate {
public:
    static constexpr std::uint64_t window = 64;

    void add(FrameId frame, std::uint64_t count) noexcept {
        if (raw(frame) / window != window_) {
            advance(raw(frame) / window);
        }
        current_ += count;
    }
    /// The mean over the last one to two windows up to and including `now`, none of it before `first`.
    [[nodiscard]] double per_frame(FrameId first, FrameId now) const noexcept;

    friend bool operator==(const Rate&, const Rate&) = default;

private:
    void advance(std::uint64_t to) noexcept;

    std::uint64_t window_ = 0;
    std::uint64_t current_ = 0;
    std::uint64_t previous_ = 0;
};

/// A sparkline: for each of the latest runs of frames, the greatest count of any one frame, so that spikes show.
class Sparkline {
public:
    static constexpr std::size_t points = 60;
    static constexpr std::uint64_t frames_per_point = 4;

    void add(FrameId frame, std::uint64_t count) noexcept;
    /// Oldest first; the last point covers `now`.
    [[nodiscard]] std::array<float, points> values(FrameId now) const noexcept;

    friend bool operator==(const Sparkline&, const Sparkline&) = default;

private:
    std::array<float, points> peaks_{};
    FrameId frame_{};
    std::uint64_t in_frame_ = 0;
};

} // namespace evscope
