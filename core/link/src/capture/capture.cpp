#include <evscope/capture.hpp>

#include "format/stream.hpp"
#include "system/failures.hpp"
#include "system/system.hpp"

namespace evscope {

struct CaptureReader::State {
    State(const std::filesystem::path& path, const ReadOptions& options)
        : name{to_utf8(path)}, file{path, sys::File::Access::read},
          decoder{wire::Sender::game, options.max_batch_bytes} {
        std::error_code not_regular;
        size = std::filesystem::file_size(path, not_regular);
        if (options.counts_only) {
            decoder.skip_events();
        }
        while (!decoder.read_header()) {
            if (!fill()) {
                throw wire::FormatError{bytes_read == 0 ? "it is empty" : "it ends within its header"};
            }
        }
    }

    bool fill() {
        constexpr std::size_t read_bytes = std::size_t{64} << 10U;
        const std::size_t count = file.read({decoder.input().reserve(read_bytes), read_bytes});
        decoder.input().commit(count);
        bytes_read += count;
        return count > 0;
    }

    std::optional<Batch> next_batch() {
        std::optional<wire::Message> message;
        while (!(message = decoder.next())) {
            if (!fill()) {
                note_damage("is cut short");
                return std::nullopt;
            }
        }
        if (auto* batch = std::get_if<Batch>(&*message)) {
            last_frame = batch->frame;
            return std::move(*batch);
        }
        if (!decoder.input().empty() || fill()) {
            note_damage("has other data after its end");
        }
        return std::nullopt;
    }

    void note_damage(const std::string& what) {
        damage =
            name + " " + what +
            (last_frame ? "; it was read up to frame " + std::to_string(raw(*last_frame)) : "; no frame could be read");
    }

    std::string name;
    sys::File file;
    wire::Decoder decoder;
    std::uintmax_t size = 0;
    std::uint64_t bytes_read = 0;
    std::optional<FrameId> last_frame;
    std::string damage;
    bool ended = false;
};

LinkResult<CaptureReader> CaptureReader::open(const std::filesystem::path& file, const ReadOptions& options) {
    std::unique_ptr<State> state;
    const LinkResult<> opened =
        sys::attempt("cannot read " + to_utf8(file), [&] { state = std::make_unique<State>(file, options); });
    if (!opened) {
        return LinkError{opened.error()};
    }
    return CaptureReader{std::move(state)};
}

CaptureReader::CaptureReader(std::unique_ptr<State> state) : state_{std::move(state)} {}
CaptureReader::CaptureReader(CaptureReader&&) noexcept = default;
CaptureReader& CaptureReader::operator=(CaptureReader&&) noexcept = default;
CaptureReader::~CaptureReader() = default;

BatchPtr CaptureReader::take() {
    try {
        if (std::optional<Batch> batch = state_->ended ? std::nullopt : state_->next_batch()) {
            return std::make_shared<const Batch>(std::move(*batch));
        }
    } catch (const std::exception& error) {
        state_->note_damage("is damaged near byte " +
                            std::to_string(state_->bytes_read - state_->decoder.input().size()) + ": " + error.what());
    }
    state_->ended = true;
    return nullptr;
}

double CaptureReader::progress() const {
    const auto used = static_cast<double>(state_->bytes_read - state_->decoder.input().size());
    return state_->ended ? 1.0 : std::min(1.0, used / static_cast<double>(std::max<std::uintmax_t>(state_->size, 1)));
}

const std::string& CaptureReader::damage() const {
    return state_->damage;
}

struct CaptureWriter::State {
    State(OutputFile opened, std::string file_name) : file{std::move(opened)}, context{"cannot write " + file_name} {}

    /// Encodes, then writes the chunks that are complete.
    template <class Encode> LinkResult<> step(Encode encode) {
        if (status) {
            status = sys::attempt(context, encode);
        }
        if (status) {
            status = file.write(encoder.output().view());
            encoder.output().clear();
        }
        return status;
    }

    OutputFile file;
    std::string context;
    wire::Encoder encoder{wire::Sender::game, wire::Effort::file};
    LinkResult<> status;
};

LinkResult<CaptureWriter> CaptureWriter::create(const std::filesystem::path& file, WriteMode mode) {
    LinkResult<OutputFile> opened = OutputFile::create(file, mode);
    if (!opened) {
        return LinkError{opened.error()};
    }
    return CaptureWriter{std::make_unique<State>(std::move(*opened), to_utf8(file))};
}

CaptureWriter::CaptureWriter(std::unique_ptr<State> state) : state_{std::move(state)} {}
CaptureWriter::CaptureWriter(CaptureWriter&&) noexcept = default;
CaptureWriter& CaptureWriter::operator=(CaptureWriter&&) noexcept = default;
CaptureWriter::~CaptureWriter() = default;

LinkResult<> CaptureWriter::write(const Batch& batch) {
    return state_->step([&] { state_->encoder.write(batch); });
}

LinkResult<> CaptureWriter::flush() {
    return state_->step([&] { state_->encoder.flush(); });
}

LinkResult<> CaptureWriter::finish() {
    const LinkResult<> ended = state_->step([&] {
        state_->encoder.write(wire::End{});
        state_->encoder.flush();
    });
    return ended ? state_->file.finish() : ended;
}

std::uint64_t CaptureWriter::bytes() const {
    return state_->file.bytes();
}

} // namespace evscope
