#include "event_store.hpp"

#include <evscope/detail/compiler.hpp>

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

std::size_t blob_size(const PostRecord& post, std::span<const std::byte> payload) noexcept {
    return (post.owner != OwnerId::none ? sizeof post.owner : 0) + (post.key != 0 ? sizeof post.key : 0) +
           (post.thread != ThreadId::bus ? sizeof post.thread : 0) + payload.size();
}

void write_blob(std::byte* place, const PostRecord& post, std::span<const std::byte> payload) noexcept {
    put(place, post.owner != OwnerId::none, post.owner);
    put(place, post.key != 0, post.key);
    put(place, post.thread != ThreadId::bus, post.thread);
    std::ranges::copy(payload, place);
}

EVSCOPE_ALWAYS_INLINE StoredEvent packed(const PostRecord& post, FrameId posted, bool from_backlog, std::uint64_t blob,
                                         std::size_t size) noexcept {
    return {.category = static_cast<std::uint16_t>(post.category),
            .method = static_cast<std::uint8_t>(raw(sane(post.method, Method::debugger, Method::post)) & 7U),
            .priority = static_cast<std::uint8_t>(raw(sane(post.priority, Priority::low, Priority::normal)) & 3U),
            .has_owner = post.owner != OwnerId::none,
            .has_key = post.key != 0,
            .has_thread = post.thread != ThreadId::bus,
            .untyped = post.untyped,
            .from_backlog = from_backlog,
            .cause = distance_back(post.id, post.cause),
            .site = post.site,
            .phase = post.phase,
            .posted = static_cast<std::uint32_t>(posted),
            .blob_low = static_cast<std::uint32_t>(blob),
            .blob_high = static_cast<std::uint32_t>(blob >> word_bits) & blob_high_mask,
            .blob_size = static_cast<std::uint32_t>(size) & blob_size_mask};
}

EVSCOPE_ALWAYS_INLINE EventInfo unpacked(EventId id, const StoredEvent& event, std::span<const std::byte> blob,
                                         FrameId now) noexcept {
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

EVSCOPE_ALWAYS_INLINE void EventStore::add_row(const PostRecord& post, std::span<const std::byte> payload,
                                               FrameId posted, bool from_backlog) {
    if (raw(post.id) - raw(newest_.id) != events_.end() - newest_.row) [[unlikely]] {
        newest_ = runs_.emplace_back(Run{events_.end(), post.id});
    }
    const std::size_t size = blob_size(post, payload);
    if (size > 0) {
        write_blob(blobs_.append(size), post, payload);
    }
    ::new (events_.append()) StoredEvent{packed(post, posted, from_backlog, blobs_.end() - size, size)};
    last_id_ = post.id;
}

void EventStore::add_waiting(const PostRecord& post, std::span<const std::byte> payload, FrameId posted) {
    if (post.id > last_id_) {
        return add_row(post, payload, posted, true);
    }
    std::vector<std::byte> blob(blob_size(post, payload));
    write_blob(blob.data(), post, payload);
    keep_older(post.id, packed(post, posted, true, 0, blob.size()), blob, posted);
}

std::size_t EventStore::add_posts(std::span<const PostRecord> posts, std::span<const std::byte> payloads, FrameId frame,
                                  std::size_t categories) {
    std::size_t refused = 0;
    for (const PostRecord& post : posts) {
        const std::span<const std::byte> payload = take_payload(payloads, post);
        if (is_sound(post, categories) && post.id > last_id_) [[likely]] {
            add_row(post, payload, frame, false);
        } else {
            ++refused;
        }
    }
    return refused;
}

void EventStore::add_calls(std::span<const CallRecord> calls, std::uint64_t first_dispatch) {
    // Calls mostly come in the order of their dispatches, which spares looking up the event.
    std::uint64_t next = first_dispatch;
    for (const CallRecord& call : calls) {
        StoredDispatch* dispatch = dispatches_.holds(next) ? &dispatches_[next] : nullptr;
        if (dispatch == nullptr || dispatch->event != static_cast<std::uint32_t>(call.event)) {
            const std::optional<std::uint64_t> index = dispatch_index(call.event);
            if (!index) {
                continue;
            }
            dispatch = &dispatches_[next = *index];
        }
        ++next;
        const auto place = static_cast<std::uint32_t>(calls_.end());
        *calls_.append() = {static_cast<std::uint32_t>(call.subscriber), packed_time(call.time),
                            dispatch->has_calls ? place - dispatch->last_call : 0};
        dispatch->has_calls = true;
        dispatch->last_call = place;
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

StoredEvent* EventStore::find_earlier(EventId id) const noexcept {
    if (const std::optional<Row> row = search_runs(id)) {
        return &at(*row);
    }
    const auto place = older_.find(id);
    return place == older_.end() ? nullptr : &place->second.event;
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
