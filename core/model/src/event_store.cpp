#include "event_store.hpp"

#include <cstring>

namespace evscope::modelling {
namespace {

constexpr unsigned word_bits = 32;
constexpr std::uint32_t blob_high_mask = (1U << 14U) - 1;
constexpr std::uint32_t blob_size_mask = (1U << 18U) - 1;

/// A call's time is exact up to two seconds; a longer one has this bit set and loses its low bits.
constexpr std::uint32_t coarse_time = 1U << 31U;
constexpr unsigned coarse_shift = 5;

std::uint32_t packed_time(Duration time) noexcept {
    const std::uint64_t count = std::min(nanoseconds(time), Histogram::max_value);
    return static_cast<std::uint32_t>(count < coarse_time ? count : coarse_time | count >> coarse_shift);
}

Duration unpacked_time(std::uint32_t time) noexcept {
    return Duration{time < coarse_time ? time : Duration::rep{time - coarse_time} << coarse_shift};
}

template <class T> void put(std::byte*& place, bool present, T value) noexcept {
    if (present) {
        std::memcpy(place, &value, sizeof value);
        place += sizeof value;
    }
}

template <class T> void get(std::span<const std::byte>& blob, bool present, T& value) noexcept {
    if (present) {
        std::memcpy(&value, blob.data(), sizeof value);
        blob = blob.subspan(sizeof value);
    }
}

void write_blob(std::byte* place, const StoredEvent& event, const PostRecord& post,
                std::span<const std::byte> payload) noexcept {
    put(place, event.has_owner, post.owner);
    put(place, event.has_key, post.key);
    put(place, event.has_thread, post.thread);
    std::ranges::copy(payload, place);
}

StoredEvent packed(const PostRecord& post, std::size_t payload_size, FrameId posted, bool from_backlog) noexcept {
    StoredEvent event{};
    event.category = static_cast<std::uint16_t>(post.category);
    event.method = raw(sane(post.method, Method::debugger, Method::post)) & 7U;
    event.priority = raw(sane(post.priority, Priority::low, Priority::normal)) & 3U;
    event.untyped = post.untyped;
    event.from_backlog = from_backlog;
    event.has_owner = post.owner != OwnerId::none;
    event.has_key = post.key != 0;
    event.has_thread = post.thread != ThreadId::bus;
    event.cause = distance_back(post.id, post.cause);
    event.site = post.site;
    event.phase = post.phase;
    event.posted = static_cast<std::uint32_t>(posted);
    const std::size_t extras = (event.has_owner ? sizeof post.owner : 0) + (event.has_key ? sizeof post.key : 0) +
                               (event.has_thread ? sizeof post.thread : 0);
    event.blob_size = (extras + payload_size) & blob_size_mask;
    return event;
}

EventInfo unpacked(EventId id, const StoredEvent& event, std::span<const std::byte> blob, FrameId now) noexcept {
    EventInfo info;
    info.id = id;
    info.cause = event.cause == 0 ? EventId::none : EventId{raw(id) - event.cause};
    get(blob, event.has_owner, info.owner);
    get(blob, event.has_key, info.key);
    get(blob, event.has_thread, info.thread);
    info.category = static_cast<CategoryId>(event.category);
    info.site = event.site;
    info.payload_size = static_cast<std::uint32_t>(blob.size());
    info.phase = event.phase;
    info.method = static_cast<Method>(event.method);
    info.priority = static_cast<Priority>(event.priority);
    info.untyped = event.untyped;
    info.posted = FrameId{widened(event.posted, raw(now))};
    info.wait = {event.listed ? raw(now) - raw(info.posted) : event.wait};
    info.outcome = static_cast<Outcome>(event.outcome);
    info.lost = event.unfinished() && !event.listed;
    info.from_backlog = event.from_backlog;
    if (info.outcome == Outcome::coalesced && event.link != 0) {
        info.survivor = EventId{raw(id) - event.link};
    }
    info.payload = blob;
    return info;
}

FrameId end_of(const StoredEvent& event, FrameId now) noexcept {
    return FrameId{widened(event.posted + event.wait, raw(now))};
}

} // namespace

std::size_t EventStore::bytes() const noexcept {
    return events_.bytes() + blobs_.bytes() + dispatches_.bytes() + calls_.bytes() + runs_.size() * sizeof(Run) +
           retiring_bytes_;
}

void EventStore::add(const PostRecord& post, std::span<const std::byte> payload, FrameId posted, bool from_backlog) {
    payload = payload.first(std::min(payload.size(), model_limits::payload_bytes));
    StoredEvent event = packed(post, payload.size(), posted, from_backlog);
    if (post.id <= last_id_) {
        std::vector<std::byte> blob(event.blob_size);
        write_blob(blob.data(), event, post, payload);
        keep_older(post.id, event, blob, posted);
        return;
    }
    if (event.blob_size > 0) {
        write_blob(blobs_.append(event.blob_size), event, post, payload);
        const std::uint64_t offset = blobs_.end() - event.blob_size;
        event.blob_low = static_cast<std::uint32_t>(offset);
        event.blob_high = (offset >> word_bits) & blob_high_mask;
    }
    if (runs_.empty() || raw(post.id) - raw(newest_.id) != events_.end() - newest_.row) {
        newest_ = runs_.emplace_back(Run{events_.end(), post.id});
    }
    *events_.append() = event;
    last_id_ = post.id;
}

void EventStore::end_wait(EventId id, StoredEvent& event, FrameId frame) {
    event.wait = static_cast<std::uint32_t>(frame) - event.posted;
    event.listed = false;
    if (!older_.empty() && !row_of(id)) {
        retire_at(frame, id, older_.find(id)->second);
    }
}

void EventStore::add_dispatch(StoredEvent& event, const DispatchRecord& dispatch) {
    constexpr std::uint64_t time_mask = (std::uint64_t{1} << time_bits) - 1;
    event.link = static_cast<std::uint32_t>(dispatches_.end());
    event.has_dispatch = true;
    *dispatches_.append() = {nanoseconds(dispatch.start) & time_mask, false, dispatch.depth,
                             static_cast<std::uint32_t>(dispatch.event), 0};
}

void EventStore::add_call(const CallRecord& call) {
    if (const std::optional<std::uint64_t> index = dispatch_index(call.event)) {
        StoredDispatch& dispatch = dispatches_[*index];
        const auto place = static_cast<std::uint32_t>(calls_.end());
        *calls_.append() = {static_cast<std::uint32_t>(call.subscriber), packed_time(call.time),
                            dispatch.has_calls ? place - dispatch.last_call : 0};
        dispatch.has_calls = true;
        dispatch.last_call = place;
    }
}

void EventStore::keep_older(EventId id, const StoredEvent& event, std::span<const std::byte> blob, FrameId now) {
    if (older_bytes_ + blob.size() > model_limits::queued_bytes) {
        return;
    }
    Older& older = older_.emplace_hint(older_.end(), id, Older{event, {blob.begin(), blob.end()}})->second;
    older_bytes_ += older.bytes();
    if (!event.listed) {
        retire_at(end_of(event, now), id, older);
    }
}

void EventStore::retire_at(FrameId frame, EventId id, Older& older) {
    retiring_[frame].push_back(id);
    retiring_bytes_ += sizeof id + (older.retiring ? 0 : older.bytes());
    older.retiring = true;
}

/// A snapshot may have brought the event back since it was set to retire, so its state is looked at afresh.
void EventStore::release(EventId id, FrameRange posted, FrameId ended_before, FrameId now) {
    retiring_bytes_ -= sizeof id;
    const auto place = older_.find(id);
    if (place == older_.end()) {
        return;
    }
    Older& older = place->second;
    if (!older.event.listed && end_of(older.event, now) >= ended_before) {
        return;
    }
    retiring_bytes_ -= older.retiring ? older.bytes() : 0;
    older.retiring = false;
    if (!older.event.listed && posted.contains(FrameId{widened(older.event.posted, raw(now))})) {
        older_bytes_ -= older.bytes();
        older_.erase(place);
    }
}

void EventStore::drop_before(const Marks& marks, FrameId frame, FrameId now) {
    for (; !retiring_.empty() && retiring_.begin()->first < frame; retiring_.erase(retiring_.begin())) {
        for (const EventId id : retiring_.begin()->second) {
            release(id, {}, frame, now);
        }
    }
    for (std::uint64_t row = events_.begin(); row < marks.row; ++row) {
        if (const StoredEvent& event = events_[row]; event.listed || end_of(event, now) >= frame) {
            keep_older(id_at(Row{row}), event, blob_of(event), now);
        }
    }
    events_.drop_before(marks.row);
    blobs_.drop_before(marks.blob);
    dispatches_.drop_before(marks.dispatch);
    calls_.drop_before(marks.call);
    while (runs_.size() > 1 && runs_[1].row <= events_.begin()) {
        runs_.pop_front();
    }
}

void EventStore::drop_from(const Marks& marks, FrameId frame, FrameId now) {
    for (auto ended = retiring_.lower_bound(frame); ended != retiring_.end(); ended = retiring_.erase(ended)) {
        for (const EventId id : ended->second) {
            release(id, {.begin = frame}, FrameRange{}.end, now);
        }
    }
    for (std::uint64_t row = marks.row; row < events_.end(); ++row) {
        if (const StoredEvent& event = events_[row]; event.listed) {
            keep_older(id_at(Row{row}), event, blob_of(event), now);
        }
    }
    events_.drop_from(marks.row);
    blobs_.drop_from(marks.blob);
    while (!runs_.empty() && runs_.back().row >= events_.end()) {
        runs_.pop_back();
    }
    newest_ = runs_.empty() ? Run{events_.end(), {}} : runs_.back();
}

std::optional<Row> EventStore::search_runs(EventId id) const noexcept {
    if (id >= newest_.id) {
        return std::nullopt;
    }
    const auto next = std::ranges::upper_bound(runs_, id, {}, &Run::id);
    if (next == runs_.begin()) {
        return std::nullopt;
    }
    const std::uint64_t row = std::prev(next)->row + (raw(id) - raw(std::prev(next)->id));
    return row < next->row && row >= events_.begin() ? std::optional{Row{row}} : std::nullopt;
}

StoredEvent* EventStore::find_older(EventId id) const noexcept {
    const auto place = older_.find(id);
    return place == older_.end() ? nullptr : &place->second.event;
}

EventId EventStore::id_at(Row row) const noexcept {
    const Run& run = raw(row) >= newest_.row ? newest_ : *--std::ranges::upper_bound(runs_, raw(row), {}, &Run::row);
    return EventId{raw(run.id) + (raw(row) - run.row)};
}

EventId EventStore::next_older(EventId id) const noexcept {
    const auto place = older_.upper_bound(id);
    return place == older_.end() ? EventId::none : place->first;
}

std::span<const std::byte> EventStore::blob_of(const StoredEvent& event) const noexcept {
    if (event.blob_size == 0) {
        return {};
    }
    return {&blobs_[std::uint64_t{event.blob_high} << word_bits | event.blob_low], std::size_t{event.blob_size}};
}

EventInfo EventStore::info_at(Row row, FrameId now) const noexcept {
    const StoredEvent& event = events_[raw(row)];
    return unpacked(id_at(row), event, blob_of(event), now);
}

std::optional<EventInfo> EventStore::info(EventId id, FrameId now) const noexcept {
    if (const std::optional<Row> row = row_of(id)) {
        return info_at(*row, now);
    }
    const auto place = older_.find(id);
    if (place == older_.end()) {
        return std::nullopt;
    }
    return unpacked(id, place->second.event, place->second.blob, now);
}

std::optional<std::uint64_t> EventStore::dispatch_index(EventId id) const noexcept {
    const StoredEvent* const event = find(id);
    if (event == nullptr || !event->has_dispatch) {
        return std::nullopt;
    }
    const std::uint64_t index = widened(event->link, dispatches_.end());
    return dispatches_.holds(index) ? std::optional{index} : std::nullopt;
}

template <class Visit> void EventStore::for_each_call(std::uint64_t dispatch, Visit visit) const {
    if (!dispatches_[dispatch].has_calls) {
        return;
    }
    for (std::uint64_t index = widened(dispatches_[dispatch].last_call, calls_.end()); calls_.holds(index);) {
        const StoredCall& call = calls_[index];
        visit(call);
        if (call.previous == 0) {
            return;
        }
        index -= call.previous;
    }
}

DispatchInfo EventStore::dispatch_at(std::uint64_t index, EventId last_id) const noexcept {
    const StoredDispatch& dispatch = dispatches_[index];
    DispatchInfo info{.event = EventId{widened(dispatch.event, raw(last_id))},
                      .start = Timestamp{static_cast<Duration::rep>(dispatch.start)},
                      .depth = static_cast<std::uint8_t>(dispatch.depth)};
    for_each_call(index, [&](const StoredCall& call) { info.time += unpacked_time(call.time); });
    return info;
}

std::vector<CallInfo> EventStore::calls_of(std::uint64_t dispatch) const {
    std::vector<CallInfo> calls;
    for_each_call(dispatch, [&](const StoredCall& call) {
        calls.push_back({.subscriber = SubscriberId{call.subscriber}, .time = unpacked_time(call.time)});
    });
    std::ranges::reverse(calls);
    Timestamp start{static_cast<Duration::rep>(dispatches_[dispatch].start)};
    for (CallInfo& call : calls) {
        call.start = start;
        start += call.time;
    }
    return calls;
}

} // namespace evscope::modelling
