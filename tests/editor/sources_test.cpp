#include "link/support.hpp"
#include "run_tuning.hpp"
#include "sources/capture_session.hpp"
#include "sources/workspace.hpp"

#include <evscope/link.hpp>

#include <imgui.h>

using namespace evscope;
using namespace evscope::editor;
using namespace link_test;
namespace fs = std::filesystem;

namespace {

/// A workspace with no window. With no time to work in, each `advance` does the least that it can.
struct Bench {
    explicit Bench(ModelOptions model = {}) : workspace{{model, scratch / "cache"}} {}

    bool until(const std::function<bool()>& condition) {
        return eventually([&] {
            workspace.advance(std::chrono::milliseconds{20});
            return condition();
        });
    }

    void finish_work() {
        REQUIRE(until([this] { return !session().progress(); }));
    }

    /// Starts the sample, held, so that only `step` moves it.
    LiveSession& hold_sample() {
        workspace.run_sample({});
        session().inspector().hold(true);
        workspace.advance({});
        return *workspace.sample();
    }

    void step(int frames) {
        for (; frames > 0; --frames) {
            session().inspector().step_frame();
            workspace.advance(std::chrono::seconds{10});
        }
    }

    fs::path record_sample(std::string_view name, int frames) {
        sample::Simulation simulation;
        const Recorder recorder{simulation.bus(), scratch / name};
        for (; frames > 0; --frames) {
            simulation.step();
        }
        return scratch / name;
    }

    Session& session() const { return workspace.current(); }
    const Model& model() const { return session().model(); }

    std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> imgui{ImGui::CreateContext(), ImGui::DestroyContext};
    Scratch scratch;
    Workspace workspace;
};

struct Game {
    sample::Simulation simulation;
    Server server{simulation.bus(), {.name = "arena"}};
};

bool attach_and_play(Bench& bench, Game& game) {
    bench.workspace.attach({.name = "arena", .bus = "arena", .endpoint = *game.server.endpoint()});
    return bench.until([&] {
        game.simulation.step();
        return bench.model().frames().size() >= 10;
    });
}

} // namespace

TEST_CASE("the held sample does not drain or ask for work, and steps by a frame or an event") {
    Bench bench;
    bench.hold_sample();
    CHECK_FALSE(bench.workspace.busy());
    CHECK_FALSE(bench.workspace.advance({}));
    bench.step(47);
    CHECK(bench.model().now() == FrameId{47});
    const Counts before = bench.model().totals();
    REQUIRE(before.queued > 100);
    bench.session().inspector().step_event();
    CHECK(bench.workspace.advance({}));
    CHECK(bench.model().totals().dispatched == before.dispatched + 1);
    CHECK(bench.workspace.sample()->simulation().world().frame == 47);
}

TEST_CASE("saving with no recording writes the run so far") {
    Bench bench;
    bench.hold_sample();
    bench.step(60);
    bench.session().save(bench.scratch / "run.evs");
    bench.finish_work();
    CHECK(bench.session().take_saved() == bench.scratch / "run.evs");
    CHECK(first_difference(model_of(bench.scratch / "run.evs"), bench.model()).value_or("") == "");
}

TEST_CASE("a recording begun in a backlog holds just its own frames, and is unsaved until it is saved") {
    Bench bench;
    LiveSession& live = bench.hold_sample();
    bench.step(50);
    const Counts before = bench.model().totals();
    live.start_recording();
    bench.workspace.advance(std::chrono::seconds{10});
    bench.step(30);
    const Counts after = bench.model().totals();
    live.stop_recording();
    bench.step(5);

    CHECK_THROWS_AS(live.save(bench.scratch / "no folder/run.evs"), std::runtime_error);
    CHECK(live.has_unsaved_recording());
    live.save(bench.scratch / "run.evs");
    bench.finish_work();
    CHECK_FALSE(live.has_unsaved_recording());
    CHECK(fs::is_empty(bench.scratch / "cache"));

    const Model saved = model_of(bench.scratch / "run.evs");
    CHECK(saved.frames() == FrameRange{FrameId{50}, FrameId{80}});
    CHECK(saved.totals().posted == before.queued + after.posted - before.posted);
    CHECK(saved.totals().balanced());
    CHECK(saved.has_detail(saved.frames()));
}

