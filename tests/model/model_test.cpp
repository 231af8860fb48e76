#include "model/watched.hpp"

#include <doctest/doctest.h>
#include <evscope/format.hpp>

#include <algorithm>
#include <cstring>
#include <map>

using namespace evscope;
using test::post_many;
using test::Watched;

namespace {

int value_of(const EventInfo& event) {
    int value = 0;
    std::memcpy(&value, event.payload.data(), std::min(sizeof value, event.payload.size()));
    return value;
}

} // namespace

TEST_CASE("45 events at a cap of 20 wait 0, 1 and 2 frames") {
    Watched run;
    const auto damage = run.bus.category<int>("combat.damage");
    const Subscription hud = damage.subscribe("hud", [] {});
    post_many(damage, 45);
    run.drain();
    CHECK(run.model.queue().listed == 25);
    CHECK(run.model.queue().next_drain == 20);
    CHECK(value_of(*run.model.event(run.model.queued_at(0))) == 20);
    CHECK(run.last_event().waiting());
    CHECK(run.last_event().wait == Frames{1});
    run.drain(2);

    CHECK(run.model.frames() == FrameRange{FrameId{0}, FrameId{3}});
    CHECK(run.model.frame(FrameId{2})->drain->dispatched == 5);
    CHECK(run.model.frame_counts(FrameId{1})[0].counts.queued == 5);
    CHECK(run.model.waits().sum() == 30);
    CHECK(run.model.subscribers()[0].calls == 45);
    CHECK(run.model.subscribers()[0].times.count() == 45);
    for (int i = 0; i < 45; ++i) {
        const EventInfo event = run.model.event_at(run.model.rows()[i]);
        CHECK(value_of(event) == i);
        CHECK(event.outcome == Outcome::handled);
        CHECK(event.wait.count == i / 20);
        CHECK(run.model.dispatch_at(event.ended(), i % 20) == run.model.dispatch_of(event.id));
    }
    CHECK(run.model.ignored() == 0);
}

TEST_CASE("on every frame the books balance, and equal the game's own counts") {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        CAPTURE(seed);
        test::Dice dice{seed};
        Watched run{dice.below(12) + 1, {.history_bytes = seed % 2 == 0 ? 4000U : 1U << 20U}, {.buffer_bytes = 6000}};
        const CategoryOptions options[] = {
            {}, {.priority = Priority::high, .limit = 5}, {Priority::low, 4, Overflow::drop_oldest}};
        std::vector<Category<int>> categories;
        std::vector<Subscription> handlers;
        std::array<Counts, 3> own{};
        const auto post = [&] {
            const std::uint64_t which = dice.below(3);
            const auto& to = categories[which];
            ++own[which].posted;
            own[which].coalesced +=
                (dice.one_in(3) ? to.post_latest(dice.below(3), 0) : to.post(0)) == PostResult::coalesced;
        };
        for (std::size_t i = 0; i < 3; ++i) {
            categories.push_back(run.bus.category<int>("a.n" + std::to_string(i), options[i]));
            handlers.push_back(categories[i].subscribe("count", [&, i] {
                ++own[i].dispatched;
                if (dice.one_in(4)) {
                    post();
                }
            }));
        }
        for (int frame = 0; frame < 150; ++frame) {
            for (std::uint64_t i = dice.below(14); i > 0; --i) {
                post();
            }
            run.bus.drain();
            if (frame % 50 >= 20 && frame % 50 < 40) {
                continue; // The observer stalls, and a gap opens.
            }
            test::pump(run.probe, run.model);
            for (std::size_t i = 0; i < 3; ++i) {
                const Counts& seen = run.category(categories[i].name()).totals;
                REQUIRE(seen.balanced());
                REQUIRE(seen.posted == own[i].posted);
                REQUIRE(seen.dispatched == own[i].dispatched);
                REQUIRE(seen.coalesced == own[i].coalesced);
                REQUIRE(seen.dropped == categories[i].dropped());
            }
            REQUIRE(run.model.totals().queued == run.bus.depth());
            REQUIRE(run.model.tree()[1].totals == run.model.totals());
            REQUIRE((run.model.queue().known || frame % 50 == 40));
        }
        CHECK_FALSE(run.model.gaps().empty());
        CHECK(run.model.ignored() == 0);
    }
}

