// The one encoding of socket and file: a header, then sections cut into checksummed zstd chunks.
#pragma once

#include "sections.hpp"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace evscope::wire {

/// The high bit and the line ends show when a transfer treated the file as text.
inline constexpr std::string_view magic{"\x89"
                                        "EVS\r\n\x1a\n"};
inline constexpr std::uint32_t format_version = 1;
inline constexpr std::size_t header_bytes = magic.size() + sizeof format_version;

/// What a game lets one command take.
inline constexpr std::size_t max_command_bytes = std::size_t{1} << 20U;

/// A socket is worth less effort than a disk: its bytes are not kept.
enum class Effort : std::uint8_t { socket, file };

class Encoder {
public:
    Encoder(Sender sender, Effort effort);
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;

    /// A batch too large for a reader is written without its events, as a gap.
    void write(const Batch& batch);
    void write(End end);
    void write(Command command);
    /// Ends the chunk, so that `output` holds all that was written.
    void flush();

    /// The caller consumes what it has sent on.
    [[nodiscard]] Buffer& output() noexcept { return output_; }
    /// Bytes that are written and not yet consumed, compressed or not.
    [[nodiscard]] std::size_t pending() const noexcept { return plain_.size() + output_.size(); }

private:
    void compress_while(std::size_t at_least);

    std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
    Buffer plain_;
    Buffer output_;
    SectionWriter sections_;
};

class Decoder {
public:
    Decoder(Sender sender, std::size_t max_message_bytes);

    void skip_events() noexcept { sections_.skip_events(); }

    /// The caller adds the stream's bytes here, in pieces of any size.
    [[nodiscard]] Buffer& input() noexcept { return input_; }
    /// Reads the header if it is all there, and says whether it has been read. Throws FormatError.
    bool read_header();
    /// The next message, or nothing until there is more input. Throws FormatError, after which it must not be used.
    std::optional<Message> next();

    [[nodiscard]] std::size_t last_cost() const noexcept { return sections_.last_cost(); }

private:
    bool decompress_chunk();

    std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
    Buffer input_;
    Buffer plain_;
    SectionReader sections_;
    bool has_header_ = false;
};

} // namespace evscope::wire
