// Server and client in one process. tests/cli has them in two, where one can be frozen or killed.
#include "support.hpp"
#include "world.hpp"

#include <evscope/client.hpp>
#include <evscope/link.hpp>

#include <atomic>
#include <csignal>
#include <cstring>

using namespace evscope;
using namespace link_test;

namespace {

struct Game {
    explicit Game(ServerOptions options = {}) : server{std::in_place, bus, std::move(options)} {}
    [[nodiscard]] Endpoint endpoint() const { return server->endpoint().value(); }

    Bus bus{{.name = "game"}};
    World world{bus, 1};
    std::optional<Server> server;
};

struct Debugger {
    explicit Debugger(const Endpoint& endpoint, ClientOptions options = {}) : client{endpoint, std::move(options)} {}

    void read() {
        while (const BatchPtr batch = client.take()) {
            model.apply(*batch);
        }
    }
    /// Plays the game until `condition` holds.
    bool watch(Game& game, const std::function<bool()>& condition) {
        return eventually([&] { return game.world.play(1), read(), condition(); });
    }
    bool attach(Game& game) {
        return watch(game, [&] { return model.revision() > 0; });
    }
    LinkState read_to_end() {
        eventually([&] {
            const bool ended = client.ended();
            return read(), ended;
        });
        return client.state();
    }

    Client client;
    Model model;
};

} // namespace

TEST_CASE("one run seen through memory, socket and file gives equal models") {
    const Scratch scratch;
    Game game;
    Debugger debugger{game.endpoint()};
    REQUIRE(eventually([&] { return game.server->debuggers() == 1; }));
    // The debugger attaches at the next drain. The other two must join at that same point.
    std::optional<Probe> probe;
    std::optional<Recorder> recorder;
    probe.emplace(game.bus);
    recorder.emplace(game.bus, scratch / "run.evs");
    probe->poll();
    game.world.add_awkward_text();
    game.world.play(300);
    probe->close();
    recorder.reset();
    const Model memory = model_of(take_all(*probe));
    REQUIRE(eventually([&] { return debugger.read(), debugger.model.now() == memory.now(); }));
    game.server.reset();
    REQUIRE(debugger.read_to_end() == LinkState::quit);

    CHECK(memory.totals().posted > 1000);
    CHECK(first_difference(memory, model_of(scratch / "run.evs")).value_or("") == "");
    CHECK(first_difference(memory, debugger.model).value_or("") == "");
}

