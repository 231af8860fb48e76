// Leads the rules through a run, then sorts, merges and silences what they found.
#include "rules.hpp"

#include <algorithm>
#include <set>

namespace evscope {
namespace {

using namespace analysis;

constexpr std::array<std::string_view, rule_count> rule_names{
    "backlog", "drops",          "feedback",          "slow-handler", "starved",
    "unheard", "unread-mailbox", "subscription-leak", "coalescible"};

/// An entry's subject may be the problem's own, or the category that it blames.
bool silences(std::string_view entry, const Problem& problem, const Model& model) {
    const std::size_t colon = entry.find(':');
    if (parse_rule(entry) != problem.rule || colon == std::string_view::npos) {
        return parse_rule(entry) == problem.rule;
    }
    const std::string_view pattern = entry.substr(colon + 1);
    return matches_pattern(pattern, std::string_view{problem.key}.substr(colon + 1)) ||
           (problem.category && matches_pattern(pattern, format_category(model, *problem.category)));
}

} // namespace

struct ProblemSearch::Scan {
    explicit Scan(ProblemOptions wanted)
        : options{std::move(wanted)}, detectors{backlog_detector(),     drops_detector(),
                                                feedback_detector(),    slow_handler_detector(options.slow_call),
                                                starvation_detector(),  unheard_detector(),
                                                unread_mail_detector(), leak_detector(),
                                                coalescing_detector()} {}

    void see_frames(const Model& model) {
        for (std::size_t work = 0; work < slice && !frames.empty(); work += rule_count) {
            const FrameInfo* const frame = model.frame_from(frames.begin);
            if (frame == nullptr || frame->id >= frames.end) {
                frames.begin = frames.end;
                return;
            }
            for (const auto& detector : detectors) {
                work += detector->see_frame(model, *frame);
            }
            frames.begin = FrameId{raw(frame->id) + 1};
        }
    }

    void see_events(const Model& model) {
        constexpr std::size_t cached = 128; // Few enough to stay in the nearest cache for every rule.
        complete = complete && next_row >= model.rows().begin;
        next_row = std::max(next_row, model.rows().begin);
        for (std::size_t work = 0; work < slice && next_row < rows.end; work += cached) {
            events.clear();
            for (; events.size() < cached && next_row < rows.end; next_row = Row{raw(next_row) + 1}) {
                events.push_back(model.event_at(next_row));
            }
            for (const auto& detector : detectors) {
                detector->see_events(model, events);
            }
        }
    }

    void collect(const Model& model, Rule rule) {
        std::vector<Problem> found;
        detectors[raw(rule)]->report(model, found);
        std::ranges::stable_sort(found, std::greater{}, &Problem::count);
        std::set<std::string> keys;
        std::size_t listed = 0;
        for (Problem& problem : found) {
            problem.rule = rule;
            problem.key = std::string{to_string(rule)} + ":" + problem.key;
            if (!keys.insert(problem.key).second) {
                continue;
            }
            if (std::ranges::any_of(options.silenced,
                                    [&](const std::string& it) { return silences(it, problem, model); })) {
                report.silenced.push_back(std::move(problem));
            } else if (++listed <= ProblemReport::max_per_rule) {
                report.problems.push_back(std::move(problem));
            } else {
                ++report.omitted;
            }
        }
    }

    void conclude() {
        std::ranges::stable_sort(report.problems, {}, &Problem::severity);
        for (const Rule rule : {Rule::feedback, Rule::coalescible}) {
            if (!complete && std::ranges::find(options.silenced, to_string(rule)) == options.silenced.end()) {
                report.partial.push_back(rule);
            }
        }
        const std::uint64_t count = report.problems.size() + report.omitted;
        report.sentence = count == 0 ? "no problems" : format_quantity(count, "problem");
        if (!report.silenced.empty()) {
            report.sentence += ", " + format_count(report.silenced.size()) + " silenced";
        }
        if (!report.partial.empty()) {
            report.sentence += "; not all events are in the records, so there may be more";
        }
    }

    ProblemOptions options;
    std::array<std::unique_ptr<Detector>, rule_count> detectors; ///< Indexed by Rule.
    ProblemReport report;
    bool begun = false;
    bool complete = true;
    FrameRange frames; ///< Those yet to be seen.
    RowRange rows;
    Row next_row{};
    std::uint8_t next_rule = 0;
    std::vector<EventInfo> events;
};

ProblemSearch::ProblemSearch(ProblemOptions options) : scan_{std::make_unique<Scan>(std::move(options))} {}
ProblemSearch::ProblemSearch(ProblemSearch&&) noexcept = default;
ProblemSearch& ProblemSearch::operator=(ProblemSearch&&) noexcept = default;
ProblemSearch::~ProblemSearch() = default;

const ProblemReport& ProblemSearch::result() const noexcept {
    return scan_->report;
}

bool ProblemSearch::advance(const Model& model) {
    Scan& scan = *scan_;
    if (!scan.begun) {
        scan.begun = true;
        scan.frames = {model.frames().begin, FrameId{raw(model.now()) + 1}};
        scan.rows = model.rows();
        scan.next_row = scan.rows.begin;
        scan.complete = model.has_detail({});
    }
    if (scan.next_row < scan.rows.end) {
        scan.see_events(model);
        set_progress(raw(scan.next_row) - raw(scan.rows.begin), scan.rows.size());
    } else if (!scan.frames.empty()) {
        scan.see_frames(model);
    } else if (scan.next_rule < rule_count) {
        scan.collect(model, Rule{scan.next_rule++});
    } else {
        scan.conclude();
        return true;
    }
    return false;
}

ProblemReport find_problems(const Model& model, const ProblemOptions& options) {
    return result_of(ProblemSearch{options}, model);
}

std::string_view to_string(Rule rule) noexcept {
    return rule_names[raw(rule)];
}

std::string_view to_string(Severity severity) noexcept {
    constexpr std::string_view names[] = {"error", "warning", "hint"};
    return names[raw(severity)];
}

std::optional<Rule> parse_rule(std::string_view entry) noexcept {
    const auto name = std::ranges::find(rule_names, entry.substr(0, entry.find(':')));
    return name == rule_names.end() ? std::nullopt : std::optional{static_cast<Rule>(name - rule_names.begin())};
}

} // namespace evscope
