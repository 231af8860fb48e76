// One frame's drain: which events go, in what order, and why it stops.
#include "core.hpp"

namespace evscope::detail {
namespace {

Scheduler::Waiting waiting(const Core& core) noexcept {
    return {core.lanes[0].depth() != 0, core.lanes[1].depth() != 0, core.lanes[2].depth() != 0};
}

/// The hot loop: records of one chunk, straight to their targets, until the run's limit or an interruption. The next
/// target is loaded before the current call, so that a mispredicted call is not followed by two dependent loads.
EVSCOPE_NOINLINE void run_records(Core& core, std::byte* record) {
    Run& run = core.run;
    std::uint64_t popped = run.popped->load(std::memory_order_relaxed);
    auto header = load<std::uint64_t>(record);
    Target target = core.targets[Record{record}.slot()];
    unsigned repeats = 0;
    while (true) {
        std::byte* const next = record + Record{record}.size();
        if (popped + 1 == run.limit) [[unlikely]] {
            run.current = record;
            run.popped->store(popped + 1, std::memory_order_release);
            target.call(target.context, Record{record}.contents());
            return;
        }
        const auto next_header = load<std::uint64_t>(next);
        // Counted without a branch, and acted on at the third alike, so that chance pairs cost no misprediction.
        repeats = (repeats + 1) * static_cast<unsigned>(next_header == header);
        if (repeats == 2 && core.streaks[Record{record}.slot()] != nullptr) [[unlikely]] {
            repeats = 0;
            core.streaks[Record{record}.slot()](target.context, run, record);
            popped = run.popped->load(std::memory_order_relaxed);
            if (popped >= run.limit) {
                return;
            }
            record = run.current + Record{record}.size();
            header = load<std::uint64_t>(record);
            target = core.targets[Record{record}.slot()];
            continue;
        }
        run.current = record;
        run.popped->store(++popped, std::memory_order_release);
        const Target now = std::exchange(target, core.targets[Record{next}.slot()]);
        now.call(now.context, Record{record}.contents());
        if (run.limit == 0) [[unlikely]] {
            return;
        }
        record = next;
        header = next_header;
    }
}

/// As `run_records`, but one event at a time under the hooks, unless they object.
std::optional<StopReason> run_observed(Core& core, Priority priority, bool debugged) {
    Lane& lane = core.lane(priority);
    const bool traced = core.traced();
    const Ticket unkept;
    do {
        const Record record{lane.head};
        if (!record.live()) {
            lane.passed(record);
            lane.pop(record);
            ++core.skipped;
            continue;
        }
        const Frames wait = core.current_wait();
        const Ticket& ticket = traced ? record.ticket() : unkept;
        if (debugged) {
            const bool again = record.at == lane.stopped_at.at;
            if (const auto reason =
                    core.hooks->objection(ticket, core.peek(record).view(priority), wait, core.depth(), again)) {
                lane.stopped_at = reason == StopReason::breakpoint ? record : lane.stopped_at;
                return reason;
            }
            lane.stopped_at = {};
        }
        lane.pop(record);
        if (!debugged && core.streaks[record.slot()] != nullptr) {
            Channel& channel = *core.channels[record.slot() - first_category_slot];
            ++channel.deliveries;
            const OnExit finish{[&] { --channel.deliveries; }};
            core.hooks->deliver_to_one(ticket, channel.id, wait, channel.only_link().listener,
                                       {channel.send_target, record.contents()});
        } else {
            Event event = core.take(record);
            core.deliver<true>(event, &ticket, wait, true);
        }
    } while (lane.popped.get() < core.run.limit);
    return std::nullopt;
}

/// Handles up to `turn.events` events, and at least one unless the hooks object.
std::optional<StopReason> run(Core& core, Scheduler::Turn turn, bool debugged) {
    bool under_hooks = core.observed();
    if (core.counting()) {
        core.count_posts();
        if (!debugged) {
            const std::size_t may_skip = core.hooks->went_untimed(std::exchange(core.untimed, 0));
            under_hooks = may_skip == 0;
            turn.events = std::min(turn.events, std::max<std::size_t>(may_skip, 1));
        }
    }
    Lane& lane = core.lane(turn.priority);
    const Record first = lane.front();
    const std::uint64_t before = lane.popped.get();
    for (Lane& other : core.lanes) {
        if (other.limit != other.cursor && &other != &lane && other.depth() == 0) {
            other.limit = other.cursor;
        }
    }
    if (!debugged) {
        lane.stopped_at = {};
    }
    core.running = &lane;
    core.skipped = 0;
    core.run.limit = std::min<std::uint64_t>(lane.end_of_run(), before + turn.events);
    core.run.popped = lane.popped.address();
    const OnExit finish{[&] {
        core.interrupt();
        core.run.current = nullptr;
        core.running = nullptr;
        core.scheduler.count(turn.priority, lane.popped.get() - before - core.skipped);
    }};
    if (under_hooks) {
        return run_observed(core, turn.priority, debugged);
    }
    run_records(core, first.at);
    return std::nullopt;
}

StopReason dispatch(Core& core, Duration budget, bool debugged) {
    const bool timed = budget > Duration::zero();
    const Duration start = timed ? core.budget_clock() : Duration{};
    while (!core.closed.load(std::memory_order_relaxed)) {
        Scheduler::Turn turn = core.scheduler.next(waiting(core));
        if (turn.events == 0) {
            if (core.depth() != 0) {
                return StopReason::cap;
            }
            // What other threads posted meanwhile, such as a job that a handler waited for, can use the rest of the
            // cap.
            core.collect_inbox();
            if (core.depth() == 0) {
                break;
            }
            continue;
        }
        if (timed) {
            if (core.scheduler.out_of_time(budget, core.budget_clock() - start)) {
                return StopReason::budget;
            }
            turn.events = 1;
        }
        if (const auto reason = run(core, turn, debugged)) {
            return *reason;
        }
        if (core.untidy) {
            core.tidy_subscribers();
        }
    }
    return StopReason::empty;
}

void end_frame(Core& core, DrainStats& stats, Duration budget) {
    stats.dispatched = core.scheduler.dispatched();
    stats.unheard = core.unheard;
    stats.remaining = core.depth();
    core.scheduler.end_drain(waiting(core));
    core.frame_id = FrameId{raw(core.frame_id) + 1};
    for (Lane& lane : core.lanes) {
        lane.begin_frame(core.frame_id);
    }
    core.share_out_room();
    if (core.observed()) {
        Frames oldest;
        for (Lane& lane : core.lanes) {
            if (lane.depth() != 0) {
                lane.front();
                oldest = std::max(oldest, Frames{raw(core.frame_id) - raw(lane.head_frame)});
            }
        }
        core.hooks->drain_ended({.budget = budget,
                                 .cap = core.scheduler.cap,
                                 .dispatched = stats.dispatched,
                                 .remaining = stats.remaining,
                                 .oldest_wait = oldest,
                                 .passed_over = core.scheduler.passed_over,
                                 .stopped = stats.stopped});
    }
    core.draining = false;
    if (stats.remaining != 0) {
        core.compact_if_mostly_dead();
    }
    if (core.untidy) {
        tidy(core);
    }
}

} // namespace

DrainStats Core::drain() {
    if (!check_thread("Bus::drain")) {
        return {.stopped = StopReason::refused};
    }
    if (delivering()) {
        report(ErrorKind::nested_drain, {},
               "drain was called from a handler, and refused. Call it once a frame, from the game loop");
        return {.remaining = depth(), .stopped = StopReason::refused};
    }
    const bool debugged = EVSCOPE_INSTRUMENT != 0 && hooked && hooks->drain_starting();
    const Duration budget = time_budget.load(std::memory_order_relaxed);
    DrainStats stats{.stopped = StopReason::exception};
    {
        draining = true;
        unheard = 0;
        scheduler.begin_drain(max_per_frame.load(std::memory_order_relaxed));
        const OnExit finish{[&] { end_frame(*this, stats, budget); }};
        collect_inbox();
        ++drains_begun;
        if (!frame_timers.empty() || !clock_timers.empty()) {
            fire_due_timers();
        }
        if (observed()) {
            hooks->drain_began();
        }
        stats.stopped = dispatch(*this, budget, debugged);
    }
    return stats;
}

} // namespace evscope::detail
