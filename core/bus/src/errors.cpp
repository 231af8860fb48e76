#include "core.hpp"

#include <cstdio>

namespace evscope::detail {

Duration steady_now() noexcept {
    return std::chrono::steady_clock::now().time_since_epoch();
}

bool Throttle::admit(unsigned free_reports) noexcept {
    const Duration now = steady_now();
    if (reports_.load() < free_reports) {
        ++reports_;
    } else if (now - last_.load() < std::chrono::seconds{1}) {
        return false;
    }
    last_ = now;
    return true;
}

std::string in_quotes(std::string_view name) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text = "\"";
    for (const char c : name) {
        if ((c >= 0 && c < ' ') || c == '\x7f') {
            text += {'\\', 'x', digits[c / 16], digits[c % 16]};
        } else {
            text += c;
        }
    }
    return text + '"';
}

void print_error(const Error& error) {
    std::fprintf(stderr, "evscope: %.*s\n", static_cast<int>(error.message.size()), error.message.data());
}

void Core::report(ErrorKind kind, std::string_view category, const std::string& what) {
    constexpr unsigned free_reports = 16;
    if (closed.load() || (kind != ErrorKind::full && !throttles[raw(kind)].admit(free_reports))) {
        return;
    }
    const std::string message = "bus " + in_quotes(name) + ": " + what;
    if (!on_thread()) {
        on_error({kind, message, category});
        return;
    }
    if (observed()) {
        hooks->error_reported(message);
    }
    // What the callback itself causes is counted, but not reported to it.
    if (!std::exchange(reporting, true)) {
        on_error({kind, message, category});
        reporting = false;
    }
}

void Core::report_wrong_thread(std::string_view call) {
    report(ErrorKind::wrong_thread, {},
           std::string{call} + " was called on another thread than the bus's. Other threads may only post; to hand the "
                               "bus over, call move_to_this_thread()");
}

void Core::report_drops(Channel& channel) {
    if (reporting || !channel.throttle.admit(1)) {
        return;
    }
    const std::size_t limit = channel.limit.get();
    const std::string cause =
        channel.at_limit()
            ? "it is at its limit of " + std::to_string(limit) + ". Raise CategoryOptions::limit"
            : "the queue is at its capacity of " + std::to_string(capacity) + ". Raise BusOptions::capacity";
    report(ErrorKind::full, channel.name,
           "category " + in_quotes(channel.name) + " has dropped " + std::to_string(channel.dropped.load()) +
               " event(s), as " + cause + " or max_per_frame, or post less");
}

bool Core::check_count(std::string_view setting, std::size_t value, std::size_t least) {
    if (value >= least && value <= max_event_count) {
        return true;
    }
    report(ErrorKind::bad_argument, {},
           std::string{setting} + " must be from " + std::to_string(least) + " to " + std::to_string(max_event_count) +
               ", so " + std::to_string(static_cast<std::int64_t>(value)) + " was ignored");
    return false;
}

} // namespace evscope::detail
