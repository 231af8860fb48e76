// Writes the fuzzers' starting inputs below the given folder, so that they always follow the current format.
#include "format/stream.hpp"
#include "link/world.hpp"

#include <evscope/payload.hpp>
#include <evscope/probe.hpp>

#include <filesystem>
#include <fstream>

using namespace evscope;
namespace fs = std::filesystem;

namespace {

void save(const fs::path& file, std::string_view bytes) {
    fs::create_directories(file.parent_path());
    std::ofstream{file, std::ios::binary} << bytes;
}

void seed_records(const fs::path& folder, Level level, int frames) {
    Bus bus;
    link_test::World world{bus, 1};
    world.play(9);
    Probe probe{bus, {.level = level}};
    world.play(frames);
    probe.close();
    wire::Buffer plain;
    wire::SectionWriter sections{wire::Sender::game, plain};
    wire::Encoder encoder{wire::Sender::game, wire::Effort::file};
    while (const BatchPtr batch = probe.take()) {
        sections.write(*batch, [] {});
        encoder.write(*batch);
    }
    encoder.flush();
    const std::string name = std::to_string(frames);
    save(folder / ("sections" + name), plain.view());
    save(folder / ("stream" + name), encoder.output().view());
}

void seed_commands(const fs::path& folder) {
    using namespace command;
    wire::Buffer plain;
    wire::SectionWriter sections{wire::Sender::debugger, plain};
    wire::Encoder encoder{wire::Sender::debugger, wire::Effort::socket};
    const std::vector<std::byte> message =
        encode_payload(message_schema(), parse_value(message_schema(), R"("hi", [1, "x"])").value);
    for (const Command& one : std::vector<Command>{
             SetMaxPerFrame{3}, SetTimeBudget{Duration{900}}, SetPriority{CategoryId{1}, Priority::low},
             SetLimit{CategoryId{2}, 4, Overflow::drop_oldest}, SetBreakpoint{BreakpointId{1}, "combat.* amount>5"},
             StepEvent{}, StepFrame{}, ClearBreakpoint{BreakpointId{1}}, Hold{false}, MuteCategory{CategoryId{1}},
             MuteSubscriber{SubscriberId{1}}, Post{CategoryId{0}, std::vector<std::byte>(8)},
             Post{CategoryId{3}, std::vector<std::byte>(8)}, Post{CategoryId{5}, message, true}}) {
        sections.write(one);
        encoder.write(one);
    }
    encoder.flush();
    save(folder / "sections", plain.view());
    save(folder / "stream", encoder.output().view());
}

} // namespace

int main(int count, char** arguments) {
    if (count != 2) {
        return 2;
    }
    const fs::path folder = arguments[1];
    seed_records(folder / "records", Level::trace, 1);
    seed_records(folder / "records", Level::counters, 2);
    seed_records(folder / "records", Level::trace, 5);
    seed_commands(folder / "commands");
    int number = 0;
    for (const char* filter : {"combat.* wait>3 amount>=50", R"(owner=drone or not (site=ai.cpp:212 text~"red\n"))",
                               "time>1.5ms outcome=dropped method!=send priority=low args.0=3 frame<0x10"}) {
        save(folder / "filter" / std::to_string(++number), filter);
    }
}
