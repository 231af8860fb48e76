#include "dock/geometry.hpp"
#include "settings.hpp"

#include <doctest/doctest.h>

#include <random>
#include <set>

using namespace evscope::editor;

namespace {

using Names = std::vector<std::string>;

constexpr Rect screen{0, 0, 1004, 604};
constexpr DockMetrics metrics;

/// [a b] to the left of [c] over [d].
DockNode three_groups() {
    return DockNode::divide(Split::columns, 0.3F, DockNode::group({"a", "b"}),
                            DockNode::divide(Split::rows, 0.5F, DockNode::group({"c"}), DockNode::group({"d"})));
}

Rect area_of(DockLayout& layout, const std::string& tab) {
    for (const Arrangement::Group& group : arrange(layout.on_screen(), screen, metrics).groups) {
        if (group.node->group_of(tab) != nullptr) {
            return group.area;
        }
    }
    return {};
}

void require_tiling(DockLayout& layout) {
    const Arrangement arrangement = arrange(layout.on_screen(), screen, metrics);
    float covered = 0;
    for (const auto& [node, area] : arrangement.groups) {
        REQUIRE((node == &layout.root() || node->group_of(node->active) != nullptr));
        REQUIRE((area.width() >= 0 && area.height() >= 0));
        covered += area.width() * area.height();
    }
    for (const Arrangement::Splitter& splitter : arrangement.splitters) {
        covered += splitter.handle.width() * splitter.handle.height();
    }
    REQUIRE(covered == screen.width() * screen.height());
}

} // namespace

TEST_CASE("groups share the window by their ratios") {
    DockLayout layout{three_groups()};
    CHECK(area_of(layout, "a") == Rect{0, 0, 300, 604});
    CHECK(area_of(layout, "c") == Rect{304, 0, 1004, 300});
    CHECK(area_of(layout, "d") == Rect{304, 304, 1004, 604});
}

TEST_CASE("a splitter follows the mouse, and leaves each group its least size") {
    DockLayout layout{three_groups()};
    const auto drag = [&](float x) {
        drag_splitter(arrange(layout.on_screen(), screen, metrics).splitters.front(), x, metrics);
    };
    drag(502);
    CHECK(area_of(layout, "a").right == 500);
    drag(-50);
    CHECK(area_of(layout, "a").width() == metrics.least_width);
    drag(5000);
    CHECK(area_of(layout, "c").width() == metrics.least_width);
}

TEST_CASE("a tab docks into a group, beside one, or at the window's edge") {
    DockLayout layout{three_groups()};
    SUBCASE("into a group, whose place the group it left gives up") {
        layout.move("d", {"a", Side::centre, "b"});
        CHECK(layout.root().group_of("a")->tabs == Names{"a", "d", "b"});
        CHECK(layout.is_visible("d"));
        CHECK(area_of(layout, "c") == Rect{304, 0, 1004, 604});
    }
    SUBCASE("beside a group") {
        layout.move("b", {"c", Side::left});
        CHECK(area_of(layout, "b") == Rect{304, 0, 652, 300});
    }
    SUBCASE("beside its own group") {
        layout.move("a", {"a", Side::bottom});
        CHECK(area_of(layout, "a") == Rect{0, 304, 300, 604});
        CHECK(layout.is_visible("b"));
    }
    SUBCASE("at the edge") {
        layout.move("b", {.side = Side::bottom});
        CHECK(area_of(layout, "b") == Rect{0, 454, 1004, 604});
    }
    SUBCASE("within its own bar") {
        layout.move("a", {"a"});
        CHECK(layout.root().group_of("a")->tabs == Names{"b", "a"});
    }
    SUBCASE("onto itself, which changes nothing") {
        layout.move("c", {"c", Side::left});
        layout.move("a", {"a", Side::centre, "a"});
        CHECK(layout == DockLayout{three_groups()});
    }
}

TEST_CASE("the side under the mouse is the nearest, or the centre") {
    CHECK(side_under(screen, 30, 300) == Side::left);
    CHECK(side_under(screen, 990, 100) == Side::right);
    CHECK(side_under(screen, 400, 20) == Side::top);
    CHECK(side_under(screen, 400, 590) == Side::bottom);
    CHECK(side_under(screen, 500, 300) == Side::centre);
}

TEST_CASE("a closed tab reopens where it belongs") {
    DockLayout layout{three_groups()};
    layout.close("a");
    CHECK(layout.is_visible("b"));
    layout.show("a", three_groups());
    layout.close("d");
    CHECK(area_of(layout, "c").height() == screen.height());
    layout.show("d", three_groups());
    CHECK(layout == DockLayout{three_groups()});

    for (const char* tab : {"a", "b", "c", "d"}) {
        layout.close(tab);
    }
    layout.show("c", three_groups());
    CHECK(area_of(layout, "c") == screen);
}

TEST_CASE("a maximised group has the whole window until another is asked for") {
    DockLayout layout{three_groups()};
    layout.toggle_maximised("a");
    CHECK(area_of(layout, "a") == screen);
    CHECK_FALSE(layout.is_visible("c"));
    layout.show("b", {});
    layout.close("a");
    CHECK(area_of(layout, "b") == screen);
    layout.show("c", {});
    CHECK_FALSE(layout.maximised());
}

TEST_CASE("no sequence of changes loses or repeats a tab, leaves a hole, or fails to be saved") {
    const Names tabs = default_layout().all_tabs();
    for (unsigned seed = 0; seed < 20; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        const auto any_tab = [&] { return tabs[random() % tabs.size()]; };
        Settings settings;
        DockLayout& layout = settings.layout;
        std::multiset<std::string> open{tabs.begin(), tabs.end()};
        for (int step = 0; step < 100; ++step) {
            const std::string tab = any_tab();
            const auto choice = random() % 6;
            open.erase(tab);
            if (choice == 0) {
                layout.close(tab);
            } else if (choice == 1) {
                layout.show(tab, default_layout());
                REQUIRE(layout.is_visible(tab));
                layout.toggle_maximised(tab);
            } else {
                layout.move(tab, {choice == 2 ? "" : any_tab(), static_cast<Side>(random() % 5), any_tab()});
            }
            if (choice != 0) {
                open.insert(tab);
            }
            const Names found = layout.root().all_tabs();
            REQUIRE(std::multiset<std::string>{found.begin(), found.end()} == open);
            require_tiling(layout);
        }
        REQUIRE(parse_settings(to_json(settings)).settings.layout.root() == layout.root());
    }
}
