// The panels that are drawn: Frames, Timeline and Flow.
#include "rig.hpp"

using namespace evscope;
using namespace evscope::testing;

namespace {

ImVec2 middle(const ImVec4& box) {
    return {(box.x + box.z) / 2, (box.y + box.w) / 2};
}

} // namespace

TEST_CASE_FIXTURE(Rig, "Frames describes the drain under the mouse, and a click selects it") {
    play(50);
    post_hits(45);
    play(10);
    show(Panel::frames);
    CHECK_SHOWN("cap 20");
    const ImVec4 bars = *screen.bounds_of(category_color(damage.id()));
    screen.move({bars.z - 9, bars.w - 2});
    CHECK_SHOWN("In frame 50");
    CHECK_SHOWN("20 handled (cap: 20)");
    CHECK_SHOWN("25 left waiting");
    CHECK_SHOWN("Stopped because it reached the cap");
    screen.click(ImVec2{bars.z - 9, bars.w - 2});
    CHECK(selected(FrameId{50}));
}

TEST_CASE_FIXTURE(Rig, "a one-frame spike stays visible and selectable in a long run") {
    play(15'000);
    post_hits(20);
    play(5'000);
    show(Panel::frames);
    CHECK_FALSE(screen.bounds_of(category_color(damage.id())));
    screen.click("Fit all");
    CHECK(inspector.frames_in_view().first == FrameId{0});
    const ImVec4 spike = *screen.bounds_of(category_color(damage.id()));
    CHECK(spike.w - spike.y > 200);
    screen.click(ImVec2{spike.z - 1, spike.w - 5});
    CHECK(selected(FrameId{15'000}));
}

TEST_CASE_FIXTURE(Rig, "Frames zooms, pans and goes back to following") {
    play(1000);
    show(Panel::frames);
    CHECK(inspector.frames_in_view().first == FrameId{700});
    screen.move({600, 300});
    screen.wheel(3);
    const FramesInView zoomed = inspector.frames_in_view();
    CHECK(raw(zoomed.last) - raw(zoomed.first) < 200);

    screen.drag({400, 300}, {900, 300});
    const FramesInView panned = inspector.frames_in_view();
    CHECK(panned.first < zoomed.first);
    CHECK(selected(std::monostate{}));
    play(10);
    CHECK(inspector.frames_in_view().first == panned.first);
    screen.click("Follow");
    CHECK(inspector.frames_in_view().last == FrameId{1009});
}

TEST_CASE_FIXTURE(Rig, "a tuning change is marked, with the wait before and after, and can be put back") {
    const auto bursts = [this, frame = 0]() mutable { post_hits(frame++ % 10 == 0 ? 60 : 0); };
    play(120, bursts);
    console("MAX_PER_FRAME 64");
    play(120, bursts);
    show(Panel::frames);
    CHECK_SHOWN("MAX_PER_FRAME 20 -> 64");
    show(Panel::details);
    CHECK_SHOWN("Mean wait | 1.0 -> 0.0 frames");
    screen.click("Put back");
    CHECK(bus.max_per_frame() == 20);
}

TEST_CASE_FIXTURE(Rig, "a second run is laid over Frames") {
    Model other;
    {
        Bus earlier{{.max_per_frame = 5000}};
        Probe watching{earlier};
        for (int event = 0; event < 3000; ++event) {
            earlier.post("flood");
        }
        earlier.drain();
        while (const BatchPtr batch = watching.take()) {
            other.apply(*batch);
        }
    }
    play(5);
    show(Panel::frames);
    CHECK_HIDDEN("3k");
    inspector.compare_with(&other, "before.evs");
    screen.frames();
    CHECK_SHOWN("before.evs");
    CHECK_SHOWN("3k");
    screen.move({100, 300});
    CHECK_SHOWN("In before.evs: ");
}

TEST_CASE("a gap is marked in Frames and explained as no loss to the game") {
    Rig rig{{1280, 720}, {.buffer_bytes = 20'000}};
    for (int frame = 0; frame < 200; ++frame) {
        rig.post_hits(20);
        rig.bus.drain();
    }
    rig.show(Panel::frames);
    REQUIRE_FALSE(rig.model.gaps().empty());
    rig.screen.move({700, 300});
    CHECK_MESSAGE(rig.screen.shows("A gap: the observer fell behind"), rig.screen.text());
}

TEST_CASE_FIXTURE(Rig, "Timeline nests a send under the handler that made it") {
    // Bars are labelled only if they are wide enough, so the innermost handler must take most of the drain.
    const Subscription busy = footstep.subscribe("mixer", [] {
        for (const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds{200};
             std::chrono::steady_clock::now() < end;) {
        }
    });
    const Subscription relay = damage.subscribe("relay", [this] { footstep.send(1); });
    post_hits(1);
    play(3);
    inspector.select(FrameId{0});
    show(Panel::timeline);
    CHECK_SHOWN("Frame 0: 1 event in");
    CHECK(screen.place_of("combat.damage").y < screen.place_of("relay").y);
    CHECK(screen.place_of("relay").y < screen.place_of("ai.footstep").y);
    CHECK(screen.place_of("ai.footstep").y < screen.place_of("mixer").y);
    screen.click(middle(*screen.bounds_of(category_color(footstep.id()))));
    CHECK(selected(last_event()));

    inspector.select(FrameId{1});
    screen.frames();
    CHECK_SHOWN("Nothing was delivered in this frame.");
}

TEST_CASE_FIXTURE(Rig, "Flow joins call sites, categories and subscribers") {
    const Subscription second = footstep.subscribe("audio", [] {});
    const auto typo = bus.category("combat.damgae");
    play(5, [&] {
        post_hits(2);
        typo.post();
    });
    show(Panel::flow);
    CHECK(screen.place_of("rig.hpp:").x < screen.place_of("combat.damage").x);
    CHECK(screen.place_of("combat.damage").x < screen.place_of("hud").x);
    CHECK_SHOWN("combat.damgae | unheard");
    CHECK_SHOWN("audio | x2");
    screen.click("combat.damage");
    CHECK(selected(damage.id()));
    screen.enter(screen.place_of("Search"), "ai.");
    CHECK_HIDDEN("hud");
}
