// The real editor: how long it takes to start and to open a capture, and what it uses while nothing changes.
#include "harness.hpp"

#include <csignal>
#include <thread>

using namespace evscope::bench;
using namespace std::chrono_literals;

namespace {

void measure(const std::string& what, const std::vector<std::string>& words) {
    std::vector<double> times;
    rusage usage{};
    for (int round = 0; round < 3; ++round) {
        times.push_back(nanoseconds_of([&] { usage = finish(start_program(words)); }));
    }
    row(what, quantile(times, 0.5) / 1e9, "s", peak_memory(usage));
}

void measure_idle(const std::string& file) {
    const pid_t editor = start_program({EVSCOPE_EDITOR, file});
    clockid_t clock{};
    clock_getcpuclockid(editor, &clock);
    const auto used = [&] {
        timespec time{};
        clock_gettime(clock, &time);
        return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
    };
    std::this_thread::sleep_for(4s);
    const double before = used();
    const double wall = nanoseconds_of([] { std::this_thread::sleep_for(4s); });
    row("with a capture open and the mouse still", 100 * (used() - before) / wall, "% of a core");
    kill(editor, SIGKILL);
    waitpid(editor, nullptr, 0);
}

} // namespace

int main() {
    const Scratch scratch;
    for (const char* const variable : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "EVSCOPE_GAMES_DIR"}) {
        setenv(variable, (scratch.folder / variable).c_str(), 1);
    }
    heading("The editor, from launch to exit");
    measure("one frame of the sample", {EVSCOPE_EDITOR, "--frames", "1"});
    for (const int millions : {10, 1}) {
        measure("opening " + std::to_string(millions) + " million events",
                {EVSCOPE_EDITOR, scratch.record(millions * 1'000'000), "--frames", "1"});
    }
    measure_idle(scratch.record(1'000'000));
}
