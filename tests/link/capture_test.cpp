#include "support.hpp"
#include "world.hpp"

#include <evscope/baseline.hpp>
#include <evscope/link.hpp>
#include <evscope/payload.hpp>

#include <atomic>

using namespace evscope;
using namespace link_test;
namespace fs = std::filesystem;

namespace {

/// With a chunk for every `chunk` batches.
void save(const Stream& stream, const fs::path& file, std::size_t chunk = SIZE_MAX) {
    auto writer = CaptureWriter::create(file);
    REQUIRE(writer.error() == "");
    for (std::size_t i = 0; i < stream.size(); ++i) {
        REQUIRE(writer->write(*stream[i]).error() == "");
        REQUIRE(((i + 1) % chunk != 0 || writer->flush()));
    }
    REQUIRE(writer->finish().error() == "");
}

bool begins(const Stream& whole, const Stream& start) {
    return start.size() <= whole.size() && std::equal(start.begin(), start.end(), whole.begin(),
                                                      [](const BatchPtr& a, const BatchPtr& b) { return *a == *b; });
}

/// Everything about the queue that a cut stream must still know.
std::vector<std::string> queue_of(const Model& model) {
    std::vector<std::string> lines;
    for (std::uint64_t i = 0; i < model.queue().listed; ++i) {
        const EventInfo event = model.event(model.queued_at(i)).value();
        lines.push_back(model.category(event.category)->name + " #" + std::to_string(raw(event.id)) + " waited " +
                        std::to_string(event.wait.count) + ": " + payload_text(*event.schema, event.payload));
    }
    return lines;
}

} // namespace

TEST_CASE("a capture cut at any byte opens up to its last good chunk, and says so") {
    const Scratch scratch;
    const Stream stream = play(12);
    save(stream, scratch / "whole.evs", 3);
    const std::string bytes = read_file(scratch / "whole.evs");
    std::size_t longest = 0;
    for (std::size_t size = 0; size <= bytes.size(); ++size) {
        CAPTURE(size);
        write_file(scratch / "cut.evs", bytes.substr(0, size));
        auto reader = CaptureReader::open(scratch / "cut.evs");
        REQUIRE(static_cast<bool>(reader) == (size >= 12));
        if (reader) {
            const Stream read = take_all(*reader);
            REQUIRE(begins(stream, read));
            REQUIRE(read.size() >= longest);
            REQUIRE(contains(reader->damage(), "cut short") == (size < bytes.size()));
            REQUIRE((size + 1 != bytes.size() || read.size() + 3 >= stream.size()));
            longest = read.size();
        }
    }
    CHECK(longest == stream.size());
}

TEST_CASE("damage at any byte never yields a wrong record") {
    const Scratch scratch;
    const Stream stream = play(12);
    save(stream, scratch / "whole.evs", 3);
    const std::string bytes = read_file(scratch / "whole.evs");
    for (std::size_t at = 12; at < bytes.size(); ++at) {
        CAPTURE(at);
        std::string damaged = bytes;
        damaged[at] = static_cast<char>(~damaged[at]);
        write_file(scratch / "damaged.evs", damaged);
        auto reader = CaptureReader::open(scratch / "damaged.evs");
        const Stream read = take_all(*reader);
        REQUIRE(begins(stream, read));
        REQUIRE((read.size() == stream.size() || !reader->damage().empty()));
    }
}

TEST_CASE("what is no capture is refused with the cause") {
    const Scratch scratch;
    const auto error_for = [&](std::string_view bytes) {
        write_file(scratch / "run.evs", bytes);
        return CaptureReader::open(scratch / "run.evs").error();
    };
    CHECK(contains(CaptureReader::open(scratch / "absent.evs").error(), "absent.evs"));
    CHECK(contains(error_for(""), "it is empty"));
    CHECK(contains(error_for("max_per_frame = 3\n"), "not in evscope's format"));
    CHECK(contains(error_for({"\x89"
                              "EVS\r\n\x1a\n\x07\0\0\0",
                              12}),
                   "format version 7, and this build reads version 1"));
}

