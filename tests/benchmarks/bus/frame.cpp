// Compiled twice: as it is, and with the hooks compiled out and the namespace renamed, so that one process has both.
#include <evscope/bus.hpp>

#include <memory>

namespace {
struct Plain {
    std::uint64_t id;
    std::uint64_t rest;
};
} // namespace

/// One frame of `events` posts and a drain, on a bus of its own.
std::function<void()> FRAME_FUNCTION(std::size_t events, void (*handle)(std::string_view)) {
    const auto bus = std::make_shared<evscope::Bus>(evscope::BusOptions{.max_per_frame = events});
    const auto category = bus->category<Plain>("plain");
    category.subscribe("handler", [handle](const Plain&) { handle("x"); }).detach();
    return [=] {
        for (std::size_t index = 0; index < events; ++index) {
            category.post({1, 2});
        }
        bus->drain();
    };
}
