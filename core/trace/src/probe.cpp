#include "tracer.hpp"

#include <evscope/bus.hpp>
#include <evscope/foreign_bus.hpp>

namespace evscope {
namespace {

std::shared_ptr<detail::Tracer> tracer_of([[maybe_unused]] Controls& bus, [[maybe_unused]] std::string_view name) {
#if EVSCOPE_INSTRUMENT
    return std::static_pointer_cast<detail::Tracer>(bus.install(std::make_shared<detail::Tracer>(bus, name)));
#else
    return nullptr;
#endif
}

} // namespace

Source::Source(Bus& bus) : tracer_{tracer_of(bus.controls(), bus.name())}, name_{bus.name()} {}

Source::Source(ForeignBus& bus) : tracer_{tracer_of(bus.controls(), bus.name())}, name_{bus.name()} {}

Probe::Probe(const Source& source, ProbeOptions options) : tracer_{source.tracer_} {
    if (tracer_ != nullptr) {
        tap_ = std::make_shared<detail::Tap>(std::move(options));
        tracer_->attach(tap_);
    }
}

Probe::~Probe() {
    close();
}

BatchPtr Probe::take() {
    return tap_ != nullptr ? tap_->take() : nullptr;
}

void Probe::submit(Command command) {
    if (tap_ != nullptr) {
        tap_->submit(std::move(command));
        tracer_->note_commands();
    }
}

void Probe::poll() {
    if (tap_ != nullptr) {
        tracer_->poll();
    }
}

void Probe::close() {
    if (tap_ != nullptr) {
        tracer_->detach(*tap_);
    }
}

} // namespace evscope