TEST_CASE("a reader reports progress, data after the end, and a batch past its limit") {
    const Scratch scratch;
    save(play(60), scratch / "run.evs", 10);
    write_file(scratch / "run.evs", read_file(scratch / "run.evs") + "more");
    auto reader = CaptureReader::open(scratch / "run.evs");
    REQUIRE(reader->take());
    CHECK(reader->progress() > 0);
    CHECK(reader->progress() < 0.6);
    take_all(*reader);
    CHECK(reader->progress() == 1);
    CHECK(contains(reader->damage(), "other data after its end"));

    reader = CaptureReader::open(scratch / "run.evs", {.max_batch_bytes = 4000});
    CHECK(take_all(*reader).size() < 20);
    CHECK(contains(reader->damage(), "limit of 4000"));
}

TEST_CASE("a save that is not finished leaves the old file, and nothing else") {
    const Scratch scratch;
    write_file(scratch / "run.evs", "old");
    {
        auto writer = CaptureWriter::create(scratch / "run.evs");
        REQUIRE(writer->write(*play(1).front()));
        REQUIRE(writer->flush());
        CHECK(read_file(scratch / "run.evs") == "old");
    }
    CHECK(read_file(scratch / "run.evs") == "old");
    save(play(5), scratch / "run.evs");
    CHECK(model_of(scratch / "run.evs").now() == FrameId{5});
    CHECK(scratch.entries() == 1);
    CHECK(contains(CaptureWriter::create(scratch / "no folder/run.evs").error(), "cannot write"));
}

TEST_CASE("a stream cut at any frame and opened by a baseline has the same queue, and balances") {
    const Stream stream = play(45);
    Baseline baseline;
    for (std::size_t cut = 1; cut < stream.size(); ++cut) {
        CAPTURE(cut);
        baseline.add(*stream[cut - 1]);
        Model model;
        model.apply(baseline.opening());
        const Model whole = model_of(Stream{stream.begin(), stream.begin() + static_cast<std::ptrdiff_t>(cut)});
        REQUIRE(model.queue().known);
        REQUIRE((queue_of(model) == queue_of(whole)));
        for (std::size_t i = cut; i < stream.size(); ++i) {
            model.apply(*stream[i]);
        }
        REQUIRE(model.totals().balanced());
        REQUIRE(model.ignored() == 0);
    }
}

TEST_CASE("reading for a range of frames gives all counts, and that range's events") {
    const Scratch scratch;
    const Stream stream = play(90);
    save(stream, scratch / "run.evs");
    const Model whole = model_of(stream);
    auto reader = CaptureReader::open(scratch / "run.evs");
    const Model part = model_of(take_all(*reader), {.detail = FrameRange{FrameId{42}, FrameId{51}}});
    CHECK((part.totals() == whole.totals()));
    CHECK(part.has_detail({FrameId{42}, FrameId{51}}));
    CHECK_FALSE(part.has_detail(FrameRange::only(FrameId{40})));
    REQUIRE(whole.frame(FrameId{41})->drain->remaining > 0);
    for (std::uint64_t i = 0; i < whole.dispatch_count(FrameId{42}); ++i) {
        const EventId id = whole.dispatch_at(FrameId{42}, i).event;
        CHECK(part.event(id).value().wait == whole.event(id)->wait);
    }
}

TEST_CASE("reading counts only gives the same totals, and no events") {
    const Scratch scratch;
    const Stream stream = play(71);
    save(stream, scratch / "run.evs");
    auto reader = CaptureReader::open(scratch / "run.evs", {.counts_only = true});
    const Model counts = model_of(take_all(*reader));
    CHECK(reader->damage() == "");
    CHECK((counts.totals() == model_of(stream).totals()));
    CHECK(counts.now() == FrameId{71});
    CHECK(counts.rows().empty());
    CHECK(counts.gaps().empty());
}

TEST_CASE("the kept version 1 capture still reads") {
    const Model model = model_of(path_from_utf8(EVSCOPE_TEST_DATA "/version1.evs"));
    CHECK(model.source().name == "game");
    CHECK(model.now() == FrameId{60});
    CHECK(model.totals().balanced());
    CHECK(model.find_category("ai.footstep")->totals.dispatched == 122);
    CHECK(model.find_category("door.open")->totals.wait_max == 3);
    const EventInfo first = model.event_at(model.rows().begin);
    CHECK(model.category(first.category)->name == "100%s");
    CHECK(payload_text(*first.schema, first.payload) == "\"100%s\"");
}

