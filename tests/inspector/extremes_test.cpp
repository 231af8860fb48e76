// A game's text, and views that are very big, very small or flat.
#include "rig.hpp"

#include "widgets/table.hpp"

#include <limits>
#include <random>

using namespace evscope;
using namespace evscope::testing;

namespace {

void show_every_panel(Rig& rig) {
    for (const Panel panel : all_panels) {
        rig.show(panel);
    }
    CHECK(rig.screen.all_vertices_finite());
    CHECK(rig.screen.most_vertices_in_a_list() < 65'536);
}

} // namespace

TEST_CASE_FIXTURE(Rig, "awkward names are shown and copied as text, and selected apart") {
    const std::pair<std::string, std::string> names[] = {
        {"100%s%n", "100%s%n"},        {"same##one", "same##one"},
        {"same##two", "same##two"},    {"a###id", "a###id"},
        {"b###id", "b###id"},          {"say \"hi\"", "say \"hi\""},
        {"two\nlines", "two\\nlines"}, {"\xE6\x97\xA5\xE6\x9C\xAC", "\\u65E5\\u672C"},
        {"bad\xFF", "bad\\xff"},       {"=SUM(A1)", "=SUM(A1)"},
    };
    std::vector<Subscription> listeners;
    for (const auto& [name, shown] : names) {
        const Owner owner{listeners.size(), name};
        const auto category = bus.category<std::string>(name);
        listeners.push_back(category.subscribe(name, [] {}, {.owner = owner}));
        category.post(name, owner);
    }
    play();
    for (const auto& [name, shown] : names) {
        const std::string label = shown;
        show(Panel::categories);
        screen.click(label);
        CHECK(selected(bus.category<std::string>(name).id()));
        show(Panel::details);
        CHECK_SHOWN("Name | " + label);
        screen.click("Show events");
        show(Panel::event_log);
        CHECK_SHOWN("1 of 10 events");
    }
    show(Panel::categories);
    screen.click("\\u65E5", ImGuiMouseButton_Right);
    screen.click("Copy cell");
    CHECK(screen.clipboard == "\xE6\x97\xA5\xE6\x9C\xAC");
    screen.click("=SUM(A1)");
    screen.press(Keystroke::c, true);
    CHECK(screen.clipboard.starts_with("'=SUM(A1)\t"));

    console(R"(mute "say \"hi\"")");
    CHECK_SHOWN("Muted: say \"hi\"");
    inspector.select({});
    for (const Panel listing : {Panel::subscribers, Panel::outliner, Panel::flow}) {
        show(listing);
        CHECK_SHOWN("100%s%n");
        CHECK_SHOWN("same##two");
    }
    show_every_panel(*this);
}

TEST_CASE("a table reaches each of ten million rows, and asks only for those on screen") {
    Screen screen;
    ui::Table table{{{"Row", 10}}};
    std::size_t chosen = 0;
    std::size_t asked = 0;
    ui::Rows rows{.count = 10'000'000};
    rows.cell = [&](std::size_t row, std::size_t) {
        ++asked;
        return ui::Cell{"r" + std::to_string(row) + ";"};
    };
    rows.select = [&](std::size_t row) { chosen = row; };
    screen.draw = [&] { Screen::fill_screen([&] { table.draw(rows); }); };
    screen.frames(2);
    asked = 0;
    screen.frames();
    CHECK(asked < 50);

    screen.drag({1267, 35}, {1267, 719});
    screen.click("r9999999;");
    CHECK(chosen == 9'999'999);
    screen.press(Keystroke::up);
    CHECK(chosen == 9'999'998);
    screen.wheel(1);
    CHECK_SHOWN("r9999996;");
    CHECK_HIDDEN("r9999997;");
    screen.press(Keystroke::home);
    CHECK_SHOWN("r0;");
    screen.press(Keystroke::end);
    CHECK(chosen == 9'999'999);
}

TEST_CASE("with nothing recorded, every panel says why and what to do") {
    Model nothing;
    Inspector inspector{nothing};
    Screen screen;
    const std::pair<Panel, const char*> expected[] = {
        {Panel::categories, "No categories yet."}, {Panel::subscribers, "No subscribers yet."},
        {Panel::frames, "No drain yet."},          {Panel::queue, "The queue is empty"},
        {Panel::event_log, "No events yet."},      {Panel::details, "No drain yet"},
        {Panel::timeline, "No drain yet."},        {Panel::mailboxes, "No mailboxes yet."},
        {Panel::flow, "Nothing flows yet."},       {Panel::outliner, "No owners yet."},
        {Panel::problems, "No problems found."},   {Panel::cap_advisor, "Nothing to replay yet."},
        {Panel::output_log, "Type help"}};
    for (const auto& entry : expected) {
        screen.draw = [&] { Screen::fill_screen([&] { inspector.draw_panel(entry.first); }); };
        do {
            screen.frames(2);
        } while (inspector.busy());
        CHECK_SHOWN(entry.second);
    }
}

TEST_CASE("at the counters level, the panels of single events say what they need") {
    Rig rig{{1280, 720}, {.level = Level::counters}};
    rig.post_hits(45);
    rig.play();
    for (const Panel panel : {Panel::event_log, Panel::queue, Panel::timeline, Panel::cap_advisor}) {
        rig.show(panel);
        CHECK(rig.screen.shows("Level::trace"));
    }
    rig.show(Panel::details);
    CHECK(rig.screen.shows("p99 wait | unknown"));
    rig.console("break combat.damage");
    rig.play(2);
    CHECK(rig.screen.shows("Stopped before combat.damage"));
    show_every_panel(rig);
}

TEST_CASE_FIXTURE(Rig, "flat series get sane axes, and NaN is a value like any other") {
    play(50);
    show(Panel::frames);
    CHECK_SHOWN("\n1 | Queue depth\n");
    CHECK_HIDDEN("nan");
    play(400, [this] { damage.post({1, std::numeric_limits<float>::quiet_NaN()}); });
    inspector.select(last_event());
    show(Panel::details);
    CHECK_SHOWN("amount | nan");
    CHECK_HIDDEN("Revert");
    show_every_panel(*this);
}

TEST_CASE("a full 4K window stays within 16-bit indices") {
    Rig rig{{3840, 2160}};
    rig.bus.set_max_per_frame(300);
    std::vector<Category<std::string>> categories;
    for (int index = 0; index < 150; ++index) {
        categories.push_back(rig.bus.category<std::string>(std::string(40, 'n') + std::to_string(index)));
    }
    rig.play(1000, [&, next = std::size_t{0}]() mutable {
        for (int event = 0; event < 8; ++event) {
            categories[next++ % categories.size()].post(std::string(300, 'w'));
        }
    });
    rig.show(Panel::event_log);
    CHECK(rig.screen.vertices() > 65'536);
    CHECK(rig.screen.find("8000"));
    rig.screen.click("7999");
    CHECK(rig.selected(EventId{7999}));
    rig.show(Panel::frames);
    rig.screen.click("Fit all");
    show_every_panel(rig);
}

TEST_CASE("random input at any size breaks nothing while history is evicted") {
    for (const ImVec2 size : {ImVec2{40, 90}, ImVec2{260, 240}, ImVec2{900, 400}}) {
        Rig rig{size, {}, {.history_bytes = 64U << 10U, .summary_bytes = 64U << 10U}};
        rig.inspector.set_work_budget(Duration::zero());
        rig.screen.reading = false;
        Mailbox mail{"mail", {.capacity = 50, .overflow = Overflow::drop_oldest}};
        rig.bus.subscribe(mail, "*");
        std::mt19937 random{7};
        const auto point = [&] {
            return ImVec2{static_cast<float>(random() % static_cast<unsigned>(size.x)),
                          60 + static_cast<float>(random() % static_cast<unsigned>(size.y - 60))};
        };
        for (std::size_t turn = 0; turn < 12 * all_panels.size(); ++turn) {
            rig.panel = all_panels[turn / 3 % all_panels.size()];
            rig.play(4, [&] { rig.post_hits(static_cast<int>(random() % 42)); });
            rig.inspector.freeze(random() % 4 == 0);
            rig.screen.click(point(), random() % 6 == 0 ? ImGuiMouseButton_Right : ImGuiMouseButton_Left);
            rig.screen.wheel(static_cast<float>(random() % 7) - 3);
        }
        rig.screen.reading = true;
        show_every_panel(rig);
        CHECK(rig.model.totals().balanced());
    }
}

TEST_CASE("a count too wide for its column is rounded, not cut, and whole in its tooltip") {
    Screen screen;
    ui::Table table{{{"N", 4}}};
    const ui::Rows rows{.count = 1, .cell = [](std::size_t, std::size_t) { return ui::count_cell(1'234'567); }};
    screen.draw = [&] { Screen::fill_screen([&] { table.draw(rows); }); };
    screen.frames(2);
    screen.move(screen.place_of("1.23M"));
    CHECK_SHOWN("1,234,567");
}
