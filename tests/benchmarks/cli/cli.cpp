// The processor time and peak memory of each command of `evscope` that reads a capture, at two sizes.
#include "benchmarks/report.hpp"
#include "link/world.hpp"

#include <evscope/link.hpp>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace evscope;

namespace {

/// Runs `work` in a child, so that its memory is counted alone.
template <class Work> rusage in_child(Work work) {
    const pid_t child = fork();
    if (child == 0) {
        work();
        _exit(0);
    }
    int status = 0;
    rusage usage{};
    if (wait4(child, &status, 0, &usage) != child || status != 0) {
        throw std::runtime_error{"a command failed"};
    }
    return usage;
}

/// A thousand events a frame, in bursts that take a few frames to clear.
void record(const std::string& file, int events) {
    Bus bus{{.max_per_frame = 1200}};
    link_test::World world{bus, 1};
    const Recorder recorder{bus, file, {.buffer_bytes = SIZE_MAX / 2}};
    for (int burst = 0; burst < events / 5000; ++burst) {
        world.post_footsteps(5000);
        world.play(5);
    }
}

void measure(std::vector<std::string> words, const std::string& file, const std::string& size) {
    std::string label;
    std::vector<char*> arguments{const_cast<char*>(EVSCOPE_CLI)};
    for (std::string& word : words) {
        label += word == "FILE" ? "" : word + " ";
        word = word == "FILE" ? file : word;
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    const rusage usage = in_child([&] {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execv(EVSCOPE_CLI, arguments.data());
        _exit(1);
    });
    const auto seconds = [](timeval time) {
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    };
    bench::row(label + "on " + size, seconds(usage.ru_utime) + seconds(usage.ru_stime), "s",
               "peak " + std::to_string(usage.ru_maxrss / 1024) + " MiB");
}

} // namespace

int main() {
    const std::string file =
        std::filesystem::temp_directory_path() / ("evscope-bench-" + std::to_string(getpid()) + ".evs");
    bench::heading("The command line");
    for (const int millions : {1, 10}) {
        in_child([&] { record(file, millions * 1'000'000); });
        for (const std::vector<std::string>& words :
             std::vector<std::vector<std::string>>{{"stats", "FILE"},
                                                   {"log", "FILE", "--filter", "combat.* amount>=50"},
                                                   {"log", "FILE"},
                                                   {"export", "FILE", "--format", "csv"},
                                                   {"export", "FILE", "--format", "jsonl"},
                                                   {"export", "FILE", "--format", "chrome"},
                                                   {"advise", "FILE"},
                                                   {"why", "FILE", "--late", "door.*"},
                                                   {"why", "FILE", "hinge"},
                                                   {"problems", "FILE"},
                                                   {"check", "FILE", "--max-wait", "100"},
                                                   {"diff", "FILE", "FILE"}}) {
            measure(words, file, std::to_string(millions) + " million events");
        }
    }
    std::filesystem::remove(file);
}
