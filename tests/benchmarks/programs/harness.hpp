// Runs the real programs on captures of a chosen size.
#pragma once

#include "benchmarks/report.hpp"
#include "link/world.hpp"

#include <evscope/link.hpp>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace evscope::bench {

/// A child's memory is counted alone.
template <class Work> pid_t start_child(Work work) {
    const pid_t child = fork();
    if (child == 0) {
        work();
        _exit(0);
    }
    return child;
}

inline pid_t start_program(std::vector<std::string> words) {
    std::vector<char*> arguments;
    for (std::string& word : words) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    return start_child([&] {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execv(arguments[0], arguments.data());
        _exit(1);
    });
}

inline rusage finish(pid_t child) {
    int status = 0;
    rusage usage{};
    if (wait4(child, &status, 0, &usage) != child || status != 0) {
        throw std::runtime_error{"a program failed"};
    }
    return usage;
}

inline std::string peak_memory(const rusage& usage) {
    return "peak " + std::to_string(usage.ru_maxrss / 1024) + " MiB";
}

/// A folder that goes with this object.
struct Scratch {
    Scratch() { std::filesystem::create_directory(folder); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { std::filesystem::remove_all(folder); }

    /// A thousand events a frame, in bursts that take a few frames to clear. Returns the file.
    [[nodiscard]] std::string record(int events) const {
        const std::filesystem::path file = folder / "run.evs";
        finish(start_child([&] {
            Bus bus{{.max_per_frame = 1200}};
            link_test::World world{bus, 1};
            const Recorder recorder{bus, file, {.buffer_bytes = SIZE_MAX / 2}};
            for (int burst = 0; burst < events / 5000; ++burst) {
                world.post_footsteps(5000);
                world.play(5);
            }
        }));
        return file;
    }

    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("evscope-bench-" + std::to_string(getpid()));
};

} // namespace evscope::bench