TEST_CASE("past its memory limit, the recent past still saves as a whole stream") {
    const Scratch scratch;
    RecentBatches recent{.limit = 50'000};
    for (const BatchPtr& batch : play(300)) {
        recent.add(batch);
        REQUIRE((recent.bytes <= recent.limit || recent.batches.size() == 1));
    }
    Saving saving{recent, scratch / "end.evs"};
    REQUIRE(saving.advance(Clock::time_point::max()));
    const Model saved = model_of(scratch / "end.evs");
    CHECK(saved.first_frame() > FrameId{});
    CHECK(saved.now() == FrameId{300});
    CHECK(saved.totals().balanced());
}

TEST_CASE("a cancelled save leaves the old file as it was") {
    Bench bench;
    bench.hold_sample();
    bench.step(20);
    write_file(bench.scratch / "run.evs", "old");
    bench.session().save(bench.scratch / "run.evs");
    bench.workspace.advance({});
    REQUIRE(bench.session().progress());
    bench.session().cancel();
    CHECK(read_file(bench.scratch / "run.evs") == "old");
    CHECK_FALSE(bench.session().take_saved());
}

TEST_CASE("a capture loads in slices, and then asks for no more work") {
    Bench bench;
    const fs::path file = bench.record_sample("run.evs", 200);
    bench.workspace.open_capture(file);
    bench.workspace.advance({});
    REQUIRE(bench.session().progress());
    SUBCASE("to its end") {
        bench.finish_work();
        CHECK(bench.model() == model_of(file));
        CHECK(bench.session().standing_notice().text.empty());
    }
    SUBCASE("or until it is cancelled") {
        bench.session().cancel();
        CHECK(bench.model().now() < FrameId{200});
        CHECK(contains(bench.session().standing_notice().text, "cancelled"));
    }
    CHECK_FALSE(bench.workspace.busy());
    CHECK_FALSE(bench.workspace.advance({}));
}

TEST_CASE("a damaged capture opens with a notice, and another kind of file not at all") {
    Bench bench;
    const std::string whole = read_file(bench.record_sample("run.evs", 200));
    write_file(bench.scratch / "cut.evs", whole.substr(0, whole.size() - 3));
    write_file(bench.scratch / "notes.txt", "these are not records at all");
    bench.workspace.open_capture(bench.scratch / "cut.evs");
    bench.finish_work();
    CHECK(bench.session().standing_notice().level == LogLevel::warning);
    CHECK_THROWS_AS(bench.workspace.open_capture(bench.scratch / "notes.txt"), std::runtime_error);
    CHECK(bench.session().name() == "cut.evs");
}

TEST_CASE("a capture larger than memory has all its counts, and events for the frame that is looked at") {
    Bench bench{{.history_bytes = std::size_t{1} << 20U}};
    const fs::path file = bench.record_sample("long.evs", 4000);
    bench.workspace.open_capture(file);
    bench.finish_work();
    const Counts totals = model_of(file).totals();
    const FrameRange early = FrameRange::only(FrameId{100});
    CHECK(bench.model().totals() == totals);
    REQUIRE_FALSE(bench.model().has_detail(early));
    CHECK(contains(bench.session().standing_notice().text, "memory limit"));

    bench.session().inspector().select(early.begin);
    CHECK(bench.until([&] { return bench.model().has_detail(early); }));
    CHECK(bench.session().inspector().selection() == Selection{early.begin});
    CHECK(bench.model().totals() == totals);
}

TEST_CASE("a game that restarts is attached again, and its earlier run kept") {
    Bench bench;
    const Game other_copy;
    auto game = std::make_unique<Game>();
    REQUIRE(attach_and_play(bench, *game));
    CHECK(bench.workspace.other_games().size() == 1);
    bench.session().inspector().submit(command::SetMaxPerFrame{77});
    CHECK(bench.until([&] {
        game->simulation.step();
        return game->simulation.bus().max_per_frame() == 77;
    }));

    const Session& first_run = bench.session();
    game.reset();
    CHECK(bench.until([&] { return first_run.status() == "quit"; }));
    bench.workspace.look_for_games();
    CHECK(bench.workspace.sessions().size() == 1);

    game = std::make_unique<Game>();
    bench.workspace.look_for_games();
    REQUIRE(bench.workspace.sessions().size() == 2);
    CHECK(bench.workspace.current_as<GameSession>()->game().endpoint == game->server.endpoint());
    CHECK(first_run.model().settings().max_per_frame == 77);
}

TEST_CASE("only the latest few earlier runs are kept, and any with an unsaved recording") {
    Bench bench;
    const LiveSession* recorded = nullptr;
    for (std::size_t run = 0; run < max_earlier_runs + 4; ++run) {
        auto game = std::make_unique<Game>();
        REQUIRE(attach_and_play(bench, *game));
        if (run == 0) {
            bench.workspace.current_as<LiveSession>()->start_recording();
            recorded = bench.workspace.current_as<LiveSession>();
        }
        game.reset();
        REQUIRE(bench.until([&] { return bench.session().status() == "quit"; }));
    }
    CHECK(bench.workspace.sessions().size() == max_earlier_runs + 2);
    CHECK(bench.workspace.sessions().front() == recorded);
}

TEST_CASE("tuning taken from one run brings another to the same settings") {
    Bench bench;
    bench.hold_sample();
    const Tuning wanted{64,
                        std::chrono::milliseconds{2},
                        {{"fx.debris", {Priority::low, 100, Overflow::drop_oldest}},
                         {"combat.death", {Priority::normal}},
                         {"no.such", {Priority::high}}}};
    const TuningCommands commands = commands_for(wanted, bench.model());
    CHECK(commands.unknown_categories == std::vector<std::string>{"no.such"});
    const Tuning before = tuning_of(bench.model(), wanted);
    bench.session().inspector().submit_together(commands.commands);
    bench.step(1);

    const Tuning taken = tuning_of(bench.model());
    CHECK(taken.max_per_frame == wanted.max_per_frame);
    CHECK(taken.time_budget == wanted.time_budget);
    CHECK(taken.categories.at("fx.debris") == wanted.categories.at("fx.debris"));
    CHECK(taken.categories.at("combat.death") == wanted.categories.at("combat.death"));
    CHECK_FALSE(taken.categories.contains("door.request"));

    bench.session().inspector().undo();
    bench.step(1);
    CHECK(commands_for(before, bench.model()).commands.empty());
    CHECK_FALSE(bench.session().inspector().can_undo());
    bench.session().inspector().redo();
    bench.step(1);
    CHECK(commands_for(wanted, bench.model()).commands.empty());
}
