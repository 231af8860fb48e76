#include "model/watched.hpp"

#include <doctest/doctest.h>
#include <evscope/advisor.hpp>

#include <algorithm>

using namespace evscope;
using namespace std::chrono_literals;
using test::post_many;
using test::Watched;

namespace {

/// A game that does not react to delay: the seed decides its categories and what it posts in each frame, and a
/// handler's posts depend on its category alone.
struct ScriptedRun {
    static constexpr int frames = 70;
    static constexpr int busy_frames = 40;
    static constexpr std::size_t category_count = 5;

    ScriptedRun(std::uint64_t seed, std::size_t cap)
        : bus{test::quiet_bus(cap, seed % 4 == 0 ? 40 : 100'000)}, probe{bus} {
        test::Dice dice{seed};
        for (std::size_t i = 0; i < category_count; ++i) {
            const auto priority = static_cast<Priority>(dice.below(3));
            const std::uint64_t limit = dice.one_in(3) ? dice.below(8) + 2 : 0;
            categories.push_back(
                bus.category<int>("c" + std::to_string(i), {priority, limit, static_cast<Overflow>(dice.below(2))}));
        }
        const auto relay = bus.category<std::size_t>("relay");
        handlers.push_back(relay.subscribe("relay", [this](std::size_t to) { categories[to].post(0); }));
        for (std::size_t i = 0; i < category_count; ++i) {
            const std::size_t next = i + 1 + dice.below(2);
            handlers.push_back(categories[i].subscribe("h", [=, this, kind = dice.below(7)] {
                if (next >= category_count || kind < 3) {
                    return;
                }
                if (kind == 3) {
                    categories[next].post(0);
                } else if (kind == 4) {
                    categories[next].post_latest(9, 0);
                } else if (kind == 5) {
                    relay.send(next);
                } else {
                    timers.push_back(categories[next].post_after(Frames{1}, 0));
                }
            }));
        }
        for (int frame = 0; frame < frames; ++frame) {
            for (std::uint64_t i = frame < busy_frames ? dice.below(dice.one_in(8) ? 36 : 6) : 0; i > 0; --i) {
                post_one(dice);
            }
            depths.push_back(bus.drain().remaining);
        }
        test::pump(probe, model);
    }

    /// A recording does not show what a handler posts if it never ran, or if its timer has yet to come due.
    [[nodiscard]] bool shows_every_handler() const {
        const auto ran = [&](const Category<int>& it) { return model.find_category(it.name())->totals.dispatched > 0; };
        return std::ranges::all_of(categories, ran) && std::ranges::none_of(timers, &Timer::pending);
    }

    void post_one(test::Dice& dice) {
        const Category<int>& category = categories[dice.below(category_count)];
        if (const std::uint64_t kind = dice.below(8); kind < 2) {
            category.post_latest(dice.below(3), 0);
        } else if (kind == 2) {
            category.post_after(Frames{dice.below(3)}, 0);
        } else {
            post_many(category, kind == 3 ? 4 : 1);
        }
    }

    Bus bus;
    Probe probe;
    Model model;
    std::vector<Category<int>> categories;
    std::vector<Subscription> handlers;
    std::vector<Timer> timers;
    std::vector<std::uint64_t> depths;
};

/// 100 events every tenth frame.
void play_bursts(Watched& run, int frames) {
    const auto debris = run.bus.category<int>("fx.debris");
    for (int frame = 0; frame < frames; ++frame) {
        post_many(debris, frame % 10 == 0 ? 100 : 0);
        run.drain();
    }
}

/// A stream in which every handler takes exactly 10 us: 30 moves of three owners and 2 door events a frame, at cap 20.
Model overloaded_model() {
    Watched run;
    const auto moves = run.bus.category<int>("ai.move");
    const auto doors = run.bus.category<int>("door.open");
    const Subscription handler = run.bus.subscribe("*", "all", [](const Message&) {});
    for (int frame = 0; frame < 60; ++frame) {
        for (std::uint64_t i = 0; i < 30; ++i) {
            moves.post(0, {i % 3, "drone"});
        }
        post_many(doors, 2);
        run.bus.drain();
    }
    while (const BatchPtr batch = run.probe.take()) {
        Batch timed = *batch;
        for (CallRecord& call : timed.calls) {
            call.time = 10us;
        }
        if (timed.drain) {
            timed.drain->time = 10us * timed.drain->dispatched;
        }
        run.model.apply(timed);
    }
    return std::move(run.model);
}

} // namespace

TEST_CASE("for a game that does not react to delay, predictions equal real runs at other caps") {
    constexpr std::uint64_t seeds = 80;
    std::uint64_t compared = 0;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        const ScriptedRun recorded{seed, 6 + seed % 7};
        CAPTURE(seed);
        REQUIRE(predict(recorded.model, std::nullopt)->depths == recorded.depths);
        if (!recorded.shows_every_handler()) {
            continue;
        }
        ++compared;
        for (const std::size_t cap : {1, 3, 5, 9, 17, 200}) {
            CAPTURE(cap);
            const ScriptedRun real{seed, cap};
            const Prediction predicted = predict(recorded.model, cap).value();
            REQUIRE(predicted.depths == real.depths);
            REQUIRE(predicted.estimate.dispatched == real.model.totals().dispatched);
            REQUIRE(predicted.estimate.coalesced == real.model.totals().coalesced);
            REQUIRE(predicted.estimate.dropped == real.model.totals().dropped);
            if (real.depths.back() == 0) {
                REQUIRE(predicted.estimate.worst_wait.count == real.model.totals().wait_max);
                REQUIRE(predicted.estimate.mean_wait == doctest::Approx(real.model.totals().mean_wait()));
            }
        }
    }
    CHECK(compared > seeds * 3 / 4);
}

