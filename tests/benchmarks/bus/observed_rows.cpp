// What being observed costs the game's thread.
#include "common.hpp"

#include <evscope/probe.hpp>

#include <optional>

std::function<void()> frame_with_hooks(std::size_t events, void (*handle)(std::string_view));
std::function<void()> frame_without_hooks(std::size_t events, void (*handle)(std::string_view));

namespace evscope::bench {
namespace {

struct Game {
    Game(std::optional<Level> level, int handlers_each) {
        for (int number = 0; number < handlers_each; ++number) {
            subscribe(category, number);
        }
        if (level) {
            probe.emplace(bus, ProbeOptions{.level = *level});
        }
    }

    void frame() {
        for (std::size_t index = 0; index < frame_events; ++index) {
            category.post({1, 2, 3});
        }
        bus.drain();
        while (probe && probe->take()) {
        }
    }

    Bus bus{{.max_per_frame = frame_events}};
    Category<Payload> category = bus.category<Payload>("observed");
    std::optional<Probe> probe;
};

void read_clock() {
    for (std::size_t index = 0; index < frame_events; ++index) {
        static_cast<void>(std::chrono::steady_clock::now());
    }
}

} // namespace

void run_observed_rows() {
    const std::vector<double> hooks = medians(
        {frame_with_hooks(frame_events, &text_handler), frame_without_hooks(frame_events, &text_handler)}, 1, 1001);
    row("nothing attached, against hooks compiled out", 100 * (hooks[0] / hooks[1] - 1), "%", "target 5");
    for (const int handlers_each : {1, 8}) {
        Game alone{std::nullopt, handlers_each};
        Game counted{Level::counters, handlers_each};
        Game traced{Level::trace, handlers_each};
        const std::vector<double> times =
            medians({[&] { alone.frame(); }, [&] { counted.frame(); }, [&] { traced.frame(); }, &read_clock},
                    frame_events, 301);
        const std::string with = " with " + std::to_string(handlers_each) + " handler(s)";
        row("one steady_clock::now()", times[3], "ns");
        row("counters" + with + ", for each event", times[1] - times[0], "ns");
        row("  in clock reads", (times[1] - times[0]) / times[3], "", "target 0.1");
        row("trace" + with + ", for each call", (times[2] - times[0]) / handlers_each, "ns");
        row("  in clock reads", (times[2] - times[0]) / handlers_each / times[3], "", "target 0.7");
    }
}

} // namespace evscope::bench
