#include "stream.hpp"

#include <optional>

using namespace evscope;
using evscope::test::Stream;

namespace {

struct Game {
    Game() {
        for (int number = 0; number < 10; ++number) {
            numbers.post(number);
        }
    }

    Bus bus{{.max_per_frame = 4}};
    Category<int> numbers = bus.category<int>("numbers");
    std::vector<int> seen;
    Subscription subscription = numbers.subscribe("collect", [this](int number) { seen.push_back(number); });
    std::optional<Stream> stream{std::in_place, bus};

    DrainStats after(const Command& command) {
        stream->probe.submit(command);
        return bus.drain();
    }
};

} // namespace

TEST_CASE_FIXTURE(Game, "a hold stops drains and steps let a frame or an event through") {
    CHECK(after(command::Hold{}).stopped == StopReason::held);
    CHECK(bus.held());
    CHECK(after(command::StepEvent{}).dispatched == 1);
    CHECK(after(command::StepFrame{}).dispatched == 4);
    CHECK(bus.drain().dispatched == 0);
    CHECK(after(command::Hold{false}).dispatched == 4);
    CHECK_FALSE(bus.held());
}

TEST_CASE_FIXTURE(Game, "a breakpoint stops before the handlers and once for each event") {
    CHECK(after(command::SetBreakpoint{BreakpointId{1}, "numbers wait>=1"}).dispatched == 4);
    CHECK(bus.drain().stopped == StopReason::breakpoint);
    CHECK(seen.back() == 3);
    const Batch& all = stream->read();
    CHECK(all.notices.at(0).event == all.posts.at(4).id);
    CHECK(after(command::Hold{false}).dispatched == 1);
    stream->probe.submit(command::ClearBreakpoint{BreakpointId{1}});
    CHECK(after(command::Hold{false}).dispatched == 4);
}

TEST_CASE_FIXTURE(Game, "a breakpoint works at the counters level too") {
    stream.emplace(bus, ProbeOptions{.level = Level::counters});
    CHECK(after(command::SetBreakpoint{BreakpointId{1}, "numbers"}).stopped == StopReason::breakpoint);
    CHECK(after(command::Hold{false}).dispatched == 1);
    CHECK(after(command::Hold{false}).dispatched == 1);
    const Stream tracing{bus};
    CHECK(after(command::Hold{false}).dispatched == 1);
    CHECK(stream->read().notices.at(0).event == EventId::none);
    CHECK(stream->totals[numbers.id()].queued == 7);
}

TEST_CASE_FIXTURE(Game, "an event that takes the place of the one stopped at is stopped at too") {
    CHECK(after(command::SetBreakpoint{BreakpointId{1}, "numbers"}).stopped == StopReason::breakpoint);
    numbers.clear();
    bus.drain();
    numbers.post(10);
    CHECK(after(command::Hold{false}).stopped == StopReason::breakpoint);
    CHECK(seen.empty());
}

TEST_CASE_FIXTURE(Game, "a debugger's hold and breakpoints and mutes go with it but its tuning stays") {
    const Stream other{bus};
    CHECK(after(command::MuteSubscriber{stream->read().subscribers.at(0).id}).dispatched == 4);
    CHECK(seen.empty());
    stream->read();
    CHECK(stream->totals[numbers.id()].muted == 4);
    stream->probe.submit(command::MuteCategory{numbers.id()});
    stream->probe.submit(command::SetBreakpoint{BreakpointId{1}, "numbers"});
    stream->probe.submit(command::Hold{});
    stream->probe.submit(command::SetMaxPerFrame{2});
    stream.reset();
    bus.drain();
    CHECK(seen == std::vector{4, 5});
}

TEST_CASE_FIXTURE(Game, "a command that can't be carried out comes back with the reason") {
    const std::pair<Command, std::string> cases[] = {
        {command::SetMaxPerFrame{UINT64_MAX}, "at most"},
        {command::SetTimeBudget{Duration{-1}}, "negative"},
        {command::SetPriority{CategoryId{99}}, "no such category"},
        {command::MuteSubscriber{SubscriberId{99}}, "no such subscriber"},
        {command::SetBreakpoint{BreakpointId{1}, "wait>"}, "at character"},
        {command::Post{numbers.id(), {std::byte{1}}}, "Nothing was posted"}};
    for (const auto& [command, reason] : cases) {
        stream->probe.submit(command);
        CHECK_MESSAGE(stream->read().notices.back().text.find(reason) != std::string::npos, reason);
    }
    Stream spectator{bus, {.read_only = true}};
    spectator.probe.submit(command::SetMaxPerFrame{1});
    CHECK(spectator.read().notices.at(0).text == "This link is read-only.");
    CHECK(bus.max_per_frame() == 4);
    CHECK(bus.depth() == 10);
}

namespace vendor {
struct Vector {
    float x;
    double y;
    friend bool operator==(const Vector&, const Vector&) = default;
};
} // namespace vendor
EVSCOPE_FIELDS(vendor::Vector, x, y);

namespace {

enum class Team : std::uint8_t { red, blue = 3 };

struct Spawn {
    std::int16_t id;
    bool boss;
    Team team;
    std::string name;
    char tag[8];
    std::vector<vendor::Vector> path;
    std::array<unsigned, 2> cell;
    friend bool operator==(const Spawn&, const Spawn&) = default;
};
EVSCOPE_FIELDS(Spawn, id, boss, team, name, tag, path, cell);

} // namespace

TEST_CASE("described fields are recorded and a debugger can post them back") {
    Bus bus;
    Stream stream{bus};
    const auto spawns = bus.category<Spawn>("spawn");
    std::vector<Spawn> seen;
    const Subscription subscription = spawns.subscribe("collect", [&](const Spawn& spawn) { seen.push_back(spawn); });
    const Spawn spawn{-2, true, Team::blue, "ogre", "big", {{1, 2}, {3, 4}}, {5, 6}};
    spawns.post(spawn);

    const Batch& all = stream.read();
    const FieldType& schema = all.categories.back().schema;
    REQUIRE(schema.members.size() == 7);
    CHECK(schema.members[2].enumerators == std::vector<Enumerator>{{0, "red"}, {3, "blue"}});
    CHECK(schema.members[5].members.at(0).members.at(1) == FieldType{"y", FieldKind::floating, 8});
    stream.probe.submit(command::Post{spawns.id(), all.payloads});
    bus.drain();
    CHECK(seen == std::vector{spawn, spawn});
}

TEST_CASE("an untyped message can be posted back but a text that was cut short cannot") {
    Bus bus;
    Mailbox mailbox;
    bus.subscribe(mailbox);
    for (const std::size_t length : {std::size_t{3}, max_recorded_text + 1}) {
        Stream stream{bus};
        bus.publish(std::string(length, 'x'), "", -1, 2.5, true, "text", 7U);
        stream.probe.submit(command::Post{CategoryId{}, stream.read().payloads, true});
        bus.drain();
    }
    Mail mail = mailbox.get();
    const std::vector<Message> messages(mail.begin(), mail.end());
    REQUIRE(messages.size() == 3);
    CHECK(messages[1].text() == "xxx");
    CHECK(messages[1].args()[0].as_int() == -1);
    CHECK(messages[1].args()[3].as_string() == "text");
}
