#include "common.hpp"

#include <cstdlib>

namespace evscope::bench {
namespace {

template <int Number> void subscribe_numbered(const Category<Payload>& category) {
    category.subscribe("handler", [](const Payload& payload) { handler<Number>(payload); }).detach();
}

} // namespace

void subscribe(const Category<Payload>& category, int number) {
    static constexpr auto subscribers = []<int... Numbers>(std::integer_sequence<int, Numbers...>) {
        return std::array{&subscribe_numbered<Numbers>...};
    }(std::make_integer_sequence<int, handler_count>{});
    subscribers[number % handler_count](category);
}

void table_heading(const std::string& title) {
    heading(title);
    std::printf(
        "| Workload | evscope, ns | Floor, ns | Peer | Peer, ns | Ratio | Target |\n|---|--:|--:|---|--:|--:|---|\n");
}

void compare(const std::string& workload, double events, std::uint64_t deliveries, const Round& ours,
             const std::vector<Contender>& peers, int rounds) {
    std::vector<Round> contenders{ours};
    for (const Contender& peer : peers) {
        contenders.push_back(peer.round);
    }
    for (const Round& round : contenders) {
        take_deliveries();
        round();
        if (const std::uint64_t made = take_deliveries(); made != deliveries) {
            std::fprintf(stderr, "%s: a contender made %zu deliveries, not %zu\n", workload.c_str(), std::size_t{made},
                         std::size_t{deliveries});
            std::exit(1);
        }
    }
    const std::vector<double> times = medians(contenders, events, rounds);
    std::array<char, 32> floor{};
    if (peers.back().name == "floor") {
        std::snprintf(floor.data(), floor.size(), "%.1f", times.back());
    }
    for (std::size_t index = 0; index < peers.size() && peers[index].name != "floor"; ++index) {
        const double ratio = times[index + 1] / times[0];
        std::printf("| %s | %.1f | %s | %s | %.1f | %.2fx | ", workload.c_str(), times[0], floor.data(),
                    peers[index].name.c_str(), times[index + 1], ratio);
        if (peers[index].target > 0) {
            std::printf("%gx%s ", peers[index].target, ratio < peers[index].target ? ", missed" : "");
        }
        std::puts("|");
    }
    std::fflush(stdout);
}

} // namespace evscope::bench
