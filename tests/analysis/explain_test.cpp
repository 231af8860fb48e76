// Why it was late, why it did not fire, and what caused it.
#include "model/watched.hpp"

#include <doctest/doctest.h>
#include <evscope/analysis.hpp>
#include <evscope/format.hpp>

using namespace evscope;
using test::post_many;
using test::Watched;

namespace {

const ProbeOptions small_buffer{.buffer_bytes = 4000};

/// With `small_buffer`, the observer misses the events of all but the first few frames.
void drain_unobserved(Watched& run, int frames) {
    for (int i = 0; i < frames; ++i) {
        run.bus.drain();
    }
    run.drain(2);
}

FireReport about_subscriber(const Watched& run, std::string_view name, FrameRange range = {}) {
    return why_not(run.model, {.subscriber = find_subscribers(run.model, name).at(0), .range = range});
}

void check_verdict(const FireReport& report, FireVerdict verdict, std::uint64_t events) {
    CAPTURE(report.sentence);
    CHECK(to_string(report.verdict) == to_string(verdict));
    CHECK(report.findings.front().events == events);
}

} // namespace

TEST_CASE("why late names who used the drains ahead") {
    Watched run;
    const auto steps = run.bus.category<int>("ai.footstep");
    post_many(steps, 115);
    post_many(run.bus.category<int>("fx"), 25);
    run.bus.category<int>("door.open").post(1);
    run.drain(3);
    const EventId door = run.last_event().id;
    const std::string site = format_site(run.model, run.model.event_at(Row{0}).site);
    CHECK(why_late(run.model, door).sentence ==
          "has waited 3 frames so far behind 60 events, 100% of them ai.footstep from " + site +
              "; still ahead of it: 80 events");
    run.drain(5);
    const Lateness late = why_late(run.model, door);
    CHECK(late.sentence == "waited 7 frames behind 140 events, 82% of them ai.footstep from " + site);
    CHECK(late.known);
    CHECK(late.drains_at_cap == 7);
    CHECK(late.blame.at(1).events == 25);
    CHECK(late.frames == FrameRange{FrameId{0}, FrameId{8}});
}

TEST_CASE("why late counts only what went while the event waited, and tells of priorities and holds") {
    Watched run{4};
    const auto work = run.bus.category<int>("work");
    const auto urgent = run.bus.category<int>("urgent", {.priority = Priority::high});
    const auto child = run.bus.category<int>("child");
    const auto sound = run.bus.category<int>("sound");
    const Subscription handler = work.subscribe("work", [&](int index) {
        sound.send(0);
        if (index == 2) {
            child.post(0);
        }
    });
    post_many(work, 5);
    run.drain();
    const EventId id = run.model.queued_at(1);
    run.probe.submit(command::Hold{});
    run.drain(2);
    run.probe.submit(command::Hold{false});
    post_many(urgent, 2);
    run.drain();
    const Lateness late = why_late(run.model, id);
    CHECK(late.ahead == 4);
    CHECK(late.overtook == 2);
    CHECK(late.drains_held == 2);
    CHECK(late.drains_at_cap == 1);
}

TEST_CASE("why late follows a coalesced value, and does not guess across a gap") {
    Watched run{2, {}, small_buffer};
    const auto health = run.bus.category<int>("health");
    run.drain();
    post_many(health, 6);
    health.post_latest(1, 0);
    run.drain();
    health.post_latest(1, 0);
    run.drain(3);
    const Lateness coalesced = why_late(run.model, run.last_event().id);
    CHECK(coalesced.sentence.starts_with("was coalesced into event 7; its value waited 2 frames behind 4 events"));

    post_many(health, 50);
    run.drain();
    const EventId lost = run.model.queued_at(30);
    const EventId last = run.last_event().id;
    drain_unobserved(run, 16);
    run.drain(10);
    CHECK(why_late(run.model, lost).sentence.starts_with("unknown"));
    CHECK(why_late(run.model, last).sentence.starts_with("waited 24 frames; what went first is unknown"));
    CHECK_FALSE(why_late(run.model, last).known);
    CHECK_FALSE(why_late(run.model, EventId{999}).found);
}

