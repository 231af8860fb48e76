// The panels that are tables: Categories, Subscribers, Outliner, Mailboxes, Queue and the Event log.
#include "rig.hpp"

using namespace evscope;
using namespace evscope::testing;

TEST_CASE_FIXTURE(Rig, "Categories shows each branch's exact counts") {
    post_hits(45);
    play();
    show(Panel::categories);
    CHECK(screen.row_with("Category").starts_with("Category | Rate | Queued | Posted | Dispatched"));
    CHECK(screen.row_with("damage").find("| 25 | 45 | 20 | 0 | 0 | 0 | 1 |") != std::string::npos);
    CHECK(screen.row_with("combat").find("| 25 | 45 | 20 |") != std::string::npos);
}

TEST_CASE_FIXTURE(Rig, "Categories folds, searches, sorts and selects") {
    post_hits(3);
    play();
    show(Panel::categories);
    CHECK(screen.place_of("ai").y < screen.place_of("combat").y);
    screen.click("Posted");
    CHECK(screen.place_of("ai").y > screen.place_of("combat").y);

    screen.click("ai");
    CHECK_HIDDEN("footstep");
    screen.click("damage");
    CHECK(selected(damage.id()));

    screen.enter(screen.place_of("Search"), "FOOT");
    CHECK_SHOWN("footstep");
    CHECK_HIDDEN("damage");
}

TEST_CASE_FIXTURE(Rig, "muting a category silences it until the banner lifts it") {
    show(Panel::categories);
    screen.move(screen.place_of("damage"));
    screen.click("M");
    post_hits(2);
    post_steps(1);
    play();
    CHECK(hits.empty());
    CHECK(steps == 1);
    CHECK_SHOWN("Muted: combat.damage");

    screen.click("Unmute all");
    post_hits(2);
    play();
    CHECK(hits.size() == 2);
    CHECK_FALSE(inspector.has_banner());
}

TEST_CASE_FIXTURE(Rig, "solo mutes all others, later ones too, and can move") {
    show(Panel::categories);
    screen.move(screen.place_of("damage"));
    screen.click("S");
    int rings = 0;
    const auto bell = bus.category("bell");
    const Subscription listener = bell.subscribe("ear", [&] { ++rings; });
    screen.frames(3);
    const auto post_all = [&] {
        post_hits(1);
        post_steps(1);
        bell.post();
    };
    play(1, post_all);
    CHECK_SHOWN("Solo: combat.damage");
    CHECK(std::array{static_cast<int>(hits.size()), steps, rings} == std::array{1, 0, 0});

    console("solo ai.*");
    play(1, post_all);
    CHECK(std::array{static_cast<int>(hits.size()), steps, rings} == std::array{1, 1, 0});
    console("solo");
    play(1, post_all);
    CHECK(std::array{static_cast<int>(hits.size()), steps, rings} == std::array{2, 2, 1});
}

TEST_CASE_FIXTURE(Rig, "Subscribers lists them in call order, and mutes one") {
    int armoured = 0;
    const Subscription armour = damage.subscribe("armour", [&] { ++armoured; });
    post_hits(7);
    play();
    show(Panel::subscribers);
    CHECK(screen.place_of("hud").y < screen.place_of("armour").y);
    CHECK(screen.row_with("armour").starts_with("armour | 7 |"));
    CHECK(screen.row_with("armour").find("tables_test.cpp:") != std::string::npos);

    screen.move(screen.place_of("armour"));
    screen.click("M");
    post_hits(1);
    play();
    CHECK(armoured == 7);
    CHECK(hits.size() == 8);

    inspector.select(footstep.id());
    screen.frames(2);
    CHECK_HIDDEN("hud");
    screen.click("ai.footstep");
    CHECK_SHOWN("hud");
}

TEST_CASE_FIXTURE(Rig, "selecting an owner in the Outliner narrows the other panels") {
    const Owner drone{7, "Drone"};
    const Subscription brain = footstep.subscribe("brain", [] {}, {.owner = drone});
    damage.post({111, 1}, drone);
    damage.post({222, 1}, Owner{8, "Turret"});
    play();
    show(Panel::outliner);
    screen.click("Drone");
    CHECK(inspector.selected_owner() == drone.id);

    show(Panel::subscribers);
    CHECK_SHOWN("brain");
    CHECK_HIDDEN("hud");
    show(Panel::event_log);
    screen.click("target=111");
    CHECK_HIDDEN("target=222");
    screen.click("Drone");
    CHECK_SHOWN("target=222");
}

TEST_CASE_FIXTURE(Rig, "Mailboxes shows what is unread until it is read") {
    Mailbox idle{"idle"};
    bus.subscribe(idle, "alarms");
    Mailbox guard{"guard"};
    bus.subscribe(guard, "switches");
    bus.publish("red switch on", "switches", 3);
    play(4);
    show(Panel::mailboxes);
    CHECK(screen.row_with("guard").starts_with("guard | 1 | 4 frames | never"));
    CHECK_SHOWN("red switch on");

    for (const Message& message : guard.get()) {
        CHECK(message.text() == "red switch on");
    }
    play();
    CHECK_SHOWN("guard has nothing unread.");
}

