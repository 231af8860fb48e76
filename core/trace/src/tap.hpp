// What passes between the bus's thread and one observer: batches one way, commands the other, both bounded.
#pragma once

#include <evscope/probe.hpp>

#include <deque>
#include <mutex>

namespace evscope::detail {

/// Safe on any thread, except where it says otherwise.
class Tap {
public:
    explicit Tap(ProbeOptions options) : options_{std::move(options)} {}

    [[nodiscard]] Level level() const noexcept { return options_.level; }
    [[nodiscard]] bool read_only() const noexcept { return options_.read_only; }

    /// Bus's thread. Keeps the batch whole if there is room; failing that, its counts; failing that, their sum.
    void offer(const BatchPtr& batch);
    /// Bus's thread. Whether events were left out, and there is room again for a snapshot and what follows it.
    [[nodiscard]] bool wants_snapshot() const;
    BatchPtr take();

    void submit(Command command);
    struct Commands {
        std::vector<Command> accepted;
        std::size_t rejected = 0;
    };
    Commands take_commands();

    /// Ends the stream. `wake` says whether `on_ready` is called for that; it never is afterwards.
    void finish(bool wake);
    [[nodiscard]] bool finished() const;

    static constexpr std::size_t max_commands = 65'536;

private:
    /// Under the lock.
    void push(BatchPtr batch);
    void keep_counts(const Batch& batch);
    void notify();

    ProbeOptions options_;
    std::mutex callback_mutex_;
    mutable std::mutex mutex_;
    std::deque<BatchPtr> ready_;
    std::shared_ptr<Batch> folding_; ///< The last of `ready_`, while further batches are folded into it.
    std::size_t bytes_ = 0;          ///< Of `ready_`, without `folding_`.
    FrameId next_frame_{};
    bool behind_ = false;
    bool finished_ = false;
    Commands commands_;
};

} // namespace evscope::detail
