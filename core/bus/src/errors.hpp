// Telling the game what went wrong, without flooding it or recursing.
#pragma once

#include <evscope/bus.hpp>

namespace evscope::detail {

/// Lets through a first few reports, and then one a second. Safe on any thread.
class Throttle {
public:
    bool admit(unsigned free_reports) noexcept;

private:
    std::atomic<unsigned> reports_{0};
    std::atomic<Duration> last_{};
};

Duration steady_now() noexcept;
/// A game's name in quotes, with control characters escaped so that it can't steer a terminal.
std::string in_quotes(std::string_view name);
void print_error(const Error& error);

} // namespace evscope::detail
