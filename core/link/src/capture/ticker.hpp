// The thread behind a recorder.
#pragma once

#include "system/system.hpp"

#include <condition_variable>
#include <mutex>

namespace evscope::sys {

/// Calls `tick` a hundred times a second until it returns false, and a last time when stopped. Looking for batches by
/// the clock spares the game's thread a system call in every frame.
class Ticker {
public:
    explicit Ticker(std::function<bool(bool last)> tick)
        : thread_{start_thread([this, tick = std::move(tick)] {
              bool last = false;
              while (tick(last) && !last) {
                  std::unique_lock lock{mutex_};
                  last = wake_.wait_for(lock, period, [this] { return stopping_; });
              }
          })} {}
    Ticker(const Ticker&) = delete;
    Ticker& operator=(const Ticker&) = delete;

    ~Ticker() {
        {
            const std::lock_guard lock{mutex_};
            stopping_ = true;
        }
        wake_.notify_one();
        thread_.join();
    }

private:
    static constexpr std::chrono::milliseconds period{10};

    std::mutex mutex_;
    std::condition_variable wake_;
    bool stopping_ = false;
    std::thread thread_;
};

} // namespace evscope::sys
