// How the fuzzers turn their input into messages.
#pragma once

#include "format/stream.hpp"

#include <span>

namespace evscope::fuzz {

/// Input that starts like a header is a whole stream. Other input is bare sections, since no mutation of a chunk
/// would get past its checksum.
template <class Visit>
void decode(wire::Sender sender, std::size_t max_bytes, std::span<const std::uint8_t> input, Visit visit) {
    const std::string_view bytes{reinterpret_cast<const char*>(input.data()), input.size()};
    const bool is_stream = bytes.starts_with(wire::magic.front());
    wire::Decoder stream{sender, max_bytes};
    wire::SectionReader sections{sender, max_bytes};
    stream.input().append(bytes);
    for (;;) {
        std::optional<wire::Message> message;
        try {
            message = is_stream ? stream.next() : sections.read(stream.input());
        } catch (const wire::FormatError&) {
            return;
        }
        if (!message) {
            return;
        }
        visit(std::move(*message));
    }
}

} // namespace evscope::fuzz
