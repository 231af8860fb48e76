// Fuzzes the command decoder, and a running game with all that it lets through.
#include "decoding.hpp"
#include "link/world.hpp"

#include <evscope/probe.hpp>

using namespace evscope;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Bus bus{{.on_error = [](const Error&) {}}};
    link_test::World world{bus, 1};
    Probe probe{bus};
    fuzz::decode(wire::Sender::debugger, wire::max_command_bytes, {data, size}, [&](wire::Message message) {
        probe.submit(std::get<Command>(std::move(message)));
        world.play(1);
        while (probe.take()) {
        }
    });
    probe.close();
    world.play(1);
    if (bus.held()) { // Whatever a debugger did, its leaving must let the game go.
        std::abort();
    }
    return 0;
}