TEST_CASE("each reason for not firing is found") {
    Watched run{2};
    const auto door = run.bus.category<int>("door.open");
    Subscription motor = door.subscribe("motor", [] {});
    run.drain();
    FireVerdict verdict = FireVerdict::never_posted;
    std::uint64_t events = 0;
    SUBCASE("never posted") {
        run.bus.category<int>("door.close").post(0);
    }
    SUBCASE("similar name") {
        post_many(run.bus.category<int>("door.opne"), 2);
        std::tie(verdict, events) = std::pair{FireVerdict::similar_name, 2U};
    }
    SUBCASE("fired") {
        door.post(0);
        std::tie(verdict, events) = std::pair{FireVerdict::fired, 1U};
    }
    SUBCASE("still queued") {
        post_many(run.bus.category<int>("spam"), 50);
        door.post(0);
        std::tie(verdict, events) = std::pair{FireVerdict::still_queued, 1U};
    }
    SUBCASE("coalesced") {
        for (int i = 0; i < 4; ++i) {
            door.post_latest(1, i);
        }
        std::tie(verdict, events) = std::pair{FireVerdict::coalesced, 3U};
    }
    SUBCASE("dropped") {
        run.bus.set_limit("door.open", 1);
        post_many(door, 3);
        std::tie(verdict, events) = std::pair{FireVerdict::dropped, 2U};
    }
    SUBCASE("cancelled") {
        door.post_after(Frames{1}, 0).cancel();
        std::tie(verdict, events) = std::pair{FireVerdict::cancelled, 1U};
    }
    SUBCASE("muted") {
        run.probe.submit(command::MuteCategory{run.category("door.open").id});
        door.post(0);
        std::tie(verdict, events) = std::pair{FireVerdict::muted, 1U};
    }
    SUBCASE("left early") {
        motor.reset();
        door.post(0);
        std::tie(verdict, events) = std::pair{FireVerdict::left_early, 1U};
    }
    SUBCASE("untyped") {
        run.bus.publish("open!", "door.open");
        std::tie(verdict, events) = std::pair{FireVerdict::untyped, 1U};
    }
    run.drain(3);
    for (const FireReport& report : {why_not(run.model, {.category = "door.open"}), about_subscriber(run, "motor")}) {
        check_verdict(report, verdict, events);
        CHECK(report.category == run.category("door.open").id);
        const FireFinding& finding = report.findings.front();
        if (verdict == FireVerdict::similar_name) {
            CHECK(finding.category == run.category("door.opne").id);
        } else if (events > 0) {
            CHECK(run.model.event(finding.example).value().category == report.category);
            CHECK(finding.frames.begin == FrameId{1});
        }
    }
}

TEST_CASE("a subscriber that came late, was muted, or does not read its mail is told from the others") {
    Watched run;
    const auto level = run.bus.category<int>("level.loaded");
    level.post(0);
    run.drain(2);
    check_verdict(why_not(run.model, {.category = "level.loaded"}), FireVerdict::no_subscriber, 1);
    const Subscription hud = level.subscribe("hud", [] {});
    run.drain();
    CHECK(about_subscriber(run, "hud").sentence ==
          "subscribed too late: hud joined in frame 2, after 1 level.loaded event in frame 0");
    check_verdict(why_not(run.model, {.category = "level.loaded"}), FireVerdict::subscribed_late, 1);

    Mailbox guard{"guard"};
    run.bus.subscribe(guard, "level.loaded");
    run.probe.submit(command::MuteSubscriber{find_subscribers(run.model, "hud")[0]});
    post_many(level, 2);
    run.drain();
    const FrameRange lately{.begin = FrameId{3}};
    check_verdict(about_subscriber(run, "hud", lately), FireVerdict::muted, 2);
    check_verdict(about_subscriber(run, "guard", lately), FireVerdict::unread, 2);
    check_verdict(why_not(run.model, {.category = "level.loaded", .range = lately}), FireVerdict::unread, 2);
    CHECK(test::read_all(guard) == 2);
    run.drain();
    check_verdict(about_subscriber(run, "guard", lately), FireVerdict::fired, 2);
    CHECK(why_not(run.model, {.category = "Level_Loaded"}).verdict == FireVerdict::similar_name);
    CHECK(why_not(run.model, {.category = "loaded"}).verdict == FireVerdict::similar_name);
    CHECK(why_not(run.model, {.category = "quit"}).sentence.ends_with("no category has that name"));
}

