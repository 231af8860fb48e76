// The link under the sample's `stress` scenario: over loopback, into a file and out of it, and the size of an event.
#include "benchmarks/report.hpp"
#include "simulation/simulation.hpp"

#include <evscope/capture.hpp>
#include <evscope/client.hpp>
#include <evscope/link.hpp>
#include <evscope/model.hpp>

#include <ctime>
#include <random>
#include <thread>

using namespace evscope;
namespace fs = std::filesystem;

namespace {

constexpr std::chrono::nanoseconds frame_time{1'000'000'000 / 60};

/// Of all this process's threads, which unlike the wall clock does not count the machine's other work.
template <class Work> double cpu_nanoseconds_of(Work&& work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC;
}

double count(std::uint64_t value) {
    return static_cast<double>(value);
}

void over_loopback() {
    constexpr int frames = 600;
    sample::Simulation game{{.scenario = "stress"}};
    std::optional<Server> server{std::in_place, game.bus()};
    Client client{server->endpoint().value()};
    Model model;
    std::thread debugger{[&] {
        for (bool more = true; more;) {
            const bool ended = client.ended();
            const BatchPtr batch = client.take(frame_time);
            if (batch) {
                model.apply(*batch);
            }
            more = batch || !ended;
        }
    }};
    while (server->debuggers() == 0) {
        std::this_thread::yield();
    }
    double wall = 0;
    const double cpu = cpu_nanoseconds_of([&] {
        wall = bench::nanoseconds_of([&] {
            const auto start = std::chrono::steady_clock::now();
            for (int frame = 1; frame <= frames; ++frame) {
                game.step();
                std::this_thread::sleep_until(start + frame * frame_time);
            }
        });
        server.reset();
        debugger.join();
    });
    std::uint64_t missing = frames - raw(model.now());
    for (const FrameRange gap : model.gaps()) {
        missing += gap.size();
    }
    bench::row("stress over loopback into a model: frames in gaps, of 600", count(missing), "frames", "0");
    bench::row("  frame rate", frames / wall * 1e9, "a second", "60");
    bench::row("  game, server, client and model together", cpu / wall, "cores");
}

template <class Step>
std::uint64_t record(Bus& bus, int frames, const fs::path& file, Step step, double* writing = nullptr) {
    Probe probe{bus};
    LinkResult<CaptureWriter> writer = CaptureWriter::create(file);
    constexpr int frames_per_flush = 24; // As a Recorder does at 60 frames a second.
    double spent = 0;
    for (int frame = 1; frame <= frames; ++frame) {
        step();
        spent += cpu_nanoseconds_of([&] {
            while (const BatchPtr batch = probe.take()) {
                static_cast<void>(writer->write(*batch));
            }
            static_cast<void>(frame % frames_per_flush == 0 && writer->flush());
        });
    }
    if (const LinkResult<> finished = writer->finish(); !finished) {
        throw std::runtime_error{finished.error()};
    }
    if (writing != nullptr) {
        *writing = spent;
    }
    return writer->bytes();
}

void through_a_file(int frames, const fs::path& file) {
    sample::Simulation game{{.scenario = "stress"}};
    double writing = 0;
    const std::uint64_t bytes = record(game.bus(), frames, file, [&] { game.step(); }, &writing);
    const double decoding = cpu_nanoseconds_of([&] {
        for (LinkResult<CaptureReader> reader = CaptureReader::open(file); reader->take();) {
        }
    });
    Model model;
    const auto open = [&](const ReadOptions& options) {
        model = Model{};
        return cpu_nanoseconds_of([&] {
            LinkResult<CaptureReader> reader = CaptureReader::open(file, options);
            while (const BatchPtr batch = reader->take()) {
                model.apply(*batch);
            }
        });
    };
    const double counting = open({.counts_only = true});
    const double opening = open({});
    const double events = count(model.totals().posted + model.totals().sent);
    bench::row("opening " + std::to_string(frames) + " frames of stress, against playing them",
               count(frames * frame_time.count()) / opening, "x faster", "10");
    bench::row("  for counts only, as `evscope stats` does", count(frames * frame_time.count()) / counting, "x faster");
    bench::row("  reading into a model", opening / events, "ns/event");
    bench::row("  of which decoding", decoding / events, "ns/event");
    bench::row("  writing", writing / events, "ns/event");
    bench::row("  size, with payloads", count(bytes) / events, "B/event");
}

/// Events with no payload and one handler each, in 16 categories in random order.
void event_size(int events_per_frame, int frames, const fs::path& file) {
    constexpr int category_count = 16;
    Bus bus{{.max_per_frame = events_per_frame}};
    std::vector<Category<>> categories;
    std::vector<Subscription> subscriptions;
    for (int i = 0; i < category_count; ++i) {
        subscriptions.push_back(
            categories.emplace_back(bus.category("category." + std::to_string(i))).subscribe("handler", [] {}));
    }
    std::mt19937 random{1};
    const std::uint64_t bytes = record(bus, frames, file, [&] {
        for (int i = 0; i < events_per_frame; ++i) {
            categories[random() % category_count].post();
        }
        bus.drain();
    });
    bench::row("an event in a file, payload aside, at " + std::to_string(events_per_frame) + " a frame",
               count(bytes) / events_per_frame / frames, "B", "8");
}

} // namespace

int main() {
    const fs::path file =
        fs::temp_directory_path() / ("evscope-bench-" + std::to_string(std::random_device{}()) + ".evs");
    bench::heading("The link and captures");
    over_loopback();
    through_a_file(100, file);
    through_a_file(400, file);
    for (const int events_per_frame : {20, 100, 1000, 100'000}) {
        event_size(events_per_frame, std::max(10, 200'000 / events_per_frame), file);
    }
    fs::remove(file);
}
