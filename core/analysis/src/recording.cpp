#include "recording.hpp"

#include <algorithm>
#include <tuple>

namespace evscope::analysis {
namespace {

constexpr std::uint64_t max_attempts = 4;
/// Arrivals are numbered in 32 bits, and a replay may visit each several times.
constexpr std::uint64_t max_rows = std::uint64_t{1} << 28U;

std::uint32_t clamped(std::uint64_t value) noexcept {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(value, UINT32_MAX));
}

void apply(Limit& limit, Setting setting, std::uint64_t value) noexcept {
    if (setting == Setting::limit) {
        limit.events = value;
    } else {
        limit.overflow = static_cast<Overflow>(value);
    }
}

} // namespace

std::size_t RecordingReader::KeyHash::operator()(const std::pair<std::uint64_t, CategoryId>& key) const noexcept {
    constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
    const std::uint64_t hash = key.first * golden + raw(key.second);
    return static_cast<std::size_t>((hash ^ hash >> 32U) * golden);
}

float RecordingReader::progress() const noexcept {
    return rows_.empty() ? 0.F : static_cast<float>(by_row_.size()) / static_cast<float>(rows_.size());
}

bool RecordingReader::advance(const Model& model, std::uint64_t slice) {
    if (stage_ == Stage::stretches) {
        return find_stretches(slice);
    }
    const FrameId needed{raw(out_.range.begin) + out_.frames.size()};
    if (stage_ > Stage::choose && model.detailed_frames().begin > needed && !start_again(model)) {
        out_.range.end = needed;
        conclude();
        return false;
    }
    // The stages before the last are mostly short, and the history may move on between two calls.
    if (stage_ == Stage::start) {
        searched_ = wanted_.within(model.frames()).within(model.detailed_frames());
        searched_.begin = FrameId{raw(searched_.begin) + searched_.size() * attempts_ / max_attempts};
        run_ = {searched_.begin, searched_.begin};
        stage_ = Stage::choose;
    }
    if (stage_ == Stage::choose && choose(model, slice) && out_.range.empty()) {
        return true;
    }
    if (stage_ == Stage::older) {
        read_older(model, slice);
    }
    if (stage_ == Stage::earlier) {
        read_earlier(model, slice);
    }
    if (stage_ == Stage::frames && read_frames(model, slice)) {
        conclude();
    }
    return false;
}

/// Each attempt leaves the history more room to move. Returns false if what has been read will have to do.
bool RecordingReader::start_again(const Model& model) {
    const std::uint64_t attempts = attempts_ + 1;
    if (attempts == max_attempts || out_.frames.size() * 2 >= wanted_.within(model.detailed_frames()).size()) {
        return false;
    }
    *this = RecordingReader{wanted_};
    attempts_ = attempts;
    return true;
}

bool RecordingReader::choose(const Model& model, std::uint64_t slice) {
    for (; slice > 0; --slice) {
        const FrameInfo* const frame = model.frame_from(run_.end);
        if (frame == nullptr || frame->id >= searched_.end) {
            if (!out_.range.empty() && !model.has_detail(out_.range)) {
                out_.range = out_.range.within(model.detailed_frames());
            }
            read_settings(model);
            stage_ = Stage::older;
            return true;
        }
        const FrameId next{raw(frame->id) + 1};
        const bool whole = frame->detail == Detail::full && frame->drain && frame->id == run_.end;
        queue_known_ = frame->snapshot || (whole && queue_known_);
        const bool fits = model.rows({run_.begin, next}).size() < max_rows;
        run_ = {whole && queue_known_ && fits ? run_.begin : next, next};
        queue_known_ = queue_known_ || frame->counts.queued == 0;
        if (run_.size() >= out_.range.size()) {
            out_.range = run_;
        }
    }
    return false;
}

void RecordingReader::read_settings(const Model& model) {
    out_.settings = model.settings();
    if (const FrameInfo* const before = model.frame(FrameId{raw(out_.range.begin) - 1}); before && before->drain) {
        out_.passed_over = before->drain->passed_over;
        const std::uint64_t oldest = std::min(before->drain->oldest_wait.count, raw(out_.range.begin));
        row_ = model.rows({.begin = FrameId{raw(out_.range.begin) - oldest}}).begin;
    }
    for (const CategoryInfo& category : model.categories()) {
        const Limit limit{category.limit, category.overflow};
        out_.categories.push_back({.first_limit = limit, .limit = limit});
    }
    // Undoing the changes, latest first, leads back to the limits that the range began with.
    for (auto change = model.changes().rbegin(); change != model.changes().rend(); ++change) {
        if ((change->setting == Setting::limit || change->setting == Setting::overflow) &&
            change->frame >= out_.range.begin) {
            RecordedCategory& category = out_.categories[raw(change->category)];
            out_.limit_changes.push_back({raw(change->frame) - raw(out_.range.begin),
                                          static_cast<std::uint16_t>(change->category), category.first_limit});
            category.loses_waiting |= category.first_limit.overflow == Overflow::drop_oldest;
            apply(category.first_limit, change->setting, change->before);
        }
    }
    std::ranges::reverse(out_.limit_changes);
    for (RecordedCategory& category : out_.categories) {
        category.loses_waiting |= category.first_limit.overflow == Overflow::drop_oldest;
    }
    rows_ = model.rows(out_.range);
    by_row_.reserve(rows_.size());
    out_.arrivals.reserve(rows_.size());
}

