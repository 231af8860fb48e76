// `advise`: which cap should ship.
#include "json.hpp"
#include "reading.hpp"

#include <evscope/format.hpp>
#include <evscope/tuning.hpp>

namespace evscope::cli {
namespace {

Json estimate_json(const std::optional<Estimate>& estimate) {
    if (!estimate) {
        return {};
    }
    return {{"max_per_frame", estimate->max_per_frame},
            {"time_budget_ns", estimate->time_budget.count()},
            {"wait", estimate->wait.count},
            {"max_wait", estimate->worst_wait.count},
            {"mean_wait", estimate->mean_wait},
            {"drain_time_ns", estimate->drain_time.count()},
            {"max_drain_time_ns", estimate->worst_drain_time.count()},
            {"max_depth", estimate->max_depth},
            {"late", estimate->late},
            {"dropped", estimate->dropped},
            {"keeps_up", estimate->keeps_up},
            {"meets_wait", estimate->meets_wait},
            {"meets_time", estimate->meets_time}};
}

Json estimates_json(const std::vector<Estimate>& estimates) {
    Json list = Json::array();
    for (const Estimate& estimate : estimates) {
        list.push_back(estimate_json(estimate));
    }
    return list;
}

void print_as_json(const Model& model, const Advice& advice) {
    Json levers = Json::array();
    for (const Lever& lever : advice.levers) {
        levers.push_back({{"kind", to_string(lever.kind)},
                          {"category", category_json(model, lever.category)},
                          {"wait_before", lever.before.count},
                          {"wait_after", lever.after.count},
                          {"events_saved", lever.events_saved},
                          {"meets_goal", lever.meets_goal},
                          {"sentence", lever.sentence}});
    }
    print_json({{"verdict", to_string(advice.verdict)},
                {"max_per_frame", advice.recommended ? Json(advice.recommended->max_per_frame) : Json()},
                {"sentence", advice.sentence},
                {"caveat", advice.caveat},
                {"frames", to_json(advice.frames)},
                {"events", advice.events},
                {"mismatched_frames", advice.mismatched_frames},
                {"current", advice.verdict != Advice::Verdict::unknown ? estimate_json(advice.current) : Json()},
                {"recommended", estimate_json(advice.recommended)},
                {"closest", estimate_json(advice.closest)},
                {"levers", levers},
                {"caps", estimates_json(advice.caps)},
                {"budgets", estimates_json(advice.budgets)}});
}

std::string remarks(const Advice& advice, const Estimate& estimate) {
    std::string text;
    const auto remark = [&](bool applies, std::string_view words) {
        if (applies) {
            text += (text.empty() ? "" : ", ") + std::string{words};
        }
    };
    remark(estimate.max_per_frame == advice.current.max_per_frame, "current");
    remark(advice.recommended && estimate.max_per_frame == advice.recommended->max_per_frame, "recommended");
    remark(advice.closest && estimate.max_per_frame == advice.closest->max_per_frame, "closest");
    remark(!estimate.keeps_up, "falls behind");
    return text;
}

void print_as_text(const Advice& advice) {
    print_line("{}", advice.sentence);
    for (const Lever& lever : advice.levers) {
        print_line("  {}", lever.sentence);
    }
    if (advice.caps.empty()) {
        return;
    }
    const std::string percentile = fmt::format("p{}", advice.goal.percentile);
    Table table{
        {"cap", percentile + " wait", "max wait", percentile + " drain", "max drain", "max depth", "dropped", "<"}};
    for (const Estimate& estimate : advice.caps) {
        table.add({format_count(estimate.max_per_frame), format_count(estimate.wait.count),
                   format_count(estimate.worst_wait.count), format_duration(estimate.drain_time),
                   format_duration(estimate.worst_drain_time), format_count(estimate.max_depth),
                   format_count(estimate.dropped), remarks(advice, estimate)});
    }
    print("\n");
    table.print();
    print_line("\n{} drain: that share of events is handled in drains no longer than this", percentile);
    print_line("{}", advice.caveat);
}

/// Changes the cap in a tuning file, and keeps its other settings.
void save_cap(const Estimate& recommended, const AdvisorGoal& goal, const std::string& file) {
    const std::filesystem::path path = path_from_utf8(file);
    std::error_code absent;
    Tuning tuning = std::filesystem::exists(path, absent) ? expect(load_tuning(path)) : Tuning{};
    tuning.max_per_frame = recommended.max_per_frame;
    if (goal.time_budget) {
        tuning.time_budget = goal.time_budget;
    }
    expect(save_tuning(tuning, path));
}

} // namespace

Exit advise(const Input& input, const AdvisorGoal& goal, const std::string& save, bool json) {
    const Run capture{input};
    CapAdvisor advisor{goal};
    run(advisor, capture.model(), "replaying");
    const Advice& advice = advisor.result();
    if (!save.empty() && advice.recommended) { // Before printing, since a closed pipe ends the program.
        save_cap(*advice.recommended, goal, save);
    }
    json ? print_as_json(capture.model(), advice) : print_as_text(advice);
    if (!save.empty() && !advice.recommended) {
        throw Failure{"there is no cap to save in " + save, Exit::no};
    }
    return Exit::success;
}

} // namespace evscope::cli
