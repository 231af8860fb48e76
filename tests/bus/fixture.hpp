// What the bus's tests share.
#pragma once

#include <evscope/bus.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <memory>
#include <mutex>

namespace evscope::test {

using Ints = std::vector<int>;
using Texts = std::vector<std::string>;

/// Collects what a bus reports.
class Errors {
public:
    BusOptions options(BusOptions base = {}) {
        base.on_error = [this](const Error& error) {
            const std::lock_guard lock{mutex_};
            kinds.push_back(error.kind);
            last = error.message;
        };
        return base;
    }

    [[nodiscard]] std::ptrdiff_t count(ErrorKind kind) const { return std::ranges::count(kinds, kind); }
    [[nodiscard]] bool mention(std::string_view text) const { return last.find(text) != std::string::npos; }

    std::vector<ErrorKind> kinds;
    std::string last;

private:
    std::mutex mutex_;
};

/// A move-only payload that counts its living instances, moved-from ones included.
class Counted {
public:
    explicit Counted(int& living, int number = 0) : value{number}, living_{&living} { ++living; }
    Counted(Counted&& other) noexcept : Counted{*other.living_, other.value} {}
    Counted& operator=(Counted&&) = delete;
    ~Counted() { --*living_; }

    int value;

private:
    int* living_;
};

inline Subscription collect(const Category<int>& category, Ints& into, const SubscribeOptions& options = {}) {
    return category.subscribe("collect", [&into](int value) { into.push_back(value); }, options);
}

inline Texts read(Mailbox& mailbox) {
    Texts texts;
    for (const Message& message : mailbox.get()) {
        texts.emplace_back(message.text());
    }
    return texts;
}

} // namespace evscope::test
