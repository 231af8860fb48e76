// Delayed posts.
#include "core.hpp"

namespace evscope {
namespace detail {
namespace {

using Phase = TimerState::Phase;

void fire(Core& core, TimerHeap& heap, std::int64_t now) {
    while (TimerState* const timer = heap.pop_due(now)) {
        timer->scheduled = false;
        if (timer->leave_pending(Phase::fired)) {
            core.accept(Event{std::move(timer->parcel)}, {timer->posting(core.frame_id)});
        } else {
            core.discard_cancelled(*timer);
        }
        timer->release();
    }
}

} // namespace

void TimerHeap::push(std::int64_t due, TimerState* timer) {
    Tail& tail = tail_of(due);
    if (tail.last != nullptr && tail.due == due) {
        tail.last->next = timer;
    } else {
        chains_.push_back({due, chains_begun_++, timer});
        std::ranges::push_heap(chains_, later);
    }
    tail = {due, timer};
    ++size_;
}

TimerState* TimerHeap::pop_due(std::int64_t now) noexcept {
    if (chains_.empty() || chains_.front().due > now) {
        return nullptr;
    }
    Chain& chain = chains_.front();
    TimerState* const timer = std::exchange(chain.first, chain.first->next);
    if (chain.first == nullptr) {
        if (Tail& tail = tail_of(chain.due); tail.last == timer) {
            tail = {};
        }
        std::ranges::pop_heap(chains_, later);
        chains_.pop_back();
    }
    --size_;
    cancelled_ -= timer->parcel.head() == nullptr ? 1 : 0;
    return timer;
}

void TimerHeap::note_cancelled() noexcept {
    if (++cancelled_ * 2 > size_) {
        release_spent();
    }
}

void TimerHeap::release_spent() noexcept {
    tails_ = {};
    for (Chain& chain : chains_) {
        for (TimerState** link = &chain.first; *link != nullptr;) {
            if ((*link)->parcel.head() == nullptr) {
                std::exchange(*link, (*link)->next)->release();
                --size_;
            } else {
                link = &(*link)->next;
            }
        }
    }
    std::erase_if(chains_, [](const Chain& chain) { return chain.first == nullptr; });
    std::ranges::make_heap(chains_, later);
    cancelled_ = 0;
}

void Core::schedule(TimerState* timer) {
    if (closed || timer->phase != Phase::pending) {
        timer->leave_pending(Phase::cancelled);
        discard_cancelled(*timer);
        timer->release();
        return;
    }
    constexpr std::uint64_t never = std::uint64_t{1} << 62U;
    const auto delay = static_cast<std::int64_t>(std::min(timer->delay.amount, never));
    timer->set_in = frame_id;
    timer->scheduled = true;
    if (timer->delay.in_frames) {
        frame_timers.push(drains_begun + delay, timer);
    } else {
        clock_timers.push(timer_clock().count() + delay, timer);
    }
}

void Core::fire_due_timers() {
    fire(*this, frame_timers, drains_begun - 1);
    if (!clock_timers.empty()) {
        fire(*this, clock_timers, timer_clock().count());
    }
}

void Core::discard_cancelled(TimerState& timer) {
    if (timer.parcel.head() == nullptr) {
        return;
    }
    const Event event{std::move(timer.parcel)};
    if (observed()) {
        Ticket ticket;
        hooks->posted(ticket, event.view(event.channel.priority), timer.posting(frame_id));
        hooks->ended(ticket.id, event.channel.id, Outcome::cancelled, EventId::none);
    }
    if (std::exchange(timer.scheduled, false)) {
        (timer.delay.in_frames ? frame_timers : clock_timers).note_cancelled();
    }
}

TimerState* post_later(ParcelRef parcel, Delay delay, const Origin& origin) {
    Core& core = channel_of(*parcel->channel).core;
    auto* const timer = new TimerState{.holders = 2,
                                       .core = CoreRef{&core},
                                       .parcel = std::move(parcel),
                                       .delay = delay,
                                       .owner_name = std::string{origin.owner.name},
                                       .origin = origin};
    timer->origin.owner.name = timer->owner_name;
    if (core.on_thread()) {
        core.collect_inbox();
        timer->cause = core.observed() ? core.hooks->current_event() : EventId::none;
        core.schedule(timer);
        return timer;
    }
    timer->thread = this_thread();
    if (!core.request(Envelope::Kind::timer, timer)) {
        --timer->holders;
        timer->phase = Phase::cancelled;
        timer->parcel = {};
    }
    return timer;
}

} // namespace detail

Timer::Timer(const Timer& other) noexcept : state_{other.state_ != nullptr ? other.state_->share() : nullptr} {}

Timer::~Timer() {
    if (state_ != nullptr) {
        state_->release();
    }
}

bool Timer::cancel() noexcept {
    if (state_ == nullptr || !state_->leave_pending(detail::Phase::cancelled)) {
        return false;
    }
    // The payload that is about to be destroyed may own this handle.
    const Timer keep{*this};
    detail::TimerState& timer = *keep.state_;
    detail::Core& core = *timer.core.get();
    if (core.on_thread()) {
        core.discard_cancelled(timer);
    } else if (!core.request(detail::Envelope::Kind::cancel, timer.share())) {
        --timer.holders;
    }
    return true;
}

bool Timer::pending() const noexcept {
    return state_ != nullptr && state_->phase == detail::Phase::pending;
}

} // namespace evscope
