// Posts 45 events, and prints how many each of three drains handled.
#include <evscope/bus.hpp>
#ifdef with_link
#include <evscope/link.hpp>
#endif
#ifdef with_inspector
#include <evscope/overlay.hpp>
#include <imgui.h>
#endif

#include <cstdio>

struct Damage {
    int target;
    float amount;
};
EVSCOPE_FIELDS(Damage, target, amount);

int main() {
    evscope::Bus bus;
#ifdef with_link
    const evscope::Server server{bus};
    const evscope::Recorder recorder{bus, "run.evs"};
    if (evscope::apply_tuning(bus, "absent.toml") || !evscope::apply_tuning(bus, "tuning.toml") ||
        server.endpoint().has_value() != EVSCOPE_INSTRUMENT) {
        return 1;
    }
#endif
#ifdef with_inspector
    ImGui::CreateContext();
    ImGui::GetIO().DisplaySize = {1280, 720};
    ImGui::GetIO().Fonts->Build();
    evscope::Overlay overlay{bus};
#endif

    const auto damage = bus.category<Damage>("combat.damage");
    int handled = 0;
    const evscope::Subscription hud = damage.subscribe("hud", [&](const Damage&) { ++handled; });
    for (int target = 0; target < 45; ++target) {
        damage.post({target, 1.F});
    }
    for (int frame = 0; frame < 3; ++frame) {
        handled = 0;
        bus.drain();
        std::printf("%d ", handled);
#ifdef with_inspector
        ImGui::NewFrame();
        overlay.draw();
        ImGui::Render();
#endif
    }
#ifdef with_inspector
    // This file calls nothing inline in ImGui that asserts, so the count comes from the inspector.
    return ImGui::GetDrawData()->TotalVtxCount > 0 && game_assertions > 0 ? 0 : 1;
#endif
}
