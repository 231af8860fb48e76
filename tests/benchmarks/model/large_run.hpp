// A run of any size from a real bus, with the mix that makes analysis hard: bursts that leave a backlog, three
// priorities, coalescing, owners, and events posted by handlers.
#pragma once

#include "benchmarks/report.hpp"

#include <evscope/bus.hpp>
#include <evscope/job.hpp>
#include <evscope/model.hpp>
#include <evscope/probe.hpp>

#include <random>

namespace evscope::bench {

struct Hit {
    std::uint32_t target;
    float amount;
};
EVSCOPE_FIELDS(Hit, target, amount);

struct LargeRun {
    static constexpr std::size_t frames = 2000;

    LargeRun(std::size_t events, std::size_t category_count) {
        const std::size_t per_frame = events / frames;
        Bus bus{{.max_per_frame = per_frame * 5 / 4}};
        Probe probe{bus};
        std::vector<Category<Hit>> categories;
        const auto echo = bus.category<Hit>("echo");
        echo.subscribe("echo", [] {}).detach();
        for (std::size_t i = 0; i < category_count; ++i) {
            const Priority priority = i % 10 == 1 ? Priority::high : i % 10 == 2 ? Priority::low : Priority::normal;
            categories.push_back(bus.category<Hit>(
                std::string{"g"}.append(std::to_string(i % 50)).append(".c").append(std::to_string(i)), {priority}));
            categories.back()
                .subscribe("handler",
                           [=](const Hit& hit) {
                               if (i % 16 == 0) {
                                   echo.post(hit);
                               }
                           })
                .detach();
        }
        std::minstd_rand random{1};
        for (std::size_t frame = 0; model.totals().posted < events; ++frame) {
            for (std::size_t left = frame % 50 == 0 ? per_frame * 6 : per_frame * 5 / 6; left > 0;) {
                // Systems post a few dozen events at a time.
                const std::size_t which = random() % category_count;
                for (std::size_t i = 0; i < 32 && left > 0; ++i, --left) {
                    const Hit hit{static_cast<std::uint32_t>(random() % 24), static_cast<float>(random() % 100)};
                    if (which % 10 == 3) {
                        categories[which].post_latest(hit.target, hit, {hit.target, "drone"});
                    } else {
                        categories[which].post(hit);
                    }
                }
            }
            bus.drain();
            while (const BatchPtr batch = probe.take()) {
                model.apply(*batch);
            }
        }
    }

    Model model{{.history_bytes = std::size_t{2} << 30U}};
};

/// Runs a job as a window would, and prints its time and the longest that it kept the window waiting.
inline void time_job(const std::string& what, Job& job, const Model& model) {
    constexpr std::chrono::milliseconds budget{4};
    double total = 0;
    double longest = 0;
    while (!job.done()) {
        const double time = nanoseconds_of([&] { job.step(model, budget); });
        total += time;
        longest = std::max(longest, time);
    }
    row(what, total / 1e9, "s", "aim for 1 s");
    row("    its longest step, given 4 ms", longest / 1e6, "ms");
}

} // namespace evscope::bench
