// What the editor prints after `--frames`.
#pragma once

#include <evscope/format.hpp>
#include <evscope/model.hpp>

namespace evscope::editor {

inline std::string drain_summary(const Model& model) {
    const Counts& totals = model.totals();
    const FrameBin all = model.summarize(model.frames());
    const auto time_per_drain = all.total_time / static_cast<Duration::rep>(std::max<std::uint64_t>(all.drains, 1));
    return "Drain summary: " + format_quantity(model.frames().size(), "frame") + ", MAX_PER_FRAME " +
           format_count(model.settings().max_per_frame) + "\n  events  " + format_count(totals.posted) +
           " posted = " + format_count(totals.dispatched) + " dispatched + " + format_count(totals.coalesced) +
           " coalesced + " + format_count(totals.dropped) + " dropped + " + format_count(totals.queued) + " queued; " +
           format_count(totals.sent) + " sent\n  drains  at most " + format_quantity(all.max_dispatched, "event") +
           "; mean " + format_duration(time_per_drain) + ", worst " + format_duration(all.max_time) +
           "\n  queue   deepest " + format_count(all.max_depth) + "; longest wait " +
           format_quantity(all.max_wait, "frame") + '\n';
}

} // namespace evscope::editor
