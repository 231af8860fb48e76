// How every benchmark measures and prints: contenders interleaved, and the median of many short rounds.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace evscope::bench {

using Round = std::function<void()>;

template <class Work> double nanoseconds_of(Work&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>{std::chrono::steady_clock::now() - start}.count();
}

inline double quantile(std::vector<double> samples, double share) {
    std::ranges::sort(samples);
    return samples[static_cast<std::size_t>(share * static_cast<double>(samples.size() - 1))];
}

/// Each contender's time for each round, in nanoseconds. They take turns, so that noise falls on all alike, and each
/// timed round follows one of its own that warms the caches and the branch predictor.
inline std::vector<std::vector<double>> race(std::span<const Round> contenders, int rounds) {
    std::vector<std::vector<double>> times(contenders.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t index = 0; index < contenders.size(); ++index) {
            contenders[index]();
            times[index].push_back(nanoseconds_of(contenders[index]));
        }
    }
    return times;
}

/// The median time of one round of each contender, divided by `per`.
inline std::vector<double> medians(const std::vector<Round>& contenders, double per = 1, int rounds = 101) {
    std::vector<double> result;
    for (const std::vector<double>& times : race(contenders, rounds)) {
        result.push_back(quantile(times, 0.5) / per);
    }
    return result;
}

inline void heading(const std::string& title) {
    std::printf("\n## %s\n\n", title.c_str());
}

/// One measured figure, with its target in words if it has one.
inline void row(const std::string& what, double value, const std::string& unit, const std::string& target = {}) {
    std::printf("%-64s %12.3f %-10s %s\n", what.c_str(), value, unit.c_str(), target.c_str());
    std::fflush(stdout);
}

} // namespace evscope::bench
