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

// The next five are called under the inbox's lock.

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
    Envelope& envelope = add_envelope(core.inbox.envelopes, kind, &channel, size, origin);
    envelope.accepted = admission == Admission::accepted;
    return envelope.contents();
}

template <class Visit> void for_each_envelope(const ByteBuffer& buffer, Visit visit) {
    for (std::size_t offset = 0; offset < buffer.size();) {
        auto& envelope = *reinterpret_cast<Envelope*>(buffer.bytes().data() + offset);
        offset += envelope.size();
        visit(envelope);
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
EVSCOPE_NOINLINE void open(Core& core, Envelope& envelope) {
    const char* const name = reinterpret_cast<const char*>(envelope.contents() + padded(envelope.contents_size));
    const Origin origin{{envelope.owner, {name, envelope.name_size}}, envelope.site};
    Arrival arrival{{origin, Method::post, envelope.thread}, envelope.accepted, nullptr, envelope.refused};
    if (envelope.kind == Kind::payload) {
        core.accept({channel_of(*envelope.channel), envelope.contents()}, arrival);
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

void open_taken(Core& core) {
    Inbox& inbox = core.inbox;
    while (inbox.taken_done < inbox.taken.size()) {
        auto& envelope = *reinterpret_cast<Envelope*>(inbox.taken.bytes().data() + inbox.taken_done);
        inbox.taken_done += envelope.size();
        const std::size_t size = sizeof(RecordHeader) + padded(envelope.contents_size);
        if (envelope.kind == Kind::payload && !core.traced() && envelope.channel->lane->has_room(size)) {
            copy_words(envelope.channel->lane->push(envelope.channel->slot, size), envelope.contents(),
                       size - sizeof(RecordHeader));
        } else {
            open(core, envelope);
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
        Envelope& envelope = add_envelope(inbox.envelopes, Kind::parcel, nullptr, sizeof(ParcelHead*), origin);
        envelope.accepted = fits;
        envelope.refused = !fits;
        store(envelope.contents(), parcel.release());
    }
    return fits ? PostResult::queued : PostResult::full;
}

bool Core::request(Kind kind, void* subject, std::uint64_t serial) {
    const SpinLock lock{inbox.locked};
    if (!inbox.closed) {
        wake(*this);
        store(add_envelope(inbox.envelopes, kind, nullptr, sizeof(Request), {}).contents(), Request{subject, serial});
    }
    return !inbox.closed;
}

} // namespace detail

Producer::Producer(const Bus& bus, Count batch_size) : core_{bus.core_}, batch_size_{batch_size} {}

Producer::Producer(Producer&& other) noexcept
    : core_{std::move(other.core_)}, batch_{std::move(other.batch_)}, count_{std::exchange(other.count_, 0)},
      batch_size_{other.batch_size_} {}

void Producer::add_parcel(detail::ParcelRef parcel, const detail::Origin& origin) {
    // The producer may move to another thread, from which the block can't go back to the pool.
    parcel->pool = nullptr;
    detail::Envelope& envelope =
        add_envelope(batch_, detail::Kind::parcel, parcel->channel, sizeof(detail::ParcelHead*), origin);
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
    detail::for_each_envelope(batch_, [&](Envelope& envelope) {
        envelope.accepted = true;
        unlimited = unlimited && detail::channel_of(*envelope.channel).limit.get() == 0;
    });
    {
        const detail::SpinLock lock{core.inbox.locked};
        if (unlimited && !core.inbox.closed && detail::take_credit(core, count)) {
            detail::wake(core);
            core.inbox.envelopes.append(batch_.bytes());
            batch_.clear();
            return PostResult::queued;
        }
        detail::for_each_envelope(batch_, [&](Envelope& envelope) {
            const detail::Admission admission = detail::admit(core, detail::channel_of(*envelope.channel), false);
            envelope.accepted = admission == detail::Admission::accepted;
            envelope.refused = admission == detail::Admission::refused;
            if (!envelope.refused) {
                core.inbox.envelopes.append({reinterpret_cast<const std::byte*>(&envelope), envelope.size()});
            }
        });
    }
    PostResult result = PostResult::queued;
    const detail::ByteBuffer flushed = std::move(batch_);
    detail::for_each_envelope(flushed, [&](Envelope& envelope) {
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
