// The model: how fast it takes records, how small it keeps them, and what it costs to ask.
#include "benchmarks/model/large_run.hpp"

#include <evscope/search.hpp>

using namespace evscope;

namespace {

/// As the sample's stress scenario: 100,000 events a frame, each with one handler.
void measure_ingestion() {
    constexpr std::uint32_t per_frame = 100'000;
    constexpr int frames = 120;
    Bus bus{{.max_per_frame = per_frame}};
    Probe probe{bus};
    const auto hits = bus.category<bench::Hit>("hit");
    const Subscription handler = hits.subscribe("handler", [] {});
    Model model;
    Model counts{{.detail = FrameRange::only(FrameId{frames / 2})}};
    std::vector<double> times;
    std::vector<double> count_times;
    for (int frame = 0; frame < frames; ++frame) {
        for (std::uint32_t i = 0; i < per_frame; ++i) {
            hits.post({i, 1});
        }
        bus.drain();
        times.push_back(0);
        count_times.push_back(0);
        while (const BatchPtr batch = probe.take()) {
            times.back() += bench::nanoseconds_of([&] { model.apply(*batch); });
            count_times.back() += bench::nanoseconds_of([&] { counts.apply(*batch); });
        }
    }
    bench::row("taking an event, while the history grows",
               bench::quantile({times.begin(), times.begin() + 30}, 0.5) / per_frame, "ns");
    bench::row("taking an event, with the history full",
               bench::quantile({times.end() - 60, times.end()}, 0.5) / per_frame, "ns",
               "167 keeps up with 100,000 a frame");
    bench::row("taking an event outside the range of detail", bench::quantile(count_times, 0.5) / per_frame, "ns");
    const double bytes = static_cast<double>(model.history_bytes()) / static_cast<double>(model.rows().size());
    bench::row("memory of an event with one handler, payload aside", bytes - sizeof(bench::Hit), "bytes", "64");
}

/// What the panels ask for in one frame: a chart of the whole run, and a screenful each of log, queue and categories.
bench::Round one_screen(const Model& model, std::uint64_t& sum) {
    return [&model, &sum, bins = std::vector<FrameBin>{}]() mutable {
        constexpr std::uint64_t screen_rows = 40;
        model.bins({}, 1000, bins);
        for (std::uint64_t i = 0; i < screen_rows; ++i) {
            sum += model.event_at(model.rows()[model.rows().size() / 2 + i]).wait.count;
            sum += i < model.queue().listed ? raw(model.queued_at(i)) : 0;
            sum += static_cast<std::uint64_t>(model.tree()[i].sparkline.values(model.now()).back());
        }
    };
}

} // namespace

int main() {
    bench::heading("The model");
    measure_ingestion();

    const bench::LargeRun small{10'000, 50};
    const bench::LargeRun large{10'000'000, 10'000};
    std::uint64_t sum = 0;
    const std::vector<double> times = bench::medians({one_screen(small.model, sum), one_screen(large.model, sum)});
    bench::row("a screen's queries, 10,000 events and 50 categories", times[0] / 1e3, "us");
    bench::row("a screen's queries, 10 million events and 10,000 categories", times[1] / 1e3, "us",
               "at most 1.5x that");

    bench::heading("Filters over 10 million events");
    for (const char* const text : {"g7.*", "g7.* wait>3 amount>=50", "amount>=50", "\"drone\""}) {
        EventSearch search{Filter::parse(text)};
        bench::time_job(text, search, large.model);
        sum += search.size();
    }
    return sum > 0 ? 0 : 1;
}
