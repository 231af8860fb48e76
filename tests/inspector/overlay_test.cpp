// The overlay in a host's ImGui.
#include "rig.hpp"

#include <evscope/foreign_bus.hpp>
#include <evscope/overlay.hpp>

#include <cstring>
#include <thread>

using namespace evscope;
using namespace evscope::testing;

namespace {

struct Game {
    Game() {
        screen.draw = [this] { overlay.draw(); };
    }

    void post(int count) const {
        for (int index = 0; index < count; ++index) {
            ping.post(index);
        }
    }

    Screen screen;
    Bus bus{{.name = "world"}};
    Category<int> ping = bus.category<int>("net.ping");
    Subscription listener = ping.subscribe("listener", [] {});
    Overlay overlay{bus};
};

} // namespace

TEST_CASE_FIXTURE(Game, "the strip shows the queue, tunes the cap, and opens into the panels") {
    post(45);
    bus.drain();
    screen.frames(3);
    CHECK_SHOWN("Backlog | depth | 25 | drained | 20/20 | MAX_PER_FRAME | 20");
    screen.enter(screen.place_of("20"), "5");
    CHECK(bus.drain().dispatched == 5);

    screen.click("Panels");
    screen.click("Event log");
    CHECK_SHOWN("45 events");
    screen.click("net.ping");
    CHECK_SHOWN("Outcome");
    screen.click("Undo");
    CHECK(bus.max_per_frame() == 20);
}

TEST_CASE_FIXTURE(Game, "F1 hides it, and hidden it takes no input but misses nothing") {
    screen.frames(3);
    const ImVec2 button = screen.place_of("Panels");
    screen.press(Keystroke::f1);
    CHECK_FALSE(overlay.visible());
    CHECK(screen.vertices() == 0);
    screen.click(button);
    CHECK_FALSE(ImGui::GetIO().WantCaptureMouse);
    CHECK_FALSE(ImGui::GetIO().WantCaptureKeyboard);

    post(23);
    bus.drain();
    screen.press(Keystroke::f1);
    CHECK_SHOWN("depth | 3");
    CHECK_HIDDEN("Event log");
}

TEST_CASE_FIXTURE(Game, "a game that stopped draining still answers, and is let go with the overlay") {
    screen.frames(3);
    screen.click("Panels");
    screen.click("Hold");
    CHECK(bus.held());
    screen.click("Panels");
    CHECK_SHOWN("The queue is held");
    {
        const Overlay gone = std::move(overlay);
    }
    post(1);
    CHECK(bus.drain().dispatched == 1);
}

TEST_CASE_FIXTURE(Game, "a host draws one panel in a window, or inside its own") {
    bool open = true;
    screen.draw = [&] {
        overlay.draw_window(Panel::categories, &open);
        ImGui::SetNextWindowPos({760, 10});
        ImGui::Begin("My tools", nullptr, ImGuiWindowFlags_AlwaysAutoResize);
        overlay.draw_contents(Panel::subscribers);
        ImGui::End();
    };
    screen.frames(4);
    CHECK(screen.place_of("ping").x < 760);
    CHECK(screen.place_of("listener").x > 760);
    CHECK_HIDDEN("MAX_PER_FRAME");
    open = false;
    screen.frames();
    CHECK_HIDDEN("Categories");
}

TEST_CASE_FIXTURE(Game, "several buses share one overlay, or have one each") {
    Bus menus{{.name = "menus##ui", .max_per_frame = 7}};
    overlay.add(menus);
    screen.frames(3);
    screen.click("world");
    screen.click("menus##ui");
    screen.enter(screen.place_of("7"), "9");
    CHECK(menus.max_per_frame() == 9);
    CHECK(bus.max_per_frame() == 20);

    Overlay second{bus};
    screen.draw = [&] {
        overlay.draw();
        second.draw();
    };
    screen.frames(3);
    CHECK(screen.place_of("20").y > screen.place_of("9").y + 20);
}

TEST_CASE("the overlay outlives its bus, which may run on another thread") {
    Screen screen;
    std::optional<Overlay> overlay;
    std::thread{[&] {
        Bus bus;
        overlay.emplace(bus, OverlayOptions{.expanded = true});
        bus.post("last words");
        bus.drain();
    }}.join();
    screen.draw = [&] { overlay->draw(); };
    screen.frames(3);
    screen.click("Event log");
    CHECK_SHOWN("last words");
    CHECK_SHOWN("Ended");
    screen.move(screen.place_of("Hold"));
    CHECK_SHOWN("the game has ended");
}

TEST_CASE_FIXTURE(Game, "the host's style, scale and ini file are used and left as they were") {
    ImGui::StyleColorsLight();
    ImGui::GetStyle().ScaleAllSizes(2);
    screen.frames(3);
    std::array<std::byte, sizeof(ImGuiStyle)> before{};
    std::memcpy(before.data(), &ImGui::GetStyle(), before.size());
    screen.click("Panels");
    for (const Panel panel : all_panels) {
        if (panel != Panel::details) {
            screen.click(title(panel));
        }
    }
    CHECK(std::memcmp(before.data(), static_cast<const void*>(&ImGui::GetStyle()), before.size()) == 0);
    CHECK(std::string_view{ImGui::SaveIniSettingsToMemory()}.find("evscope.0.panels") != std::string_view::npos);
}

TEST_CASE("all that the overlay has ImGui allocate goes through the host's allocator, and is freed") {
    ImGuiMemAllocFunc allocate = nullptr;
    ImGuiMemFreeFunc release = nullptr;
    void* user = nullptr;
    ImGui::GetAllocatorFunctions(&allocate, &release, &user);
    long live = 0;
    ImGui::SetAllocatorFunctions(
        [](std::size_t size, void* count) {
            ++*static_cast<long*>(count);
            return std::malloc(size);
        },
        [](void* block, void* count) {
            *static_cast<long*>(count) -= block != nullptr ? 1 : 0;
            std::free(block);
        },
        &live);
    {
        Game game;
        game.screen.frames(3);
        const long with_strip = live;
        game.screen.click("Panels");
        CHECK(live > with_strip);
    }
    ImGui::SetAllocatorFunctions(allocate, release, user);
    CHECK(live == 0);
}

TEST_CASE_FIXTURE(Game, "a key held while the overlay is clicked is released to the game") {
    // As games do, this one ignores the keyboard whenever ImGui claims it.
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
    screen.frames(3);
    for (const char* target : {"Panels", "20"}) {
        screen.set_key(Keystroke::w, true);
        screen.click(target);
        CHECK_FALSE(ImGui::GetIO().WantCaptureKeyboard);
        screen.set_key(Keystroke::w, false);
    }
    screen.frames(2);
    CHECK(ImGui::GetIO().WantCaptureKeyboard); // What is typed into the field from now on is not the game's.
}

TEST_CASE("a game's own bus shows what it has, and what it lacks") {
    Screen screen;
    ForeignBus own{{.name = "legacy"}};
    Overlay overlay{own, {.expanded = true}};
    const CategoryId tick = own.category("tick");
    own.posted(tick);
    {
        const auto drain = own.drain();
    }
    screen.draw = [&] { overlay.draw(); };
    screen.frames(3);
    CHECK_SHOWN("depth | 1 | drained | 0 | MAX_PER_FRAME | no cap");
    CHECK_HIDDEN("1,000,000,000");
    screen.move(screen.place_of("Hold"));
    CHECK_SHOWN("this source does not allow it");
}
