#include "common.hpp"

namespace evscope::bench {
namespace {

/// One counter for each handler, so that handlers do not wait for each other's stores.
std::array<std::uint64_t, handler_count> deliveries{};

} // namespace

template <int Number> EVSCOPE_NOINLINE void handler(const Payload& payload) {
    deliveries[Number] += payload.id;
}

void text_handler(std::string_view text) {
    deliveries[0] += text.back() != '\0' ? 1 : 0;
}

const std::array<HandlerFunction*, handler_count> handlers =
    []<int... Numbers>(std::integer_sequence<int, Numbers...>) {
        return std::array{&handler<Numbers>...};
    }(std::make_integer_sequence<int, handler_count>{});

std::uint64_t take_deliveries() {
    std::uint64_t total = 0;
    for (std::uint64_t& count : deliveries) {
        total += std::exchange(count, 0);
    }
    return total;
}

} // namespace evscope::bench
