// Every way into the queue but the inline one, and the ways out of it but dispatch.
#include "core.hpp"

namespace evscope::detail {
namespace {

/// Appends the event, with room for a ticket if the bus is traced.
Record enqueue(Core& core, Event& event, Priority priority) {
    Channel& channel = event.channel;
    const bool boxed = event.parcel.head() != nullptr;
    const std::size_t size = sizeof(RecordHeader) + (core.traced() ? sizeof(Ticket) : 0) +
                             (boxed ? sizeof(Parcel*) : padded(channel.inline_size(event.payload)));
    Lane& lane = core.lane(priority);
    Record record{lane.cursor};
    if (lane.has_room(size)) {
        lane.push(channel.slot, size);
    } else {
        if (core.running != nullptr && lane.depth() == 0) {
            core.interrupt();
        }
        record = lane.append(channel.slot, size);
        core.share_out_room();
    }
    if (boxed) {
        record.hold(std::move(event.parcel), priority);
    } else {
        channel.place(record.contents(), event.payload);
    }
    return record;
}

EventId id_of(const Core& core, Record record) noexcept {
    return core.traced() ? record.ticket().id : EventId::none;
}

/// Takes a waiting event out of the queue. Its parcel, if any, is the caller's to drop once the queue is in order.
ParcelRef drop(Core& core, Lane& lane, Record record, Outcome outcome) {
    Channel& channel = core.channel_at(record);
    Parcel* const parcel = record.parcel();
    if (parcel != nullptr) {
        channel.forget(parcel);
    }
    ++channel.dropped;
    if (core.counting()) {
        core.count_posts();
    }
    if (core.observed()) {
        core.hooks->ended(id_of(core, record), channel.id, outcome, EventId::none);
    }
    // A run may have loaded this record's target already.
    core.interrupt();
    lane.kill(record);
    return ParcelRef{parcel};
}

PostResult coalesce(Record pending, Event& event, const Arrival& arrival) {
    Channel& channel = event.channel;
    Parcel* const parcel = pending.parcel();
    void* const payload = parcel != nullptr ? parcel->payload : pending.contents();
    if (arrival.merger != nullptr) {
        arrival.merger->merge(arrival.merger->context, payload, event.payload);
    } else if (channel.payload_type().storage == Storage::bytes) {
        channel.place(payload, event.payload);
    } else {
        channel.replace(parcel, std::move(event.parcel));
    }
    return PostResult::coalesced;
}

EVSCOPE_NOINLINE PostResult post_event(Event&& event, const Arrival& arrival) {
    Core& core = event.channel.core;
    if (!core.on_thread()) {
        event.ensure_parcel();
        return core.post_from_elsewhere(std::move(event), arrival);
    }
    core.collect_inbox();
    return core.accept(std::move(event), arrival);
}

EVSCOPE_NOINLINE PostResult post_with_care(Channel& channel, const void* payload, const Origin& origin) {
    if (!channel.core.on_thread() && channel.payload_type().storage == Storage::bytes) {
        return channel.core.post_bytes_from_elsewhere(channel, payload, origin);
    }
    return post_event({channel, payload}, {{origin}});
}

/// Whether a record can join the queue with nothing else to see to, on the conditions of the inline path.
EVSCOPE_ALWAYS_INLINE bool has_open_way(const Channel& channel, std::size_t size) noexcept {
    return is_this_thread(channel.core.post_gate) && channel.lane->has_room(size);
}

EVSCOPE_ALWAYS_INLINE Arrival keyed_arrival(std::uint64_t key, const Merger* merger, const Origin& origin) noexcept {
    return {{origin, merger != nullptr ? Method::post_merged : Method::post_latest, {}, key}, false, merger};
}

EVSCOPE_ALWAYS_INLINE PostResult push_parcel(ParcelRef parcel) noexcept {
    const Channel& channel = channel_of(*parcel->channel);
    const Record record{channel.lane->push(parcel_slot, min_record_size) - sizeof(RecordHeader)};
    record.hold(std::move(parcel), channel.priority);
    return PostResult::queued;
}

} // namespace

void Core::share_out_room() noexcept {
    const std::size_t waiting = depth();
    const std::size_t share = waiting < capacity ? (capacity - waiting) / priority_count : 0;
    for (Lane& each : lanes) {
        // A lane's first event changes what a run should do next, so it must not come in unnoticed.
        const bool must_be_noticed = running != nullptr && &each != running && each.depth() == 0;
        each.allow(must_be_noticed ? 0 : share);
    }
}

PostResult Core::accept(Event&& event, const Arrival& arrival) {
    if (closed.load(std::memory_order_relaxed)) {
        return PostResult::full;
    }
    Channel& channel = event.channel;
    Ticket ticket;
    const auto report_post = [&] { hooks->posted(ticket, event.view(channel.priority), arrival.posting); };
    const auto report_not_queued = [&](Outcome outcome, EventId survivor) {
        if (counting()) {
            report_post();
        }
        if (observed()) {
            hooks->ended(ticket.id, channel.id, outcome, survivor);
        }
    };
    if (traced()) {
        report_post();
    }
    if (const Record pending = arrival.keyed() ? channel.keys.find(arrival.posting.key) : Record{};
        pending.at != nullptr) {
        report_not_queued(Outcome::coalesced, id_of(*this, pending));
        return coalesce(pending, event, arrival);
    }

    ParcelRef evicted;
    const bool limited = channel.limit.get() != 0;
    const bool at_limit = limited && channel.at_limit();
    if (at_limit && channel.overflow == Overflow::drop_oldest && !arrival.refused) {
        evicted = drop(*this, lane(channel.oldest->lane), Record{channel.oldest->record}, Outcome::evicted);
    } else if (at_limit || arrival.refused ||
               (!arrival.accepted && !lane(channel.priority).has_room(min_record_size) && depth() >= capacity)) {
        ++channel.dropped;
        report_not_queued(Outcome::refused, EventId::none);
        report_drops(channel);
        return PostResult::full;
    }

    if (limited || (event.parcel.head() == nullptr && channel.inline_size(event.payload) > max_inline_payload)) {
        event.ensure_parcel();
    }
    const Record record = enqueue(*this, event, channel.priority);
    if (traced()) {
        record.ticket() = ticket;
    }
    if (arrival.keyed()) {
        channel.keys.add(arrival.posting.key, lane(channel.priority), record);
    }
    if (limited) {
        channel.list(record.parcel());
    }
    if (evicted.head() != nullptr) {
        compact_if_mostly_dead();
        report_drops(channel);
    }
    return PostResult::queued;
}

std::size_t Core::remove_queued(const Channel* channel) {
    collect_inbox();
    interrupt();
    std::size_t count = 0;
    std::vector<ParcelRef> removed;
    for (Lane& each : lanes) {
        each.for_each([&](Record record, FrameId) {
            if (channel == nullptr || &channel_at(record) == channel) {
                ++count;
                if (ParcelRef parcel = drop(*this, each, record, Outcome::removed); parcel.head() != nullptr) {
                    removed.push_back(std::move(parcel));
                }
            }
        });
    }
    compact_if_mostly_dead();
    return count;
}

void Core::compact_if_mostly_dead() {
    constexpr std::size_t tolerated = 4096;
    // A live event can have a mark to itself, and marks count as dead.
    if (!draining && lanes[0].dead.get() + lanes[1].dead.get() + lanes[2].dead.get() > 2 * depth() + tolerated) {
        rebuild_lanes(false);
    }
}

Core::KeysByRecord Core::waiting_keys() {
    KeysByRecord found;
    for (const auto& channel : channels) {
        // So that the next call does not read a table that is still as large as some past burst.
        channel->keys.shrink();
        channel->keys.for_each_waiting([&](KeyEntry& entry) { found.emplace(entry.record, &entry); });
    }
    return found;
}

void Core::rebuild_lanes(bool new_tickets) {
    if (counting()) {
        count_posts();
    }
    const KeysByRecord keys = waiting_keys();
    for (std::size_t index = 0; index < priority_count; ++index) {
        lanes[index].rebuild(frame_id, [&](Record old) {
            Event event =
                old.parcel() != nullptr ? Event{ParcelRef{old.parcel()}} : Event{channel_at(old), old.contents()};
            const Record record = enqueue(*this, event, static_cast<Priority>(index));
            if (traced()) {
                record.ticket() = new_tickets ? Ticket{} : old.ticket();
            }
            if (const auto key = keys.find(old.at); key != keys.end()) {
                KeyTable::point(*key->second, lanes[index], record);
            }
            return record;
        });
    }
    share_out_room();
}

PostResult post_inline(ChannelHead& head, const void* payload, const Origin& origin) {
    // The inline path's twin for a traced bus: there is room, so nothing can refuse the event.
    Channel& channel = channel_of(head);
    const PayloadType& type = channel.payload_type();
    const std::size_t size = sizeof(RecordHeader) + padded(channel.inline_size(payload)) + sizeof(Ticket);
    constexpr std::size_t largest = sizeof(RecordHeader) + max_inline_payload + sizeof(Ticket);
    if (EVSCOPE_INSTRUMENT == 0 || !is_this_thread(channel.core.trace_gate) || size > largest ||
        !channel.lane->has_room(size)) {
        return post_with_care(channel, payload, origin);
    }
    const Record record{channel.lane->push(channel.slot, size) - sizeof(RecordHeader)};
    Ticket& ticket = record.ticket();
    channel.place(record.contents(), payload);
    channel.core.hooks->posted_plainly(ticket, channel.id, channel.priority, {payload, type.encode}, origin);
    return PostResult::queued;
}

PostResult post_parcel(ParcelRef parcel, const Origin& origin) {
    return has_open_way(channel_of(*parcel->channel), min_record_size)
               ? push_parcel(std::move(parcel))
               : post_event(Event{std::move(parcel)}, {{origin}});
}

PostResult post_keyed(ChannelHead& head, const void* payload, std::uint64_t key, const Merger* merger,
                      const Origin& origin) {
    Channel& channel = channel_of(head);
    const std::size_t size = sizeof(RecordHeader) + padded(channel.payload_type().size);
    if (!has_open_way(channel, size) || channel.keys.find(key).at != nullptr) {
        return post_event({channel, payload}, keyed_arrival(key, merger, origin));
    }
    std::byte* const contents = channel.lane->push(channel.slot, size);
    channel.place(contents, payload);
    channel.keys.add(key, channel.core.lane(channel.priority), {contents - sizeof(RecordHeader)});
    return PostResult::queued;
}

PostResult post_keyed(ParcelRef parcel, std::uint64_t key, const Merger* merger, const Origin& origin) {
    return post_event(Event{std::move(parcel)}, keyed_arrival(key, merger, origin));
}

} // namespace evscope::detail