TEST_CASE("the advice is the smallest cap that meets the goal") {
    Watched run;
    play_bursts(run, 60);
    for (const auto& [wait, percentile, cap] :
         {std::tuple{0U, 100.0, 100U}, {2U, 100.0, 34U}, {2U, 99.0, 33U}, {4U, 50.0, 10U}}) {
        const Advice advice = advise(run.model, {.wait = {wait}, .percentile = percentile});
        REQUIRE(advice.verdict == Advice::Verdict::recommended);
        CHECK(advice.recommended->max_per_frame == cap);
        CHECK(advice.current.max_per_frame == 20);
        CHECK(advice.current.worst_wait == Frames{4});
        CHECK(advice.mismatched_frames == 0);
        CHECK(std::ranges::is_sorted(advice.caps, {}, &Estimate::max_per_frame));
        CHECK(std::ranges::count(advice.caps, advice.current) == 1);
        CHECK(advice.caveat.starts_with("an estimate from 600 events in frames 0-59"));
    }
    CHECK(advise(run.model).sentence.starts_with(
        "MAX_PER_FRAME 33 is the smallest cap that meets the goal: 99% of events wait at most 2 frames"));
}

TEST_CASE("a cap under which the backlog only grows, or events are lost, is not advised") {
    CHECK(advise(overloaded_model(), {.wait = {1000}}).recommended->max_per_frame == 32);

    Watched run;
    run.bus.set_limit("fx.debris", 5);
    const auto debris = run.bus.category<int>("fx.debris");
    for (int frame = 0; frame < 30; ++frame) {
        post_many(debris, 4);
        run.drain();
    }
    CHECK(advise(run.model, {.wait = {10}}).recommended->max_per_frame == 4);
}

TEST_CASE("when no cap will do, the advice says why and which categories to change") {
    const Model model = overloaded_model();
    const Advice slow = advise(model, {.wait = {1}, .drain_time = 250us});
    REQUIRE(slow.verdict == Advice::Verdict::too_slow);
    CHECK_FALSE(slow.recommended);
    CHECK(slow.closest->max_per_frame == 25);
    CHECK(slow.closest->drain_time == 250us);
    CHECK(slow.sentence.starts_with(
        "no cap keeps 99% of waits within 1 frame and drains within 0.25 ms: that wait takes 32"));
    const auto lever = [&](Lever::Kind kind) { return *std::ranges::find(slow.levers, kind, &Lever::kind); };
    REQUIRE(slow.levers.size() >= 2);
    for (const Lever::Kind kind : {Lever::Kind::coalesce, Lever::Kind::lower_priority}) {
        CHECK(lever(kind).category == model.find_category("ai.move")->id);
        CHECK(lever(kind).after == Frames{0});
        CHECK(lever(kind).meets_goal);
    }
    CHECK(lever(Lever::Kind::coalesce).events_saved == 27 * 60);

    const Advice outrun = advise(model, {.max_cap = 24});
    CHECK(outrun.verdict == Advice::Verdict::outrun);
    CHECK(outrun.sentence.find("arrivals outrun every allowed cap") != std::string::npos);
    CHECK(outrun.levers.front().category == model.find_category("ai.move")->id);
}

