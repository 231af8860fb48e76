// `why`: why an event was late and what caused it, or why something did not fire.
#include "json.hpp"
#include "reading.hpp"

#include <evscope/format.hpp>
#include <evscope/payload.hpp>

namespace evscope::cli {
namespace {

constexpr std::size_t max_shown_blame = 10;
constexpr std::size_t max_shown_effects = 40;
constexpr std::size_t max_indent = 20;

EventId longest_waiting(const Model& model, const std::string& filter_text, FrameRange frames) {
    const Filter filter = parse_filter(filter_text);
    warn_of_unknown_fields(model, filter);
    std::optional<EventInfo> worst;
    const RowRange rows = model.rows(frames);
    for (std::uint64_t i = 0; i < rows.size(); ++i) {
        const EventInfo event = model.event_at(rows[i]);
        if ((!worst || event.wait > worst->wait) && model.matches(event, filter)) {
            worst = event;
        }
    }
    if (!worst) {
        throw Failure{filter.empty() ? "the capture has no events" : "no event matches '" + filter_text + "'",
                      Exit::no};
    }
    return worst->id;
}

Json lateness_json(const Model& model, const Lateness& late) {
    Json blame = Json::array();
    for (const Blame& share : late.blame) {
        blame.push_back({{"category", category_json(model, share.category)},
                         {"site", site_json(model, share.site)},
                         {"events", share.events},
                         {"time_ns", share.time.count()}});
    }
    return {{"sentence", late.sentence},
            {"known", late.known},
            {"wait", late.wait.count},
            {"frames", to_json(late.frames)},
            {"survivor", to_json(late.survivor)},
            {"ahead", late.ahead},
            {"overtook", late.overtook},
            {"still_ahead", late.still_ahead},
            {"time_ahead_ns", late.time_ahead.count()},
            {"drains_at_cap", late.drains_at_cap},
            {"drains_out_of_time", late.drains_out_of_time},
            {"drains_held", late.drains_held},
            {"blame", blame}};
}

std::string_view outcome_of(const CauseNode& node) {
    return node.lost ? "unknown" : to_string(node.outcome);
}

Json node_json(const Model& model, const CauseNode& node) {
    return {{"event", raw(node.event)},
            {"category", category_json(model, node.category)},
            {"site", site_json(model, node.site)},
            {"frame", raw(node.posted)},
            {"wait", node.wait.count},
            {"outcome", outcome_of(node)},
            {"time_ns", node.time.count()}};
}

Json causes_json(const Model& model, const CauseTree& tree) {
    Json ancestors = Json::array();
    for (const CauseNode& node : tree.ancestors) {
        ancestors.push_back(node_json(model, node));
    }
    Json effects = Json::array();
    for (std::size_t i = 1; i < tree.nodes.size(); ++i) {
        effects.push_back(node_json(model, tree.nodes[i]));
        effects.back()["cause"] = raw(tree.nodes[tree.nodes[i].parent].event);
    }
    return {{"sentence", tree.sentence},
            {"origin_known", tree.origin_known},
            {"effects_known", tree.effects_known},
            {"total_events", tree.total_events},
            {"total_time_ns", tree.total_time.count()},
            {"frames", to_json(tree.frames)},
            {"ancestors", ancestors},
            {"effects", effects}};
}

void print_blame(const Model& model, const Lateness& late) {
    if (late.blame.empty()) {
        return;
    }
    Table table{{"<ahead of it", "<from", "events", "share", "time"}};
    for (const Blame& share : std::span{late.blame}.first(std::min(late.blame.size(), max_shown_blame))) {
        table.add({format_category(model, share.category), format_site(model, share.site), format_count(share.events),
                   format_percent(share.events, late.ahead), format_duration(share.time)});
    }
    print("\n");
    table.print();
}

void print_tree(const Model& model, const CauseTree& tree) {
    Table table{{"<", "event", "frame", "wait", "<outcome", "time", "<from"}};
    const auto add = [&](const CauseNode& node, std::size_t depth) {
        table.add({std::string(2 * std::min(depth, max_indent), ' ') + format_category(model, node.category) +
                       (node.event == tree.event ? " <-" : ""),
                   std::to_string(raw(node.event)), std::to_string(raw(node.posted)), format_count(node.wait.count),
                   std::string{outcome_of(node)}, format_duration(node.time), format_site(model, node.site)});
    };
    for (std::size_t depth = 0; depth < tree.ancestors.size(); ++depth) {
        add(tree.ancestors[depth], depth);
    }
    std::size_t shown = 0;
    for (std::vector<std::uint32_t> next{0}; !next.empty() && shown <= max_shown_effects; ++shown) {
        const CauseNode& node = tree.nodes[next.back()];
        next.pop_back();
        add(node, tree.ancestors.size() + node.depth);
        next.insert(next.end(), node.children.rbegin(), node.children.rend());
    }
    print_line("\n{}\n", tree.sentence);
    table.print();
    if (shown < tree.total_events) {
        print_line("and {} more", format_count(tree.total_events - shown));
    }
}

Exit explain_event(const Model& model, EventId id, bool json) {
    const std::optional<EventInfo> event = model.event(id);
    if (!event) {
        throw Failure{fmt::format("event {} is not among the events read; `evscope log` lists them", raw(id))};
    }
    WhyLate lateness{id};
    run(lateness, model, "looking at what went first");
    CauseSearch causes{id};
    run(causes, model, "following its effects");
    if (json) {
        print_json({{"event", raw(id)},
                    {"category", category_json(model, event->category)},
                    {"site", site_json(model, event->site)},
                    {"frame", raw(event->posted)},
                    {"outcome", format_outcome(*event)},
                    {"payload", payload_json(*event)},
                    {"late", lateness_json(model, lateness.result())},
                    {"causes", causes_json(model, causes.result())}});
        return Exit::success;
    }
    print_line("event {}, {} from {}, posted in frame {}: {}", raw(id), format_category(model, event->category),
               format_site(model, event->site), raw(event->posted), lateness.result().sentence);
    print_blame(model, lateness.result());
    if (!causes.result().nodes.empty()) {
        print_tree(model, causes.result());
    }
    return Exit::success;
}

Json report_json(const Model& model, const FireReport& report) {
    Json findings = Json::array();
    for (const FireFinding& finding : report.findings) {
        findings.push_back({{"verdict", to_string(finding.verdict)},
                            {"sentence", finding.sentence},
                            {"events", finding.events},
                            {"frames", to_json(finding.frames)},
                            {"example", to_json(finding.example)},
                            {"category", category_json(model, finding.category)},
                            {"subscriber", subscriber_json(model, finding.subscriber)}});
    }
    return {{"verdict", to_string(report.verdict)},
            {"sentence", report.sentence},
            {"category", category_json(model, report.category)},
            {"subscriber", subscriber_json(model, report.subscriber)},
            {"frames", to_json(report.frames)},
            {"fired", report.fired},
            {"counts", to_json(report.counts)},
            {"findings", findings}};
}

std::vector<FireQuery> queries_for(const Model& model, const WhyArguments& arguments, FrameRange frames) {
    const bool bare_subscriber = !arguments.name.empty() && model.find_category(arguments.name) == nullptr &&
                                 !find_subscribers(model, arguments.name).empty();
    const std::string& subscriber = bare_subscriber ? arguments.name : arguments.subscriber;
    const std::string& category = bare_subscriber || arguments.name.empty() ? arguments.category : arguments.name;
    if (subscriber.empty()) {
        return {{.category = category, .range = frames}};
    }
    std::vector<FireQuery> queries;
    for (const SubscriberId id : find_subscribers(model, subscriber)) {
        const CategoryInfo* const heard = model.category(model.subscriber(id)->category);
        if (category.empty() || (heard != nullptr && heard->name == category)) {
            queries.push_back({.subscriber = id, .range = frames});
        }
    }
    if (queries.empty()) {
        throw Failure{"no subscriber or mailbox" + (category.empty() ? "" : " of " + category) + " is called '" +
                      subscriber + "'"};
    }
    constexpr std::size_t max_queries = 32;
    if (queries.size() > max_queries) {
        warn(fmt::format("{} subscribers have this name, and these are the first {}; --category narrows it",
                         queries.size(), max_queries));
        queries.resize(max_queries);
    }
    return queries;
}

Exit explain_silence(const Model& model, const std::vector<FireQuery>& queries, bool json) {
    Json reports = Json::array();
    for (const FireQuery& query : queries) {
        WhyNot inquiry{query};
        run(inquiry, model, "looking for its events");
        const FireReport& report = inquiry.result();
        if (json) {
            reports.push_back(report_json(model, report));
            continue;
        }
        for (const FireFinding& finding : report.findings) {
            const bool leads = &finding == &report.findings.front();
            print_line("{}{}{}", leads ? "" : "  ", finding.sentence,
                       finding.example != EventId::none ? fmt::format(" (for example, event {})", raw(finding.example))
                                                        : "");
        }
    }
    if (json) {
        Json answer = reports.front();
        reports.erase(0);
        answer["others"] = std::move(reports);
        print_json(answer);
    }
    return Exit::success;
}

} // namespace

Exit why(const Input& input, const WhyArguments& arguments, bool json) {
    const bool by_name = !(arguments.name + arguments.category + arguments.subscriber).empty();
    if (int{by_name} + int{arguments.event.has_value()} + int{arguments.late.has_value()} != 1) {
        throw Failure{"ask one question: a category or subscriber that did not fire, --event ID, or --late FILTER"};
    }
    const Run capture{input};
    const Model& model = capture.model();
    if (by_name) {
        return explain_silence(model, queries_for(model, arguments, input.frames), json);
    }
    if (model.source().level == Level::counters) {
        throw Failure{"this capture has counts only, and no events to explain", Exit::unknown};
    }
    return explain_event(
        model, arguments.event ? EventId{*arguments.event} : longest_waiting(model, *arguments.late, input.frames),
        json);
}

} // namespace evscope::cli
