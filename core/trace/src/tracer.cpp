#include "tracer.hpp"

#include <algorithm>

namespace evscope::detail {

bool Tracer::on_idle_bus_thread() {
    const std::lock_guard lock{mutex_};
    return bus_ != nullptr && bus_->available() && !attending_;
}

void Tracer::attach(const std::shared_ptr<Tap>& tap) {
    bool bus_gone = false;
    {
        const std::lock_guard lock{mutex_};
        bus_gone = bus_ == nullptr;
        if (!bus_gone) {
            arrivals_.push_back(tap);
            attention_ = true;
        }
    }
    if (bus_gone) {
        tap->finish(true);
    } else if (on_idle_bus_thread()) {
        attend();
    }
}

void Tracer::detach(Tap& tap) {
    poll();
    tap.finish(false);
    {
        const std::lock_guard lock{mutex_};
        std::erase_if(arrivals_, [&](const auto& arrival) { return arrival.get() == &tap; });
    }
    attention_ = true;
    poll();
}

void Tracer::poll() {
    if (on_idle_bus_thread()) {
        attend();
        flush();
    }
}

void Tracer::attend() {
    if (!attention_.load(std::memory_order_relaxed) || attending_ || !attention_.exchange(false)) {
        return;
    }
    attending_ = true;
    std::vector<std::shared_ptr<Tap>> arrivals;
    {
        const std::lock_guard lock{mutex_};
        arrivals.swap(arrivals_);
    }
    if (!arrivals.empty()) {
        welcome(arrivals);
    }
    for (const std::shared_ptr<Tap>& tap : std::vector{taps_}) {
        // Finished is read first, so that what a departing observer asked for last is still done.
        const bool finished = tap->finished();
        apply_commands(*tap);
        if (finished) {
            debugger_.forget(*tap, *bus_);
            flush();
            std::erase(taps_, tap);
            update_level();
        }
    }
    attending_ = false;
}

void Tracer::update_level() {
    tracing_ = std::ranges::any_of(taps_, [](const auto& tap) { return tap->level() == Level::trace; });
    bus_->set_level(taps_.empty() ? std::nullopt : std::optional{tracing_ ? Level::trace : Level::counters});
}

void Tracer::welcome(const std::vector<std::shared_ptr<Tap>>& arrivals) {
    flush();
    const std::vector<std::shared_ptr<Tap>> earlier = taps_;
    taps_.insert(taps_.end(), arrivals.begin(), arrivals.end());
    update_level();
    Batch snapshot = take_snapshot(*bus_);
    if (!snapshot.sites.empty()) {
        const auto new_sites = std::make_shared<const Batch>(Batch{.frame = snapshot.frame, .sites = snapshot.sites});
        for (const auto& tap : earlier) {
            tap->offer(new_sites);
        }
    }
    names_.list_all(snapshot);
    for (const auto& tap : arrivals) {
        auto first = std::make_shared<Batch>(tap->level() == Level::trace ? snapshot : snapshot.without_events());
        first->gap = false;
        first->source = {
            name_, tap->read_only() ? Capabilities{false, false, false, false, false, false} : bus_->capabilities(),
            tap->level()};
        tap->offer(first);
    }
}

void Tracer::apply_commands(Tap& tap) {
    constexpr std::size_t most_notices = 64;
    const Tap::Commands commands = tap.take_commands();
    Batch replies{.frame = bus_->frame()};
    for (const Command& command : commands.accepted) {
        if (auto refusal = debugger_.apply(tap, command, *bus_); refusal && replies.notices.size() < most_notices) {
            replies.notices.push_back({NoticeKind::rejected, std::move(*refusal)});
        }
    }
    if (commands.rejected != 0) {
        replies.notices.push_back(
            {NoticeKind::rejected, std::to_string(commands.rejected) + " commands were dropped, as " +
                                       std::to_string(Tap::max_commands) + " were already waiting."});
    }
    if (!replies.notices.empty()) {
        tap.offer(std::make_shared<const Batch>(std::move(replies)));
    }
}

void Tracer::resume_after_gaps() {
    const auto wants = [](const auto& tap) { return tap->wants_snapshot(); };
    if (std::ranges::none_of(taps_, wants) || clock_.now() < next_resume_) {
        return;
    }
    flush();
    const Timestamp start = clock_.now();
    Batch whole = take_snapshot(*bus_);
    batch_.sites = whole.sites;
    const auto backlog = std::make_shared<const Batch>(Batch{.frame = whole.frame,
                                                             .snapshot = true,
                                                             .backlog = std::move(whole.backlog),
                                                             .payloads = std::move(whole.payloads)});
    for (const auto& tap : taps_) {
        if (wants(tap)) {
            tap->offer(backlog);
        }
    }
    // A snapshot of a long queue takes long, so it may have only a small share of the game's time.
    constexpr int rest_per_work = 20;
    constexpr std::size_t short_queue = 10'000;
    const Timestamp end = clock_.now();
    next_resume_ = backlog->backlog.size() > short_queue ? end + (end - start) * rest_per_work : Timestamp{};
}

bool Tracer::drain_starting() {
    attend();
    return !taps_.empty() && debugger_.begin_drain();
}

std::optional<StopReason> Tracer::objection(const Ticket& ticket, const EventView& event, Frames wait,
                                            std::size_t depth, bool again) {
    const Debugger::Verdict verdict = debugger_.next_event();
    if (verdict == Debugger::Verdict::hold) {
        return StopReason::held;
    }
    if (verdict == Debugger::Verdict::step || again || !debugger_.has_breakpoints()) {
        return std::nullopt;
    }
    scratch_.clear();
    event.payload.write(scratch_);
    const CategoryRecord& category = categories_[raw(event.category)];
    EventFacts facts;
    facts.category = category.name;
    facts.owner = ticket.owner;
    facts.owner_name = names_.name_of(ticket.owner);
    if (const SiteRecord* const site = names_.find(ticket.site)) {
        facts.file = site->file;
        facts.line = site->line;
    }
    facts.id = ticket.id;
    facts.frame = FrameId{raw(bus_->frame()) - wait.count};
    facts.wait = wait;
    facts.depth = depth;
    facts.method = ticket.method;
    facts.priority = event.priority;
    facts.schema = event.untyped ? &message_schema() : &category.schema;
    facts.payload = scratch_.bytes();
    const std::string* const filter = debugger_.break_at(facts, *bus_);
    if (filter == nullptr) {
        return std::nullopt;
    }
    batch_.notices.push_back(
        {NoticeKind::breakpoint, "Stopped before " + category.name + ", which matches: " + *filter, ticket.id});
    return StopReason::breakpoint;
}

void Tracer::drain_ended(DrainRecord drain) {
    end_drain(drain);
    debugger_.end_drain();
    publish(FrameId{raw(bus_->frame()) - 1});
    resume_after_gaps();
}

void Tracer::flush() {
    publish(bus_->frame());
}

void Tracer::publish(FrameId frame) {
    if (taps_.empty()) {
        return;
    }
    bus_->report_changes();
    if (const BatchPtr batch = seal(frame)) {
        for (const auto& tap : taps_) {
            tap->offer(batch);
        }
    }
}

void Tracer::closing() {
    flush();
    {
        const std::lock_guard lock{mutex_};
        bus_ = nullptr;
        taps_.insert(taps_.end(), arrivals_.begin(), arrivals_.end());
        arrivals_.clear();
    }
    for (const auto& tap : std::exchange(taps_, {})) {
        tap->finish(true);
    }
}

} // namespace evscope::detail
