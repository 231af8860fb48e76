#include "words.hpp"

#include <evscope/check.hpp>

#include <algorithm>

namespace evscope {
namespace {

using namespace analysis;

BudgetCheck judged(std::string_view name, std::uint64_t limit, std::uint64_t actual, bool complete) {
    return {name,
            actual > limit ? CheckStatus::failed
            : complete     ? CheckStatus::passed
                           : CheckStatus::unknown,
            limit, actual};
}

/// `measure` says what was found, and `limit` what is allowed.
BudgetCheck worded(BudgetCheck check, const Model& model, const std::string& measure, const std::string& limit) {
    check.sentence = measure;
    if (check.category && check.actual > 0) {
        check.sentence += ", worst in " + format_category(model, *check.category);
    }
    if (check.frame && check.actual > 0) {
        check.sentence += ", at " + format_frames(FrameRange::only(*check.frame));
    }
    if (check.status == CheckStatus::unknown && check.actual > check.limit) {
        check.sentence += ": the records are not exact enough to judge the budget of " + limit;
        return check;
    }
    check.sentence += check.status == CheckStatus::failed ? ": over the budget of " : ": within the budget of ";
    check.sentence += limit;
    if (check.status == CheckStatus::unknown) {
        check.sentence += " as far as the records go, but they are not complete";
    }
    return check;
}

template <class Measure> std::optional<CategoryId> worst_category(const Model& model, Measure measure) {
    const auto worst = std::ranges::max_element(model.categories(), {}, measure);
    return worst != model.categories().end() && measure(*worst) > 0 ? std::optional{worst->id} : std::nullopt;
}

/// Whether every drain of the run has its own record in the model.
bool has_every_drain(const Model& model) {
    return model.frames().begin == model.first_frame() && model.drain_times().count() == model.frames().size();
}

/// The first frame in which a measure that bins take the greatest of reaches `value`.
template <class Measure> FrameId first_reaching(const Model& model, Measure measure, std::uint64_t value) {
    FrameRange range = model.frames();
    while (range.size() > 1) {
        const FrameId middle{raw(range.begin) + range.size() / 2};
        (measure(model.summarize({range.begin, middle})) >= value ? range.end : range.begin) = middle;
    }
    return range.begin;
}

/// A histogram's percentile is the top of a bucket. If `limit` falls inside that bucket, the verdict is not known.
BudgetCheck judged_percentile(std::string_view name, const Histogram& values, double percentile, std::uint64_t limit,
                              bool complete) {
    const std::uint64_t actual = values.percentile(percentile);
    const bool too_close = std::ranges::any_of(values.buckets(), [&](const Histogram::Bucket& bucket) {
        return bucket.low <= limit && limit < actual && actual <= bucket.high;
    });
    BudgetCheck check = judged(name, limit, actual, true);
    check.status = too_close || !complete ? CheckStatus::unknown : check.status;
    return check;
}

BudgetCheck check_wait(const Model& model, Frames limit, double percentile) {
    BudgetCheck check;
    std::string measure = "the longest wait was ";
    if (percentile >= 100) {
        const std::uint64_t longest = std::max({model.totals().wait_max, model.summarize({}).max_wait});
        check = judged("wait", limit.count, longest, true);
        check.frame = first_reaching(model, [](const FrameBin& bin) { return bin.max_wait; }, longest);
    } else {
        Histogram waits = model.waits();
        for (std::uint64_t i = 0; i < model.queue().listed; ++i) {
            waits.add(model.event(model.queued_at(i)).value_or(EventInfo{}).wait.count);
        }
        const bool complete = waits.count() == model.totals().dispatched + model.totals().queued;
        check = judged_percentile("wait", waits, percentile, limit.count, complete);
        const std::uint64_t longest = std::max(model.totals().wait_max, model.queue().oldest_wait.count);
        if (longest <= limit.count) {
            check.status = CheckStatus::passed;
        }
        if (!complete && waits.count() == 0) {
            check.actual = longest;
            measure = "single waits are not recorded, and the longest was ";
        } else {
            measure = percentile_text(percentile) + " of events waited at most ";
        }
    }
    if (model.totals().wait_max >= check.actual) {
        check.category = worst_category(model, [](const CategoryInfo& it) { return it.totals.wait_max; });
    }
    return worded(check, model, measure + frames_text({check.actual}), frames_text(limit));
}

BudgetCheck check_depth(const Model& model, std::uint64_t limit) {
    const FrameBin all = model.summarize({});
    BudgetCheck check = judged("depth", limit, all.max_depth, has_every_drain(model));
    check.frame = all.deepest;
    return worded(check, model, "the queue held up to " + events_text(check.actual) + " after a drain",
                  format_count(limit));
}

BudgetCheck check_drops(const Model& model, std::uint64_t limit) {
    BudgetCheck check = judged("drops", limit, model.totals().dropped, true);
    check.category = worst_category(model, [](const CategoryInfo& it) { return it.totals.dropped; });
    return worded(check, model, events_text(check.actual) + " dropped", format_count(limit));
}

BudgetCheck check_drain_time(const Model& model, Duration limit, double percentile) {
    const auto allowed = static_cast<std::uint64_t>(std::max(limit, Duration::zero()).count());
    const bool complete = model.drain_times().count() == raw(model.now()) - raw(model.first_frame());
    BudgetCheck check = judged("drain-time", allowed, model.drain_times().max(), complete);
    std::string measure = "the slowest drain took ";
    if (percentile < 100) {
        check = judged_percentile("drain-time", model.drain_times(), percentile, allowed, complete);
        measure = percentile_text(percentile) + " of drains took at most ";
    } else if (const FrameBin all = model.summarize({}); all.max_time >= Duration{check.actual}) {
        check.frame = all.slowest;
    }
    return worded(check, model, measure + format_duration(Duration{check.actual}), format_duration(limit));
}

BudgetCheck check_problems(const Model& model, std::uint64_t limit, const ProblemReport& found) {
    BudgetCheck check = judged("problems", limit, found.problems.size() + found.omitted, found.partial.empty());
    return worded(check, model, format_quantity(check.actual, "problem") + " found", format_count(limit));
}

} // namespace

CheckReport check(const Model& model, const Budgets& budgets) {
    CheckReport report;
    if (budgets.wait) {
        report.checks.push_back(check_wait(model, *budgets.wait, budgets.percentile));
    }
    if (budgets.depth) {
        report.checks.push_back(check_depth(model, *budgets.depth));
    }
    if (budgets.drops) {
        report.checks.push_back(check_drops(model, *budgets.drops));
    }
    if (budgets.drain_time) {
        report.checks.push_back(check_drain_time(model, *budgets.drain_time, budgets.percentile));
    }
    if (budgets.problems) {
        report.problems = find_problems(model, budgets.problem_options);
        report.checks.push_back(check_problems(model, *budgets.problems, report.problems));
    }
    for (const BudgetCheck& one : report.checks) {
        report.status = std::max(report.status, one.status);
    }
    const auto count =
        static_cast<std::uint64_t>(std::ranges::count(report.checks, report.status, &BudgetCheck::status));
    constexpr std::string_view endings[] = {" kept", " could not be judged", " broken"};
    report.sentence = format_count(count) + " of " + format_quantity(report.checks.size(), "budget") +
                      std::string{endings[raw(report.status)]};
    return report;
}

std::string_view to_string(CheckStatus status) noexcept {
    constexpr std::string_view names[] = {"passed", "unknown", "failed"};
    return names[raw(status)];
}

} // namespace evscope