TEST_CASE("a debugger that attaches at frame 100,000 knows all names and the backlog") {
    const Scratch scratch;
    Game game;
    for (int frame = 0; frame < 100'000; ++frame) {
        game.bus.drain();
    }
    game.bus.set_max_per_frame(0);
    game.world.post_footsteps(7);
    Debugger debugger{game.endpoint()};
    REQUIRE(debugger.attach(game));
    CHECK(debugger.model.first_frame() >= FrameId{100'000});
    CHECK(debugger.model.source().name == "game");
    CHECK(debugger.model.find_category("door.open")->subscribers.size() == 1);
    CHECK(debugger.model.queue().listed >= 7);
    CHECK(debugger.model.totals().balanced());
}

TEST_CASE("attaching a hundred times over starts clean each time, and lifts each hold") {
    const Scratch scratch;
    Game game;
    for (int round = 0; round < 100; ++round) {
        {
            Debugger debugger{game.endpoint()};
            REQUIRE(debugger.attach(game));
            REQUIRE_FALSE(debugger.model.settings().held);
            REQUIRE(debugger.model.totals().balanced());
            debugger.client.submit(command::Hold{});
            REQUIRE(debugger.watch(game, [&] { return game.bus.held(); }));
        }
        REQUIRE(eventually([&] { return game.bus.drain(), !game.bus.held() && game.server->debuggers() == 0; }));
    }
}

TEST_CASE("two debuggers watch one game, and each sees the other's tuning") {
    const Scratch scratch;
    Game game;
    std::atomic<int> wakes{0};
    Debugger first{game.endpoint(), {.on_ready = [&] { ++wakes; }}};
    Debugger second{game.endpoint(), {.level = Level::counters}};
    second.client.submit(command::SetMaxPerFrame{64}); // While it is still connecting.
    CHECK(first.watch(game, [&] { return first.model.settings().max_per_frame == 64; }));
    CHECK(game.bus.max_per_frame() == 64);
    CHECK(eventually([&] { return wakes >= 2; }));
    REQUIRE(second.attach(game));
    CHECK(second.model.source().level == Level::counters);
    CHECK(second.model.rows().empty());
}

TEST_CASE("games and their buses are listed while they run, and found by name") {
    const Scratch scratch;
    CHECK(contains(find_game("").error(), "no game is running"));
    {
        Game first{{.name = "doom \xff\n"}};
        CHECK(find_game("")->endpoint == first.endpoint());
        Game second{{.name = "quake", .read_only = true}};
        Bus menu{{.name = "menu"}};
        second.server->add(menu);

        const std::vector<RunningGame> games = running_games();
        REQUIRE(games.size() == 3);
        CHECK(first.endpoint().port != second.endpoint().port);
        CHECK(first.endpoint().token != second.endpoint().token);
        CHECK(first.endpoint().host == "127.0.0.1");
        CHECK(find_game("doom \\xff\\n")->endpoint == first.endpoint());
        CHECK(find_game("quake/game")->read_only);
        CHECK(contains(find_game("quake").error(), "several games"));
        CHECK(contains(find_game("hexen").error(), "no running game is called 'hexen'"));

        Debugger debugger{find_game("menu")->endpoint};
        CHECK(eventually([&] { return menu.drain(), debugger.read(), debugger.model.source().name == "menu"; }));
    }
    CHECK(running_games().empty());
}

TEST_CASE("an endpoint reads back from its text") {
    for (const Endpoint& endpoint : {Endpoint{"127.0.0.1", 80, "abc", 0}, Endpoint{"::1", 65'535, "abc", 7}}) {
        CHECK(*parse_endpoint(to_string(endpoint)) == endpoint);
    }
    CHECK(*parse_endpoint("abc@localhost:9") == Endpoint{"127.0.0.1", 9, "abc", 0});
    for (const char* text : {"", "host:1", "abc@host", "abc@:1", "abc@host:65536", "abc@host:1/x", "abc@host:-1"}) {
        CHECK_FALSE(parse_endpoint(text));
    }
}

TEST_CASE("a client with no token or a wrong one learns nothing and changes nothing") {
    const Scratch scratch;
    Game game;
    for (const std::string& token : {std::string{}, std::string(32, '0'), game.endpoint().token.substr(0, 31)}) {
        Endpoint endpoint = game.endpoint();
        endpoint.token = token;
        Debugger debugger{endpoint};
        debugger.client.submit(command::SetMaxPerFrame{1});
        CHECK(debugger.watch(game, [&] { return debugger.client.ended(); }));
        CHECK(debugger.read_to_end() == LinkState::failed);
        CHECK(contains(debugger.client.error(), "token"));
        CHECK(debugger.model.revision() == 0);
    }
    game.world.play(2);
    CHECK(game.bus.max_per_frame() == 20);
}

TEST_CASE("a read-only server refuses commands") {
    const Scratch scratch;
    Game game{{.read_only = true}};
    Debugger debugger{game.endpoint()};
    debugger.client.submit(command::SetMaxPerFrame{1});
    REQUIRE(debugger.watch(game, [&] { return !debugger.model.notices().empty(); }));
    CHECK(debugger.model.notices().front().kind == NoticeKind::rejected);
    CHECK_FALSE(debugger.model.source().capabilities.cap);
    CHECK(game.bus.max_per_frame() == 20);
}

TEST_CASE("a refusal reaches the debugger with its reason") {
    const Scratch scratch;
    Game game;
    Endpoint endpoint = game.endpoint();
    const auto refusal = [](Debugger& debugger) {
        CHECK(debugger.read_to_end() == LinkState::failed);
        return debugger.client.error();
    };
    SUBCASE("no such bus") {
        endpoint.bus = 5;
        Debugger debugger{endpoint};
        CHECK(contains(refusal(debugger), "no bus 5"));
    }
    SUBCASE("too many debuggers") {
        std::deque<Client> others;
        while (others.size() < 16) {
            others.emplace_back(endpoint);
        }
        REQUIRE(eventually([&] { return game.server->debuggers() == 16; }));
        Debugger debugger{endpoint};
        CHECK(contains(refusal(debugger), "already has 16 debuggers"));
    }
    SUBCASE("a flood of commands to a game that is not draining") {
        Debugger debugger{endpoint};
        for (int i = 0; i < 200; ++i) {
            debugger.client.submit(command::Post{.payload = std::vector<std::byte>(200'000)});
        }
        CHECK(contains(refusal(debugger), "16 MiB"));
    }
    SUBCASE("a host that is not an address") {
        endpoint.host = "not an address";
        Debugger debugger{endpoint};
        CHECK(contains(refusal(debugger), "numeric address"));
    }
}

TEST_CASE("a server that cannot listen says why, and the game goes on") {
    const Scratch scratch;
    const Game first;
    std::string told;
    Game second{{.port = first.endpoint().port, .on_error = [&](const LinkError& error) { told = error.message; }}};
    CHECK(contains(told, "cannot listen on 127.0.0.1 port " + std::to_string(first.endpoint().port)));
    CHECK(second.server->error() == told);
    CHECK_FALSE(second.server->endpoint());
    second.world.play(3);
    CHECK(running_games().size() == 1);
}

TEST_CASE("a debugger that stalls costs a gap, and its counts stay exact") {
    const Scratch scratch;
    Game game{{.buffer_bytes = 1 << 20}};
    game.bus.set_max_per_frame(1'000'000);
    Debugger debugger{game.endpoint(), {.buffer_bytes = 1}};
    REQUIRE(debugger.attach(game));
    const auto steps = [&] { return debugger.model.find_category("door.open")->totals.dispatched; };
    debugger.watch(game, [&] { return debugger.model.queue().depth == 0; });
    const std::uint64_t before = steps();
    const auto door = game.bus.category<std::string_view>("door.open");
    std::mt19937 random{1};
    std::string noise(1000, ' ');
    constexpr int frames = 100;
    constexpr int events = 300;
    for (int i = 0; i < frames * events; ++i) {
        for (std::size_t at = 0; at < noise.size(); at += 4) {
            const auto bits = static_cast<std::uint32_t>(random());
            std::memcpy(&noise[at], &bits, sizeof bits);
        }
        door.post(noise);
        if ((i + 1) % events == 0) {
            game.bus.drain();
        }
    }
    CHECK(eventually([&] { return game.bus.drain(), debugger.read(), steps() >= before + frames * events; }));
    CHECK_FALSE(debugger.model.gaps().empty());
    CHECK(debugger.model.totals().balanced());
    CHECK(eventually([&] { return game.bus.drain(), debugger.read(), debugger.model.queue().known; }));
}

TEST_CASE("a bus that dies before its server ends the link as a quit") {
    const Scratch scratch;
    std::optional<Bus> bus{std::in_place};
    const Server server{*bus};
    Debugger debugger{server.endpoint().value()};
    REQUIRE(eventually([&] { return bus->drain(), debugger.read(), debugger.model.revision() > 0; }));
    bus.reset();
    CHECK(debugger.read_to_end() == LinkState::quit);
    CHECK(debugger.model.ended());
}

#ifndef _WIN32
TEST_CASE("signal handlers and the signal mask stay as they were") {
    const auto signals = [] {
        sigset_t mask;
        pthread_sigmask(SIG_BLOCK, nullptr, &mask);
        std::vector<std::pair<void (*)(int), int>> state;
        for (int number = 1; number < 32; ++number) {
            struct sigaction action{};
            sigaction(number, nullptr, &action);
            state.emplace_back(action.sa_handler, sigismember(&mask, number));
        }
        return state;
    };
    const Scratch scratch;
    const auto before = signals();
    Game game;
    const Recorder recorder{game.bus, scratch / "run.evs"};
    Debugger debugger{game.endpoint()};
    REQUIRE(debugger.attach(game));
    CHECK((signals() == before));
}

TEST_CASE("a folder that others can change gets no token") {
    const Scratch scratch;
    std::filesystem::create_directory(scratch / "games");
    std::filesystem::permissions(scratch / "games", std::filesystem::perms::all);
    const Game game{{.on_error = [](const LinkError&) {}}};
    CHECK(contains(game.server->error(), "only this user can change"));
    CHECK(std::filesystem::is_empty(scratch / "games"));
}
#endif
