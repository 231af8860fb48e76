// Details, Problems and the Cap advisor.
#include "rig.hpp"

using namespace evscope;
using namespace evscope::testing;

namespace {

enum class Element { fire, ice };

struct Spell {
    std::string name;
    bool critical = false;
    Damage hit;
    Element element = Element::fire;
};
EVSCOPE_FIELDS(Spell, name, critical, hit, element);

struct TallRig : Rig {
    TallRig() : Rig{{1280, 1200}} {}
};

} // namespace

TEST_CASE_FIXTURE(TallRig, "Details says why an event was late") {
    post_steps(140);
    damage.post({7, 12.5F});
    play(9);
    inspector.select(last_event());
    show(Panel::details);
    CHECK_SHOWN("Wait | 7 frames");
    CHECK_SHOWN("waited 7 frames behind 140 events");
    CHECK_SHOWN("ai.footstep | 140 (100%)");

    screen.click("frames 0-7");
    CHECK(inspector.take_panel_request() == Panel::frames);
}

TEST_CASE_FIXTURE(TallRig, "Details says why a category or subscriber did not fire") {
    const Subscription door = bus.category("door.open").subscribe("hinge", [] {});
    bus.category("door.opne").post();
    play(2);
    console("select door.open");
    show(Panel::details);
    CHECK_SHOWN("Similar name | door.opne");
    screen.click("hinge");
    CHECK_SHOWN("hinge | subscriber");
    CHECK_SHOWN("Similar name | door.opne");
}

TEST_CASE_FIXTURE(TallRig, "Details walks the tree of causes, and back and forward retrace the walk") {
    const auto death = bus.category("combat.death");
    const Subscription kill = damage.subscribe("kill", [&] { death.post(); });
    const Subscription fall = death.subscribe("fall", [this] { post_steps(1); });
    post_hits(1);
    play();
    inspector.select(EventId{1});
    show(Panel::details);
    CHECK(screen.place_of("combat.death").y < screen.place_of("ai.footstep").y);
    screen.click("ai.footstep");
    CHECK(selected(EventId{3}));
    CHECK_SHOWN("Caused by | combat.death #2");

    const float heading = screen.place_of("ai.footstep #3").y;
    screen.click(ImVec2{16, heading});
    CHECK(selected(EventId{1}));
    screen.click(ImVec2{38, heading});
    CHECK(selected(EventId{3}));
}

TEST_CASE_FIXTURE(TallRig, "an event is posted again with its fields edited") {
    std::vector<Spell> cast;
    const auto spells = bus.category<Spell>("spell");
    const Subscription book = spells.subscribe("book", [&](const Spell& spell) { cast.push_back(spell); });
    spells.post({"bolt", false, {7, 12.5F}, Element::ice});
    play();
    inspector.select(last_event());
    show(Panel::details);
    screen.enter(property("hit.target"), "many");
    CHECK_SHOWN("hit.target: ");
    screen.enter(property("hit.amount"), "99.5");
    screen.enter(property("name"), "nova");
    screen.click(property("critical"));
    screen.click("Post again");
    play();
    REQUIRE(cast.size() == 2);
    CHECK(cast[1].name == "nova");
    CHECK(cast[1].critical);
    CHECK(cast[1].hit.target == 7);
    CHECK(cast[1].hit.amount == 99.5F);
    CHECK(cast[1].element == Element::ice);
}

TEST_CASE_FIXTURE(TallRig, "a payload that was recorded in part is not posted again") {
    int heard = 0;
    const auto chat = bus.category<std::string>("chat");
    const Subscription ear = chat.subscribe("ear", [&] { ++heard; });
    chat.post(std::string(5000, 'z'));
    play();
    inspector.select(last_event());
    show(Panel::details);
    screen.click("Post again");
    CHECK_SHOWN("only a part of this payload");
    play();
    CHECK(heard == 1);
}