TEST_CASE("the queue is listed in the order in which the next drain takes it") {
    test::Dice dice{5};
    Watched run{8};
    std::vector<int> handled;
    std::vector<Category<int>> categories;
    std::vector<Subscription> handlers;
    for (const Priority priority : {Priority::high, Priority::normal, Priority::low}) {
        categories.push_back(run.bus.category<int>(to_string(priority), {priority, 30, Overflow::drop_oldest}));
        handlers.push_back(categories.back().subscribe("note", [&](int value) { handled.push_back(value); }));
    }
    for (int frame = 0, next = 0; frame < 100; ++frame) {
        for (std::uint64_t i = dice.below(24); i > 0; --i) {
            categories[dice.one_in(3) ? dice.below(3) : 0].post(next++);
        }
        run.poll();
        std::vector<int> expected;
        for (std::uint64_t i = 0; i < run.model.queue().listed; ++i) {
            REQUIRE(run.model.queue_position(run.model.queued_at(i)) == i);
            expected.push_back(value_of(*run.model.event(run.model.queued_at(i))));
        }
        expected.resize(run.model.queue().next_drain);
        handled.clear();
        run.drain();
        REQUIRE(handled == expected);
    }
}

TEST_CASE("a timeline has nested sends, and each event its own calls, cause and owner") {
    Watched run;
    const auto hit = run.bus.category<int>("hit");
    const auto sound = run.bus.category<int>("sound");
    const Subscription first = hit.subscribe("first", [&] { sound.send(1); });
    const Subscription mixer = sound.subscribe("mixer", [] {}, {.owner = {9, "Audio"}});
    const Subscription second = hit.subscribe("second", [] {});
    hit.post_latest(77, 5, {3, "Drone"});
    hit.post_latest(77, 6);
    run.drain();

    const Model& model = run.model;
    REQUIRE(model.dispatch_count(FrameId{0}) == 2);
    const DispatchInfo outer = model.dispatch_at(FrameId{0}, 0);
    const DispatchInfo inner = model.dispatch_at(FrameId{0}, 1);
    CHECK(inner.depth == 1);
    CHECK(model.event(inner.event)->cause == outer.event);
    const std::vector<CallInfo> calls = model.calls(outer.event);
    REQUIRE(calls.size() == 2);
    CHECK(format_subscriber(model, calls[0].subscriber) == "first");
    CHECK(calls[1].start == outer.start + calls[0].time);
    CHECK(calls[0].time + calls[1].time == outer.time);
    CHECK(model.event(outer.event)->key == 77);
    CHECK(format_owner(model, model.event(outer.event)->owner) == "Drone");
    CHECK(format_site(model, model.event(outer.event)->site).starts_with("model_test.cpp:"));
    CHECK(model.event_at(model.rows()[1]).survivor == outer.event);
    CHECK(model.owner(OwnerId{9})->calls == 1);
    CHECK(model.owner(OwnerId{9})->subscriptions == 1);
    CHECK(run.category("hit").subscribers == std::vector{calls[0].subscriber, calls[1].subscriber});
}

TEST_CASE("a mailbox's contents are its unread messages, whichever it drops") {
    for (const Overflow overflow : {Overflow::refuse, Overflow::drop_oldest}) {
        Watched run;
        const auto numbers = run.bus.category<int>("numbers");
        Mailbox guard{"guard", {.capacity = 4, .overflow = overflow}};
        run.bus.subscribe(guard, "numbers");
        const auto contents = [&] {
            std::vector<int> values;
            for (const EventId id : run.model.mailboxes()[0].contents) {
                values.push_back(value_of(*run.model.event(id)));
            }
            return values;
        };
        run.drain();
        post_many(numbers, 6);
        run.drain(3);
        const int first = overflow == Overflow::refuse ? 0 : 2;
        CHECK(contents() == std::vector{first, first + 1, first + 2, first + 3});
        CHECK(run.model.mailboxes()[0].unread_since == FrameId{1});
        CHECK_FALSE(run.model.mailboxes()[0].last_read);

        CHECK(*guard.get().begin()->payload<int>() == first);
        run.drain();
        CHECK(contents() == std::vector{first + 1, first + 2, first + 3});
        CHECK(run.model.mailboxes()[0].last_read == FrameId{4});
    }
}