TEST_CASE("a recorder's file is readable while the game runs, and whole afterwards") {
    const Scratch scratch;
    Bus bus;
    World world{bus, 1};
    {
        const Recorder recorder{bus, scratch / "記録.evs"};
        world.play(20);
        CHECK(eventually([&] {
            auto reader = CaptureReader::open(scratch / "記録.evs");
            return reader && model_of(take_all(*reader)).now() == FrameId{20};
        }));
        world.post_footsteps(3);
    }
    const Model model = model_of(scratch / "記録.evs");
    CHECK(model.ended());
    CHECK(model.totals().queued == bus.depth());
}

TEST_CASE("a recorder may outlive its bus") {
    const Scratch scratch;
    std::optional<Bus> bus{std::in_place};
    Recorder recorder{*bus, scratch / "run.evs"};
    World{*bus, 1}.play(5);
    bus.reset();
    CHECK(recorder.finish().error() == "");
    CHECK(model_of(scratch / "run.evs").now() == FrameId{5});
}

TEST_CASE("a recorder that cannot write tells the game once, and the game goes on") {
    const Scratch scratch;
    std::vector<fs::path> files{scratch / "no folder/run.evs"};
#ifdef __linux__
    files.emplace_back("/dev/full");
#endif
    for (const fs::path& file : files) {
        Bus bus;
        World world{bus, 1};
        std::atomic<int> errors{0};
        Recorder recorder{bus, file, {.on_error = [&](const LinkError&) { ++errors; }}};
        CHECK(eventually([&] { return world.play(1), errors > 0; }));
        world.play(10);
        CHECK(contains(recorder.finish().error(), "cannot write " + to_utf8(file)));
        CHECK(errors == 1);
    }
}

TEST_CASE("a flight recorder saves the last frames, with all names and the backlog") {
    const Scratch scratch;
    Bus bus;
    World world{bus, 1};
    FlightRecorder recorder{bus, {.memory_bytes = 20'000}};
    Probe probe{bus};
    world.play(101);
    REQUIRE(recorder.save(scratch / "last.evs").error() == "");
    const Model model = model_of(scratch / "last.evs");
    CHECK(model.first_frame() > FrameId{50});
    CHECK(model.now() == FrameId{101});
    CHECK(model.totals().balanced());
    CHECK(model.gaps().empty());
    REQUIRE(bus.depth() > 0);
    CHECK((queue_of(model) == queue_of(model_of(take_all(probe)))));
    CHECK(contains(recorder.save(scratch / "no folder/last.evs").error(), "cannot write"));
}

TEST_CASE("a flight recorder forgets what is older than it should keep") {
    const Scratch scratch;
    Bus bus;
    FlightRecorder recorder{bus, {.keep = std::chrono::milliseconds{1}}};
    bus.drain();
    const auto later = std::chrono::steady_clock::now() + std::chrono::milliseconds{20};
    eventually([&] { return std::chrono::steady_clock::now() > later; });
    bus.drain();
    REQUIRE(recorder.save(scratch / "last.evs"));
    CHECK(model_of(scratch / "last.evs").first_frame() == FrameId{1});
}

TEST_CASE("each trigger saves once for each incident, up to the limit, and never over a file") {
    const Scratch scratch;
    FlightTriggers triggers;
    std::vector<std::string> expected;
    SUBCASE("depth") {
        triggers.depth = 30;
        expected = {"flight-10-2.evs", "flight-40.evs"};
    }
    SUBCASE("wait") {
        triggers.wait = Frames{2};
        expected = {"flight-12.evs", "flight-42.evs"};
    }
    SUBCASE("drain time, exceeded in every frame") {
        triggers.drain_time = Duration{-1};
        expected = {"flight-0.evs"};
    }
    SUBCASE("none exceeded") {
        triggers = {.depth = 1000, .wait = Frames{1000}, .drain_time = std::chrono::hours{1}};
    }
    write_file(scratch / "flight-10.evs", "mine");
    std::vector<std::string> saved;
    {
        Bus bus;
        World world{bus, 1};
        const FlightRecorder recorder{
            bus,
            {.keep = std::chrono::hours{1},
             .triggers = triggers,
             .file = scratch / "flight.evs",
             .aftermath = {},
             .max_saves = 2,
             .on_saved = [&](const fs::path& file) { saved.push_back(to_utf8(file.filename())); }}};
        world.play(120);
    }
    CHECK((saved == expected));
    for (const std::string& name : saved) {
        CHECK(model_of(scratch / name).totals().balanced());
    }
    CHECK(read_file(scratch / "flight-10.evs") == "mine");
}
