// Fuzzes the record decoder, and a model, a baseline and the encoder with all that it lets through.
#include "decoding.hpp"

#include <evscope/baseline.hpp>
#include <evscope/model.hpp>
#include <evscope/payload.hpp>

using namespace evscope;

namespace {

void read_events(const Model& model) {
    static const Filter filter = Filter::parse("combat.* wait>3 amount>=50");
    constexpr std::uint64_t enough = 64;
    for (std::uint64_t i = 0; i < std::min(model.rows().size(), enough); ++i) {
        const EventInfo event = model.event_at(model.rows()[i]);
        static_cast<void>(payload_text(*event.schema, event.payload));
        static_cast<void>(model.calls(event.id));
        static_cast<void>(model.matches(event, filter));
    }
    for (std::uint64_t i = 0; i < std::min(model.queue().listed, enough); ++i) {
        static_cast<void>(model.event(model.queued_at(i)));
    }
    static_cast<void>(model.summarize(model.frames()));
}

void require_round_trip(const Batch& batch) {
    wire::Buffer bytes;
    wire::SectionWriter{wire::Sender::game, bytes}.write(batch, [] {});
    if (wire::SectionReader{wire::Sender::game, SIZE_MAX}.read(bytes) != wire::Message{batch}) {
        std::abort();
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    constexpr std::size_t small = std::size_t{256} << 10U;
    Model model{{.history_bytes = small, .summary_bytes = small}};
    Baseline baseline;
    fuzz::decode(wire::Sender::game, small, {data, size}, [&](const wire::Message& message) {
        if (const auto* batch = std::get_if<Batch>(&message)) {
            model.apply(*batch);
            baseline.add(*batch);
            require_round_trip(*batch);
        }
    });
    read_events(model);
    Model{}.apply(baseline.opening());
    return 0;
}
