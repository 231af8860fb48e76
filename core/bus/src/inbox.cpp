// Posts from other threads. They wait in one list, in the order of its lock, and the bus's thread moves them to the
// queue before each drain and before each post of its own: so a post that happens before another is queued before it.
#include "core.hpp"
#include "spin_lock.hpp"

namespace evscope {
namespace detail {
namespace {

using Kind = Envelope::Kind;

struct KeyedContents {
    ParcelHead* parcel;
    std::uint64_t key;
    Merger merger;
};

struct Request {
    void* subject;
    std::uint64_t serial;
};

/// Keyed posts can't be refused for capacity until it is known that they don't coalesce, so they have a bound of
/// their own between two drains.
constexpr std::size_t least_undecided_limit = std::size_t{1} << 20U;

enum class Admission : std::uint8_t { accepted, undecided, refused };

// The next six are called under the inbox's lock.

void wake(Core& core) noexcept {
    if (!core.inbox.pending.load(std::memory_order_relaxed)) {
        core.inbox.pending.store(true, std::memory_order_relaxed);
        for (auto* const gate : {&core.post_gate, &core.trace_gate, &core.coalesce_gate}) {
            gate->store(ThreadToken::none, std::memory_order_relaxed);
        }
    }
}

/// Whether `events` more fit. The queue's depth is read only when the credit runs out, to spare its cache lines.
bool take_credit(Core& core, std::size_t events) noexcept {
    Inbox& inbox = core.inbox;
    if (inbox.credit < events) {
        const std::size_t waiting = std::max(core.depth(), inbox.depth_once_taken) + inbox.accepted;
        inbox.credit = waiting < core.capacity ? core.capacity - waiting : 0;
        if (inbox.credit < events) {
            return false;
        }
    }
    inbox.credit -= events;
    inbox.accepted += events;
    return true;
}

EVSCOPE_NOINLINE Admission admit_with_care(Core& core, Channel* channel, bool keyed) {
    Inbox& inbox = core.inbox;
    const std::size_t limit = channel != nullptr ? channel->limit.get() : 0;
    if (keyed || (limit != 0 && channel->overflow == Overflow::drop_oldest)) {
        if (inbox.undecided < std::max(core.capacity, least_undecided_limit)) {
            ++inbox.undecided;
            return Admission::undecided;
        }
    } else if (limit != 0) {
        if (std::exchange(channel->inbox_round, inbox.round) != inbox.round) {
            channel->in_inbox = 0;
        }
        if (channel->listed.get() + channel->in_inbox < limit && take_credit(core, 1)) {
            ++channel->in_inbox;
            return Admission::accepted;
        }
    }
    if (channel != nullptr) {
        ++channel->dropped;
        if (channel->refused_elsewhere++ == 0) {
            inbox.refusing.push_back(channel);
        }
    }
    return Admission::refused;
}

EVSCOPE_ALWAYS_INLINE Admission admit(Core& core, Channel& channel, bool keyed) {
    if (core.inbox.closed) [[unlikely]] {
        return Admission::refused;
    }
    wake(core);
    return !keyed && channel.limit.get() == 0 && take_credit(core, 1) ? Admission::accepted
                                                                      : admit_with_care(core, &channel, keyed);
}

/// The place for a new envelope's contents, or null if the event is refused.
EVSCOPE_ALWAYS_INLINE std::byte* add_if_admitted(Core& core, Channel& channel, Kind kind, std::size_t size,
                                                 const Origin& origin) {
    const Admission admission = admit(core, channel, kind == Kind::keyed);
    if (admission == Admission::refused) {
        return nullptr;
    }
    const bool accepted = admission == Admission::accepted;
    return kind == Kind::payload ? core.inbox.envelopes.add_payload(&channel, size, origin, accepted)
                                 : core.inbox.envelopes.add(kind, &channel, size, origin, accepted).contents();
}

/// Passes on those of a producer's events that fit, and marks the envelope as refused if any does not.
void admit_each(Core& core, Envelope& envelope) {
    for (std::size_t index = 0; index < envelope.count; ++index) {
        if (const Admission admission = admit(core, channel_of(*envelope.channel), false);
            admission == Admission::refused) {
            envelope.refused = true;
        } else {
            core.inbox.envelopes.append_one(envelope, index).accepted = admission == Admission::accepted;
        }
    }
}

void destroy_merger(const Merger& merger) {
    if (merger.destroy != nullptr) {
        merger.destroy(merger.context);
    }
}

void open_request(Core& core, Kind kind, Request request) {
    if (kind == Kind::timer) {
        core.schedule(static_cast<TimerState*>(request.subject));
    } else if (kind == Kind::cancel) {
        auto* const timer = static_cast<TimerState*>(request.subject);
        core.discard_cancelled(*timer);
        timer->release();
    } else if (kind == Kind::mailbox) {
        static_cast<MailboxState*>(request.subject)->release();
    } else if (auto& subscriber = *static_cast<Subscriber*>(request.subject); subscriber.serial == request.serial) {
        core.remove(subscriber);
    }
}

/// User code that this runs may empty the inbox itself, so the envelope is read in full before any does.
EVSCOPE_NOINLINE void open(Core& core, Envelope& envelope, std::size_t index) {
    const Origin origin = envelope.origin();
    Arrival arrival{{origin, Method::post, envelope.thread}, envelope.accepted, nullptr, envelope.refused};
    if (envelope.kind == Kind::payload) {
        core.accept({channel_of(*envelope.channel), envelope.contents(index)}, arrival);
    } else if (envelope.kind == Kind::parcel) {
        ParcelRef parcel{load<ParcelHead*>(envelope.contents())};
        if (parcel->channel == nullptr) {
            parcel->channel = core.channel_named(static_cast<const Untyped*>(parcel->payload)->category);
        }
        if (parcel->channel != nullptr) {
            core.accept(Event{std::move(parcel)}, arrival);
        }
    } else if (envelope.kind == Kind::keyed) {
        const auto keyed = load<KeyedContents>(envelope.contents());
        arrival.merger = keyed.merger.merge != nullptr ? &keyed.merger : nullptr;
        arrival.posting.method = arrival.merger != nullptr ? Method::post_merged : Method::post_latest;
        arrival.posting.key = keyed.key;
        core.accept(Event{ParcelRef{keyed.parcel}}, arrival);
        destroy_merger(keyed.merger);
    } else {
        open_request(core, envelope.kind, load<Request>(envelope.contents()));
    }
}

/// Moves an envelope's plain payloads from `index` on to the queue, while nothing needs seeing to. Returns the next.
std::size_t push_payloads(const Core& core, Envelope& envelope, std::size_t index) noexcept {
    if (envelope.kind != Kind::payload || core.traced()) {
        return index;
    }
    LaneHead& lane = *envelope.channel->lane;
    const std::uint32_t slot = envelope.channel->slot;
    const std::size_t size = envelope.contents_size;
    const std::size_t count = envelope.count;
    for (const std::byte* payload = envelope.contents(index);
         index < count && lane.has_room(sizeof(RecordHeader) + size); ++index, payload += size) {
        copy_words(lane.push(slot, sizeof(RecordHeader) + size), payload, size);
    }
    return index;
}

void open_taken(Core& core) {
    Inbox& inbox = core.inbox;
    while (inbox.taken_done < inbox.taken.size()) {
        Envelope& envelope = inbox.taken.at(inbox.taken_done);
        const std::size_t next = push_payloads(core, envelope, inbox.contents_done);
        const bool last = next + 1 >= envelope.count;
        inbox.contents_done = last ? 0 : next + 1;
        inbox.taken_done += last ? envelope.size() : 0;
        if (next < envelope.count) {
            open(core, envelope, next);
        }
    }
}

void report_refusals(Core& core) {
    while (true) {
        Channel* channel = nullptr;
        std::uint64_t count = 0;
        {
            const SpinLock lock{core.inbox.locked};
            if (core.inbox.refusing.empty()) {
                return;
            }
            channel = core.inbox.refusing.back();
            core.inbox.refusing.pop_back();
            count = std::exchange(channel->refused_elsewhere, 0);
        }
        if (core.observed()) {
            core.hooks->refused_elsewhere(channel->id, count);
        }
        core.report_drops(*channel);
    }
}

} // namespace

void Core::empty_inbox() {
    // Nested in another emptying, that one's envelopes come first.
    open_taken(*this);
    bool refusals = false;
    {
        const SpinLock lock{inbox.locked};
        inbox.taken.clear();
        inbox.taken.swap(inbox.envelopes);
        inbox.taken_done = 0;
        inbox.depth_once_taken = depth() + std::exchange(inbox.accepted, 0);
        inbox.undecided = inbox.credit = 0;
        ++inbox.round;
        refusals = !inbox.refusing.empty();
    }
    open_taken(*this);
    if (refusals) {
        report_refusals(*this);
    }
    {
        const SpinLock lock{inbox.locked};
        inbox.depth_once_taken = inbox.credit = 0;
        inbox.pending.store(inbox.envelopes.size() != 0 || !inbox.refusing.empty(), std::memory_order_relaxed);
        update_gates();
    }
}

PostResult Core::post_bytes_from_elsewhere(Channel& channel, const void* payload, const Origin& origin) {
    const SpinLock lock{inbox.locked};
    std::byte* const contents = add_if_admitted(*this, channel, Kind::payload, channel.payload_type().size, origin);
    if (contents == nullptr) {
        return PostResult::full;
    }
    channel.place(contents, payload);
    // The next lock waits for these stores, whose cache lines the bus's thread had last: up to 50 ns a post.
    constexpr std::uintptr_t some_posts_ahead = 512;
    prefetch_for_writing(contents, some_posts_ahead);
    return PostResult::queued;
}

PostResult Core::post_from_elsewhere(Event&& event, const Arrival& arrival) {
    const Merger merger = arrival.merger != nullptr ? *arrival.merger : Merger{};
    const auto add = [&]<class Contents>(Kind kind, Contents contents) {
        const SpinLock lock{inbox.locked};
        std::byte* const place = add_if_admitted(*this, event.channel, kind, sizeof contents, arrival.posting.origin);
        if (place != nullptr) {
            store(place, contents);
            event.parcel.release();
        }
        return place != nullptr;
    };
    ParcelHead* const parcel = event.parcel.head();
    if (arrival.keyed() ? add(Kind::keyed, KeyedContents{parcel, arrival.posting.key, merger})
                        : add(Kind::parcel, parcel)) {
        return PostResult::queued;
    }
    destroy_merger(merger);
    return PostResult::full;
}

PostResult Core::post_by_name_from_elsewhere(ParcelRef parcel, const Origin& origin) {
    const SpinLock lock{inbox.locked};
    if (inbox.closed) {
        return PostResult::full;
    }
    // One that does not fit goes along all the same, since only the bus's thread can find the category to count it.
    const bool fits = take_credit(*this, 1);
    if (fits || admit_with_care(*this, nullptr, true) == Admission::undecided) {
        wake(*this);
        Envelope& envelope = inbox.envelopes.add(Kind::parcel, nullptr, sizeof(ParcelHead*), origin, fits);
        envelope.refused = !fits;
        store(envelope.contents(), parcel.release());
    }
    return fits ? PostResult::queued : PostResult::full;
}

bool Core::request(Kind kind, void* subject, std::uint64_t serial) {
    const SpinLock lock{inbox.locked};
    if (!inbox.closed) {
        wake(*this);
        store(inbox.envelopes.add(kind, nullptr, sizeof(Request), {}, false).contents(), Request{subject, serial});
    }
    return !inbox.closed;
}

} // namespace detail

Producer::Producer(const Bus& bus, Count batch_size) : core_{bus.core_}, batch_size_{batch_size} {}

Producer::Producer(Producer&& other) noexcept
    : core_{std::move(other.core_)}, count_{std::exchange(other.count_, 0)}, batch_size_{other.batch_size_} {
    batch_.swap(other.batch_);
}

void Producer::add_parcel(detail::ParcelRef parcel, const detail::Origin& origin) {
    // The producer may move to another thread, from which the block can't go back to the pool.
    parcel->pool = nullptr;
    detail::Envelope& envelope =
        batch_.add(detail::Kind::parcel, parcel->channel, sizeof(detail::ParcelHead*), origin, true);
    detail::store(envelope.contents(), parcel.release());
}

PostResult Producer::flush() {
    using detail::Envelope;
    const std::size_t count = std::exchange(count_, 0);
    if (count == 0) {
        return PostResult::queued;
    }
    detail::Core& core = *core_.get();
    bool unlimited = true;
    batch_.for_each([&](const Envelope& envelope) {
        unlimited = unlimited && detail::channel_of(*envelope.channel).limit.get() == 0;
    });
    {
        const detail::SpinLock lock{core.inbox.locked};
        if (unlimited && !core.inbox.closed && detail::take_credit(core, count)) {
            detail::wake(core);
            core.inbox.envelopes.append(batch_);
            batch_.clear();
            return PostResult::queued;
        }
        batch_.for_each([&](Envelope& envelope) { detail::admit_each(core, envelope); });
    }
    // Set apart, since a refused payload's destructor may use this producer.
    detail::Envelopes flushed;
    flushed.swap(batch_);
    PostResult result = PostResult::queued;
    flushed.for_each([&](Envelope& envelope) {
        if (envelope.refused) {
            result = PostResult::full;
            if (envelope.kind == Envelope::Kind::parcel) {
                detail::destroy(detail::load<detail::ParcelHead*>(envelope.contents()));
            }
        }
    });
    return result;
}

} // namespace evscope
