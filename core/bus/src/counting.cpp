// Being observed at the counters level. Plain events take the unobserved paths and are counted in bulk: posts by
// reading the lanes' new records, and dispatches by their targets. The rest, and a sample to time, go through the
// hooks.
#include "core.hpp"

namespace evscope::detail {

void Core::count_posts() {
    update_head();
    for (Lane& each : lanes) {
        each.for_each_new([&](Record record, std::uint64_t alike) { tally(channel_at(record)).posted += alike; });
    }
}

void Core::report_calls(Link& link) {
    if (link.calls != 0) {
        hooks->called_in_bulk(link.listener, std::exchange(link.calls, 0));
    }
}

void Core::report_tallies() {
    if (!counting()) {
        return;
    }
    count_posts();
    for (Channel* const channel : tallied) {
        const Tally tally = std::exchange(channel->tally, {});
        hooks->counted_in_bulk({.category = channel->id,
                                .posted = tally.posted,
                                .dispatched = tally.dispatched,
                                .wait_total = tally.wait_total,
                                .wait_max = tally.wait_max});
        for (Link& link : std::span{channel->links}.first(tally.dispatched != 0 ? channel->links.size() : 0)) {
            if (link.subscriber != nullptr) {
                report_calls(link);
            }
        }
    }
    tallied.clear();
}

void counted_streak(void* context, Run& run, std::byte* record) {
    Channel& channel = *static_cast<Channel*>(context);
    Core& core = channel.core;
    Link& link = channel.only_link();
    const std::uint64_t before = run.popped->load(std::memory_order_relaxed);
    const OnExit count{[&, listener = link.listener]() mutable {
        const std::uint64_t events = run.popped->load(std::memory_order_relaxed) - before;
        core.count_dispatches(channel, events);
        // Whatever moves or empties a link interrupts the run.
        if (run.limit != 0) {
            link.calls += events;
        } else {
            core.hooks->called_in_bulk(listener, events);
        }
    }};
    link.subscriber->streak(link.subscriber->target.context, run, record);
}

} // namespace evscope::detail
