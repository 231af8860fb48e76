// The overlay of a shipping build.
#include <evscope/bus.hpp>
#include <evscope/overlay.hpp>

#include <doctest/doctest.h>

TEST_CASE("with the hooks compiled out, the overlay does nothing and needs no ImGui context") {
    evscope::Bus bus;
    evscope::Overlay overlay{bus};
    bus.post("hello");
    overlay.draw();
    overlay.draw_window(evscope::Panel::frames);
    overlay.draw_contents(evscope::Panel::frames);
    CHECK_FALSE(overlay.visible());
    CHECK(overlay.inspector() == nullptr);
    CHECK(bus.drain().dispatched == 1);
}
