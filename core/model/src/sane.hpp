// Bounds that keep arithmetic on a hostile stream's numbers from overflowing.
#pragma once

#include <evscope/types.hpp>

#include <algorithm>

namespace evscope::modelling {

/// Above any real frame or event id, and low enough that sums of a few do not wrap.
inline constexpr std::uint64_t max_id = std::uint64_t{1} << 60U;
/// About 14 months.
inline constexpr unsigned time_bits = 55;

constexpr Duration sane(Duration time) noexcept {
    return std::clamp(time, Duration::zero(), Duration{(Duration::rep{1} << time_bits) - 1});
}

constexpr std::uint64_t nanoseconds(Duration time) noexcept {
    return static_cast<std::uint64_t>(sane(time).count());
}

template <class Enum> constexpr Enum sane(Enum value, Enum last, Enum otherwise) noexcept {
    return value <= last ? value : otherwise;
}

} // namespace evscope::modelling
