// Each MISTAKE_ macro switches on one misuse, which must fail to compile with a message that names it.
#include <evscope/bus.hpp>

struct Damage {
    float amount;
};
struct Heal {};

int main() {
    evscope::Bus bus;
    const auto damage = bus.category<Damage>("damage");
#if defined(MISTAKE_handler)
    damage.subscribe("wrong", [](const Heal&) {}).detach();
#elif defined(MISTAKE_pointer)
    bus.category<const char*>("text");
#elif defined(MISTAKE_reference)
    bus.category<Damage&>("reference");
#elif defined(MISTAKE_argument)
    bus.publish("text", "default", Heal{});
#endif
    return damage.post({1}) == evscope::PostResult::queued ? 0 : 1;
}
