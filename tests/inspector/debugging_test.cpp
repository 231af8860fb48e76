// Tuning, holding, stepping and breakpoints, from the toolbar and the console.
#include "rig.hpp"

using namespace evscope;
using namespace evscope::testing;

TEST_CASE_FIXTURE(Rig, "dragging the slider tunes the next drains, as one step to undo") {
    screen.frames(2);
    const auto [left, top, right, bottom] = inspector.cap_slider_bounds();
    screen.drag({(left + right) / 2, top + 5}, {right + 50, top + 5});
    CHECK(bus.max_per_frame() == 1000);
    post_hits(1200);
    CHECK(play().dispatched == 1000);

    inspector.undo();
    CHECK(play().dispatched == 20);
    CHECK_FALSE(inspector.can_undo());
    inspector.redo();
    CHECK(play().dispatched == 180);
    screen.drag({(left + right) / 2, top + 5}, {left - 5, top + 5});
    CHECK(bus.max_per_frame() == 0);
}

TEST_CASE_FIXTURE(Rig, "the toolbar's fields apply on Enter, and refuse nonsense") {
    screen.frames(2);
    const ImVec2 cap = screen.place_of("20");
    screen.click(cap);
    screen.type("7");
    CHECK(bus.max_per_frame() == 20);
    screen.press(Keystroke::escape);
    CHECK(bus.max_per_frame() == 20);
    screen.enter(cap, "640");
    CHECK(bus.max_per_frame() == 640);
    screen.enter(cap, "-3");
    CHECK(bus.max_per_frame() == 640);
    CHECK_SHOWN("MAX_PER_FRAME takes a whole number");

    screen.enter(screen.place_of("off"), "1.5");
    CHECK(bus.time_budget() == std::chrono::microseconds{1500});
}

TEST_CASE_FIXTURE(Rig, "undo retraces changes that the game has not yet confirmed") {
    screen.frames();
    inspector.submit(command::SetMaxPerFrame{30});
    inspector.submit(command::SetMaxPerFrame{40});
    inspector.undo();
    play();
    CHECK(bus.max_per_frame() == 30);
}

TEST_CASE_FIXTURE(Rig, "the toolbar holds and steps, and the banner resumes") {
    post_hits(60);
    screen.frames(2);
    screen.click("Hold");
    CHECK(bus.held());
    CHECK(play(3).dispatched == 0);
    CHECK_SHOWN("The queue is held: 60 waiting");

    screen.click("Step event");
    play(2);
    CHECK(hits.size() == 1);
    screen.click("Step frame");
    play(2);
    CHECK(hits.size() == 21);
    screen.click("Resume");
    play(2);
    CHECK(hits.size() == 60);
}

TEST_CASE_FIXTURE(Rig, "a breakpoint from the filter stops before the handlers, on the event") {
    show(Panel::event_log);
    screen.enter(screen.place_of("Filter"), "combat.* amount>=50");
    screen.click("Break");
    post_hits(8);
    play(2);
    CHECK(hits.size() == 5);
    CHECK_SHOWN("Stopped at a breakpoint, before combat.damage");
    CHECK(selected(EventId{6}));
    CHECK(inspector.take_panel_request() == Panel::details);

    screen.click("1 breakpoint");
    screen.click("Remove");
    screen.press(Keystroke::escape);
    screen.click(ImVec2{900, 700});
    screen.click("Resume");
    play();
    CHECK(hits.size() == 8);
}

TEST_CASE_FIXTURE(Rig, "the console tunes") {
    screen.frames(2);
    console("max_per_frame 64");
    console("budget 250us");
    console("priority ai.footstep low");
    console("limit ai.footstep 2 drop_oldest");
    CHECK(bus.max_per_frame() == 64);
    CHECK(bus.time_budget() == std::chrono::microseconds{250});
    const CategoryInfo& tuned = *model.category(footstep.id());
    CHECK(tuned.priority == Priority::low);
    CHECK(tuned.limit == 2);
    CHECK(tuned.overflow == Overflow::drop_oldest);
    play(20);
    CHECK_SHOWN("MAX_PER_FRAME 20 -> 64");

    for (int change = 0; change < 4; ++change) {
        inspector.execute("undo");
    }
    console("redo");
    CHECK(bus.time_budget() == Duration::zero());
    console("MAX_PER_FRAME");
    CHECK_SHOWN("MAX_PER_FRAME is 64");
}

