#include "scribe.hpp"

#include <algorithm>

namespace evscope::detail {
namespace {

/// A frame with more records of one kind than this is handed over in parts.
constexpr std::size_t records_per_batch = std::size_t{1} << 15U;
constexpr std::size_t payload_bytes_per_batch = std::size_t{4} << 20U;
/// At the counters level, one delivery in this many is timed. It is prime, so as not to beat with a game's patterns.
constexpr std::uint32_t sample_period = 127;

} // namespace

void Scribe::settings_changed(const SettingsRecord& settings) {
    batch_.settings.push_back(settings);
}

void Scribe::category_changed(const CategoryRecord& category) {
    const std::size_t index = raw(category.id);
    categories_.resize(std::max(categories_.size(), index + 1));
    tallies_.resize(categories_.size());
    categories_[index] = category;
    // Declaring a category changes it several times in a row; only the outcome is news.
    if (!batch_.categories.empty() && batch_.categories.back().id == category.id && batch_.posts.empty()) {
        batch_.categories.pop_back();
    }
    batch_.categories.push_back(category);
}

void Scribe::subscriber_changed(SubscriberRecord subscriber, const Origin& origin) {
    subscriber.owner = origin.owner.id;
    subscriber.site = names_.site(origin.site, batch_);
    names_.owner(origin.owner, batch_);
    batch_.subscribers.push_back(std::move(subscriber));
}

void Scribe::mailbox_changed(const MailboxRecord& mailbox) {
    batch_.mailboxes.push_back(mailbox);
}

void Scribe::touch(CategoryId category) {
    tallies_[raw(category)].touched = true;
    touched_.push_back(category);
}

EVSCOPE_ALWAYS_INLINE void Scribe::write_post(PostRecord& record, const Ticket& ticket, const EventView& event,
                                              std::uint64_t key) {
    record.id = ticket.id;
    record.cause = ticket.cause;
    record.owner = ticket.owner;
    record.key = key;
    record.category = event.category;
    record.site = ticket.site;
    record.phase = phase_;
    record.thread = ticket.thread;
    record.method = ticket.method;
    record.priority = event.priority;
    record.untyped = event.untyped;
    const std::size_t before = payloads_.size();
    event.payload.write(payloads_);
    record.payload_size = static_cast<std::uint32_t>(payloads_.size() - before);
}

void Scribe::waiting(Ticket& ticket, const EventView& event, std::uint64_t key, FrameId posted) {
    if (ticket.id == EventId::none) {
        ticket.id = EventId{++last_event_};
    }
    CountRecord& count = counts(event.category);
    ++count.posted;
    ++count.queued;
    if (tracing_) {
        write_post(batch_.backlog.emplace_back(BacklogRecord{.posted = posted}).post, ticket, event, key);
    }
}

void Scribe::flush_if_large() {
    // Between deliveries if it can be, so that an event and its calls travel together.
    const std::size_t slack = depth_ == 0 ? 1 : 8;
    if (batch_.posts.size() >= slack * records_per_batch || payloads_.size() >= slack * payload_bytes_per_batch ||
        batch_.dispatches.size() >= slack * records_per_batch) {
        flush();
    }
}

EVSCOPE_ALWAYS_INLINE void Scribe::count_post(CategoryId category, Method method) {
    CountRecord& count = counts(category);
    if (is_immediate(method)) {
        ++count.sent;
    } else {
        ++count.posted;
        ++count.queued;
    }
}

EVSCOPE_ALWAYS_INLINE void Scribe::record_post(Ticket& ticket, const EventView& event, const Posting& posting) {
    if (batch_.posts.size() >= records_per_batch || payloads_.size() >= payload_bytes_per_batch) [[unlikely]] {
        flush_if_large();
    }
    count_post(event.category, posting.method);
    names_.owner(posting.origin.owner, batch_);
    const bool made_here = posting.thread == ThreadToken::none && posting.method != Method::post_after;
    const SiteId site = names_.site(posting.origin.site, batch_);
    const ThreadId thread = names_.thread(posting.thread);
    PostRecord& record = batch_.posts.emplace_back();
    // Both are filled from a local: to read back what was just stored in parts would stall the processor.
    const Ticket made{
        EventId{++last_event_}, made_here ? current_ : posting.cause, posting.origin.owner.id, site, thread,
        posting.method};
    ticket = made;
    write_post(record, made, event, posting.key);
}

void Scribe::posted(Ticket& ticket, const EventView& event, const Posting& posting) {
    if (tracing_) {
        record_post(ticket, event, posting);
    } else {
        ticket.method = posting.method;
        count_post(event.category, posting.method);
    }
}

void Scribe::posted_plainly(Ticket& ticket, CategoryId category, Priority priority, PayloadView payload,
                            const Origin& origin) {
    record_post(ticket, {category, priority, false, payload}, {origin});
}

void Scribe::ended(EventId event, CategoryId category, Outcome outcome, EventId survivor) {
    CountRecord& count = counts(category);
    --count.queued;
    if (outcome == Outcome::cancelled) {
        --count.posted;
        ++count.cancelled;
    } else {
        ++(outcome == Outcome::coalesced ? count.coalesced : count.dropped);
    }
    if (tracing_) {
        batch_.fates.push_back({event, outcome, survivor});
    }
}

void Scribe::refused_elsewhere(CategoryId category, std::uint64_t count) {
    counts(category).posted += count;
    counts(category).dropped += count;
}

EventId Scribe::current_event() const {
    return current_;
}

void Scribe::drain_began() {
    draining_ = true;
    drain_start_ = last_mark_ = clock_.now();
}

EVSCOPE_ALWAYS_INLINE Scribe::Delivery Scribe::begin(const Ticket& ticket, CategoryId category, Frames wait) {
    const bool queued = !is_immediate(ticket.method);
    if (queued) {
        CountRecord& count = counts(category);
        ++phase_;
        ++count.dispatched;
        --count.queued;
        count.wait_total += wait.count;
        count.wait_max = std::max(count.wait_max, wait.count);
    }
    Delivery delivery{ticket.id, std::exchange(current_, ticket.id), category, tracing_ || --until_sample_ == 0};
    if (tracing_) {
        // A queued event starts where the one before it ended, which saves a clock read.
        delivery.last_mark = queued && draining_ ? last_mark_ : clock_.now();
        delivery.dispatch = dispatches_++;
        DispatchRecord& record = batch_.dispatches.emplace_back();
        record.event = delivery.event;
        record.start = delivery.last_mark;
        record.depth = static_cast<std::uint8_t>(std::min<std::size_t>(depth_, UINT8_MAX));
    } else if (delivery.timed) [[unlikely]] {
        until_sample_ = sample_period;
        delivery.last_mark = clock_.now();
    }
    ++depth_;
    return delivery;
}

EVSCOPE_ALWAYS_INLINE void Scribe::count_calls(Listener& listener, std::uint64_t calls) {
    std::vector<CallCountRecord>& call_counts = batch_.call_counts;
    if (listener.hint >= call_counts.size() || call_counts[listener.hint].subscriber != listener.id) [[unlikely]] {
        listener.hint = static_cast<std::uint32_t>(call_counts.size());
        call_counts.push_back({listener.id});
    }
    call_counts[listener.hint].calls += calls;
}

EVSCOPE_ALWAYS_INLINE void Scribe::time_call(Delivery& delivery, SubscriberId subscriber) {
    if (delivery.timed) {
        CallRecord& record = batch_.calls.emplace_back();
        record.event = tracing_ ? delivery.event : EventId::none;
        record.subscriber = subscriber;
        Duration& total = counts(delivery.category).handler_time;
        last_mark_ = std::max(clock_.now(), delivery.last_mark);
        record.time = last_mark_ - std::exchange(delivery.last_mark, last_mark_);
        total += record.time * (tracing_ ? 1 : sample_period);
    }
}

EVSCOPE_ALWAYS_INLINE void Scribe::end(const Delivery& delivery, Outcome outcome) {
    if (outcome != Outcome::handled) [[unlikely]] {
        counts(delivery.category).unheard += outcome == Outcome::unheard ? 1 : 0;
        counts(delivery.category).muted += outcome == Outcome::muted ? 1 : 0;
        if (tracing_ && delivery.dispatch >= sealed_dispatches_) {
            batch_.dispatches[delivery.dispatch - sealed_dispatches_].outcome = outcome;
        }
    }
    current_ = delivery.outer;
    --depth_;
    if (!draining_ || dispatches_ - sealed_dispatches_ >= records_per_batch) [[unlikely]] {
        flush_between_events();
    }
}

void Scribe::flush_between_events() {
    // A game that sends but has stopped draining is still heard from.
    constexpr Duration longest_silence = std::chrono::milliseconds{500};
    if (!draining_ && depth_ == 0 && last_mark_ - last_seal_ > longest_silence) {
        flush();
    } else if (batch_.dispatches.size() >= records_per_batch) {
        flush_if_large();
        last_mark_ = clock_.now();
    }
}

void Scribe::delivery_began(const Ticket& ticket, CategoryId category, Frames wait) {
    deliveries_.emplace_back() = begin(ticket, category, wait);
}

void Scribe::called(Listener& listener) {
    count_calls(listener);
    time_call(deliveries_.back(), listener.id);
}

void Scribe::delivery_ended(Outcome outcome) {
    end(deliveries_.back(), outcome);
    deliveries_.pop_back();
}

void Scribe::deliver_to_one(const Ticket& ticket, CategoryId category, Frames wait, Listener& listener,
                            const Call& call) {
    Delivery delivery = begin(ticket, category, wait);
    // The handler may move the listener, so it is finished with first.
    count_calls(listener);
    const SubscriberId subscriber = listener.id;
#if EVSCOPE_EXCEPTIONS
    try {
        call();
    } catch (...) {
        time_call(delivery, subscriber);
        end(delivery, Outcome::threw);
        throw;
    }
#else
    call();
#endif
    time_call(delivery, subscriber);
    end(delivery, Outcome::handled);
}

void Scribe::counted_in_bulk(const CountRecord& posts_and_dispatches) {
    const CountRecord& more = posts_and_dispatches;
    CountRecord& count = counts(more.category);
    count.posted += more.posted;
    count.dispatched += more.dispatched;
    count.queued += more.posted - more.dispatched;
    count.wait_total += more.wait_total;
    count.wait_max = std::max(count.wait_max, more.wait_max);
}

void Scribe::called_in_bulk(Listener& listener, std::uint64_t calls) {
    count_calls(listener, calls);
}

std::size_t Scribe::went_untimed(std::size_t deliveries) {
    until_sample_ -= static_cast<std::uint32_t>(std::min<std::size_t>(deliveries, until_sample_ - 1));
    return until_sample_ - 1;
}

void Scribe::end_drain(DrainRecord drain) {
    drain.start = drain_start_;
    drain.time = std::max(clock_.now() - drain_start_, Duration::zero());
    batch_.drain = drain;
    draining_ = false;
    phase_ = 0;
}

void Scribe::error_reported(std::string_view message) {
    batch_.notices.push_back({NoticeKind::error, std::string{message}});
}

void Scribe::module_unloading() {
    names_.forget_addresses();
}

BatchPtr Scribe::seal(FrameId frame) {
    for (const CategoryId category : touched_) {
        Tally& tally = tallies_[raw(category)];
        tally.counts.category = category;
        batch_.counts.push_back(tally.counts);
        tally = {{.queued = tally.counts.queued}};
    }
    touched_.clear();
    batch_.payloads.assign(payloads_.bytes().begin(), payloads_.bytes().end());
    payloads_.clear();
    batch_.frame = frame;
    sealed_dispatches_ = dispatches_;
    last_seal_ = last_mark_;
    return batch_.drain || batch_.bytes() > sizeof(Batch) ? hand_over() : nullptr;
}

BatchPtr Scribe::hand_over() {
    // A small batch is copied, so that an observer who keeps it does not keep a large one's storage.
    constexpr std::size_t small_batch = std::size_t{32} << 10U;
    constexpr std::size_t most_spares = 8;
    if (batch_.bytes() < small_batch) {
        BatchPtr copy = std::make_shared<Batch>(batch_);
        batch_.clear();
        return copy;
    }
    std::unique_ptr<Batch> sealed;
    {
        const std::lock_guard lock{spares_->mutex};
        if (!spares_->batches.empty()) {
            sealed = std::move(spares_->batches.back());
            spares_->batches.pop_back();
        }
    }
    if (sealed == nullptr) {
        sealed = std::make_unique<Batch>();
        sealed->posts.reserve(batch_.posts.size());
        sealed->dispatches.reserve(batch_.dispatches.size());
        sealed->calls.reserve(batch_.calls.size());
    }
    std::swap(*sealed, batch_);
    return {sealed.release(), [spares = std::weak_ptr{spares_}](Batch* used) {
                std::unique_ptr<Batch> spare{used};
                spare->clear();
                if (const auto kept = spares.lock()) {
                    const std::lock_guard lock{kept->mutex};
                    if (kept->batches.size() < most_spares) {
                        kept->batches.push_back(std::move(spare));
                    }
                }
            }};
}

Batch Scribe::take_snapshot(Controls& bus) {
    std::ranges::fill(tallies_, Tally{});
    bus.report_names();
    bus.report_backlog();
    std::ranges::sort(batch_.subscribers, {}, &SubscriberRecord::id);
    const BatchPtr sealed = seal(bus.frame());
    Batch snapshot = sealed != nullptr ? *sealed : Batch{.frame = bus.frame()};
    snapshot.snapshot = tracing_;
    return snapshot;
}

} // namespace evscope::detail
