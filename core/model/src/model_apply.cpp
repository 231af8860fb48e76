// How a batch changes a model. Nothing in a batch is trusted.
#include "model_state.hpp"

#include <evscope/detail/compiler.hpp>

#include <atomic>
#include <unordered_map>

namespace evscope {
namespace {

using namespace modelling;

std::uint64_t next_identity() {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

template <class T> void log(std::deque<T>& entries, T entry) {
    entries.push_back(std::move(entry));
    if (entries.size() > model_limits::log_entries) {
        entries.pop_front();
    }
}

Counts counts_of(const CountRecord& record) noexcept {
    return {record.posted,    record.dispatched, record.coalesced, record.dropped,
            record.queued,    record.sent,       record.unheard,   record.muted,
            record.cancelled, record.wait_total, record.wait_max,  sane(record.handler_time)};
}

void mark_evicted(FrameInfo& frame) noexcept {
    frame.detail = frame.detail == Detail::full ? Detail::evicted : frame.detail;
}

} // namespace

Model::State::State(const ModelOptions& wanted)
    : options{wanted}, identity{next_identity()}, kept{wanted.detail.value_or(FrameRange{})} {}

Marks Model::State::marks_at(std::uint64_t entry) const noexcept {
    return entry < frames.end() ? frames[std::max(entry, detail_begin)].first : kept_end.value_or(events.marks());
}

void Model::State::apply(const Batch& batch) {
    if (batch.source) {
        source = {std::string{bounded(batch.source->name)}, batch.source->capabilities,
                  sane(batch.source->level, Level::trace, Level::counters)};
    }
    begin_frame(batch);
    const FrameId frame = now;
    if (frame >= kept.end && !kept_end) {
        kept_end = events.marks();
    }
    apply_names(batch);
    apply_events(batch);
    apply_counts(batch);
    if (batch.drain) {
        end_frame(*batch.drain);
    }
    enforce_limits(frame);
    const bool any_finished = frames.finished_end() > frames.begin();
    waiting.plan(settings, any_finished ? &frames[frames.finished_end() - 1].info : nullptr,
                 names.tree.front().totals.queued);
    ended = batch.last;
    ++revision;
}

void Model::State::mark_gap(FrameRange range) {
    frames.last().info.detail = Detail::gap;
    frames.last().untraced = true;
    waiting.lose_all(events, range.begin);
    if (!gaps.empty() && gaps.back().end >= range.begin) {
        gaps.back().end = range.end;
    } else {
        log(gaps, range);
    }
}

void Model::State::begin_frame(const Batch& batch) {
    const bool in_order = batch.frame >= now && raw(batch.frame) < max_id;
    const FrameId frame = in_order ? batch.frame : now;
    tally(in_order);
    if (revision == 0) {
        first_frame = now = FrameId{raw(frame) - std::min(batch.folded.count, raw(frame))};
    }
    if (frames.is_open() && frame != now) { // Its end was folded into this batch.
        mark_gap(FrameRange::only(now));
        frames.close();
        now = FrameId{raw(now) + 1};
    }
    if (!frames.is_open()) {
        frames.open({.id = frame, .folded = {raw(frame) - raw(now)}}, marks_at(frames.end()));
    }
    if (source.level == Level::counters) {
        frames.last().info.detail = Detail::counts_only;
        frames.last().untraced = true;
    }
    if (frame != now || (batch.gap && source.level == Level::trace)) {
        mark_gap({now, FrameId{raw(frame) + 1}});
    }
    now = frame;
}

void Model::State::note_change(Setting setting, std::uint64_t before, std::uint64_t after, CategoryId category,
                               SubscriberId subscriber) {
    if (before != after) {
        log(changes, {now, setting, category, subscriber, before, after});
        frames.last().info.tuned = true;
    }
}

void Model::State::apply_names(const Batch& batch) {
    for (SettingsRecord next : batch.settings) {
        next.time_budget = sane(next.time_budget);
        if (has_settings) {
            note_change(Setting::max_per_frame, settings.max_per_frame, next.max_per_frame);
            note_change(Setting::time_budget, nanoseconds(settings.time_budget), nanoseconds(next.time_budget));
            note_change(Setting::capacity, settings.capacity, next.capacity);
            note_change(Setting::held, settings.held, next.held);
        }
        stopped_at = next.held ? stopped_at : EventId::none;
        settings = next;
        has_settings = true;
    }
    for (const SiteRecord& site : batch.sites) {
        tally(names.apply(site));
    }
    for (const OwnerRecord& owner : batch.owners) {
        tally(names.apply(owner, now));
    }
    for (const CategoryRecord& next : batch.categories) {
        if (raw(next.id) < names.categories.size() && !names.categories[raw(next.id)].name.empty()) {
            const CategoryInfo& old = names.categories[raw(next.id)];
            note_change(Setting::priority, raw(old.priority), raw(sane(next.priority, Priority::low, Priority::normal)),
                        next.id);
            note_change(Setting::limit, old.limit, next.limit, next.id);
            note_change(Setting::overflow, raw(old.overflow), next.overflow == Overflow::drop_oldest, next.id);
            note_change(Setting::category_muted, old.muted, next.muted, next.id);
        }
        tally(names.apply(next, now));
    }
    for (const SubscriberRecord& next : batch.subscribers) {
        if (const SubscriberInfo* const old = names.subscribers.find(raw(next.id)); old != nullptr && next.active) {
            note_change(Setting::subscriber_muted, old->muted, next.muted, old->category, next.id);
        }
        tally(names.apply(next, now));
    }
}

void Model::State::apply_backlog(const Batch& batch, std::span<const std::byte>& payloads) {
    std::vector<std::pair<const BacklogRecord*, std::span<const std::byte>>> by_id;
    for (const BacklogRecord& record : batch.backlog) {
        by_id.emplace_back(&record, take_payload(payloads, record.post));
    }
    if (!batch.snapshot) {
        ignored += by_id.size();
        return;
    }
    frames.last().info.snapshot = true;
    waiting.lose_all(events, now);
    std::ranges::stable_sort(by_id, {}, [](const auto& entry) { return entry.first->post.id; });
    for (const auto& [record, payload] : by_id) {
        if (is_sound(record->post, names.categories.size()) && events.find(record->post.id) == nullptr) {
            events.add_waiting(record->post, payload, std::min(record->posted, now));
        }
    }
    for (const BacklogRecord& record : batch.backlog) {
        StoredEvent* const event = events.find(record.post.id);
        const bool unlisted = event != nullptr && event->unfinished() && !event->listed;
        tally(unlisted);
        if (unlisted) {
            waiting.add(record.post.id, *event);
        }
    }
}

/// Gives an event its outcome, if it has none yet and this one `fits` its record.
EVSCOPE_ALWAYS_INLINE StoredEvent* Model::State::finish(EventId id, Outcome outcome, bool fits) {
    StoredEvent* const event = events.find(id);
    if (event == nullptr || !event->unfinished() || !fits) {
        ++ignored;
        return nullptr;
    }
    if (event->listed) {
        waiting.ended(id, *event);
    }
    events.end_wait(id, *event, now);
    event->outcome = raw(outcome) & 0xFU;
    return event;
}

void Model::State::apply_dispatches(std::span<const DispatchRecord> dispatches, bool keep) {
    // Neighbours mostly share a category and a wait, so they are counted together.
    std::uint32_t category = 0;
    std::uint32_t wait = 0;
    std::uint64_t alike = 0;
    const auto count_waits = [&] {
        if (alike > 0) {
            waits.add(wait, alike);
            names.categories[category].waits.add(wait, alike);
        }
    };
    for (const DispatchRecord& dispatch : dispatches) {
        const bool fits = dispatch.outcome >= Outcome::handled && dispatch.outcome <= Outcome::threw;
        StoredEvent* const event = finish(dispatch.event, dispatch.outcome, fits);
        if (event == nullptr) {
            continue;
        }
        if (keep) {
            events.add_dispatch(*event, dispatch);
        }
        if (is_immediate(static_cast<Method>(event->method))) {
            continue;
        }
        if (event->category != category || event->wait != wait) {
            count_waits();
            category = event->category;
            wait = event->wait;
            alike = 0;
        }
        ++alike;
    }
    count_waits();
}

void Model::State::apply_events(const Batch& batch) {
    std::span<const std::byte> payloads = batch.payloads;
    apply_backlog(batch, payloads);
    const Row first_post = events.rows().end;
    ignored += events.add_posts(batch.posts, payloads, now, names.categories.size());
    names.note_events(batch, now);
    for (const FateRecord& fate : batch.fates) {
        const bool fits = fate.outcome >= Outcome::coalesced && fate.outcome <= Outcome::cancelled;
        if (StoredEvent* const event = finish(fate.event, fate.outcome, fits)) {
            event->link = distance_back(fate.event, fate.survivor);
        }
    }
    const bool keep = kept.contains(now);
    const std::uint64_t first_dispatch = events.marks().dispatch;
    apply_dispatches(batch.dispatches, keep);
    if (keep) {
        events.add_calls(batch.calls, first_dispatch);
    }
    waiting.sweep(events);
    for (Row row = first_post; row < events.rows().end; row = Row{raw(row) + 1}) {
        if (StoredEvent& event = events.at(row);
            event.unfinished() && !is_immediate(static_cast<Method>(event.method))) {
            waiting.add(events.id_at(row), event);
        }
    }
    frames.last().last_id = events.last_id();
}

void Model::State::apply_counts(const Batch& batch) {
    // A mailbox that joins and gets mail in one frame has two records. The first would empty its contents.
    std::unordered_map<MailboxId, const MailboxRecord*> latest;
    for (const MailboxRecord& record : batch.mailboxes) {
        latest[record.id] = &record;
    }
    for (const MailboxRecord& record : batch.mailboxes) {
        if (latest[record.id] != &record) {
            continue;
        }
        tally(names.apply(record, now));
        MailboxInfo* const mailbox = names.mailboxes.find(raw(record.id));
        if (const std::optional<EventInfo> oldest = events.info(record.oldest_unread, now);
            mailbox != nullptr && mailbox->unread_since && oldest && oldest->delivered()) {
            mailbox->unread_since = std::min(oldest->ended(), now);
        }
    }
    Counts& in_frame = frames.last().info.counts;
    for (const CountRecord& record : batch.counts) {
        const Counts counts = counts_of(record);
        names.count(record.category, counts, now);
        in_frame.add(counts);
        tally(raw(record.category) < names.categories.size());
        if (raw(record.category) < names.categories.size()) {
            frames.count(record.category, counts);
        }
    }
    in_frame.queued = names.tree.front().totals.queued;
    for (const CallCountRecord& record : batch.call_counts) {
        tally(names.apply(record, now));
    }
    for (const NoticeRecord& notice : batch.notices) {
        const NoticeKind kind = sane(notice.kind, NoticeKind::breakpoint, NoticeKind::error);
        log(notices, {{kind, std::string{bounded(notice.text)}, notice.event},
                      now,
                      notices.empty() ? 1 : notices.back().number + 1});
        stopped_at = kind == NoticeKind::breakpoint ? notice.event : stopped_at;
    }
}

void Model::State::end_frame(DrainRecord drain) {
    drain.start = sane(drain.start);
    drain.time = sane(drain.time);
    drain.budget = sane(drain.budget);
    drain.stopped = sane(drain.stopped, StopReason::refused, StopReason::refused);
    frames.last().info.drain = drain;
    frames.close();
    drain_times.add(nanoseconds(drain.time));

    const FrameInfo& earlier = frames[frames.end() - std::min(frames.end() - frames.begin(), Rate::window)].info;
    if (earlier.drain && earlier.drain->start < drain.start) {
        frames_per_second = static_cast<double>(raw(now) - raw(earlier.id)) /
                            std::chrono::duration<double>{drain.start - earlier.drain->start}.count();
    }
    if ((frames.end() - 1) % Rate::window == 0) {
        names.choose_busiest_flows(first_frame, now);
    }
    now = FrameId{raw(now) + 1};
}

void Model::State::evict_first_detail() {
    FrameEntry& entry = frames[detail_begin];
    events.drop_before(marks_at(detail_begin + 1), FrameId{raw(entry.info.id) + 1}, now);
    mark_evicted(entry.info);
    if (detail_begin < frames.finished_end()) {
        ++detail_begin;
    } else {
        entry.first = marks_at(frames.end());
    }
}

void Model::State::enforce_limits(FrameId frame) {
    // Unwanted events stay until their frame ends. By then most have been dispatched, and need not be kept apart.
    const bool finished = !frames.is_open();
    if (kept_end) {
        constexpr std::uint64_t max_hidden_rows = std::uint64_t{1} << 18U;
        constexpr std::uint64_t max_hidden_bytes = std::uint64_t{16} << 20U;
        const Marks end = events.marks();
        if (finished || end.row - kept_end->row > max_hidden_rows || end.blob - kept_end->blob > max_hidden_bytes) {
            events.drop_from(*kept_end, kept.end, now);
        }
        mark_evicted(frames.last().info);
    } else if (frame < kept.begin || !options.detail) {
        const bool unwanted = frame < kept.begin && finished;
        for (bool last = false;
             !last && detail_begin < frames.end() && (unwanted || events.bytes() > options.history_bytes);) {
            last = detail_begin + 1 == frames.end();
            evict_first_detail();
        }
    } else if (events.bytes() > options.history_bytes) {
        kept.end = now;
    }
    while (frames.exceeds(options.summary_bytes / 2)) {
        if (detail_begin == frames.begin()) {
            evict_first_detail();
        }
        frames.drop_first();
    }
    frames.limit_counts(options.summary_bytes / 2);
}

} // namespace evscope
