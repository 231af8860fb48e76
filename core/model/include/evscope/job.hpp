// Long work over a model, done in slices so that a window keeps drawing.
#pragma once

#include <evscope/types.hpp>

namespace evscope {

class Model;

/// A job holds no pointer into the model, which may take more batches between steps. Give every step the same model.
/// To cancel a job, destroy it.
class Job {
public:
    virtual ~Job() = default;

    /// Works for about `budget`, and always a little. Returns `done()`.
    bool step(const Model& model, Duration budget);
    /// Works until it is done.
    void finish(const Model& model);

    [[nodiscard]] bool done() const noexcept { return done_; }
    /// From 0 to 1.
    [[nodiscard]] float progress() const noexcept { return done_ ? 1.F : progress_; }

protected:
    /// About how many events one `advance` should visit.
    static constexpr std::uint64_t slice = 2048;

    Job() = default;
    Job(const Job&) = default;
    Job(Job&&) = default;
    Job& operator=(const Job&) = default;
    Job& operator=(Job&&) = default;

    /// Does one slice. Returns whether that was the last.
    virtual bool advance(const Model& model) = 0;
    void set_progress(std::uint64_t part, std::uint64_t whole) noexcept;
    void reopen() noexcept { done_ = false; }

private:
    float progress_ = 0;
    bool done_ = false;
};

} // namespace evscope
