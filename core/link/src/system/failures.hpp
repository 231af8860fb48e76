// Where the exceptions used inside the link turn into the values and callbacks that its callers get.
#pragma once

#include <evscope/link.hpp>

#include <cstdio>
#include <mutex>

namespace evscope::sys {

/// Runs `work`, and turns what it throws into the error "`context`: cause".
template <class Work> LinkResult<> attempt(std::string_view context, Work&& work) {
    try {
        work();
        return {};
    } catch (const std::exception& error) {
        return LinkError{std::string{context} + ": " + error.what()};
    }
}

/// Tells the game of failures, and remembers the last. Safe on any thread.
class Failures {
public:
    explicit Failures(LinkErrorHandler handler) : handler_{std::move(handler)} {}

    /// Reports `result` if it is a failure, and says whether it was a success.
    template <class T> bool check(const LinkResult<T>& result) {
        if (!result) {
            report(result.error());
        }
        return static_cast<bool>(result);
    }

    void report(const std::string& message) {
        {
            const std::lock_guard lock{mutex_};
            last_ = message;
        }
        if (handler_) {
            handler_({message});
        } else {
            std::fprintf(stderr, "evscope: %s\n", message.c_str());
        }
    }

    [[nodiscard]] std::string last() const {
        const std::lock_guard lock{mutex_};
        return last_;
    }

private:
    LinkErrorHandler handler_;
    mutable std::mutex mutex_;
    std::string last_;
};

} // namespace evscope::sys
