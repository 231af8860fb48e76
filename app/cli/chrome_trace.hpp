// A capture in Chrome's Trace Event format, for Perfetto and Chrome DevTools.
#pragma once

#include "console.hpp"

namespace evscope::cli {

/// Frames, deliveries and handlers become slices, with an arrow from where each queued event was posted. `filter` and
/// `input.frames` choose the deliveries.
void write_chrome_trace(const Input& input, const Filter& filter, Output& out);

} // namespace evscope::cli
