#include "replay.hpp"

#include <algorithm>
#include <utility>

namespace evscope::analysis {
namespace {

/// A replay may post this many times what the game did, and this many more, before it counts as running away.
constexpr std::uint64_t runaway_factor = 8;
constexpr std::uint64_t runaway_margin = 1'000'000;

/// Whether a debugger, and no setting, ended the drain.
constexpr bool is_held(StopReason reason) noexcept {
    return reason == StopReason::held || reason == StopReason::breakpoint;
}

} // namespace

Replay::Replay(const Recording& recording, const WhatIf& what_if, const AdvisorGoal& goal)
    : recording_{recording}, what_if_{what_if}, goal_{goal}, categories_(recording.categories.size()),
      key_waits_(recording.keys + 1),
      capacity_{recording.settings.capacity > 0 ? recording.settings.capacity : UINT64_MAX},
      next_arrival_{recording.waiting}, max_work_{recording.arrivals.size() * runaway_factor + runaway_margin} {
    const bool as_recorded = !what_if.cap;
    for (std::size_t i = 0; i < categories_.size(); ++i) {
        const RecordedCategory& recorded = recording.categories[i];
        const auto id = static_cast<CategoryId>(i);
        Category& category = categories_[i];
        category.limit = as_recorded ? recorded.first_limit : recorded.limit;
        category.priority = id == what_if.lowered ? Priority::low : as_recorded ? std::nullopt : recorded.new_priority;
        category.coalesced = id == what_if.coalesced;
        category.watched = id != what_if.unwatched;
        if (recorded.loses_waiting) {
            category.places = std::make_unique<std::deque<Place>>();
        }
    }
    if (as_recorded) {
        scheduler_.passed_over = recording.passed_over;
    }
    for (std::uint32_t i = 0; i < recording.waiting; ++i) {
        if (const Arrival& arrival = recording.arrivals[i]; as_recorded || arrival.timing == 0) {
            enqueue(i, arrival.key, arrival.timing);
        }
    }
    depths_.reserve(recording.frames.size());
}

Scheduler::Waiting Replay::waiting() const noexcept {
    return {lanes_[0].waiting > 0, lanes_[1].waiting > 0, lanes_[2].waiting > 0};
}

inline void Replay::enqueue(std::uint32_t index, std::uint32_t key, std::uint32_t age, std::uint32_t count) {
    const Arrival& arrival = recording_.arrivals[index];
    Category& category = categories_[arrival.category];
    const std::size_t lane_index = raw(category.priority.value_or(arrival.priority));
    Lane& lane = lanes_[lane_index];
    lanes_changed_ |= lane.waiting == 0;
    lane.waiting += count;
    if (category.places) {
        category.places->push_back({lane_index, lane.erased + lane.entries.size()});
    }
    lane.entries.push_back({index, key, clock_ - age, count});
    key_waits_[key] = 1;
    category.waiting += count;
    depth_ += count;
}

inline void Replay::post(std::uint32_t index) {
    const Arrival& arrival = recording_.arrivals[index];
    Category& category = categories_[arrival.category];
    ++work_;
    std::uint32_t key = arrival.key;
    if (category.coalesced) {
        key = owner_keys_.try_emplace(arrival.owner, key_waits_.size()).first->second;
        key_waits_.resize(std::max<std::size_t>(key_waits_.size(), key + 1));
    }
    if (key != 0 && key_waits_[key] != 0) {
        ++result_.estimate.coalesced;
        return;
    }
    const bool at_limit = category.limit.events > 0 && category.waiting >= category.limit.events;
    if (at_limit && category.limit.overflow == Overflow::drop_oldest) {
        drop_oldest(category);
    } else if (at_limit || depth_ >= capacity_) {
        ++result_.estimate.dropped;
        return;
    }
    enqueue(index, key, 0);
}

/// Posts up to `most` arrivals from `index` on at once, if nothing can befall any of them alone. Returns how many.
std::uint32_t Replay::post_stretch(std::uint32_t index, std::uint32_t most) {
    const std::uint32_t count = std::min(recording_.stretch_from(index).length, most);
    const Category& category = categories_[recording_.arrivals[index].category];
    if (count == 1 || category.places || category.coalesced || depth_ + count > capacity_ ||
        (category.limit.events > 0 && category.waiting + count > category.limit.events)) {
        post(index);
        return 1;
    }
    work_ += count;
    enqueue(index, 0, 0, count);
    return count;
}

void Replay::drop_oldest(Category& category) {
    const Place place = category.places->front();
    category.places->pop_front();
    Entry& entry = lanes_[place.lane].entries[place.index - lanes_[place.lane].erased];
    entry.arrival = no_arrival;
    key_waits_[entry.key] = 0;
    lanes_changed_ |= --lanes_[place.lane].waiting == 0;
    --category.waiting;
    --depth_;
    ++result_.estimate.dropped;
}

void Replay::post_children(std::uint32_t first) {
    for (std::uint32_t child = first; child != no_arrival; child = recording_.arrivals[child].next_sibling) {
        const Arrival& arrival = recording_.arrivals[child];
        if (!arrival.timer) {
            post(child);
        } else if (++work_; frame_ + arrival.timing < recording_.frames.size()) {
            timers_[frame_ + arrival.timing].push_back({child, frame_});
        }
    }
}

void Replay::settle_waits() {
    if (run_length_ > 0) {
        waits_.add(run_wait_, run_length_);
        result_.estimate.late += run_wait_ > goal_.wait.count ? run_length_ : 0;
        run_length_ = 0;
    }
}

inline void Replay::count_wait(std::uint32_t wait, std::uint32_t events) {
    if (wait != run_wait_) {
        settle_waits();
        run_wait_ = wait;
    }
    run_length_ += events;
}

Duration Replay::cost_of(std::uint32_t first, std::uint32_t count) const noexcept {
    const Stretch& stretch = recording_.stretch_from(first);
    const std::uint32_t rest = count < stretch.length ? recording_.stretch_from(first + count).cost : 0;
    return Duration{stretch.cost - rest} + recording_.overhead * count;
}

/// Handles up to `most` events of the lane's first entry, and at least one. Returns how many.
inline std::uint32_t Replay::dispatch(std::size_t lane_index, std::uint64_t most, Duration budget, Duration& spent) {
    Lane& lane = lanes_[lane_index];
    while (lane.entries[lane.head].arrival == no_arrival) {
        ++lane.head;
    }
    Entry& entry = lane.entries[lane.head];
    const std::uint32_t first = entry.arrival;
    auto count = static_cast<std::uint32_t>(std::min<std::uint64_t>(entry.count, most));
    while (count > 1 && budget > Duration::zero() && spent + cost_of(first, count - 1) >= budget) {
        count /= 2;
    }
    spent += cost_of(first, count);

    const Arrival& arrival = recording_.arrivals[first];
    Category& category = categories_[arrival.category];
    if (category.places) {
        category.places->erase(std::ranges::find(*category.places, Place{lane_index, lane.erased + lane.head}));
    }
    if (category.watched) {
        count_wait(clock_ - entry.posted, count);
    }
    key_waits_[entry.key] = 0;
    entry.arrival += count;
    entry.count -= count;
    lane.head += entry.count == 0 ? 1 : 0;
    lane.waiting -= count;
    lanes_changed_ |= lane.waiting == 0;
    category.waiting -= count;
    depth_ -= count;

    const Arrival* const behaviour = recording_.behaviour_of(arrival);
    if (behaviour != nullptr && behaviour->first_child != no_arrival && frame_ < recording_.frames.size() &&
        work_ <= max_work_) {
        post_children(behaviour->first_child);
    }
    return count;
}

/// Posts from other threads, and from handlers that are not replayed, came once so many events had begun.
void Replay::post_during_drain(std::uint32_t end, std::uint64_t begun) {
    while (next_arrival_ < end) {
        const Arrival& arrival = recording_.arrivals[next_arrival_];
        if (arrival.child) {
            next_arrival_ = std::min(next_arrival_ + recording_.stretch_from(next_arrival_).length, end);
        } else if (arrival.timer || arrival.timing <= begun) {
            post(next_arrival_++);
        } else {
            return;
        }
    }
}

Duration Replay::drain(std::uint64_t cap, std::uint64_t most, Duration budget, std::uint32_t end) {
    Duration spent{};
    scheduler_.begin_drain(cap);
    while (scheduler_.dispatched() < most && !scheduler_.out_of_time(budget, spent)) {
        const Scheduler::Turn turn = scheduler_.next(waiting());
        std::uint64_t left = std::min<std::uint64_t>(turn.events, most - scheduler_.dispatched());
        if (left == 0) {
            break;
        }
        lanes_changed_ = false;
        do {
            std::uint64_t together = left;
            if (next_arrival_ < end) {
                const std::uint64_t phase = recording_.arrivals[next_arrival_].timing;
                together =
                    std::clamp<std::uint64_t>(phase - std::min<std::uint64_t>(phase, scheduler_.dispatched()), 1, left);
            }
            const std::uint32_t count = dispatch(raw(turn.priority), together, budget, spent);
            scheduler_.count(turn.priority, count);
            left -= count;
            if (next_arrival_ < end) {
                post_during_drain(end, scheduler_.dispatched());
            }
        } while (left > 0 && !lanes_changed_ && !scheduler_.out_of_time(budget, spent));
    }
    scheduler_.end_drain(waiting());
    for (Lane& lane : lanes_) {
        if (lane.head > lane.entries.size() / 2) {
            lane.entries.erase(lane.entries.begin(), lane.entries.begin() + static_cast<std::ptrdiff_t>(lane.head));
            lane.erased += std::exchange(lane.head, 0);
        }
    }
    result_.cap_bound |= depth_ > 0 && scheduler_.dispatched() == cap;
    return spent;
}

void Replay::clear_up_to(std::uint32_t arrival) {
    for (; next_clear_ < recording_.clears.size(); ++next_clear_) {
        const Clear& clear = recording_.clears[next_clear_];
        if (clear.frame > frame_ || (clear.frame == frame_ && clear.after >= arrival)) {
            return;
        }
        while (categories_[clear.category].waiting > 0) {
            drop_oldest(categories_[clear.category]);
        }
    }
}

/// Timers come due in the order in which they were set, whether the game or a handler set them. One that is due in
/// the frame in which it was recorded keeps its recorded place.
void Replay::start_timers(std::uint32_t before) {
    const std::uint32_t first = frame_ == 0 ? 0 : recording_.frames[frame_ - 1].end;
    for (; !due_.empty(); due_.pop_front()) {
        const Timer timer = due_.front();
        if (before != no_arrival) {
            const Arrival& next = recording_.arrivals[before];
            const bool on_time = timer.arrival >= first && timer.arrival < recording_.frames[frame_].end;
            if (on_time ? timer.arrival > before : !next.timer || frame_ - timer.set <= next.timing) {
                return;
            }
        }
        post(timer.arrival);
    }
}

void Replay::post_before_drain(std::uint32_t end) {
    if (!timers_.empty() && timers_.begin()->first == frame_) {
        due_ = std::move(timers_.begin()->second);
        timers_.erase(timers_.begin());
    }
    const bool clears = next_clear_ < recording_.clears.size() && recording_.clears[next_clear_].frame <= frame_;
    while (next_arrival_ < end) {
        const Arrival& arrival = recording_.arrivals[next_arrival_];
        if (!arrival.timer && arrival.timing > 0) {
            break;
        }
        if (clears) {
            clear_up_to(next_arrival_);
        }
        if (!arrival.child && !due_.empty()) {
            start_timers(next_arrival_);
        }
        next_arrival_ += arrival.child ? 1 : post_stretch(next_arrival_, clears ? 1 : end - next_arrival_);
    }
    clear_up_to(next_arrival_);
    for (; !what_if_.cap && next_limit_change_ < recording_.limit_changes.size() &&
           recording_.limit_changes[next_limit_change_].frame == frame_;
         ++next_limit_change_) {
        const LimitChange& change = recording_.limit_changes[next_limit_change_];
        categories_[change.category].limit = change.limit;
    }
    start_timers(no_arrival);
}

void Replay::play_frame() {
    const auto& [end, recorded] = recording_.frames[frame_];
    post_before_drain(end);
    // What no setting decided is replayed as it happened; and so is a budget, since only the real clock can tell.
    const bool as_it_happened = is_held(recorded.stopped) || recorded.stopped == StopReason::exception ||
                                (!what_if_.cap && recorded.stopped == StopReason::budget);
    const Duration time = drain(what_if_.cap.value_or(recorded.cap), as_it_happened ? recorded.dispatched : UINT64_MAX,
                                what_if_.budget, end);
    post_during_drain(end, UINT64_MAX);
    clear_up_to(no_arrival);

    // A drain counts once for each of its events. Otherwise a higher cap would seem cheaper, by packing a burst into so
    // few drains that they fall outside the percentile.
    if (const std::size_t events = scheduler_.dispatched(); events > 0) {
        drain_times_.add(static_cast<std::uint64_t>(time.count()), events);
        in_slow_drains_ += goal_.drain_time > Duration::zero() && time > goal_.drain_time ? events : 0;
    }
    depths_.push_back(depth_);
    result_.estimate.dispatched += scheduler_.dispatched();
    result_.estimate.max_depth = std::max(result_.estimate.max_depth, depth_);
    result_.mismatched_frames += depth_ != recorded.remaining ? 1 : 0;
    clock_ += what_if_.cap && is_held(recorded.stopped) ? 0 : 1;
    ++frame_;
}

bool Replay::advance(std::uint64_t slice) {
    const std::uint64_t last_cap = what_if_.cap.value_or(recording_.settings.max_per_frame);
    for (std::uint64_t done = 0; done < slice; done += 1 + scheduler_.dispatched()) {
        result_.runaway = work_ > max_work_;
        if (frame_ < recording_.frames.size() && !result_.runaway) {
            const std::uint64_t before = work_;
            play_frame();
            done += work_ - before;
        } else if (depth_ > 0 && !result_.runaway) {
            const std::uint64_t cap = std::max<std::uint64_t>(last_cap, 1);
            drain(cap, cap, what_if_.budget, 0);
            ++clock_;
        } else {
            settle_waits();
            return true;
        }
    }
    return false;
}

/// Whether the least depth rises from each third of the frames to the next: bursts that clear leave it flat.
bool Replay::backlog_only_grows() const {
    const auto third = static_cast<std::ptrdiff_t>(depths_.size() / 3);
    const auto least = [&](int part) {
        return *std::min_element(depths_.end() - (3 - part) * third, depths_.end() - (2 - part) * third);
    };
    return third > 1 && least(0) < least(1) && least(1) < least(2);
}

Replayed Replay::result() const {
    Replayed out = result_;
    Estimate& estimate = out.estimate;
    out.waited = waits_.count();
    estimate.max_per_frame = what_if_.cap.value_or(recording_.settings.max_per_frame);
    estimate.time_budget = what_if_.budget;
    estimate.final_depth = depths_.empty() ? 0 : depths_.back();
    estimate.keeps_up = !out.runaway && !backlog_only_grows() && (estimate.max_per_frame > 0 || out.waited == 0);
    estimate.worst_wait = {waits_.max()};
    estimate.mean_wait = waits_.mean();
    estimate.worst_drain_time = Duration{drain_times_.max()};
    // A histogram rounds a percentile up to the top of its bucket; the exact counts say which side of the goal it is.
    estimate.wait = {waits_.percentile(goal_.percentile)};
    if (out.waited - estimate.late >= percentile_rank(out.waited, goal_.percentile)) {
        estimate.wait = std::min(estimate.wait, goal_.wait);
    }
    estimate.drain_time = Duration{drain_times_.percentile(goal_.percentile)};
    estimate.meets_time =
        estimate.dispatched - in_slow_drains_ >= percentile_rank(estimate.dispatched, goal_.percentile);
    if (estimate.meets_time && goal_.drain_time > Duration::zero()) {
        estimate.drain_time = std::min(estimate.drain_time, goal_.drain_time);
    }
    return out;
}

} // namespace evscope::analysis