TEST_CASE_FIXTURE(Rig, "Queue lists what waits in dispatch order, and where the next drain stops") {
    bus.set_max_per_frame(2);
    bus.set_priority("ai.footstep", Priority::high);
    post_hits(7);
    play();
    footstep.post(99);
    show(Panel::queue);
    CHECK_SHOWN("6 waiting; the next drain takes 2");
    CHECK_SHOWN("1 | ai.footstep | 0 | 99");
    CHECK_SHOWN("2 | combat.damage | 1 | target=2");
    CHECK_SHOWN("combat.damage | 5");

    screen.enter(screen.place_of("Filter"), "amount>=50");
    CHECK_SHOWN("5 | combat.damage | 1 | target=5");
    CHECK_HIDDEN("target=4");
    play(3);
    CHECK_SHOWN("The queue is empty");
}

TEST_CASE_FIXTURE(Rig, "a frozen view shows the past while the game runs on") {
    post_hits(45);
    play(1);
    screen.click("Freeze view");
    play(5, [this] { footstep.post(77); });
    CHECK(hits.size() == 45);

    show(Panel::queue);
    CHECK_SHOWN("25 waiting after frame 0");
    CHECK_SHOWN("1 | combat.damage | 1 | target=20");
    show(Panel::event_log);
    CHECK_SHOWN("45 events");
    CHECK_HIDDEN("ai.footstep");

    screen.click(beside("Go live", 66)); // One frame later.
    show(Panel::queue);
    CHECK_SHOWN("6 waiting after frame 1");
    show(Panel::categories);
    CHECK(screen.row_with("damage").find("| 5 | 0 | 20 |") != std::string::npos);

    screen.click("Go live");
    CHECK(screen.row_with("damage").find("| 0 | 45 | 45 |") != std::string::npos);
}

TEST_CASE_FIXTURE(Rig, "the Event log follows the tail until it is scrolled") {
    bus.set_max_per_frame(1000);
    post_hits(200);
    show(Panel::event_log);
    play();
    CHECK_SHOWN("target=199 ");

    screen.move(screen.place_of("target=199"));
    screen.wheel(5);
    damage.post({4242, 0});
    play();
    CHECK_HIDDEN("target=4242");
    screen.click("Follow");
    CHECK_SHOWN("target=4242");
}

TEST_CASE("the Event log stays on the same rows as old ones are forgotten") {
    Rig rig{{1280, 720}, {}, {.history_bytes = 1U << 20U}};
    rig.bus.set_max_per_frame(1000);
    rig.show(Panel::event_log);
    rig.play(60, [&] { rig.post_hits(500); });
    const Row oldest = rig.model.rows().begin;
    rig.screen.click("target=490");
    const std::string row = rig.screen.row_with("target=490");
    for (int frame = 0; frame < 20 && rig.model.rows().begin == oldest; ++frame) {
        rig.play(1, [&] { rig.post_hits(500); });
    }
    REQUIRE(rig.model.rows().begin > oldest);
    CHECK(rig.screen.row_with("target=490") == row);
}

TEST_CASE_FIXTURE(Rig, "the Event log's filter completes, narrows, and points at a mistake") {
    post_hits(8);
    post_steps(2);
    play();
    show(Panel::event_log);
    const ImVec2 box = screen.place_of("Filter");
    screen.click(box);
    screen.type("combat.d");
    CHECK_SHOWN("Tab completes");
    screen.press(Keystroke::tab);
    screen.type(" amount>=50");
    screen.press(Keystroke::enter);
    CHECK_SHOWN("combat.damage amount>=50");
    CHECK_SHOWN("3 of 10 events");

    screen.enter(box, "wait>");
    CHECK_SHOWN("At column 6");
    CHECK_SHOWN("3 of 10 events");
    screen.enter(box, "amuont>1");
    CHECK_SHOWN("No category has a field called \"amuont\"");
}

TEST_CASE_FIXTURE(Rig, "the Event log sorts by a column, and copies") {
    bus.set_max_per_frame(1);
    post_hits(4);
    play(4);
    show(Panel::event_log);
    screen.click("Wait");
    CHECK(screen.place_of("target=3").y < screen.place_of("target=0").y);

    screen.click("target=3");
    screen.press(Keystroke::c, true);
    CHECK(screen.clipboard.starts_with("4\t0\tcombat.damage\thandled\t3\ttarget=3 amount=30\t"));
    screen.press(Keystroke::down);
    CHECK(selected(EventId{3}));

    screen.click("target=1", ImGuiMouseButton_Right);
    screen.click("Copy table");
    CHECK(screen.clipboard.starts_with("Event\tFrame\tCategory"));
    CHECK(std::ranges::count(screen.clipboard, '\n') == 5);
}

TEST_CASE("a narrow table pages through its columns and never cuts one") {
    Rig rig{{300, 400}};
    rig.play();
    rig.show(Panel::categories);
    CHECK_FALSE(rig.screen.shows("Sent"));
    for (int step = 0; step < 12; ++step) {
        // The arrow is at the first column's right edge, which moves as the others come and go.
        const ImVec2 header = rig.screen.place_of("Category");
        for (float x = 280; x > header.x && !rig.screen.shows("More columns"); x -= 6) {
            rig.screen.move({x, header.y});
        }
        rig.screen.click(ImGui::GetIO().MousePos);
        rig.screen.move({0, 0});
    }
    CHECK(rig.screen.row_with("Category").ends_with("Sent"));
}
