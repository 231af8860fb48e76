// Capture files (.evs): a stream of batches on disk. Use each object on one thread at a time.
#pragma once

#include <evscope/batch.hpp>
#include <evscope/files.hpp>

namespace evscope {

struct ReadOptions {
    /// Skips the records of single events, which makes reading many times faster. Names, counts and drains are all
    /// there, and `gap` still marks only what the recording lacked: use it for totals, not to look at events.
    bool counts_only = false;
    /// A batch that would take more memory than this counts as damage.
    std::size_t max_batch_bytes = std::size_t{512} << 20U;
};

/// Reads one batch at a time, in memory that does not grow with the file. To cancel, stop calling `take`.
/// For the events of other frames than a model could hold, read the file again with `ModelOptions::detail`.
class CaptureReader {
public:
    /// Fails if the file cannot be read, is no capture, or has a version that this build does not know.
    static LinkResult<CaptureReader> open(const std::filesystem::path& file, const ReadOptions& options = {});
    CaptureReader(CaptureReader&&) noexcept;
    CaptureReader& operator=(CaptureReader&&) noexcept;
    ~CaptureReader();

    /// The next batch; null at the end, or where damage begins.
    [[nodiscard]] BatchPtr take();
    /// From 0 to 1.
    [[nodiscard]] double progress() const;
    /// Once `take` has returned null: empty if the capture was whole, or else a notice for the user.
    [[nodiscard]] const std::string& damage() const;

private:
    struct State;
    explicit CaptureReader(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

/// Encodes and writes on the calling thread. After one failure, every later call fails alike.
class CaptureWriter {
public:
    static LinkResult<CaptureWriter> create(const std::filesystem::path& file, WriteMode mode = WriteMode::save);
    CaptureWriter(CaptureWriter&&) noexcept;
    CaptureWriter& operator=(CaptureWriter&&) noexcept;
    /// Without `finish`, a save is abandoned, and a recording reads as cut short.
    ~CaptureWriter();

    /// The first batch must open a stream: a probe's or client's first, or `Baseline::opening`.
    LinkResult<> write(const Batch& batch);
    /// Hands all that was written to the operating system. A few times a second is enough; more compresses worse.
    LinkResult<> flush();
    LinkResult<> finish();
    /// The size of the file so far.
    [[nodiscard]] std::uint64_t bytes() const;

private:
    struct State;
    explicit CaptureWriter(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

} // namespace evscope
