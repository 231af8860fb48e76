#include "system/failures.hpp"
#include "ticker.hpp"

#include <evscope/baseline.hpp>
#include <evscope/capture.hpp>

#include <algorithm>
#include <deque>

namespace evscope {
namespace {

namespace fs = std::filesystem;

bool exceeds(const Batch& batch, const FlightTriggers& triggers) {
    const DrainRecord& drain = *batch.drain;
    std::uint64_t wait = drain.oldest_wait.count;
    for (const CountRecord& count : batch.counts) {
        wait = std::max(wait, count.wait_max);
    }
    return (triggers.depth && drain.remaining > *triggers.depth) || (triggers.wait && wait > triggers.wait->count) ||
           (triggers.drain_time && drain.time > *triggers.drain_time);
}

fs::path unused_name(const fs::path& base, FrameId frame) {
    for (int copy = 1;; ++copy) {
        fs::path name = base.parent_path() / base.stem();
        name.concat("-").concat(std::to_string(raw(frame)));
        if (copy > 1) {
            name.concat("-").concat(std::to_string(copy));
        }
        name += base.extension();
        if (std::error_code unknown; !fs::exists(name, unknown)) {
            return name;
        }
    }
}

/// The last batches, and what those before them left behind.
class Recent {
public:
    Recent(Duration keep, std::size_t max_bytes) : keep_{keep}, max_bytes_{max_bytes} {}

    void add(BatchPtr batch) {
        if (batch->drain) {
            now_ = batch->drain->start;
        }
        bytes_ += batch->bytes();
        batches_.push_back({std::move(batch), now_});
        while (batches_.size() > 1 && (bytes_ > max_bytes_ || now_ - batches_.front().time > keep_)) {
            before_.add(*batches_.front().batch);
            bytes_ -= batches_.front().batch->bytes();
            batches_.pop_front();
        }
    }

    [[nodiscard]] std::vector<BatchPtr> stream() const {
        std::vector<BatchPtr> stream;
        if (Batch opening = before_.opening(); opening.source) {
            stream.push_back(std::make_shared<const Batch>(std::move(opening)));
        }
        for (const Kept& kept : batches_) {
            stream.push_back(kept.batch);
        }
        return stream;
    }

    /// Whether one more like the last could push out the batch of `frame`.
    [[nodiscard]] bool about_to_lose(FrameId frame) const {
        return batches_.front().batch->frame >= frame && bytes_ + batches_.back().batch->bytes() > max_bytes_;
    }

    [[nodiscard]] Timestamp now() const { return now_; }

private:
    struct Kept {
        BatchPtr batch;
        Timestamp time;
    };

    Duration keep_;
    std::size_t max_bytes_;
    Baseline before_;
    std::deque<Kept> batches_;
    std::size_t bytes_ = 0;
    Timestamp now_{};
};

LinkResult<> save_stream(const std::vector<BatchPtr>& stream, const fs::path& file) {
    LinkResult<CaptureWriter> writer = CaptureWriter::create(file);
    if (!writer) {
        return LinkError{writer.error()};
    }
    for (const BatchPtr& batch : stream) {
        static_cast<void>(writer->write(*batch)); // A failure comes back from `finish`.
    }
    return writer->finish();
}

} // namespace

struct FlightRecorder::State {
    struct Fired {
        FrameId frame;
        Timestamp time;
    };
    struct Due {
        FrameId frame;
        std::vector<BatchPtr> stream;
    };

    State(const Source& source, FlightRecorderOptions wanted)
        : options{std::move(wanted)}, failures{options.on_error}, probe{source},
          recent{options.keep, options.memory_bytes} {}

    /// With the mutex held.
    void take_ready() {
        while (const BatchPtr batch = probe.take()) {
            recent.add(batch);
            if (batch->drain) {
                watch(*batch);
            }
        }
    }

    void watch(const Batch& batch) {
        const bool exceeded = exceeds(batch, options.triggers);
        if (exceeded && armed && !fired && saves < options.max_saves) {
            fired = {batch.frame, recent.now()};
            ++saves;
        }
        armed = !exceeded;
        // The aftermath must not push out what led up to the trigger.
        const Duration aftermath = std::min(options.aftermath, options.keep / 2);
        if (fired && (recent.now() - fired->time >= aftermath || recent.about_to_lose(fired->frame))) {
            close_incident();
        }
    }

    void close_incident() {
        due.push_back({fired->frame, recent.stream()});
        fired.reset();
    }

    bool tick(bool last) {
        std::vector<Due> saving;
        {
            const std::lock_guard lock{mutex};
            take_ready();
            if (last && fired) {
                close_incident();
            }
            saving.swap(due);
        }
        for (const Due& incident : saving) {
            const fs::path file = unused_name(options.file, incident.frame);
            if (failures.check(save_stream(incident.stream, file)) && options.on_saved) {
                options.on_saved(file);
            }
        }
        return true;
    }

    FlightRecorderOptions options;
    sys::Failures failures;
    Probe probe;

    std::mutex mutex;
    Recent recent;
    std::optional<Fired> fired;
    std::vector<Due> due;
    std::size_t saves = 0;
    bool armed = true;

    std::optional<sys::Ticker> ticker;
};

FlightRecorder::FlightRecorder(const Source& source, FlightRecorderOptions options)
    : state_{std::make_unique<State>(source, std::move(options))} {
    const auto start = [state = state_.get()] {
        state->ticker.emplace([state](bool last) { return state->tick(last); });
    };
    state_->failures.check(sys::attempt("cannot start the flight recorder", start));
}

FlightRecorder::~FlightRecorder() {
    state_->probe.close();
    state_->ticker.reset();
}

LinkResult<> FlightRecorder::save(const fs::path& file) {
    state_->probe.poll();
    std::unique_lock lock{state_->mutex};
    state_->take_ready();
    const std::vector<BatchPtr> stream = state_->recent.stream();
    lock.unlock();
    return save_stream(stream, file);
}

} // namespace evscope
