#include "waiting_list.hpp"

#include <evscope/scheduler.hpp>

namespace evscope::modelling {

void WaitingList::sweep(const EventStore& events) {
    std::vector<EventId> kept;
    for (std::size_t lane = 0; lane < priority_count; ++lane) {
        std::deque<EventId>& ids = lanes_[lane];
        for (; ended_[lane] > 0 && !ids.empty(); ids.pop_front()) {
            const StoredEvent* const event = events.find(ids.front());
            if (event != nullptr && event->listed) {
                kept.push_back(ids.front());
            } else if (event != nullptr) {
                --ended_[lane];
            }
        }
        ids.insert(ids.begin(), kept.begin(), kept.end());
        kept.clear();
        ended_[lane] = 0;
    }
    size_ = lanes_[0].size() + lanes_[1].size() + lanes_[2].size();
}

void WaitingList::lose_all(EventStore& events, FrameId frame) {
    for (std::deque<EventId>& ids : lanes_) {
        for (const EventId id : ids) {
            if (StoredEvent* const event = events.find(id)) {
                events.end_wait(id, *event, frame);
            }
        }
        ids.clear();
    }
    size_ = 0;
}

void WaitingList::plan(const SettingsRecord& settings, const FrameInfo* last, std::uint64_t depth) {
    const DrainRecord drain = last != nullptr ? last->drain.value_or(DrainRecord{}) : DrainRecord{};
    info_ = {.known = size_ == depth, .depth = depth, .oldest_wait = depth > 0 ? drain.oldest_wait : Frames{}};
    order_.clear();
    if (info_.known) {
        info_.listed = depth;
        info_.by_priority = {lanes_[0].size(), lanes_[1].size(), lanes_[2].size()};
    }

    std::uint64_t reach = std::min(settings.max_per_frame, depth);
    if (settings.time_budget > Duration::zero() && drain.time > Duration::zero() && drain.dispatched > 0) {
        const std::uint64_t each = std::max<std::uint64_t>(nanoseconds(drain.time) / drain.dispatched, 1);
        reach = std::min(reach, (nanoseconds(settings.time_budget) + each - 1) / each);
    }
    info_.next_drain = settings.held ? 0 : reach;

    Scheduler scheduler{.passed_over = drain.passed_over};
    scheduler.begin_drain(settings.max_per_frame);
    const auto left = [&](std::size_t lane) { return info_.by_priority[lane] - scheduler.served[lane]; };
    while (info_.known && scheduler.dispatched() < reach) {
        const Scheduler::Turn turn = scheduler.next({left(0) > 0, left(1) > 0, left(2) > 0});
        const std::size_t lane = raw(turn.priority);
        const auto count = std::min<std::uint64_t>({turn.events, left(lane), reach - scheduler.dispatched()});
        order_.push_back({lane, scheduler.served[lane], count});
        scheduler.count(turn.priority, count);
    }
    for (std::size_t lane = 0; lane < priority_count; ++lane) {
        order_.push_back({lane, scheduler.served[lane], left(lane)});
    }
}

EventId WaitingList::at(std::uint64_t index) const noexcept {
    for (const Stretch& stretch : order_) {
        if (index < stretch.count) {
            return lanes_[stretch.lane][stretch.first + index];
        }
        index -= stretch.count;
    }
    return EventId::none;
}

std::optional<std::uint64_t> WaitingList::position(EventId id, Priority priority) const noexcept {
    const std::deque<EventId>& ids = lanes_[raw(priority)];
    auto place = std::ranges::lower_bound(ids, id);
    if (place == ids.end() || *place != id) {
        place = std::ranges::find(ids, id); // A snapshot need not list ids in rising order.
    }
    const auto in_lane = static_cast<std::uint64_t>(place - ids.begin());
    std::uint64_t before = 0;
    for (const Stretch& stretch : order_) {
        if (stretch.lane == raw(priority) && in_lane - stretch.first < stretch.count) {
            return before + in_lane - stretch.first;
        }
        before += stretch.count;
    }
    return std::nullopt;
}

} // namespace evscope::modelling