void RecordingReader::read_older(const Model& model, std::uint64_t slice) {
    for (; slice > 0; --slice) {
        const EventId next = model.next_older(older_);
        if (next == EventId::none) {
            stage_ = Stage::earlier;
            row_ = std::max(row_, model.rows().begin);
            return;
        }
        older_ = next;
        read_waiting(model, *model.event(next));
    }
}

void RecordingReader::read_earlier(const Model& model, std::uint64_t slice) {
    if (row_ < model.rows().begin) { // Any that we had yet to see are now among the older events.
        stage_ = Stage::older;
        return;
    }
    for (; slice > 0 && row_ < rows_.begin; --slice, row_ = Row{raw(row_) + 1}) {
        const EventInfo event = model.event_at(row_);
        older_ = std::max(older_, event.id);
        read_waiting(model, event);
    }
    if (row_ >= rows_.begin) {
        out_.waiting = static_cast<std::uint32_t>(out_.arrivals.size());
        stage_ = Stage::frames;
    }
}

void RecordingReader::read_waiting(const Model& model, const EventInfo& event) {
    if (!is_immediate(event.method) && event.posted < out_.range.begin && event.ended() >= out_.range.begin) {
        waiting_ids_.emplace_back(event.id, add(model, event));
        out_.arrivals.back().timing = clamped(raw(out_.range.begin) - raw(event.posted));
        ++out_.inherited;
    }
}

bool RecordingReader::read_frames(const Model& model, std::uint64_t slice) {
    for (std::uint64_t work = 0; work < slice; ++work) {
        const FrameId frame{raw(out_.range.begin) + out_.frames.size()};
        if (frame == out_.range.end) {
            return true;
        }
        const Row end = model.rows(FrameRange::only(frame)).end;
        for (; row_ < end && work < slice; ++work, row_ = Row{raw(row_) + 1}) {
            read_post(model, model.event_at(row_));
        }
        if (row_ == end) {
            out_.frames.push_back({static_cast<std::uint32_t>(out_.arrivals.size()), *model.frame(frame)->drain});
        }
    }
    return false;
}

std::uint32_t RecordingReader::arrival_of(const Model& model, EventId id) const {
    if (id == EventId::none) {
        return no_arrival;
    }
    if (const std::optional<Row> row = model.row_of(id); row && raw(*row) - raw(rows_.begin) < by_row_.size()) {
        return by_row_[raw(*row) - raw(rows_.begin)];
    }
    const auto place = std::ranges::lower_bound(waiting_ids_, std::pair{id, std::uint32_t{0}});
    return place != waiting_ids_.end() && place->first == id ? place->second : no_arrival;
}

std::uint32_t RecordingReader::add(const Model& model, const EventInfo& event) {
    const auto index = static_cast<std::uint32_t>(out_.arrivals.size());
    const auto category_index = static_cast<std::uint16_t>(event.category);
    out_.categories.resize(std::max<std::size_t>(out_.categories.size(), category_index + 1U));
    RecordedCategory& category = out_.categories[category_index];
    Arrival arrival{.like = category.example,
                    .owner = static_cast<std::uint32_t>(raw(event.owner) ^ raw(event.owner) >> 32U),
                    .category = category_index,
                    .priority = event.priority};
    ++category.arrivals;
    category.has_owners |= event.owner != OwnerId::none;
    if (const Priority present = model.category(event.category)->priority; present != event.priority) {
        category.new_priority = present;
    }
    if (event.method == Method::post_latest || event.method == Method::post_merged) {
        arrival.key = keys_.try_emplace({event.key, event.category}, keys_.size() + 1).first->second;
        ++category.keyed;
    }
    const bool ended_in_range = !event.waiting() && event.ended() < out_.range.end;
    if (event.delivered() && ended_in_range) {
        arrival.like = category.example = index;
        arrival.cost = clamped(static_cast<std::uint64_t>(model.handler_time(event.id).count()));
        handler_time_ += arrival.cost;
    } else if (const std::uint32_t survivor = arrival_of(model, event.survivor); survivor != no_arrival) {
        arrival.like = out_.arrivals[survivor].like;
    } else if (event.outcome == Outcome::removed && ended_in_range) {
        const Clear clear{raw(event.ended()) - raw(out_.range.begin), index, category_index};
        out_.clears.push_back(clear);
        category.loses_waiting = true;
    }
    out_.arrivals.push_back(arrival);
    return index;
}

