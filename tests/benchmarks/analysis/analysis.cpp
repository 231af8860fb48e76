// The analyses: their time over 10 million events, and how far the advisor is off for a game that reacts to delay.
#include "benchmarks/model/large_run.hpp"
#include "sample/observed_run.hpp"

#include <evscope/analysis.hpp>

#include <cmath>

using namespace evscope;

namespace {

void measure_times() {
    bench::heading("Answers over 10 million events and 10,000 categories");
    const bench::LargeRun run{10'000'000, 10'000};
    const Model& model = run.model;
    EventInfo latest = model.event_at(model.rows().begin);
    for (std::uint64_t i = 0; i < model.rows().size(); i += 97) {
        const EventInfo event = model.event_at(model.rows()[i]);
        latest = event.wait > latest.wait ? event : latest;
    }
    const auto time = [&](const std::string& what, auto job) { bench::time_job(what, job, model); };
    time("cap advice", CapAdvisor{});
    time("cap advice when no cap will do, with what else would", CapAdvisor{{.max_cap = 4000}});
    time("why late, for a wait of " + std::to_string(latest.wait.count) + " frames", WhyLate{latest.id});
    time("why not, for the busiest category", WhyNot{{.category = "echo"}});
    time("why not, for its subscriber", WhyNot{{.subscriber = SubscriberId{1}}});
    time("the cause tree of the first event", CauseSearch{EventId{1}});
    time("problems", ProblemSearch{});
    time("diff of two equal runs", RunComparison{model});
}

Model played(std::string_view scenario, std::uint64_t seed, std::size_t cap) {
    constexpr int frames = 1800;
    sample::ObservedRun run{scenario, seed, cap};
    run.play(frames);
    return std::move(run.model);
}

void measure_error(std::string_view scenario) {
    constexpr std::uint64_t seeds = 10;
    constexpr std::size_t recorded_cap = 20;
    bench::heading("The advisor against real runs of " + std::string{scenario} + ", recorded at cap 20");
    std::vector<Model> recordings;
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        recordings.push_back(played(scenario, seed, recorded_cap));
    }
    for (const std::size_t cap : {8, 12, 30, 60, 120}) {
        double real_wait = 0;
        double wait_error = 0;
        double depth_error = 0;
        for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
            // Replaying the real run as recorded measures it the same way, events still waiting at its end included.
            const Estimate real = predict(played(scenario, seed, cap), std::nullopt)->estimate;
            const Estimate predicted = predict(recordings[seed - 1], cap)->estimate;
            const auto apart = [](std::uint64_t a, std::uint64_t b) {
                return std::abs(static_cast<double>(a) - static_cast<double>(b));
            };
            real_wait += static_cast<double>(real.wait.count) / seeds;
            wait_error = std::max(wait_error, apart(real.wait.count, predicted.wait.count));
            depth_error = std::max(depth_error, 100 * apart(real.max_depth, predicted.max_depth) /
                                                    static_cast<double>(std::max<std::uint64_t>(real.max_depth, 1)));
        }
        const std::string at = "cap " + std::to_string(cap) + ": ";
        bench::row(at + "real p99 wait, mean of 10 seeds", real_wait, "frames");
        bench::row(at + "worst error in the p99 wait", wait_error, "frames");
        bench::row(at + "worst error in the greatest depth", depth_error, "%");
    }
}

} // namespace

int main() {
    measure_times();
    measure_error("burst");
    measure_error("overload");
}
