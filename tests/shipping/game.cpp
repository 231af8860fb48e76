// The same lines as a development build, with no #if. It exits with the number of checks that failed.
#include <evscope/bus.hpp>
#include <evscope/link.hpp>
#include <evscope/overlay.hpp>

#include <cstdio>
#include <fstream>

namespace {

struct Damage {
    int target;
    float amount;
};
EVSCOPE_FIELDS(Damage, target, amount);

int failed(bool holds, const char* claim) {
    std::printf("%s: %s\n", holds ? "ok" : "FAILED", claim);
    return holds ? 0 : 1;
}

} // namespace

int main() {
    evscope::Bus bus;
    evscope::Overlay overlay{bus};
    const evscope::Server server{bus};
    const evscope::Recorder recorder{bus, "shipping.evs"};
    std::ofstream{"tuning.toml"} << "max_per_frame = 30\n";
    const bool tuned = static_cast<bool>(evscope::apply_tuning(bus, "tuning.toml"));

    const auto damage = bus.category<Damage>("combat.damage");
    float total = 0;
    const evscope::Subscription hud = damage.subscribe("hud", [&](const Damage& hit) { total += hit.amount; });
    evscope::Mailbox log;
    bus.subscribe(log, "combat.*");
    for (int target = 0; target < 45; ++target) {
        damage.post({target, 1});
    }
    const evscope::DrainStats stats = bus.drain();
    // There is no ImGui context, so an overlay that drew would crash.
    overlay.draw();

    return failed(tuned && stats.dispatched == 30, "the tuning file sets the cap") +
           failed(total == 30 && log.size() == 30, "handlers and mailboxes get their events") +
           failed(!server.endpoint(), "no socket is opened") +
           failed(!std::filesystem::exists("shipping.evs"), "nothing is recorded");
}
