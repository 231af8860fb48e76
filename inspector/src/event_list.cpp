#include "event_list.hpp"

#include "actions.hpp"
#include "widgets/text.hpp"

#include <evscope/search.hpp>

namespace evscope::ui {
namespace {

Duration handler_time(const Model& model, const EventInfo& event) {
    const std::optional<DispatchInfo> dispatch = event.delivered() ? model.dispatch_of(event.id) : std::nullopt;
    return dispatch ? dispatch->time : Duration::zero();
}

/// A key that orders ids as their names do.
template <class Info, class NameOf, class IdOf>
EventKey by_name(std::span<const Info> all, const NameOf& name_of, IdOf id_of) {
    std::vector<Cell> names;
    for (const Info& info : all) {
        names.push_back({name_of(info.id)});
    }
    std::map<decltype(Info::id), double> ranks;
    for (const std::size_t position : sorted_positions(names, false)) {
        ranks.emplace(all[position].id, static_cast<double>(ranks.size()));
    }
    return [ranks = std::move(ranks), id_of](const Model&, const EventInfo& event) {
        const auto found = ranks.find(event.*id_of);
        return found != ranks.end() ? found->second : static_cast<double>(ranks.size());
    };
}

double plain_key(const Model& model, const EventInfo& event, EventColumn column) {
    switch (column) {
    case EventColumn::frame:
        return static_cast<double>(raw(event.posted));
    case EventColumn::outcome:
        return raw(event.outcome);
    case EventColumn::wait:
        return static_cast<double>(event.wait.count);
    case EventColumn::time:
        return static_cast<double>(handler_time(model, event).count());
    case EventColumn::method:
        return raw(event.method);
    case EventColumn::priority:
        return raw(event.priority);
    default:
        return static_cast<double>(raw(event.id));
    }
}

} // namespace

Column describe(EventColumn column) {
    static const Column columns[] = {
        {"Event", 5.6F, Align::right, "Its id, in posting order"},
        {"Frame", 4.6F, Align::right, "The frame in which it was posted"},
        {"Category", 9, Align::left, "", 1},
        {"Outcome", 5.8F, Align::left},
        {"Wait", 3.7F, Align::right, "How many drains ended while it was queued"},
        {"Time", 5.2F, Align::right, "In all its handlers"},
        {"Payload", 11, Align::left, "The fields named in EVSCOPE_FIELDS", 5, true, false, 23},
        {"Owner", 6.5F, Align::left, "", 0.5F},
        {"Posted at", 9, Align::left, "", 0.8F},
        {"Method", 6.8F, Align::left},
        {"Priority", 4.5F, Align::left},
    };
    return columns[raw(column)];
}

std::vector<Column> describe(std::span<const EventColumn> columns) {
    std::vector<Column> described;
    for (const EventColumn column : columns) {
        described.push_back(describe(column));
    }
    return described;
}

Cell event_cell(const Model& model, const std::optional<EventInfo>& event, EventColumn column) {
    if (!event) {
        return dim_cell(column == EventColumn::category ? "(no longer in the history)" : "");
    }
    switch (column) {
    case EventColumn::id:
        return id_cell(raw(event->id));
    case EventColumn::frame:
        return id_cell(raw(event->posted));
    case EventColumn::category:
        return {.text = format_category(model, event->category), .swatch = category_color(event->category)};
    case EventColumn::outcome:
        return {.text = std::string{format_outcome(*event)}, .color = color_of(*event)};
    case EventColumn::wait:
        return count_cell(event->wait.count, color::warning);
    case EventColumn::time:
        return time_cell(handler_time(model, *event));
    case EventColumn::payload:
        return {payload_text(*event->schema, event->payload)};
    case EventColumn::owner:
        return {format_owner(model, event->owner)};
    case EventColumn::site:
        return dim_cell(event->site == SiteId::none ? "" : format_site(model, event->site));
    case EventColumn::method:
        return dim_cell(std::string{to_string(event->method)});
    case EventColumn::priority:
        return dim_cell(std::string{to_string(event->priority)});
    }
    return {};
}

Rows event_rows(Session& session, std::size_t count, std::span<const EventColumn> columns,
                std::function<std::optional<EventInfo>(std::size_t row)> event_at) {
    // A table asks about one row many times in a row, and finding its event is the costly part.
    struct Cache {
        decltype(event_at) find;
        std::optional<std::size_t> row;
        std::optional<EventInfo> event;

        const std::optional<EventInfo>& at(std::size_t wanted) {
            if (row != wanted) {
                row = wanted;
                event = find(wanted);
            }
            return event;
        }
    };
    const auto cache = std::make_shared<Cache>(Cache{std::move(event_at)});
    Rows rows{.count = count, .monospace = session.host.monospace};
    rows.cell = [&session, cache, columns](std::size_t row, std::size_t column) {
        return event_cell(session.model, cache->at(row), columns[column]);
    };
    rows.selected = [&session, cache](std::size_t row) {
        return cache->at(row) && session.is_selected(cache->at(row)->id);
    };
    rows.select = [&session, cache](std::size_t row) {
        if (cache->at(row)) {
            session.select(cache->at(row)->id);
        }
    };
    rows.menu = [&session] { selection_menu(session); };
    return rows;
}

EventKey sort_key(const Model& model, EventColumn column, bool descending) {
    EventKey key = [column](const Model& from, const EventInfo& event) { return plain_key(from, event, column); };
    if (column == EventColumn::category) {
        key = by_name(model.categories(), [&](auto id) { return format_category(model, id); }, &EventInfo::category);
    } else if (column == EventColumn::owner) {
        key = by_name(model.owners(), [&](auto id) { return format_owner(model, id); }, &EventInfo::owner);
    } else if (column == EventColumn::site) {
        key = by_name(model.sites(), [&](auto id) { return format_site(model, id); }, &EventInfo::site);
    }
    if (!descending) {
        return key;
    }
    return [key = std::move(key)](const Model& from, const EventInfo& event) { return -key(from, event); };
}

void EventScan::consider(const Model& model, const EventInfo& event) {
    if (!query_.keep(model, event)) {
        return;
    }
    ++found_.matches;
    if (query_.older_too) {
        ++found_.by_category[event.category];
    }
    const std::pair entry{query_.key(model, event), event.id};
    if (heap_.size() == capacity) {
        if (entry >= heap_.front()) {
            return;
        }
        std::ranges::pop_heap(heap_);
        heap_.pop_back();
    }
    heap_.push_back(entry);
    std::ranges::push_heap(heap_);
}

bool EventScan::advance(const Model& model) {
    std::uint64_t visited = 0;
    for (; query_.older_too && last_older_ != EventId{UINT64_MAX} && visited < slice; ++visited) {
        last_older_ = model.next_older(last_older_);
        if (const std::optional<EventInfo> event = model.event(last_older_)) {
            consider(model, *event);
        } else {
            last_older_ = EventId{UINT64_MAX};
        }
    }
    next_ = std::max(next_, model.rows().begin);
    for (; next_ < query_.rows.end && visited < slice; ++visited) {
        consider(model, model.event_at(next_));
        next_ = Row{raw(next_) + 1};
    }
    set_progress(raw(next_) - raw(query_.rows.begin), query_.rows.size());
    return visited < slice && unload();
}

/// Even the final sort goes a slice at a time.
bool EventScan::unload() {
    for (std::uint64_t moved = 0; moved < slice && !heap_.empty(); ++moved) {
        std::ranges::pop_heap(heap_);
        found_.events.push_back(heap_.back().second);
        heap_.pop_back();
    }
    if (heap_.empty()) {
        std::ranges::reverse(found_.events);
    }
    return heap_.empty();
}

EventScan::Query queue_after(const Model& model, const FrameInfo& frame) {
    const std::uint64_t end = raw(frame.id) + 1;
    const std::uint64_t oldest = frame.drain ? frame.drain->oldest_wait.count : end;
    return {model.rows({FrameId{end - std::min(end, oldest)}, FrameId{end}}), true,
            [id = frame.id](const Model&, const EventInfo& event) {
                return event.posted <= id && (event.waiting() || event.ended() > id);
            },
            sort_key(model, EventColumn::priority, false)};
}

Suggestions FilterCompleter::complete(const Model& model, std::string_view typed, std::size_t offset) {
    if (names_revision_ != model.names_revision()) {
        names_revision_ = model.names_revision();
        vocabulary_ = filter_vocabulary(model);
    }
    FilterCompletion completion = complete_filter(typed, typed.size(), vocabulary_);
    Suggestions suggestions{offset + completion.begin};
    for (std::string& candidate : completion.candidates) {
        if (candidate != typed.substr(completion.begin)) {
            suggestions.items.push_back({std::move(candidate)});
        }
    }
    return suggestions;
}

void FilterBox::set(const Model& model, std::string text) {
    input_.text = std::move(text);
    parse(model);
}

void FilterBox::parse(const Model& model) {
    const Filter typed = Filter::parse(input_.text);
    error_ = typed.error();
    warning_.clear();
    if (error_) {
        return;
    }
    good_text_ = trimmed(input_.text);
    if (const std::vector<std::string> unknown = unknown_fields(model, typed); !unknown.empty()) {
        warning_ = "No category has a field called " + quote(unknown.front()) + ".";
    }
}

bool FilterBox::draw(Session& session, float width) {
    const auto complete = [&](std::string_view typed) { return completer_.complete(session.model, typed); };
    constexpr const char* example = "Filter, such as combat.* wait>3 amount>=50";
    if (input_.draw("##filter", text_width(example) + em() < width ? example : "Filter", width, complete).edited) {
        parse(session.model);
    }
    if (error_) {
        const ImVec2 corner = ImGui::GetItemRectMax();
        const float start = ImGui::GetItemRectMin().x + ImGui::GetStyle().FramePadding.x;
        const float x = std::min(start + text_width(input_.text.substr(0, error_->position)), corner.x - em(0.6F));
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddRect(ImGui::GetItemRectMin(), corner, faded(color::error, 0.6F), ImGui::GetStyle().FrameRounding);
        list.AddRectFilled({x, corner.y - em(0.3F)}, {x + em(0.6F), corner.y - 1}, color::error);
    }

    std::string wanted = good_text_;
    if (session.owner_scope != OwnerId::none) {
        wanted = owner_term(session.owner_scope) + (wanted.empty() ? "" : " (" + wanted + ")");
    }
    if (wanted == scoped_.text()) {
        return false;
    }
    scoped_ = Filter::parse(wanted);
    return true;
}

void FilterBox::draw_mistake() const {
    if (error_) {
        paragraph("At column " + std::to_string(error_->position + 1) + ": " + error_->message, color::error);
    } else if (!warning_.empty()) {
        paragraph(warning_, color::warning);
    }
}

} // namespace evscope::ui
