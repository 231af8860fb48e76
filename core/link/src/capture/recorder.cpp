#include "system/failures.hpp"
#include "ticker.hpp"

#include <evscope/capture.hpp>

namespace evscope {

struct Recorder::State {
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds flush_period{400};

    explicit State(LinkErrorHandler on_error) : failures{std::move(on_error)} {}

    LinkResult<> flush_if_due() {
        if (Clock::now() < next_flush) {
            return {};
        }
        next_flush = Clock::now() + flush_period;
        return writer->flush();
    }

    LinkResult<> write_ready(bool last) {
        while (const BatchPtr batch = probe->take()) {
            if (LinkResult<> written = writer->write(*batch); !written || !(written = flush_if_due())) {
                return written;
            }
        }
        return last ? writer->finish() : flush_if_due();
    }

    bool tick(bool last) {
        const LinkResult<> written = write_ready(last);
        if (!written) {
            probe->close();
            while (probe->take()) {
            }
            failures.report(written.error() + "; recording has stopped");
        }
        return static_cast<bool>(written);
    }

    sys::Failures failures;
    std::optional<CaptureWriter> writer;
    std::optional<Probe> probe;
    Clock::time_point next_flush;
    std::optional<sys::Ticker> ticker;
};

Recorder::Recorder(const Source& source, const std::filesystem::path& file, RecorderOptions options)
    : state_{std::make_unique<State>(std::move(options.on_error))} {
    LinkResult<CaptureWriter> writer = CaptureWriter::create(file, WriteMode::record);
    if (!state_->failures.check(writer)) {
        return;
    }
    state_->writer = std::move(*writer);
    state_->probe.emplace(source, ProbeOptions{.level = options.level, .buffer_bytes = options.buffer_bytes});
    const auto start = [state = state_.get()] {
        state->ticker.emplace([state](bool last) { return state->tick(last); });
    };
    if (!state_->failures.check(sys::attempt("cannot record", start))) {
        state_->probe.reset();
    }
}

Recorder::~Recorder() {
    static_cast<void>(finish()); // The error handler has been told.
}

LinkResult<> Recorder::finish() {
    if (state_->probe) {
        state_->probe->close();
    }
    state_->ticker.reset();
    state_->writer.reset();
    if (std::string message = error(); !message.empty()) {
        return LinkError{std::move(message)};
    }
    return {};
}

std::string Recorder::error() const {
    return state_->failures.last();
}

} // namespace evscope
