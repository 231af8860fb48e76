#include "words.hpp"

#include <evscope/causes.hpp>

#include <algorithm>

namespace evscope {
namespace {

using namespace analysis;

static_assert(CauseTree::max_nodes < UINT16_MAX);

CauseNode node_of(const Model& model, const EventInfo& event) {
    return {.event = event.id,
            .category = event.category,
            .site = event.site,
            .method = event.method,
            .outcome = event.outcome,
            .lost = event.lost,
            .posted = event.posted,
            .wait = event.wait,
            .time = model.handler_time(event.id)};
}

std::string origin_text(const Model& model, const CauseTree& tree) {
    if (tree.ancestors.empty()) {
        return tree.origin_known ? "came from " + format_site(model, tree.nodes.front().site) + ", outside any handler"
                                 : "its cause is unknown, being no longer in the history";
    }
    std::string text = "caused by " + format_category(model, tree.ancestors.back().category);
    if (tree.ancestors.size() > 1) {
        text += ", in a chain of " + std::string{tree.origin_known ? "" : "more than "} +
                events_text(tree.ancestors.size()) + (tree.origin_known ? " that began with " : " that goes back to ") +
                format_category(model, tree.ancestors.front().category);
    }
    return text + " from " + format_site(model, tree.ancestors.front().site);
}

std::string effects_text(const CauseTree& tree) {
    if (tree.total_events == 1) {
        return tree.effects_known ? "nothing has followed from it" : "what followed from it is unknown";
    }
    return "it led to " + std::string{tree.effects_known ? "" : "at least "} + events_text(tree.total_events - 1) +
           " in " + format_frames(tree.frames) + ", costing " + format_duration(tree.total_time) + " in all";
}

} // namespace

bool CauseSearch::begin(const Model& model) {
    const std::optional<EventInfo> event = model.event(result_.event);
    if (!event) {
        result_.sentence = "unknown: event " + std::to_string(raw(result_.event)) + " is not in the history";
        return false;
    }
    result_.found = true;
    EventId cause = event->cause;
    while (result_.ancestors.size() < CauseTree::max_ancestors) {
        const std::optional<EventInfo> earlier = model.event(cause);
        if (!earlier) {
            break;
        }
        result_.ancestors.push_back(node_of(model, *earlier));
        cause = earlier->cause;
    }
    std::ranges::reverse(result_.ancestors);
    // An event from before the stream began may have had a cause that nobody saw.
    const EventId first = result_.ancestors.empty() ? event->id : result_.ancestors.front().event;
    const EventInfo origin = *model.event(first);
    result_.origin_known = cause == EventId::none && (!origin.from_backlog || origin.posted > model.first_frame() ||
                                                      model.first_frame() == FrameId{});

    CauseNode& root = result_.nodes.emplace_back(node_of(model, *event));
    root.total_events = 1;
    root.total_time = root.time;
    result_.frames = {event->posted, FrameId{raw(event->ended()) + 1}};
    const std::optional<Row> row = model.row_of(event->id);
    rows_ = {row ? Row{raw(*row) + 1} : model.rows().begin, model.rows().end};
    // A timer can come due at any later time, so a gap anywhere after the event may hide an effect.
    result_.effects_known = !event->lost && model.has_detail({.begin = event->ended()});
    return true;
}

void CauseSearch::adopt(const Model& model, const EventInfo& event, std::uint32_t parent) {
    CauseNode node = node_of(model, event);
    // A send's time is already part of the handler that made it.
    const Duration cost = is_immediate(event.method) ? Duration{} : node.time;
    cover(result_.frames, event.ended());
    std::uint32_t holder = parent;
    if (result_.nodes.size() < CauseTree::max_nodes) {
        holder = static_cast<std::uint32_t>(result_.nodes.size());
        node.parent = parent;
        node.depth = result_.nodes[parent].depth + 1;
        result_.nodes[parent].children.push_back(holder);
        result_.nodes.push_back(std::move(node));
    }
    ++result_.nodes[holder].total_events;
    result_.nodes[holder].total_time += cost;
    marks_.back() = static_cast<std::uint16_t>(holder + 1);
}

bool CauseSearch::advance(const Model& model) {
    if (!result_.found) {
        return !begin(model);
    }
    for (const std::uint64_t end = std::min(rows_.size(), marks_.size() + slice); marks_.size() < end;) {
        const Row row = rows_[marks_.size()];
        marks_.push_back(0);
        if (row < model.rows().begin) {
            result_.effects_known = false;
            continue;
        }
        const EventInfo event = model.event_at(row);
        if (event.cause == result_.event) {
            adopt(model, event, 0);
        } else if (event.cause > result_.event) {
            const std::optional<Row> cause = model.row_of(event.cause);
            result_.effects_known = result_.effects_known && cause;
            if (cause && *cause >= rows_.begin && marks_[raw(*cause) - raw(rows_.begin)] != 0) {
                adopt(model, event, marks_[raw(*cause) - raw(rows_.begin)] - 1U);
            }
        }
    }
    set_progress(marks_.size(), rows_.size());
    if (marks_.size() < rows_.size()) {
        return false;
    }
    conclude(model);
    return true;
}

void CauseSearch::conclude(const Model& model) {
    marks_ = {};
    for (std::size_t i = result_.nodes.size() - 1; i > 0; --i) {
        CauseNode& node = result_.nodes[i];
        result_.nodes[node.parent].total_events += node.total_events;
        result_.nodes[node.parent].total_time += node.total_time;
        node.total_time += is_immediate(node.method) ? node.time : Duration{};
    }
    result_.total_events = result_.nodes.front().total_events;
    result_.total_time = result_.nodes.front().total_time;
    result_.sentence = origin_text(model, result_) + "; " + effects_text(result_);
}

CauseTree cause_tree(const Model& model, EventId event) {
    return result_of(CauseSearch{event}, model);
}

} // namespace evscope