TEST_CASE("a rare burst's drain time is not hidden by the many quiet drains around it") {
    Watched run;
    const auto debris = run.bus.category<int>("debris");
    const Subscription handler = debris.subscribe("particles", [] {});
    post_many(debris, 300);
    run.drain(500);
    const Estimate estimate = predict(run.model, 300)->estimate;
    CHECK(estimate.drain_time > Duration::zero());
    CHECK(estimate.drain_time == estimate.worst_drain_time);
}

TEST_CASE("a time budget ends a predicted drain once it is spent") {
    const Model model = overloaded_model();
    CHECK(predict(model, 1000, {.time_budget = 95us})->depths.back() == 22 * 60);
    CHECK(predict(model, 1000, {.time_budget = 1ns})->depths.back() == 31 * 60);
    const Advice advice = advise(model);
    CHECK(advice.budgets.back().time_budget == 320us);
    CHECK(advice.budgets.back().meets_wait);
    CHECK_FALSE(advice.budgets.front().meets_wait);
}

TEST_CASE("a replay follows holds, clears, changed caps and changed limits") {
    Watched run{5};
    const auto a = run.bus.category<int>("a");
    const auto b = run.bus.category<int>("b", {.priority = Priority::low});
    for (int frame = 0; frame < 60; ++frame) {
        post_many(a, 6);
        post_many(b, 2);
        if (frame == 10 || frame == 15) {
            run.probe.submit(command::Hold{frame == 10});
        } else if (frame == 12) {
            run.probe.submit(command::StepEvent{});
        } else if (frame == 20) {
            a.clear();
        } else if (frame == 30) {
            run.probe.submit(command::SetLimit{run.category("b").id, 9, Overflow::drop_oldest});
        } else if (frame == 40) {
            run.bus.set_max_per_frame(9);
        }
        run.drain();
    }
    CHECK(advise(run.model).mismatched_frames == 0);
    CHECK(advise(run.model, {.range = {FrameId{17}, FrameId{45}}}).mismatched_frames == 0);
}

TEST_CASE("the advisor uses the frames that have their events, and knows nothing without any") {
    Watched counted{20, {}, {.level = Level::counters}};
    play_bursts(counted, 20);
    CHECK(advise(counted.model).verdict == Advice::Verdict::unknown);
    CHECK(advise(Model{}).sentence.starts_with("unknown"));

    Watched run{8, {.history_bytes = 100'000}};
    play_bursts(run, 400);
    const Advice advice = advise(run.model, {.percentile = 100});
    CHECK(advice.frames == run.model.detailed_frames().within(run.model.frames()));
    CHECK(advice.mismatched_frames == 0);
    CHECK(advice.recommended->max_per_frame == 34);
    CHECK(advice.caveat.find("an earlier backlog") != std::string::npos);
}

TEST_CASE("the advisor works in slices while the history moves under it") {
    Watched run{20, {.history_bytes = 400'000}};
    play_bursts(run, 900);
    CapAdvisor advisor{{.percentile = 100}};
    int steps = 0;
    for (; !advisor.step(run.model, {}); ++steps) {
        play_bursts(run, 10);
        REQUIRE(advisor.progress() < 1);
    }
    CHECK(steps > 10);
    CHECK(advisor.result().recommended.value().max_per_frame == 34);
}

TEST_CASE("a handler that reposts itself cannot hang the advisor") {
    Watched run;
    const auto echo = run.bus.category<int>("echo");
    const Subscription handler = echo.subscribe("again", [&] { post_many(echo, 2); });
    echo.post(0);
    run.drain(30);
    const Advice advice = advise(run.model, {.max_cap = 100});
    CHECK(advice.verdict == Advice::Verdict::outrun);
    CHECK(advice.mismatched_frames == 0);
    CHECK_FALSE(predict(run.model, 1'000'000'000)->estimate.keeps_up);
}
