// Reads a probe's batches the way an observer must, and checks what the records promise.
#pragma once

#include <evscope/bus.hpp>
#include <evscope/probe.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <map>

namespace evscope::test {

class Stream {
public:
    explicit Stream(const Source& source, ProbeOptions options = {}) : probe{source, std::move(options)} {}

    /// Takes what is ready, the unfinished frame included, and returns all batches so far as one.
    const Batch& read() {
        probe.poll();
        while (const BatchPtr batch = probe.take()) {
            add(*batch);
        }
        return all;
    }

    Probe probe;
    Batch all;
    std::vector<DrainRecord> drains;
    std::map<CategoryId, CountRecord> totals;
    std::uint64_t frames = 0;
    std::size_t gaps = 0;
    std::size_t snapshots = 0;

private:
    template <class... Lists> void append(const Batch& batch, Lists... lists) {
        ((all.*lists).insert((all.*lists).end(), (batch.*lists).begin(), (batch.*lists).end()), ...);
    }

    void add(const Batch& batch) {
        REQUIRE_FALSE(all.last);
        all.last = batch.last;
        all.source = batch.source ? batch.source : all.source;
        append(batch, &Batch::settings, &Batch::sites, &Batch::owners, &Batch::categories, &Batch::subscribers,
               &Batch::backlog, &Batch::posts, &Batch::payloads, &Batch::fates, &Batch::dispatches, &Batch::calls,
               &Batch::mailboxes, &Batch::call_counts, &Batch::notices);
        if (!batch.posts.empty()) {
            REQUIRE_FALSE(in_gap_);
        }
        in_gap_ = batch.gap || (in_gap_ && !batch.snapshot);
        gaps += batch.gap ? 1 : 0;
        snapshots += batch.snapshot ? 1 : 0;
        frames += batch.folded.count + (batch.drain ? 1 : 0);
        if (batch.drain) {
            drains.push_back(*batch.drain);
        }
        for (const CountRecord& count : batch.counts) {
            CountRecord& total = totals[count.category];
            for (const auto field : {&CountRecord::posted, &CountRecord::dispatched, &CountRecord::coalesced,
                                     &CountRecord::dropped, &CountRecord::sent, &CountRecord::unheard,
                                     &CountRecord::muted, &CountRecord::cancelled, &CountRecord::wait_total}) {
                total.*field += count.*field;
            }
            total.queued = count.queued;
            total.wait_max = std::max(total.wait_max, count.wait_max);
            REQUIRE(total.posted == total.dispatched + total.coalesced + total.dropped + total.queued);
        }
    }

    bool in_gap_ = false;
};

} // namespace evscope::test
