#pragma once

#include <atomic>
#include <thread>

namespace evscope::detail {

/// Holds a flag for a few instructions. Unlike a mutex it unlocks with a plain store, which halves what an
/// uncontended post from a worker spends on locking.
class SpinLock {
public:
    explicit SpinLock(std::atomic<bool>& flag) noexcept : flag_{flag} {
        while (flag_.exchange(true, std::memory_order_acquire)) [[unlikely]] {
            wait();
        }
    }
    SpinLock(const SpinLock&) = delete;
    SpinLock& operator=(const SpinLock&) = delete;
    ~SpinLock() { flag_.store(false, std::memory_order_release); }

private:
    /// Sleeps in the end, since yielding never lets a holder of lower priority run.
    void wait() const noexcept {
        constexpr int spins = 200;
        constexpr int spins_and_yields = spins + 50;
        for (int tries = 0; flag_.load(std::memory_order_relaxed); ++tries) {
            if (tries > spins_and_yields) {
                std::this_thread::sleep_for(std::chrono::microseconds{1});
            } else if (tries > spins) {
                std::this_thread::yield();
            }
        }
    }

    std::atomic<bool>& flag_;
};

} // namespace evscope::detail
