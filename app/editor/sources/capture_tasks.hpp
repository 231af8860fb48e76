// Loading, recording and saving captures. Each is done in slices on the window's thread, which so keeps drawing.
#pragma once

#include <evscope/baseline.hpp>
#include <evscope/capture.hpp>
#include <evscope/model.hpp>

#include <deque>
#include <functional>

namespace evscope::editor {

using Clock = std::chrono::steady_clock;

/// Gives the value, or throws the error as std::runtime_error.
template <class T> T value_or_throw(LinkResult<T> result) {
    if (!result) {
        throw std::runtime_error{result.error()};
    }
    return std::move(*result);
}

/// Reads a capture into a model.
class Loading {
public:
    /// Throws std::runtime_error if the file is no capture that can be read.
    explicit Loading(const std::filesystem::path& file, const ReadOptions& options = {})
        : reader_{value_or_throw(CaptureReader::open(file, options))} {}

    /// Reads at least one batch, and more until `deadline`. Returns whether the file has ended.
    bool advance(Model& model, Clock::time_point deadline);
    [[nodiscard]] float progress() const { return static_cast<float>(reader_.progress()); }
    /// Once the file has ended: what was wrong with it, or empty.
    [[nodiscard]] const std::string& damage() const { return reader_.damage(); }

private:
    CaptureReader reader_;
};

/// The end of a live stream, kept so that it can be saved after the fact.
struct RecentBatches {
    static constexpr std::size_t default_limit = std::size_t{128} << 20U;

    std::size_t limit = default_limit;
    Baseline before; ///< Sums up all that came before `batches`.
    std::deque<BatchPtr> batches;
    std::size_t bytes = 0;

    void add(BatchPtr batch);
    /// Moves the oldest batch into `before`.
    void forget_oldest();
};

/// Writes a stream from now on to a scratch file, which is deleted with this object.
class Recording {
public:
    /// Throws std::runtime_error if the file cannot be made.
    Recording(RecentBatches past, const std::filesystem::path& folder);
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording();

    void add(BatchPtr batch);
    /// Writes what was added. After a failure it stops, keeps what was written, and throws std::runtime_error.
    void advance(Clock::time_point deadline);
    /// Writes all that is left; may throw as `advance` does.
    void stop();

    [[nodiscard]] bool running() const { return writer_.has_value(); }
    /// Whether batches are waiting for `advance`.
    [[nodiscard]] bool behind() const { return running() && (!opened_ || !waiting_.empty()); }
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] std::uint64_t frames() const { return frames_; }

private:
    void check(const LinkResult<>& result);

    std::filesystem::path file_;
    std::optional<CaptureWriter> writer_;
    RecentBatches past_;
    std::deque<BatchPtr> waiting_;
    bool opened_ = false;
    std::uint64_t frames_ = 0;
    Clock::time_point flushed_;
};

/// Writes a capture, which appears whole or not at all. To cancel, destroy it.
class Saving {
public:
    /// These throw std::runtime_error if either file cannot be opened.
    Saving(RecentBatches recent, const std::filesystem::path& file);
    Saving(const std::filesystem::path& original, const std::filesystem::path& file);

    /// Returns whether the file is complete. Throws std::runtime_error on failure.
    bool advance(Clock::time_point deadline);
    [[nodiscard]] float progress() const;
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

private:
    BatchPtr take();

    std::filesystem::path file_;
    std::optional<CaptureReader> original_;
    std::deque<BatchPtr> batches_;
    std::size_t total_ = 0;
    CaptureWriter writer_;
};

} // namespace evscope::editor