TEST_CASE_FIXTURE(Rig, "the console posts, reposts and mutes") {
    Mailbox guard{"guard"};
    bus.subscribe(guard, "switches");
    screen.frames(2);
    console("post combat.damage target=7 amount=12.5");
    play();
    console("repost 1 amount=3");
    console("post switches red switch on");
    play();
    REQUIRE(hits.size() == 2);
    CHECK((hits[0].target == 7 && hits[0].amount == 12.5F));
    CHECK((hits[1].target == 7 && hits[1].amount == 3));
    CHECK(guard.get().begin()->text() == "red switch on");

    console("mute hud");
    console("mute ai.*");
    const auto post_both = [this] {
        post_hits(1);
        post_steps(1);
    };
    play(1, post_both);
    CHECK_SHOWN("Muted: ai.footstep and hud");
    console("unmute ai.footstep");
    play(1, post_both);
    CHECK((hits.size() == 2 && steps == 1));
    console("unmute");
    play(1, post_both);
    CHECK(hits.size() == 3);
}

TEST_CASE_FIXTURE(Rig, "the console breaks on depth and on wait, steps and resumes") {
    screen.frames(2);
    console("break depth>30");
    post_hits(30);
    play(2);
    CHECK_FALSE(bus.held());
    post_hits(45);
    play(2);
    CHECK(hits.size() == 30);

    console("unbreak 1");
    console("step event");
    play(2);
    CHECK(hits.size() == 31);
    console("break wait>4");
    console("break");
    CHECK_SHOWN("2: wait>4");
    console("resume");
    play(3);
    CHECK(hits.size() == 51);
    console("unbreak");
    console("step");
    play(2);
    CHECK(hits.size() == 71);
    console("resume");
    console("hold");
    CHECK(bus.held());
}

TEST_CASE_FIXTURE(Rig, "the console freezes, selects, answers why and clears") {
    play(10);
    console("freeze 4");
    CHECK(inspector.frozen());
    console("live");
    CHECK_FALSE(inspector.frozen());
    console("select frame 3");
    CHECK(selected(FrameId{3}));
    console("why hud");
    CHECK_SHOWN("never-posted");
    console("clear");
    CHECK_SHOWN("Nothing has been logged.");
}

TEST_CASE_FIXTURE(Rig, "the console names what is wrong with a command, and changes nothing") {
    const std::pair<const char*, const char*> mistakes[] = {
        {"explode", "no command called \"explode\""},
        {"MAX_PER_FRAME 99999999999", "from 0 to 1,000,000,000"},
        {"budget soon", "not \"soon\""},
        {"priority nothing high", "no category called \"nothing\""},
        {"priority ai.footstep urgent", "high, normal or low"},
        {"limit ai.footstep 5 explode", "refuse or drop_oldest"},
        {"post combat.damage armour=3", "armour"},
        {"repost 12", "no event \"12\""},
        {"mute", "Name a category or subscriber."},
        {"break wait>", "At column 6"},
        {"unbreak 9", "no breakpoint"},
        {"step back", "a frame or an event"},
        {"hold on", "takes no arguments"},
        {"silence everything", "no rule called"},
    };
    screen.frames(2);
    for (const auto& [line, complaint] : mistakes) {
        inspector.execute("clear");
        inspector.execute(line);
        screen.frames(2);
        const std::string text = screen.text();
        CHECK_MESSAGE(text.find(complaint, text.find('\n', text.find("| > "))) != std::string::npos, text);
    }
    CHECK(play().dispatched == 0);
    CHECK(model.changes().empty());
}