void RecordingReader::read_post(const Model& model, const EventInfo& event) {
    const std::uint32_t parent = arrival_of(model, event.cause);
    if (is_immediate(event.method) || event.outcome == Outcome::cancelled) {
        by_row_.push_back(parent);
        return;
    }
    const std::uint32_t index = add(model, event);
    by_row_.push_back(index);
    Arrival& arrival = out_.arrivals.back();
    if (event.from_backlog && index == out_.waiting && out_.frames.empty()) {
        arrival.timing = clamped(raw(out_.range.begin) - std::min(raw(event.posted), raw(out_.range.begin)));
        out_.inherited += arrival.timing > 0 ? 1 : 0;
        ++out_.waiting;
        return;
    }
    arrival.timer = event.method == Method::post_after;
    arrival.timing = arrival.timer ? clamped(event.key) : event.phase;
    // A replay at another cap leaves out the inherited backlog, so what that posted keeps its recorded time.
    const bool follows = parent != no_arrival && out_.arrivals[parent].like == parent &&
                         (parent >= out_.waiting || out_.arrivals[parent].timing == 0);
    arrival.child = follows && (arrival.timer ? arrival.timing > 0 : event.phase > 0);
    if (!arrival.child) {
        return;
    }
    // One event's posts come together, and its timers later; each goes at the end of its list.
    std::uint32_t* place = parent == last_parent_ ? &out_.arrivals[last_child_].next_sibling : nullptr;
    if (const auto later = later_children_.find(parent); place == nullptr && later != later_children_.end()) {
        place = &out_.arrivals[later->second].next_sibling;
    }
    for (place = place != nullptr ? place : &out_.arrivals[parent].first_child; *place != no_arrival;) {
        place = &out_.arrivals[*place].next_sibling;
    }
    *place = index;
    if (arrival.timer || (parent != last_parent_ && place != &out_.arrivals[parent].first_child)) {
        later_children_[parent] = index;
    }
    last_parent_ = parent;
    last_child_ = index;
}

bool RecordingReader::find_stretches(std::uint64_t slice) {
    // Together these keep a stretch's cost within 32 bits.
    constexpr std::uint32_t max_length = 1024;
    constexpr std::uint32_t max_cost = UINT32_MAX / max_length;
    for (; slice > 0 && out_.stretches.size() < out_.arrivals.size(); --slice) {
        const std::size_t index = out_.arrivals.size() - 1 - out_.stretches.size();
        const Arrival& arrival = out_.arrivals[index];
        const Arrival* const behaviour = out_.behaviour_of(arrival);
        Stretch stretch{.cost = behaviour != nullptr ? behaviour->cost : 0};
        const bool plain = !arrival.child && !arrival.timer && arrival.timing == 0 && arrival.key == 0 &&
                           stretch.cost <= max_cost && (behaviour == nullptr || behaviour->first_child == no_arrival);
        if (!out_.stretches.empty() && out_.stretches.back().length < max_length) {
            const Arrival& next = out_.arrivals[index + 1];
            if ((arrival.child && next.child) ||
                (plain && next_is_plain_ && arrival.category == next.category && arrival.priority == next.priority)) {
                stretch.length += out_.stretches.back().length;
                stretch.cost += out_.stretches.back().cost;
            }
        }
        next_is_plain_ = plain;
        out_.stretches.push_back(stretch);
    }
    return out_.stretches.size() == out_.arrivals.size();
}

void RecordingReader::conclude() {
    stage_ = Stage::stretches;
    out_.stretches.reserve(out_.arrivals.size());
    out_.keys = static_cast<std::uint32_t>(keys_.size());
    // Of the events that one frame removed from one category, only the last marks the moment.
    std::ranges::sort(out_.clears, [](const Clear& a, const Clear& b) {
        return std::tie(a.frame, a.category, b.after) < std::tie(b.frame, b.category, a.after);
    });
    const auto repeats = std::ranges::unique(
        out_.clears, [](const Clear& a, const Clear& b) { return a.frame == b.frame && a.category == b.category; });
    out_.clears.erase(repeats.begin(), repeats.end());
    std::ranges::sort(out_.clears);

    double drain_time = 0;
    double dispatched = 0;
    for (const RecordedFrame& frame : out_.frames) {
        drain_time += frame.drain.dispatched > 0 ? static_cast<double>(frame.drain.time.count()) : 0;
        dispatched += static_cast<double>(frame.drain.dispatched);
    }
    const double each = (drain_time - handler_time_) / std::max(dispatched, 1.0);
    out_.overhead = Duration{static_cast<Duration::rep>(std::clamp<double>(each, 0, UINT32_MAX))};
}

} // namespace evscope::analysis
