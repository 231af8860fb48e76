// Pieces that the sentences of several analyses share.
#pragma once

#include <evscope/format.hpp>

#include <charconv>

namespace evscope::analysis {

inline std::string events_text(std::uint64_t count) {
    return format_quantity(count, "event");
}

inline std::string frames_text(Frames frames) {
    return format_quantity(frames.count, "frame");
}

/// `99%`, `99.9%`
inline std::string percentile_text(double percent) {
    std::array<char, 32> digits{};
    return std::string{digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), percent).ptr} + "%";
}

/// Widens `range` to cover `frame`.
inline void cover(FrameRange& range, FrameId frame) noexcept {
    const FrameId next{raw(frame) + 1};
    range = range.empty() ? FrameRange{frame, next}
                          : FrameRange{frame < range.begin ? frame : range.begin, range.end < next ? next : range.end};
}

/// Runs a job to its end.
template <class AnyJob> auto result_of(AnyJob job, const Model& model) {
    job.finish(model);
    return job.result();
}

} // namespace evscope::analysis
