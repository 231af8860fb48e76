// The edges of each rule. That each finds its planted fault in the sample is in scenario_test.cpp.
#include "model/watched.hpp"

#include <doctest/doctest.h>
#include <evscope/problems.hpp>

using namespace evscope;
using test::post_many;
using test::Watched;

namespace {

using Keys = std::vector<std::string>;

/// Real handlers can be slow on a busy machine, so that rule is left out.
Keys keys_of(const Model& model, Keys silenced = {}) {
    silenced.emplace_back("slow-handler");
    Keys keys;
    for (const Problem& problem : find_problems(model, {silenced}).problems) {
        keys.push_back(problem.key);
    }
    return keys;
}

Subscription hear_all(Bus& bus) {
    return bus.subscribe("*", "all", [](const Message&) {});
}

} // namespace

TEST_CASE("a backlog that grows is a problem; one that drains, or that a debugger holds, is not") {
    Watched run;
    const Subscription all = hear_all(run.bus);
    const auto sight = run.bus.category<int>("sight");
    post_many(sight, 3000);
    run.drain(160);
    run.probe.submit(command::Hold{});
    for (int frame = 0; frame < 120; ++frame) {
        post_many(sight, 5);
        run.drain();
    }
    run.probe.submit(command::Hold{false});
    run.drain(40);
    CHECK(keys_of(run.model).empty());
    for (int frame = 0; frame < 120; ++frame) {
        post_many(sight, 22);
        run.drain();
    }
    run.drain(20);
    CHECK(keys_of(run.model) == Keys{"backlog:sight"});
    CHECK(find_problems(run.model).problems[0].frames == FrameRange{FrameId{320}, FrameId{440}});
}

TEST_CASE("what a limit or a mailbox drops is a problem; what the game clears is not") {
    Watched run;
    const Subscription all = hear_all(run.bus);
    const auto cleared = run.bus.category<int>("cleared");
    post_many(cleared, 5);
    cleared.clear();
    Mailbox small{"small", {.capacity = 1}};
    run.bus.subscribe(small, "limited");
    run.drain();
    post_many(run.bus.category<int>("limited", {.limit = 2}), 5);
    run.drain(2);
    CHECK(keys_of(run.model) == Keys{"drops:limited", "drops:small"});
    const Problem problem = find_problems(run.model).problems[0];
    CHECK(problem.sentence == "3 of 5 posts dropped in frame 1, at its limit of 2");
    CHECK(run.model.event(problem.example)->outcome == Outcome::refused);
}

TEST_CASE("a loop through two categories is listed once; a timer that sets itself is no loop") {
    Watched run;
    const auto tick = run.bus.category<int>("tick");
    const auto ping = run.bus.category<int>("ping");
    const auto pong = run.bus.category<int>("pong");
    const auto log = run.bus.category<int>("log");
    const Subscription handlers[] = {tick.subscribe("again", [&] { tick.post_after(Frames{0}, 0); }),
                                     ping.subscribe("ping", [&] { pong.post(0); }), log.subscribe("log", [] {}),
                                     pong.subscribe("pong", [&] {
                                         log.post(0);
                                         ping.post(0);
                                     })};
    tick.post(0);
    run.drain(50);
    CHECK(keys_of(run.model).empty());
    pong.post(0);
    run.drain(10);
    CHECK(keys_of(run.model) == Keys{"feedback:ping"});
    CHECK(find_problems(run.model).problems[0].sentence.starts_with("handlers go round ping -> pong -> ping"));
}

TEST_CASE("a handler is slow if a share of its calls are, or one is very slow") {
    const auto slow_with = [](int slow_calls, Duration time) {
        Batch batch{.categories = {{.name = "save"}}, .subscribers = {{.id = SubscriberId{1}, .name = "autosave"}}};
        for (int i = 0; i < 100; ++i) {
            batch.calls.push_back({.subscriber = SubscriberId{1}, .time = i < slow_calls ? time : Duration{500}});
        }
        Model model;
        model.apply(batch);
        return find_problems(model).problems;
    };
    using std::chrono::milliseconds;
    CHECK(slow_with(4, milliseconds{8}).empty());
    CHECK(slow_with(5, milliseconds{8}).at(0).key == "slow-handler:autosave");
    CHECK(slow_with(1, milliseconds{400}).size() == 1);
}

TEST_CASE("an unheard category gets a likely spelling, but not one that differs in a number") {
    Watched run;
    const Subscription handlers[] = {run.bus.category<int>("combat.damage").subscribe("hud", [] {}),
                                     run.bus.category<int>("player1.input").subscribe("pad", [] {})};
    run.bus.category<int>("combat.damge").post(0);
    run.bus.category<int>("player2.input").post(0);
    run.drain();
    const ProblemReport report = find_problems(run.model);
    REQUIRE(report.problems.size() == 2);
    CHECK(report.problems[0].sentence.ends_with("did you mean combat.damage?"));
    CHECK(report.problems[0].severity == Severity::error);
    CHECK_FALSE(report.problems[1].related);
}

TEST_CASE("subscriptions of many owners, and mail that is read now and then, are no problem") {
    Watched run;
    const auto tick = run.bus.category<int>("tick");
    Mailbox lazy{"lazy"};
    run.bus.subscribe(lazy, "tick");
    std::vector<Subscription> entities;
    for (std::uint64_t frame = 0; frame < 250; ++frame) {
        entities.push_back(tick.subscribe("entity", [] {}, {.owner = {frame, "entity"}}));
        tick.post(0);
        if (frame % 100 == 0) {
            test::read_all(lazy);
        }
        run.drain();
    }
    CHECK(keys_of(run.model).empty());
    run.drain(100);
    CHECK(keys_of(run.model) == Keys{"unread-mailbox:lazy"});
}

TEST_CASE("problems are silenced by rule, key or pattern, and only so many are listed") {
    Watched run{100};
    for (const char* const name : {"debug.a", "debug.b", "game"}) {
        run.bus.category<int>(name).post(0);
    }
    run.drain();
    CHECK(keys_of(run.model, {"unheard"}).empty());
    CHECK(keys_of(run.model, {"unheard:debug.*", "drops:game"}) == Keys{"unheard:game"});
    CHECK(find_problems(run.model, {{"unheard:game"}}).sentence == "2 problems, 1 silenced");
    CHECK_FALSE(parse_rule("unherd:game"));
    for (int i = 0; i < 30; ++i) {
        run.bus.category<int>("n" + std::to_string(i)).post(0);
    }
    run.drain();
    CHECK(find_problems(run.model).omitted == 33 - ProblemReport::max_per_rule);
}

TEST_CASE("with counts alone, the rules that need events say that they could not look") {
    Watched run{20, {}, {.level = Level::counters}};
    run.bus.category<int>("nobody").post(0);
    run.drain();
    CHECK(keys_of(run.model) == Keys{"unheard:nobody"});
    CHECK(find_problems(run.model).partial == std::vector{Rule::feedback, Rule::coalescible});
}
