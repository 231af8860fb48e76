// `problems`, `check` and `diff`: judgements on whole runs.
#include "json.hpp"
#include "reading.hpp"

#include <evscope/format.hpp>
#include <evscope/payload.hpp>

namespace evscope::cli {
namespace {

Json problems_json(const Model& model, const std::vector<Problem>& problems) {
    Json list = Json::array();
    for (const Problem& problem : problems) {
        list.push_back({{"rule", to_string(problem.rule)},
                        {"severity", to_string(problem.severity)},
                        {"key", problem.key},
                        {"title", problem.title},
                        {"sentence", problem.sentence},
                        {"fix", problem.fix},
                        {"category", category_json(model, problem.category)},
                        {"related", category_json(model, problem.related)},
                        {"subscriber", subscriber_json(model, problem.subscriber)},
                        {"site", site_json(model, problem.site)},
                        {"example", to_json(problem.example)},
                        {"frames", to_json(problem.frames)},
                        {"count", problem.count}});
    }
    return list;
}

void print_problems(const std::vector<Problem>& problems) {
    for (const Problem& problem : problems) {
        print_line("{}: {} ({})\n  {}\n  fix: {}\n  to silence: --silence {}\n", to_string(problem.severity),
                   problem.title, format_frames(problem.frames), problem.sentence, problem.fix, printable(problem.key));
    }
}

std::string change(std::uint64_t a, std::uint64_t b) {
    return a == b ? format_count(a) : format_count(a) + " -> " + format_count(b);
}

std::vector<std::string> changes(std::string name, const Counts& a, const Counts& b) {
    return {std::move(name),
            change(a.posted, b.posted),
            change(a.dispatched, b.dispatched),
            change(a.coalesced, b.coalesced),
            change(a.dropped, b.dropped),
            change(a.queued, b.queued),
            change(a.sent, b.sent),
            change(a.wait_max, b.wait_max),
            format_duration(a.handler_time) + " -> " + format_duration(b.handler_time)};
}

void print_diff(const RunDiff& diff) {
    print_line("{}", diff.sentence);
    Table table{
        {"<category", "posted", "dispatched", "coalesced", "dropped", "queued", "sent", "max wait", "handlers"}};
    for (const CategoryDiff& category : diff.categories) {
        if (category.differs) {
            table.add(changes(printable(category.name), category.a, category.b));
        }
    }
    table.add(changes("total", diff.totals_a, diff.totals_b));
    print("\n");
    table.print();
}

Json diff_json(const RunDiff& diff, bool known) {
    Json categories = Json::array();
    for (const CategoryDiff& category : diff.categories) {
        categories.push_back({{"name", category.name},
                              {"differs", category.differs},
                              {"a", category.id_a ? to_json(category.a) : Json()},
                              {"b", category.id_b ? to_json(category.b) : Json()}});
    }
    Json first;
    if (const auto& event = diff.first) {
        first = {{"what", event->what},          {"index", event->index},   {"event_a", to_json(event->a)},
                 {"event_b", to_json(event->b)}, {"text_a", event->text_a}, {"text_b", event->text_b}};
    }
    return {{"same", diff.same && known},  {"known", known},
            {"sentence", diff.sentence},   {"first_difference", first},
            {"frames_a", diff.frames_a},   {"frames_b", diff.frames_b},
            {"a", to_json(diff.totals_a)}, {"b", to_json(diff.totals_b)},
            {"categories", categories}};
}

} // namespace

Exit problems(const Input& input, const ProblemOptions& options, bool json) {
    const Run capture{input};
    ProblemSearch search{options};
    run(search, capture.model(), "looking for problems");
    const ProblemReport& report = search.result();
    Json partial = Json::array();
    for (const Rule rule : report.partial) {
        partial.push_back(to_string(rule));
    }
    if (json) {
        print_json({{"sentence", report.sentence},
                    {"problems", problems_json(capture.model(), report.problems)},
                    {"silenced", problems_json(capture.model(), report.silenced)},
                    {"omitted", report.omitted},
                    {"partial", partial}});
        return Exit::success;
    }
    print_problems(report.problems);
    print_line("{}", report.sentence);
    for (const Rule rule : report.partial) {
        warn(fmt::format("some events are missing, so the rule '{}' may have overlooked a fault", to_string(rule)));
    }
    return Exit::success;
}

Exit check(const Input& input, const Budgets& budgets, bool json) {
    if (!budgets.wait && !budgets.depth && !budgets.drops && !budgets.drain_time && !budgets.problems) {
        throw Failure{"state a budget: --max-wait, --max-depth, --max-drops, --max-drain-time or --max-problems"};
    }
    // Only problems need events kept, and only a percentile of waits needs them read.
    const bool counts_suffice = !budgets.wait || budgets.percentile >= 100;
    const Run capture{budgets.problems ? input : Input{.file = input.file, .counts_only = counts_suffice}};
    const Model& model = capture.model();
    CheckReport report = evscope::check(model, budgets);
    if (report.status == CheckStatus::passed && !capture.damage().empty()) {
        report.status = CheckStatus::unknown;
        report.sentence = "unknown: the part that could be read keeps its budgets, but the capture is not whole";
    }
    Json checks = Json::array();
    for (const BudgetCheck& budget : report.checks) {
        checks.push_back({{"name", budget.name},
                          {"status", to_string(budget.status)},
                          {"limit", budget.limit},
                          {"actual", budget.actual},
                          {"frame", budget.frame ? Json(raw(*budget.frame)) : Json()},
                          {"category", category_json(model, budget.category)},
                          {"sentence", budget.sentence}});
    }
    if (json) {
        print_json({{"status", to_string(report.status)},
                    {"sentence", report.sentence},
                    {"checks", checks},
                    {"problems", problems_json(model, report.problems.problems)}});
    } else {
        print_problems(report.problems.problems);
        for (const BudgetCheck& budget : report.checks) {
            print_line("{:<7}  {:<10}  {}", to_string(budget.status), budget.name, budget.sentence);
        }
        print_line("{}", report.sentence);
    }
    return report.status == CheckStatus::passed   ? Exit::success
           : report.status == CheckStatus::failed ? Exit::no
                                                  : Exit::unknown;
}

Exit diff(const Input& a, const Input& b, bool json) {
    const Run first{a};
    const Run second{b};
    RunComparison comparison{first.model()};
    run(comparison, second.model(), "comparing");
    const RunDiff& result = comparison.result();
    const bool known = result.known && (result.first || (first.damage().empty() && second.damage().empty()));
    json ? print_json(diff_json(result, known)) : print_diff(result);
    if (result.first || std::ranges::any_of(result.categories, &CategoryDiff::differs) || (known && !result.same)) {
        return Exit::no;
    }
    return known ? Exit::success : Exit::unknown;
}

} // namespace evscope::cli