TEST_CASE("tuning, mutes, breakpoints and notices are known with their frames") {
    Watched run;
    const auto path = run.bus.category<int>("ai.path");
    run.drain(2);
    const CategoryId id = run.category("ai.path").id;
    run.probe.submit(command::SetMaxPerFrame{64});
    run.probe.submit(command::SetPriority{id, Priority::low});
    run.probe.submit(command::MuteCategory{id});
    run.probe.submit(command::SetBreakpoint{{}, "value=2"});
    post_many(path, 4);
    run.drain();

    std::vector<std::string> changes;
    for (const TuningChange& change : run.model.changes()) {
        CHECK(change.frame == FrameId{2});
        changes.push_back(format_change(run.model, change));
    }
    std::ranges::sort(changes);
    CHECK(changes == std::vector<std::string>{"MAX_PER_FRAME 20 -> 64", "ai.path muted",
                                              "ai.path priority normal -> low", "queue held"});
    CHECK(run.model.summarize({}).tuned);
    CHECK(run.model.muted_categories().size() == 1);
    CHECK(value_of(run.model.event(run.model.stopped_at()).value()) == 2);
    CHECK(run.model.queue().next_drain == 0);
    run.probe.submit(command::Hold{false});
    run.drain();
    CHECK(run.model.stopped_at() == EventId::none);
}

TEST_CASE("rates follow the latest frames, and a spike shows in a sparkline") {
    Watched run{1000};
    const auto steady = run.bus.category<int>("fx.steady");
    const auto spike = run.bus.category<int>("fx.spike");
    for (int frame = 0; frame < 200; ++frame) {
        post_many(steady, 3);
        if (frame == 10) {
            spike.post(0);
            post_many(spike, 99);
        }
        run.drain();
    }
    const Model& model = run.model;
    CHECK(model.per_frame(run.category("fx.steady").rate) == doctest::Approx(3));
    CHECK(model.per_frame(run.category("fx.spike").rate) == 0);
    CHECK(model.flows()[model.busiest_flows()[0]].category == run.category("fx.steady").id);
    const CategoryNode& group = model.tree()[raw(model.tree()[raw(run.category("fx.spike").node)].parent)];
    CHECK(group.path == "fx");
    CHECK(model.tree()[raw(group.children[0])].label == "spike");
    CHECK(std::ranges::max(group.sparkline.values(model.now())) == 103);
    CHECK(std::ranges::max(group.sparkline.values(FrameId{1000})) == 0);
}

TEST_CASE("a late observer knows the backlog and its age; one of counters knows only counts") {
    Bus bus{test::quiet_bus(2)};
    post_many(bus.category<int>("early"), 9);
    bus.drain();
    bus.drain();
    Probe tracer{bus};
    Probe counter{bus, {.level = Level::counters}};
    bus.drain();
    Model traced;
    Model counted;
    test::pump(tracer, traced);
    test::pump(counter, counted);
    CHECK(traced.first_frame() == FrameId{2});
    CHECK(traced.event(traced.queued_at(0))->wait == Frames{3});
    CHECK(traced.event(traced.queued_at(0))->from_backlog);
    CHECK(counted.totals() == traced.totals());
    CHECK(counted.totals().balanced());
    CHECK(counted.queue().depth == 3);
    CHECK_FALSE(counted.queue().known);
    CHECK(counted.last_frame()->detail == Detail::counts_only);
    CHECK(counted.gaps().empty());
}

TEST_CASE("models of the same batches are equal, and one changed byte is found") {
    Bus bus;
    Probe probe{bus};
    post_many(bus.category<int>("n"), 30);
    bus.drain();
    Model a;
    Model b;
    Model changed;
    while (const BatchPtr batch = probe.take()) {
        Batch copy = *batch;
        a.apply(*batch);
        b.apply(copy);
        if (!copy.payloads.empty()) {
            copy.payloads.back() ^= std::byte{1};
        }
        changed.apply(copy);
    }
    CHECK(a == b);
    CHECK(a.identity() != b.identity());
    CHECK(first_difference(a, changed) == "event 30");
}