TEST_CASE("an event that waits all through a range is still queued there") {
    Watched run{1};
    post_many(run.bus.category<int>("spam"), 10);
    run.bus.category<int>("door").post(0);
    run.drain(15);
    check_verdict(why_not(run.model, {.category = "door", .range = {FrameId{3}, FrameId{6}}}),
                  FireVerdict::still_queued, 1);
    check_verdict(why_not(run.model, {.category = "door", .range = {.begin = FrameId{12}}}), FireVerdict::never_posted,
                  0);
    CHECK(why_not(run.model, {.category = "door", .range = {.begin = FrameId{99}}}).verdict == FireVerdict::unknown);
}

TEST_CASE("in a gap, counts answer for a category, but who heard is unknown") {
    Watched run{20, {}, small_buffer};
    const auto door = run.bus.category<int>("door");
    const Subscription motor = door.subscribe("motor", [] {});
    run.drain();
    door.post_after(Frames{15}, 0);
    drain_unobserved(run, 16);
    check_verdict(why_not(run.model, {.category = "door"}), FireVerdict::fired, 1);
    check_verdict(about_subscriber(run, "motor"), FireVerdict::unknown, 1);
}

TEST_CASE("a cause tree runs across frames, timers and sends, and counts no time twice") {
    Watched run{2};
    const auto shot = run.bus.category<int>("shot");
    const auto hit = run.bus.category<int>("hit");
    const auto death = run.bus.category<int>("death");
    const auto sound = run.bus.category<int>("sound");
    const Subscription handlers[] = {shot.subscribe("fly", [&] { hit.post_after(Frames{2}, 0); }),
                                     hit.subscribe("hurt",
                                                   [&] {
                                                       sound.send(0);
                                                       post_many(death, 3);
                                                   }),
                                     sound.subscribe("mix", [] {}), death.subscribe("score", [] {})};
    shot.post(0);
    run.bus.category<int>("unrelated").post(0);
    run.drain(8);

    const CauseTree tree = cause_tree(run.model, EventId{1});
    CHECK(tree.origin_known);
    CHECK(tree.effects_known);
    CHECK(tree.total_events == 6);
    CHECK(tree.nodes.at(1).children.size() == 4);
    CHECK(tree.nodes.at(1).total_events == 5);
    CHECK(tree.frames == FrameRange{FrameId{0}, FrameId{5}});
    Duration queued_time{};
    for (const CauseNode& node : tree.nodes) {
        queued_time += node.method == Method::send ? Duration{} : node.time;
    }
    CHECK(tree.total_time == queued_time);

    const CauseTree leaf = cause_tree(run.model, run.last_event().id);
    CHECK(leaf.ancestors.size() == 2);
    CHECK(
        leaf.sentence.starts_with("caused by hit, in a chain of 2 events that began with shot from explain_test.cpp:"));
    CHECK(leaf.sentence.ends_with("nothing has followed from it"));
}

TEST_CASE("a cause tree lists only so many, but counts all") {
    Watched run{4000};
    const auto echo = run.bus.category<int>("echo");
    const Subscription handler = echo.subscribe("again", [&] { echo.post(0); });
    echo.post(0);
    run.drain(3);
    const CauseTree tree = cause_tree(run.model, EventId{1});
    CHECK(tree.nodes.size() == CauseTree::max_nodes);
    CHECK(tree.total_events == 12'001);
    const CauseTree last = cause_tree(run.model, run.last_event().id);
    CHECK(last.ancestors.size() == CauseTree::max_ancestors);
    CHECK_FALSE(last.origin_known);
}
