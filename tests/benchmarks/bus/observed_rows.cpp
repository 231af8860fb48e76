// What being observed costs the game's thread.
#include "common.hpp"

#include <evscope/probe.hpp>

#include <optional>

std::function<void()> frame_with_hooks(std::size_t events, void (*handle)(std::string_view));
std::function<void()> frame_without_hooks(std::size_t events, void (*handle)(std::string_view));

namespace evscope::bench {
namespace {

struct Load {
    std::string name;
    std::size_t categories;
    int handlers_each;
};

struct Game {
    Game(std::optional<Level> level, const Load& load) : order{load.categories, 1} {
        for (std::size_t index = 0; index < load.categories; ++index) {
            categories.push_back(bus.category<Payload>("observed." + std::to_string(index)));
            for (int nth = 0; nth < load.handlers_each; ++nth) {
                subscribe(categories.back(), static_cast<int>(index) * load.handlers_each + nth);
            }
        }
        if (level) {
            probe.emplace(bus, ProbeOptions{.level = *level});
        }
    }

    void frame() {
        for (const std::uint32_t category : order.next(frame_events)) {
            categories[category].post({1, 2, 3});
        }
        bus.drain();
        while (probe && probe->take()) {
        }
    }

    Bus bus{{.max_per_frame = frame_events}};
    std::vector<Category<Payload>> categories;
    Order order;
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
    for (const Load& load :
         {Load{"one handler", 1, 1}, {"8 handlers", 1, 8}, {"16 categories in random order", 16, 1}}) {
        const int handlers_each = load.handlers_each;
        Game alone{std::nullopt, load};
        Game counted{Level::counters, load};
        Game traced{Level::trace, load};
        const std::vector<double> times =
            medians({[&] { alone.frame(); }, [&] { counted.frame(); }, [&] { traced.frame(); }, &read_clock},
                    frame_events, 301);
        const std::string with = ", " + load.name;
        row("one steady_clock::now()", times[3], "ns");
        row("counters" + with + ", for each event", times[1] - times[0], "ns");
        row("  in clock reads", (times[1] - times[0]) / times[3], "", "target 0.1");
        row("trace" + with + ", for each call", (times[2] - times[0]) / handlers_each, "ns");
        row("  in clock reads", (times[2] - times[0]) / handlers_each / times[3], "", "target 0.7");
    }
}

} // namespace evscope::bench
