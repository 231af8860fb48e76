#include "stream.hpp"

#include <evscope/capture.hpp>

#include <zstd.h>

namespace evscope::wire {
namespace {

constexpr std::size_t max_chunk_bytes = std::size_t{1} << 20U;
constexpr std::size_t max_stored_bytes = max_chunk_bytes + (std::size_t{8} << 10U);
/// Small enough to be compressed from the cache, and for damage to cost little.
constexpr std::size_t usual_chunk_bytes = std::size_t{256} << 10U;
static_assert(ZSTD_COMPRESSBOUND(max_chunk_bytes) <= max_stored_bytes);

constexpr int file_level = 1;
constexpr int socket_level = -20;

/// Where a zstd frame says that it ends in a checksum (RFC 8878, section 3.1.1.1.1).
constexpr std::size_t descriptor_offset = 4;
constexpr char checksum_flag = 0x04;

bool is_checked_frame(std::string_view frame) {
    return frame.size() > descriptor_offset && Reader{frame}.u32() == ZSTD_MAGICNUMBER &&
           (frame[descriptor_offset] & checksum_flag) != 0;
}

} // namespace

Encoder::Encoder(Sender sender, Effort effort) : context_{ZSTD_createCCtx(), ZSTD_freeCCtx}, sections_{sender, plain_} {
    if (!context_) {
        throw std::bad_alloc{};
    }
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, effort == Effort::file ? file_level : socket_level);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
    output_.append(magic);
    output_.u32(format_version);
}

void Encoder::write(const Batch& batch) {
    const auto compress = [this] { compress_while(usual_chunk_bytes); };
    // `bytes` leaves out texts, and a number can be longer stored than in memory: hence the margin.
    if (batch.bytes() > ReadOptions{}.max_batch_bytes / 4 * 3) {
        sections_.write(batch.without_events(), compress);
    } else {
        sections_.write(batch, compress);
    }
}

void Encoder::write(End end) {
    sections_.write(std::move(end));
}

void Encoder::write(Command command) {
    sections_.write(std::move(command));
}

void Encoder::flush() {
    compress_while(1);
}

void Encoder::compress_while(std::size_t at_least) {
    while (plain_.size() >= at_least) {
        const std::string_view chunk = plain_.view().substr(0, max_chunk_bytes);
        const std::size_t room = ZSTD_compressBound(chunk.size());
        char* const frame = output_.reserve(sizeof(std::uint32_t) + room) + sizeof(std::uint32_t);
        const std::size_t stored = ZSTD_compress2(context_.get(), frame, room, chunk.data(), chunk.size());
        if (ZSTD_isError(stored) != 0) {
            throw std::runtime_error{std::string{"compression failed: "} + ZSTD_getErrorName(stored)};
        }
        output_.u32(static_cast<std::uint32_t>(stored));
        output_.commit(stored);
        plain_.consume(chunk.size());
    }
}

Decoder::Decoder(Sender sender, std::size_t max_message_bytes)
    : context_{ZSTD_createDCtx(), ZSTD_freeDCtx}, sections_{sender, max_message_bytes} {
    if (!context_) {
        throw std::bad_alloc{};
    }
}

bool Decoder::read_header() {
    if (has_header_) {
        return true;
    }
    if (!magic.starts_with(input_.view().substr(0, magic.size()))) {
        throw FormatError{"it is not in evscope's format"};
    }
    if (input_.size() < header_bytes) {
        return false;
    }
    if (const std::uint32_t version = Reader{input_.view().substr(magic.size())}.u32(); version != format_version) {
        throw FormatError{"it has format version " + std::to_string(version) + ", and this build reads version " +
                          std::to_string(format_version)};
    }
    input_.consume(header_bytes);
    return has_header_ = true;
}

std::optional<Message> Decoder::next() {
    if (!read_header()) {
        return std::nullopt;
    }
    do {
        if (std::optional<Message> message = sections_.read(plain_)) {
            return message;
        }
    } while (decompress_chunk());
    return std::nullopt;
}

bool Decoder::decompress_chunk() {
    Reader in{input_.view()};
    if (in.left() < sizeof(std::uint32_t)) {
        return false;
    }
    const std::size_t stored = in.u32();
    if (stored > max_stored_bytes) {
        throw FormatError{"a chunk claims " + std::to_string(stored) + " bytes"};
    }
    if (in.left() < stored) {
        return false;
    }
    const std::string_view frame = in.bytes(stored);
    const unsigned long long size = is_checked_frame(frame) ? ZSTD_getFrameContentSize(frame.data(), stored) : 0;
    if (size == 0 || size > max_chunk_bytes) {
        throw FormatError{"a chunk has a bad header"};
    }
    const auto room = static_cast<std::size_t>(size);
    const std::size_t result = ZSTD_decompressDCtx(context_.get(), plain_.reserve(room), room, frame.data(), stored);
    if (result != room) {
        throw FormatError{std::string{"a chunk fails its check ("} + ZSTD_getErrorName(result) + ")"};
    }
    plain_.commit(room);
    input_.consume(sizeof(std::uint32_t) + stored);
    return true;
}

} // namespace evscope::wire
