// One frame's drain: which events go, in what order, and why it stops.
#include "core.hpp"

namespace evscope::detail {
namespace {

Scheduler::Waiting waiting(const Core& core) noexcept {
    return {core.lanes[0].depth() != 0, core.lanes[1].depth() != 0, core.lanes[2].depth() != 0};
}

/// The hot loop: records of one chunk, straight to their targets, until `run_limit` or an interruption. The next
/// target is loaded before the current call, so that a mispredicted call is not followed by two dependent loads.
EVSCOPE_NOINLINE void run_records(Core& core, Lane& lane, std::byte* record) {
    const Target* const targets = core.targets.data();
    std::uint64_t popped = lane.popped.get();
    auto header = load<RecordHeader>(record);
    Target target = targets[header.slot];
    const std::uint64_t last = core.run_limit;
    while (true) {
        core.current = record;
        lane.popped.set(++popped);
        const std::byte* const payload = record + sizeof header;
        if (popped == last) [[unlikely]] {
            target.call(target.context, payload);
            return;
        }
        record += header.size;
        header = load<RecordHeader>(record);
        const Target now = std::exchange(target, targets[header.slot]);
        now.call(now.context, payload);
        if (core.run_limit == 0) [[unlikely]] {
            return;
        }
    }
}

/// Handles up to `turn.events` events, and at least one, with no observer.
void run(Core& core, Scheduler::Turn turn) {
    Lane& lane = core.lane(turn.priority);
    const Record first = lane.front();
    const std::uint64_t before = lane.popped.get();
    for (Lane& other : core.lanes) {
        if (&other != &lane && other.depth() == 0) {
            other.limit = other.cursor;
        }
    }
    core.running = &lane;
    core.skipped = 0;
    core.run_limit = std::min<std::uint64_t>(lane.end_of_run(), before + turn.events);
    const OnExit finish{[&] {
        core.interrupt();
        core.current = nullptr;
        core.running = nullptr;
        core.scheduler.count(turn.priority, lane.popped.get() - before - core.skipped);
    }};
    run_records(core, lane, first.at);
}

/// Handles one event under the hooks, unless they object.
std::optional<StopReason> step(Core& core, Priority priority, bool debugged) {
    Lane& lane = core.lane(priority);
    const Record record = lane.front();
    const Frames wait{raw(core.frame_id) - raw(lane.head_frame)};
    if (debugged) {
        if (const auto reason =
                core.hooks->objection(record.ticket(), core.peek(record).view(priority), wait, core.depth())) {
            return reason;
        }
    }
    lane.pop(record);
    core.scheduler.count(priority, 1);
    Event event = core.take(record);
    core.deliver(event, &record.ticket(), wait, true);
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
        if (!core.observed()) {
            run(core, turn);
        } else if (const auto reason = step(core, turn.priority, debugged)) {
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
        if (!frame_timers.entries.empty() || !clock_timers.entries.empty()) {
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