TEST_CASE_FIXTURE(Rig, "the console completes, remembers, and lists the host's commands") {
    std::string saved;
    inspector.add_command({"save", "FILE", "Write the tuning.", [&](std::string_view file) {
                               saved = file;
                               return ConsoleReply{"Saved."};
                           }});
    inspector.focus_console();
    screen.frames(4);
    screen.type("pos");
    CHECK_SHOWN("Queue an event.");
    screen.press(Keystroke::tab);
    screen.press(Keystroke::down);
    screen.press(Keystroke::tab);
    screen.type("am");
    screen.press(Keystroke::tab);
    screen.type("4");
    screen.press(Keystroke::enter);
    screen.press(Keystroke::up);
    CHECK_SHOWN("Cmd > | post combat.damage amount=4");
    screen.press(Keystroke::enter);
    play();
    REQUIRE(hits.size() == 2);
    CHECK(hits[1].amount == 4);

    console("save my game.toml");
    CHECK(saved == "my game.toml");
    console("help");
    CHECK_SHOWN("save FILE | Write the tuning.");
    CHECK_SHOWN("unbreak [NUMBER]");
}

TEST_CASE_FIXTURE(Rig, "the Output log has the bus's errors, and can show only those") {
    inspector.log(LogLevel::info, "level loaded");
    bus.set_limit("ai.footstep", 1);
    post_steps(3);
    play();
    CHECK_SHOWN("level loaded");
    screen.click("Errors and warnings");
    CHECK_HIDDEN("level loaded");
    CHECK_SHOWN("ai.footstep");
}

TEST_CASE_FIXTURE(Rig, "the status line tells a healthy queue from a backlog and an overload") {
    screen.draw = [this] { Screen::fill_screen([this] { inspector.draw_status(); }); };
    play(5);
    CHECK_SHOWN("Healthy | frame | 4 | depth | 0");
    post_hits(45);
    play();
    CHECK_SHOWN("Backlog | frame | 5 | depth | 25 | oldest | 1 frame");
    play(200, [this] { post_hits(25); });
    CHECK_SHOWN("Falling behind");
}

TEST_CASE("controls that a source lacks say so, and do nothing") {
    Rig rig{{1280, 720}, {.read_only = true}};
    Screen& screen = rig.screen;
    screen.frames(2);
    screen.click("Hold");
    CHECK_SHOWN("this source does not allow it");
    const auto track = rig.inspector.cap_slider_bounds();
    screen.drag({track[0] + 9, track[1] + 5}, {track[2], track[1] + 5});
    rig.console("MAX_PER_FRAME 5");
    CHECK_FALSE(rig.bus.held());
    CHECK(rig.bus.max_per_frame() == 20);
    CHECK_FALSE(rig.inspector.can_undo());

    Inspector capture{rig.model};
    screen.draw = [&] { Screen::fill_screen([&] { capture.draw_debug_controls(); }); };
    screen.frames(2);
    screen.move(screen.place_of("Step frame"));
    CHECK_SHOWN("a capture cannot be changed");
}

TEST_CASE_FIXTURE(Rig, "a model that is replaced, even by a console command, starts the panels afresh") {
    post_hits(3);
    play();
    inspector.select(damage.id());
    inspector.add_command({"close", "", "", [this](std::string_view) {
                               model = Model{};
                               inspector.freeze(false);
                               return ConsoleReply{};
                           }});
    show(Panel::categories);
    console("close");
    CHECK(selected(std::monostate{}));
    CHECK_SHOWN("No categories yet.");
}

TEST_CASE_FIXTURE(Rig, "another reading of the same run keeps the selection and the filter") {
    Probe second{bus};
    play(3, [this] { post_hits(4); });
    Model reread{{.detail = FrameRange::only(FrameId{1})}};
    while (const BatchPtr batch = second.take()) {
        reread.apply(*batch);
    }
    inspector.select(damage.id());
    console("filter target=2");
    show(Panel::event_log);
    CHECK_SHOWN("3 of 12 events");

    model = std::move(reread);
    inspector.model_reloaded();
    screen.frames(2);
    CHECK_SHOWN("1 of 4 events");
    CHECK(selected(damage.id()));
}
