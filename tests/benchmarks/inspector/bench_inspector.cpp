// What it costs to build a frame of each panel, from NewFrame to Render, while the game runs; and the overlay's cost.
#include "benchmarks/report.hpp"
#include "inspector/screen.hpp"

#include <evscope/bus.hpp>
#include <evscope/model.hpp>
#include <evscope/overlay.hpp>

#include <numeric>
#include <random>

using namespace evscope;
using testing::Screen;

namespace {

constexpr int rounds = 120;
constexpr double nanoseconds_per_ms = 1e6;

struct Hit {
    int target;
    float amount;
    double time;
};
EVSCOPE_FIELDS(Hit, target, amount, time);

struct Scale {
    std::size_t categories;
    std::size_t events_per_frame;
    std::size_t frames;
};
constexpr Scale small{50, 20, 500};
constexpr Scale large{10'000, 1000, 10'000};

/// Each category has a subscriber, and an owner of its own.
class Game {
public:
    explicit Game(const Scale& scale) : bus{{.max_per_frame = scale.events_per_frame}}, scale_{scale} {
        for (std::size_t index = 0; index < scale.categories; ++index) {
            const std::string number = std::to_string(index);
            names_.push_back("entity " + number);
            categories_.push_back(bus.category<Hit>("system" + std::to_string(index / 25) + ".event" + number));
            subscriptions_.push_back(categories_.back().subscribe("handler " + number, [] {}));
        }
        bus.subscribe(mailbox_, "system0.*");
    }

    void post(std::size_t events) {
        for (std::size_t event = 0; event < events; ++event) {
            const std::size_t index = random_() % categories_.size();
            categories_[index].post({static_cast<int>(event), 12.5F, 0.25}, Owner{index, names_[index]});
        }
    }

    void play() {
        post(scale_.events_per_frame);
        bus.drain();
    }

    void stop_mail() { bus.unsubscribe(mailbox_); }

    Bus bus;

private:
    Scale scale_;
    std::vector<std::string> names_;
    std::vector<Category<Hit>> categories_;
    std::vector<Subscription> subscriptions_;
    Mailbox mailbox_{"inbox"};
    std::minstd_rand random_;
};

/// A game with a standing backlog of ten drains, and all its history in a model.
struct Run {
    explicit Run(const Scale& scale) : game{scale} {
        game.post(10 * scale.events_per_frame);
        for (std::size_t frame = 0; frame < scale.frames; ++frame) {
            play();
        }
    }

    void play() {
        game.play();
        while (const BatchPtr batch = probe.take()) {
            model.apply(*batch);
        }
    }

    Game game;
    Probe probe{game.bus};
    Model model{{.history_bytes = std::size_t{2} << 30U}};
    Inspector inspector{model, &probe};
};

double mean(const std::vector<double>& samples) {
    return std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
}

double time_frame(Screen& screen) {
    return bench::nanoseconds_of([&] { screen.frames(); }) / nanoseconds_per_ms;
}

void draw_editor_frame(Screen& screen, Run& run, Panel panel) {
    screen.draw = [&run, panel] {
        Screen::fill_screen([&] {
            run.inspector.draw_tuning();
            run.inspector.draw_panel(panel);
        });
    };
}

void compare_panel(Screen& screen, Run& big, Panel panel) {
    Run little{small};
    std::array<std::vector<double>, 2> times;
    const std::array runs{&little, &big};
    for (Run* run : runs) {
        const RowRange rows = run->model.rows();
        run->inspector.select(panel == Panel::details ? Selection{run->model.event_at(rows[rows.size() / 2]).id}
                                                      : Selection{});
        run->inspector.execute("help");
        // The first answer is a search with a progress bar, which is timed apart.
        draw_editor_frame(screen, *run, panel);
        do {
            screen.frames();
        } while (run->inspector.busy());
    }
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t index = 0; index < runs.size(); ++index) {
            // Both games play before each frame, so that each is drawn with caches that are as cold.
            little.play();
            big.play();
            draw_editor_frame(screen, *runs[index], panel);
            times[index].push_back(time_frame(screen));
        }
    }
    const std::string name = title(panel);
    const double median = bench::quantile(times[1], 0.5);
    bench::row(name + ", large: median", median, "ms", "aim for 1 ms");
    bench::row(name + ", large: mean", mean(times[1]), "ms");
    bench::row(name + ", large against small: medians", median / bench::quantile(times[0], 0.5), "x", "at most 1.5x");
}

void time_search(Screen& screen, Run& run, const std::string& what, Panel panel, const std::function<void()>& ask) {
    draw_editor_frame(screen, run, panel);
    ask();
    std::vector<double> times;
    do {
        times.push_back(time_frame(screen));
    } while (run.inspector.busy());
    bench::row(what + ": in all", mean(times) * static_cast<double>(times.size()), "ms", "aim for 1 s");
    bench::row(what + ": the longest frame", bench::quantile(times, 1), "ms", "the window keeps drawing");
}

void time_overlay(Screen& screen, const std::string& what, const Scale& scale, const OverlayOptions& options) {
    Game game{scale};
    game.stop_mail();
    Overlay overlay{game.bus, options};
    std::vector<double> taking_in;
    std::vector<double> building;
    screen.draw = [&] {
        taking_in.push_back(bench::nanoseconds_of([&] { overlay.update(); }) / nanoseconds_per_ms);
        building.push_back(bench::nanoseconds_of([&] { overlay.draw(); }) / nanoseconds_per_ms);
    };
    for (int frame = 0; frame < 4 * rounds; ++frame) {
        game.play();
        screen.frames();
    }
    const std::string name = what + ", " + std::to_string(scale.events_per_frame) + " events a frame: ";
    bench::row(name + "taking in records", bench::quantile(taking_in, 0.5), "ms");
    bench::row(name + "building", bench::quantile(building, 0.5), "ms", options.expanded ? "" : "aim for 0.05 ms");
}

} // namespace

int main() {
    Screen screen;
    screen.reading = false;

    bench::heading("The overlay, in each frame of the game");
    for (const Scale& scale : {small, Scale{50, 1000, 0}, Scale{50, 10'000, 0}}) {
        time_overlay(screen, "Strip", scale, {});
    }
    time_overlay(screen, "Counters only", {50, 10'000, 0}, {.level = Level::counters});
    time_overlay(screen, "Panels open", {50, 1000, 0}, {.expanded = true});

    bench::heading("Searching 10 million events from a panel");
    Run big{large};
    time_search(screen, big, "Filter", Panel::event_log, [&] { big.inspector.execute("filter system1.* amount>=12"); });
    big.inspector.execute("filter");
    time_search(screen, big, "Problems", Panel::problems, [] {});
    time_search(screen, big, "Cap advisor", Panel::cap_advisor, [] {});

    bench::heading("One panel at 1280x720. Large: 10 million events, 10,000 categories. Small: 10,000 and 50");
    for (const Panel panel : all_panels) {
        compare_panel(screen, big, panel);
    }
}
