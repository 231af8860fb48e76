// Checking a run against budgets, and against another run.
#include "model/watched.hpp"

#include <doctest/doctest.h>
#include <evscope/check.hpp>
#include <evscope/diff.hpp>

using namespace evscope;
using test::Watched;

namespace {

/// 100 posts in frame 2, of which a limit refuses 10.
void play(Watched& run, int changed_value = -1, int frames = 8) {
    const auto debris = run.bus.category<int>("debris", {.limit = 90});
    run.drain(2);
    for (int i = 0; i < 100; ++i) {
        debris.post(i == changed_value ? 999 : i);
    }
    run.drain(frames);
}

} // namespace

TEST_CASE("each budget passes at its limit and fails just under it") {
    Watched run;
    play(run);
    const auto status = [&](const Budgets& budgets) { return check(run.model, budgets).status; };
    const Duration slowest{run.model.drain_times().max()};
    const CheckReport kept = check(run.model, {Frames{4}, 70, 10, slowest, 2});
    CHECK(kept.sentence == "5 of 5 budgets kept");
    CHECK(status({.wait = Frames{3}}) == CheckStatus::failed);
    CHECK(status({.wait = Frames{3}, .percentile = 85}) == CheckStatus::passed);
    CHECK(status({.wait = Frames{3}, .percentile = 90}) == CheckStatus::failed);
    CHECK(status({.depth = 69}) == CheckStatus::failed);
    CHECK(status({.drops = 9}) == CheckStatus::failed);
    CHECK(status({.drain_time = slowest - Duration{1}}) == CheckStatus::failed);
    CHECK(status({.problems = 1}) == CheckStatus::failed);
    CHECK(status({.problems = 0, .problem_options = {{"drops", "unheard"}}}) == CheckStatus::passed);
    CHECK(check(run.model, {.wait = Frames{3}}).checks[0].sentence ==
          "the longest wait was 4 frames, worst in debris, at frame 5: over the budget of 3 frames");
}

TEST_CASE("events that never get out of the queue count against the wait") {
    Watched run{0};
    play(run);
    CHECK(check(run.model, {.wait = Frames{7}}).status == CheckStatus::failed);
    CHECK(check(run.model, {.wait = Frames{7}, .percentile = 50}).status == CheckStatus::failed);
}

TEST_CASE("without events, exact budgets are still judged and a percentile is unknown") {
    Watched run{20, {}, {.level = Level::counters}};
    play(run);
    CHECK(check(run.model, {.wait = Frames{3}}).status == CheckStatus::failed);
    CHECK(check(run.model, {.wait = Frames{4}, .depth = 70, .percentile = 85}).status == CheckStatus::passed);
    CHECK(check(run.model, {.wait = Frames{3}, .percentile = 85}).status == CheckStatus::unknown);
}

TEST_CASE("a diff finds the first event that differs, and the categories that do") {
    Watched a;
    play(a);
    SUBCASE("in nothing, though its categories have other ids") {
        Watched b;
        b.bus.category<int>("unused");
        play(b);
        CHECK(diff(a.model, b.model).same);
        CHECK(diff(a.model, b.model).sentence == "the runs are the same in all 100 events");
    }
    SUBCASE("in a payload") {
        Watched b;
        play(b, 37);
        const RunDiff found = diff(a.model, b.model);
        CHECK(found.first.value().what == "payload");
        CHECK(found.first->index == 37);
        CHECK(found.first->text_b.starts_with("debris 999, post in frame 2"));
        CHECK_FALSE(found.categories[0].differs);
        CHECK_FALSE(found.same);
    }
    SUBCASE("in a wait") {
        Watched b{30};
        play(b);
        const RunDiff found = diff(a.model, b.model);
        CHECK(found.first.value().what == "wait");
        CHECK(found.first->index == 20);
        CHECK(found.categories[0].b.wait_max == 2);
    }
    SUBCASE("in going on") {
        Watched b;
        play(b);
        b.bus.category<int>("extra").post(0);
        b.drain();
        const RunDiff found = diff(a.model, b.model);
        CHECK(found.first.value().what == "missing");
        CHECK(found.categories[0].name == "extra");
        CHECK_FALSE(found.categories[0].id_a);
    }
    SUBCASE("but not if one has lost its events") {
        Watched b{20, {.history_bytes = 100}};
        play(b, 37);
        const RunDiff found = diff(a.model, b.model);
        CHECK_FALSE(found.known);
        CHECK_FALSE(found.first);
        CHECK_FALSE(found.same);
    }
}