TEST_CASE_FIXTURE(TallRig, "Details tunes a category") {
    inspector.select(damage.id());
    show(Panel::details);
    screen.click(property("Priority"));
    screen.click("high");
    screen.enter(property("Limit"), "3");
    bus.set_max_per_frame(1);
    post_steps(1);
    post_hits(5);
    play();
    CHECK(damage.dropped() == 2);
    CHECK(hits.size() == 1);
    CHECK(steps == 0);

    inspector.undo();
    screen.frames(2);
    CHECK_SHOWN("Limit | off");
    CHECK_SHOWN("Priority | high");
}

TEST_CASE_FIXTURE(TallRig, "Details folds, searches, and copies or opens a source line") {
    std::string opened;
    inspector.set_source_opener(
        [&](std::string_view file, std::uint32_t line) { opened = std::string{file} + ':' + std::to_string(line); });
    damage.post({1, 1});
    const std::string here = __FILE__ ":" + std::to_string(__LINE__ - 1);
    play();
    inspector.select(last_event());
    show(Panel::details);
    screen.click("Open");
    screen.click("Copy");
    CHECK(opened == here);
    CHECK(screen.clipboard == here);

    screen.click("Origin");
    CHECK_HIDDEN("Thread");
    screen.enter(screen.place_of("Search"), "thread");
    CHECK_SHOWN("Thread | the bus's");
    CHECK_HIDDEN("Outcome");
}

TEST_CASE_FIXTURE(Rig, "Problems lists a fault once, shows its evidence, and silences it") {
    const auto typo = bus.category<Damage>("combat.damgae");
    play(200, [&] { typo.post({}); });
    show(Panel::problems);
    REQUIRE(inspector.problem_count() == 1);
    CHECK_SHOWN("combat.damgae");
    CHECK_SHOWN("Fix: ");
    screen.click("Show evidence");
    CHECK(selected(typo.id()));
    CHECK(inspector.take_panel_request() == Panel::frames);

    const auto settle = [this] {
        do {
            screen.frames();
        } while (inspector.busy());
    };
    screen.click("Silence");
    settle();
    CHECK_SHOWN("No problems found.");
    screen.click("Unsilence all");
    settle();
    CHECK(inspector.problem_count() == 1);
    console("silence unheard");
    settle();
    CHECK(inspector.problem_count() == 0);
    console("unsilence unheard");
    settle();
    CHECK(inspector.problem_count() == 1);
}

TEST_CASE_FIXTURE(Rig, "the Cap advisor recommends the smallest cap for the goal, and applies it") {
    play(100, [this, frame = 0]() mutable { post_hits(frame++ % 20 == 0 ? 90 : 0); });
    show(Panel::cap_advisor);
    CHECK_SHOWN("now: 20");
    CHECK_SHOWN("recommended: 30");
    CHECK_SHOWN("estimate");

    screen.enter(beside("wait at most", 65), "0");
    screen.click("Apply 90");
    CHECK(bus.max_per_frame() == 90);
    post_hits(90);
    CHECK(play().remaining == 0);
}

TEST_CASE_FIXTURE(Rig, "a long analysis shows progress, keeps drawing, and can be cancelled") {
    inspector.set_work_budget(Duration::zero());
    bus.set_max_per_frame(500);
    play(100, [this] { post_hits(500); });
    show(Panel::cap_advisor);
    CHECK(inspector.busy());
    CHECK_SHOWN("Replaying");
    screen.click("Cancel");
    CHECK_FALSE(inspector.busy());

    console("filter amount>4000");
    show(Panel::event_log);
    screen.frames(2);
    CHECK_SHOWN("Filtering");
    screen.click("Cancel");
    CHECK_FALSE(inspector.busy());
    screen.click("Cancelled: go on");
    while (inspector.busy()) {
        screen.frames();
    }
    screen.frames();
    CHECK_SHOWN("9,900 of 50,000 events");
}
