// The processor time and peak memory of each command of `evscope` that reads a capture, at two sizes.
#include "harness.hpp"

using namespace evscope;

namespace {

void measure(std::vector<std::string> words, const std::string& file, const std::string& size) {
    std::string label;
    for (std::string& word : words) {
        label += word == "FILE" ? "" : word + " ";
        word = word == "FILE" ? file : word;
    }
    words.insert(words.begin(), EVSCOPE_CLI);
    const rusage usage = bench::finish(bench::start_program(words));
    const auto seconds = [](timeval time) {
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    };
    bench::row(label + "on " + size, seconds(usage.ru_utime) + seconds(usage.ru_stime), "s", bench::peak_memory(usage));
}

} // namespace

int main() {
    const bench::Scratch scratch;
    bench::heading("The command line");
    for (const int millions : {1, 10}) {
        const std::string file = scratch.record(millions * 1'000'000);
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
}
