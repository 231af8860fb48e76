// What can be asked of a model.
#include "model_state.hpp"

namespace evscope {
namespace {

const FieldType& schema_of(const Model::State& state, const EventInfo& event) noexcept {
    return event.untyped ? message_schema() : state.names.categories[raw(event.category)].schema;
}

/// The frames from an entry of the store on, the unfinished one included.
FrameRange frames_from(const Model::State& state, std::uint64_t entry) noexcept {
    const FrameId end{raw(state.now) + 1};
    if (entry >= state.frames.end()) {
        return {state.now, end};
    }
    const FrameInfo& first = state.frames[entry].info;
    return {FrameId{raw(first.id) - first.folded.count}, end};
}

} // namespace

Model::Model(ModelOptions options) : state_{std::make_unique<State>(options)} {}
Model::Model(Model&&) noexcept = default;
Model& Model::operator=(Model&&) noexcept = default;
Model::~Model() = default;

void Model::apply(const Batch& batch) {
    state_->apply(batch);
}
std::uint64_t Model::revision() const noexcept {
    return state_->revision;
}
std::uint64_t Model::names_revision() const noexcept {
    return state_->names.revision;
}
std::uint64_t Model::identity() const noexcept {
    return state_->identity;
}
const ModelOptions& Model::options() const noexcept {
    return state_->options;
}
std::size_t Model::history_bytes() const noexcept {
    return state_->events.bytes();
}
std::uint64_t Model::ignored() const noexcept {
    return state_->ignored;
}
const SourceRecord& Model::source() const noexcept {
    return state_->source;
}
const SettingsRecord& Model::settings() const noexcept {
    return state_->settings;
}
bool Model::ended() const noexcept {
    return state_->ended;
}
const Counts& Model::totals() const noexcept {
    return state_->names.tree.front().totals;
}
const Histogram& Model::waits() const noexcept {
    return state_->waits;
}
const Histogram& Model::drain_times() const noexcept {
    return state_->drain_times;
}
const std::deque<TuningChange>& Model::changes() const noexcept {
    return state_->changes;
}
const std::deque<FrameRange>& Model::gaps() const noexcept {
    return state_->gaps;
}
const std::deque<NoticeInfo>& Model::notices() const noexcept {
    return state_->notices;
}

EventId Model::stopped_at() const noexcept {
    const modelling::StoredEvent* const event = state_->events.find(state_->stopped_at);
    return event == nullptr || !event->unfinished() ? EventId::none : state_->stopped_at;
}

std::span<const CategoryId> Model::muted_categories() const noexcept {
    return state_->names.muted_categories;
}
std::span<const SubscriberId> Model::muted_subscribers() const noexcept {
    return state_->names.muted_subscribers;
}
std::span<const CategoryInfo> Model::categories() const noexcept {
    return state_->names.categories;
}

const CategoryInfo* Model::category(CategoryId id) const noexcept {
    return raw(id) < categories().size() ? &categories()[raw(id)] : nullptr;
}

const CategoryInfo* Model::find_category(std::string_view name) const {
    const auto place = state_->names.category_ids.find(name);
    return place == state_->names.category_ids.end() ? nullptr : category(place->second);
}

std::span<const CategoryNode> Model::tree() const noexcept {
    return state_->names.tree;
}
std::span<const SubscriberInfo> Model::subscribers() const noexcept {
    return state_->names.subscribers.items();
}
const SubscriberInfo* Model::subscriber(SubscriberId id) const noexcept {
    return state_->names.subscribers.find(raw(id));
}
std::span<const MailboxInfo> Model::mailboxes() const noexcept {
    return state_->names.mailboxes.items();
}
const MailboxInfo* Model::mailbox(MailboxId id) const noexcept {
    return state_->names.mailboxes.find(raw(id));
}
std::span<const OwnerInfo> Model::owners() const noexcept {
    return state_->names.owners.items();
}
const OwnerInfo* Model::owner(OwnerId id) const noexcept {
    return state_->names.owners.find(raw(id));
}
std::span<const SiteRecord> Model::sites() const noexcept {
    return state_->names.sites;
}

const SiteRecord* Model::site(SiteId id) const noexcept {
    return raw(id) < sites().size() && sites()[raw(id)].id != SiteId::none ? &sites()[raw(id)] : nullptr;
}

std::span<const FlowEdge> Model::flows() const noexcept {
    return state_->names.flows.items();
}
std::span<const std::uint32_t> Model::busiest_flows() const noexcept {
    return state_->names.busiest_flows;
}

double Model::per_frame(const Rate& rate) const noexcept {
    const bool between_frames = !state_->frames.is_open() && now() > first_frame();
    return rate.per_frame(first_frame(), FrameId{raw(now()) - (between_frames ? 1 : 0)});
}

double Model::per_second(const Rate& rate) const noexcept {
    return per_frame(rate) * frames_per_second();
}
double Model::frames_per_second() const noexcept {
    return state_->frames_per_second;
}
FrameId Model::now() const noexcept {
    return state_->now;
}
FrameId Model::first_frame() const noexcept {
    return state_->first_frame;
}
FrameRange Model::frames() const noexcept {
    return {frames_from(*state_, state_->frames.begin()).begin, now()};
}
FrameRange Model::counted_frames() const noexcept {
    return frames_from(*state_, state_->frames.counted_begin());
}

FrameRange Model::detailed_frames() const noexcept {
    FrameRange range = frames_from(*state_, state_->detail_begin);
    if (const FrameInfo* const first = frame(range.begin); first != nullptr && first->detail == Detail::evicted) {
        range.begin = FrameId{raw(range.begin) + 1};
    }
    return range.within(state_->kept);
}

const FrameInfo* Model::frame(FrameId id) const noexcept {
    const modelling::FrameEntry* const entry = state_->frames.find(id);
    return entry != nullptr ? &entry->info : nullptr;
}

const FrameInfo* Model::frame_from(FrameId id) const noexcept {
    const std::uint64_t index = state_->frames.index_from(id);
    return index < state_->frames.end() ? &state_->frames[index].info : nullptr;
}

const FrameInfo* Model::last_frame() const noexcept {
    const modelling::FrameStore& store = state_->frames;
    return store.finished_end() > store.begin() ? &store[store.finished_end() - 1].info : nullptr;
}

std::span<const CategoryCounts> Model::frame_counts(FrameId id) const noexcept {
    const modelling::FrameEntry* const entry = state_->frames.find(id);
    return entry != nullptr ? entry->counts : std::span<const CategoryCounts>{};
}

FrameBin Model::summarize(FrameRange range) const noexcept {
    const auto [first, last] = state_->frames.indices(range);
    return state_->frames.summarize(first, std::min(last, state_->frames.finished_end()));
}

void Model::bins(FrameRange range, std::size_t max_bins, std::vector<FrameBin>& out) const {
    out.clear();
    auto [first, last] = state_->frames.indices(range);
    last = std::min(last, state_->frames.finished_end());
    // The size follows from the range's length alone, so that it does not flip as the range slides.
    std::uint64_t size = 1;
    while (first < last && (last - first + 2 * size - 2) / size > std::max<std::size_t>(max_bins, 2)) {
        size *= 2;
    }
    while (first < last) {
        const std::uint64_t next = std::min(last, (first / size + 1) * size);
        out.push_back(state_->frames.summarize(first, next));
        first = next;
    }
}

bool Model::has_detail(FrameRange range) const noexcept {
    range = range.within({first_frame(), FrameId{raw(now()) + 1}});
    const auto [first, last] = state_->frames.indices(range);
    if (range.empty() || range.begin < frames().begin || first == last) {
        return range.empty() || range.begin >= frames().begin;
    }
    const modelling::FrameEntry& oldest = state_->frames[first];
    const modelling::FrameEntry& newest = state_->frames[last - 1];
    return oldest.info.detail == Detail::full && newest.info.detail == Detail::full &&
           oldest.gaps_before == newest.gaps_before;
}

RowRange Model::rows() const noexcept {
    return {state_->events.rows().begin, Row{state_->marks_at(state_->frames.end()).row}};
}

RowRange Model::rows(FrameRange range) const noexcept {
    const auto row_from = [&](FrameId id) {
        const std::uint64_t entry = std::max(state_->frames.index_from(id), state_->detail_begin);
        return Row{state_->marks_at(entry).row};
    };
    return {row_from(range.begin), row_from(std::max(range.begin, range.end))};
}

EventInfo Model::event_at(Row row) const noexcept {
    EventInfo event = state_->events.info_at(row, state_->now);
    event.schema = &schema_of(*state_, event);
    return event;
}

std::optional<Row> Model::row_of(EventId id) const noexcept {
    const std::optional<Row> row = state_->events.row_of(id);
    return row && (!state_->kept_end || raw(*row) < state_->kept_end->row) ? row : std::nullopt;
}

std::optional<EventInfo> Model::event(EventId id) const noexcept {
    std::optional<EventInfo> event = state_->events.info(id, state_->now);
    if (event) {
        event->schema = &schema_of(*state_, *event);
    }
    return event;
}

EventId Model::next_older(EventId id) const noexcept {
    return state_->events.next_older(id);
}

std::optional<DispatchInfo> Model::dispatch_of(EventId id) const noexcept {
    const std::optional<std::uint64_t> index = state_->events.dispatch_index(id);
    if (!index) {
        return std::nullopt;
    }
    const modelling::StoredEvent& event = *state_->events.find(id);
    const modelling::FrameEntry* const entry =
        state_->frames.find(FrameId{modelling::widened(event.posted + event.wait, raw(now()))});
    DispatchInfo dispatch = state_->events.dispatch_at(*index, id);
    dispatch.index = entry != nullptr ? *index - entry->first.dispatch : 0;
    return dispatch;
}

Duration Model::handler_time(EventId id) const noexcept {
    const std::optional<std::uint64_t> index = state_->events.dispatch_index(id);
    return index ? state_->events.dispatch_at(*index, id).time : Duration{};
}

std::vector<CallInfo> Model::calls(EventId id) const {
    const std::optional<std::uint64_t> index = state_->events.dispatch_index(id);
    return index ? state_->events.calls_of(*index) : std::vector<CallInfo>{};
}

std::uint64_t Model::dispatch_count(FrameId frame) const noexcept {
    const std::uint64_t entry = state_->frames.index_from(frame);
    if (entry < state_->detail_begin || entry == state_->frames.end() || state_->frames[entry].info.id != frame) {
        return 0;
    }
    return state_->marks_at(entry + 1).dispatch - state_->marks_at(entry).dispatch;
}

DispatchInfo Model::dispatch_at(FrameId frame, std::uint64_t index) const noexcept {
    const modelling::FrameEntry& entry = *state_->frames.find(frame);
    DispatchInfo dispatch = state_->events.dispatch_at(entry.first.dispatch + index, entry.last_id);
    dispatch.index = index;
    return dispatch;
}

EventFacts Model::facts(const EventInfo& event, const Filter& filter) const noexcept {
    EventFacts facts{.category = state_->names.categories[raw(event.category)].name,
                     .owner = event.owner,
                     .id = event.id,
                     .frame = event.posted,
                     .wait = event.wait,
                     .method = event.method,
                     .priority = event.priority,
                     .outcome = event.outcome,
                     .schema = event.schema,
                     .payload = event.payload,
                     .cause = event.cause,
                     .thread = event.thread,
                     .lost = event.lost};
    if (const OwnerInfo* const named = filter.uses(Fact::owner) ? owner(event.owner) : nullptr) {
        facts.owner_name = named->name;
    }
    if (const SiteRecord* const where = filter.uses(Fact::site) ? site(event.site) : nullptr) {
        facts.file = where->file;
        facts.line = where->line;
    }
    if (filter.uses(Fact::time)) {
        facts.time = handler_time(event.id);
    }
    if (filter.uses(Fact::depth)) {
        const FrameInfo* const last = frame(event.ended());
        facts.depth =
            last != nullptr && last->drain ? last->drain->dispatched + last->drain->remaining : totals().queued;
    }
    return facts;
}

bool Model::matches(const EventInfo& event, const Filter& filter) const noexcept {
    return filter.matches(facts(event, filter));
}

const QueueInfo& Model::queue() const noexcept {
    return state_->waiting.info();
}
EventId Model::queued_at(std::uint64_t index) const noexcept {
    return state_->waiting.at(index);
}

std::optional<std::uint64_t> Model::queue_position(EventId id) const noexcept {
    const modelling::StoredEvent* const event = state_->events.find(id);
    if (event == nullptr || !event->listed) {
        return std::nullopt;
    }
    return state_->waiting.position(id, static_cast<Priority>(event->priority));
}

} // namespace evscope
