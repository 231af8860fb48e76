// The analyses against the sample game.
#include "sample/observed_run.hpp"

#include <doctest/doctest.h>
#include <evscope/analysis.hpp>
#include <evscope/format.hpp>

#include <algorithm>

using namespace evscope;

namespace {

struct Played : sample::ObservedRun {
    Played(std::string_view scenario, std::uint64_t seed, int frames) : ObservedRun{scenario, seed} {
        for (int frame = 0; frame < frames; ++frame) {
            const DrainStats stats = step();
            depths.push_back(stats.remaining);
            dispatched += stats.dispatched;
            REQUIRE(model.totals().dispatched == dispatched);
            REQUIRE(model.totals().queued == stats.remaining);
            REQUIRE(model.queue().known);
            REQUIRE(
                std::ranges::all_of(model.categories(), [](const CategoryInfo& it) { return it.totals.balanced(); }));
        }
        CHECK(model.ignored() == 0);
    }

    std::vector<std::uint64_t> depths;
    std::uint64_t dispatched = 0;
};

/// Far above what a sanitizer and a busy machine make of the sample's handlers.
const ProblemOptions lenient{.slow_call = std::chrono::milliseconds{100}};

} // namespace

TEST_CASE("in every scenario the books balance, and the advisor reproduces each frame's depth") {
    for (const sample::Scenario& scenario : sample::scenarios()) {
        CAPTURE(std::string{scenario.name});
        const Played run{scenario.name, 3, scenario.extra == sample::Extra::swarm ? 3 : 500};
        CHECK(predict(run.model, std::nullopt)->depths == run.depths);
        CHECK(predict(run.model, scenario.max_per_frame)->depths == run.depths);
    }
}

TEST_CASE("each planted fault is found, and blamed on its category") {
    for (const sample::Scenario& scenario : sample::scenarios()) {
        for (std::uint64_t seed = 1; scenario.has_planted_fault() && seed <= 3; ++seed) {
            CAPTURE(std::string{scenario.name});
            CAPTURE(seed);
            const Played run{scenario.name, seed, 400};
            const Rule rule = parse_rule(scenario.rule).value();
            const ProblemReport report =
                find_problems(run.model, rule == Rule::slow_handler ? ProblemOptions{} : lenient);
            const CategoryId culprit = run.model.find_category(scenario.culprit)->id;
            const auto is_planted = [&](const Problem& it) { return it.rule == rule && it.category == culprit; };
            REQUIRE(std::ranges::count_if(report.problems, is_planted) == 1);
            const Problem& problem = *std::ranges::find_if(report.problems, is_planted);
            CHECK_FALSE(problem.frames.within(run.model.frames()).empty());
            CHECK_FALSE(problem.fix.empty());
        }
    }
}

TEST_CASE("calm and burst raise no problem") {
    for (const char* const scenario : {"calm", "burst"}) {
        for (std::uint64_t seed = 1; seed <= 20; ++seed) {
            CAPTURE(std::string{scenario});
            CAPTURE(seed);
            const ProblemReport report = find_problems(Played{scenario, seed, 900}.model, lenient);
            CHECK((report.problems.empty() ? "" : report.problems[0].key + ": " + report.problems[0].sentence) == "");
        }
    }
}

TEST_CASE("the same seed gives the same run, and another does not") {
    const Played first{"burst", 1, 300};
    CHECK(diff(first.model, Played{"burst", 1, 300}.model).same);
    CHECK(diff(first.model, Played{"burst", 2, 300}.model).first);
}

TEST_CASE("the misspelt category is named to whoever waits for the right one") {
    const Played run{"typo", 1, 400};
    const FireReport report = why_not(run.model, {.category = "combat.damage"});
    CHECK(report.verdict == FireVerdict::similar_name);
    CHECK(format_category(run.model, report.findings[0].category.value()) == "combat.damge");
}
