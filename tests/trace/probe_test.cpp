#include "stream.hpp"

#include <optional>
#include <thread>

using namespace evscope;
using evscope::test::Stream;

TEST_CASE("a post's record names its site and owner and cause and outcome") {
    Bus bus{{.name = "game", .max_per_frame = 1, .on_error = [](const Error&) {}}};
    Stream stream{bus};
    const auto hit = bus.category<int>("hit", {.limit = 1});
    const auto sound = bus.category("sound");
    const Subscription play = hit.subscribe("play", [&] { sound.send(); });
    const std::uint32_t line = __LINE__ + 1;
    hit.post_latest(9, 1, {7, "drone"});
    hit.post_latest(9, 2);
    hit.post(3);
    hit.post_after(Frames{3}, 4).cancel();
    bus.drain();

    const Batch& all = stream.read();
    CHECK(all.source->name == "game");
    REQUIRE(all.posts.size() == 5);
    CHECK(all.posts[0].method == Method::post_latest);
    CHECK(all.posts[0].key == 9);
    CHECK(all.owners == std::vector<OwnerRecord>{{OwnerId{7}, "drone"}});
    CHECK(all.sites.at(raw(all.posts[0].site) - 1).line == line);
    CHECK(all.posts[4].cause == all.posts[0].id);
    CHECK(all.posts[4].phase == 1);
    CHECK(all.fates == std::vector<FateRecord>{{all.posts[1].id, Outcome::coalesced, all.posts[0].id},
                                               {all.posts[2].id, Outcome::refused},
                                               {all.posts[3].id, Outcome::cancelled}});
    REQUIRE(all.dispatches.size() == 2);
    CHECK(all.dispatches[1].depth == 1);
    CHECK(all.dispatches[1].outcome == Outcome::unheard);
    CHECK(all.calls.size() == 1);
    CHECK(all.notices.size() == 1);
    CHECK(stream.totals[hit.id()] ==
          CountRecord{.posted = 3, .dispatched = 1, .coalesced = 1, .dropped = 1, .cancelled = 1});
}

TEST_CASE("a handler that throws is recorded and the frame still ends") {
    for (const int handlers : {1, 2}) {
        Bus bus;
        Stream stream{bus};
        const auto tick = bus.category("tick");
        for (int count = 0; count < handlers; ++count) {
            tick.subscribe("thrower", [] { throw 1; }).detach();
        }
        tick.post();
        CHECK_THROWS_AS(bus.drain(), int);
        tick.post();
        const Batch& all = stream.read();
        CHECK(all.dispatches.at(0).outcome == Outcome::threw);
        CHECK(std::ssize(all.calls) == handlers);
        CHECK(all.posts.at(1).cause == EventId::none);
        CHECK(stream.drains.at(0).stopped == StopReason::exception);
    }
}

TEST_CASE("a late observer starts from the backlog with true waits") {
    Bus bus{{.max_per_frame = 1}};
    const auto numbers = bus.category<int>("numbers");
    const Subscription subscription = numbers.subscribe("early", [] {});
    for (int frame = 0; frame < 6; ++frame) {
        for (int count = 0; count < (frame % 2 == 0 ? 3 : 0); ++count) {
            numbers.post(frame);
        }
        bus.drain();
    }
    for (int attempt = 0; attempt < 100; ++attempt) {
        Stream stream{bus};
        const Batch& all = stream.read();
        REQUIRE(all.subscribers.at(0).name == "early");
        REQUIRE(all.backlog.size() == 3);
        REQUIRE(all.backlog[2].posted == FrameId{4});
    }
    Stream stream{bus};
    bus.drain();
    stream.read();
    CHECK(stream.totals[numbers.id()].wait_total == 2);
    CHECK(stream.drains.at(0).oldest_wait == Frames{3});
}

TEST_CASE("a stalled observer gets a gap with exact counts while another loses nothing") {
    constexpr std::uint64_t frames = 4000;
    Bus bus{{.max_per_frame = 9}};
    const auto numbers = bus.category<int>("numbers");
    Stream stalled{bus, {.buffer_bytes = 10'000}};
    Stream keen{bus};
    Stream counting{bus, {.level = Level::counters}};
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
        for (int count = 0; count < 10; ++count) {
            numbers.post(count);
        }
        bus.drain();
        keen.read();
        if (frame > frames - 10) {
            stalled.read();
        }
    }
    counting.read();
    CHECK(keen.all.posts.size() == 10 * frames);
    CHECK(keen.gaps + counting.gaps + counting.all.posts.size() == 0);
    CHECK(stalled.gaps > 0);
    CHECK(stalled.drains.size() < frames);
    CHECK(stalled.frames == frames);
    CHECK(stalled.snapshots == 2);
    CHECK(stalled.all.posts.back() == keen.all.posts.back());
    CHECK(stalled.totals == keen.totals);
    CHECK(counting.totals == keen.totals);
}

TEST_CASE("the counters level counts every call and times a sample") {
    Bus bus{{.max_per_frame = 10'000}};
    const auto tick = bus.category("tick");
    const Subscription subscription = tick.subscribe("count", [] {});
    Stream stream{bus, {.level = Level::counters}};
    for (int count = 0; count < 10'000; ++count) {
        tick.post();
    }
    bus.drain();
    const Batch& all = stream.read();
    CHECK(all.call_counts.at(0).calls == 10'000);
    CHECK(all.calls.size() > 10);
    CHECK(all.calls.size() < 200);
    CHECK(stream.totals[tick.id()].dispatched == 10'000);
}

TEST_CASE("a worker's long runs of posts keep their order, owners and call sites") {
    constexpr int posts = 5000;
    Bus bus{{.max_per_frame = posts}};
    const auto numbers = bus.category<int>("numbers");
    int in_order = 0;
    const Subscription subscription =
        numbers.subscribe("count", [&](int number) { in_order += number == in_order ? 1 : 0; });
    const std::array sites{std::source_location::current(),
                           // On a line of its own.
                           std::source_location::current()};
    const auto site_of = [](int number) { return number / 700 % 2; };
    const auto owner_of = [](int number) { return static_cast<OwnerId>(number / 300); };
    const auto post_all = [&] {
        in_order = 0;
        std::thread{[&] {
            Producer producer{bus, 1000};
            for (int number = 0; number < posts; ++number) {
                if (number < posts / 2) {
                    numbers.post(number, {owner_of(number)}, sites[site_of(number)]);
                } else {
                    producer.post(numbers, number, {owner_of(number)}, sites[site_of(number)]);
                }
            }
        }}.join();
        bus.drain();
        CHECK(in_order == posts);
    };
    post_all();
    Stream stream{bus};
    post_all();
    const Batch& all = stream.read();
    REQUIRE(all.posts.size() == posts);
    for (int number = 0; number < posts; ++number) {
        REQUIRE(all.posts[number].owner == owner_of(number));
        REQUIRE(all.sites.at(raw(all.posts[number].site) - 1).line == sites[site_of(number)].line());
    }
}

TEST_CASE("a mailbox's reads and drops and end are recorded") {
    Bus bus{{.on_error = [](const Error&) {}}};
    Stream stream{bus};
    std::optional<Mailbox> guard{std::in_place, "guard", MailboxOptions{.capacity = 2}};
    bus.subscribe(*guard);
    for (int count = 0; count < 3; ++count) {
        bus.publish("text");
    }
    CHECK(guard->get().begin()->text() == "text");
    const Batch& all = stream.read();
    CHECK(all.mailboxes.back() == MailboxRecord{MailboxId{1}, "guard", 2, 3, 1, 1, 1, all.posts[1].id});
    guard.reset();
    CHECK_FALSE(stream.read().mailboxes.back().alive);
    CHECK_FALSE(all.subscribers.back().active);
}

TEST_CASE("mailboxes may die with an observed bus inside a handler or with a handler's captures") {
    for (const bool inside_a_handler : {false, true}) {
        auto bus = std::make_unique<Bus>();
        Stream stream{*bus};
        auto outside = std::make_unique<Mailbox>();
        const auto quit = bus->category("quit");
        {
            const auto captured = std::make_shared<Mailbox>();
            bus->category("idle").subscribe("owner", [captured] {}).detach();
            bus->subscribe(*captured);
            bus->subscribe(*outside);
        }
        const auto destroy = [&] {
            bus.reset();
            outside.reset();
        };
        const Subscription subscription = quit.subscribe("quit", destroy);
        quit.post();
        inside_a_handler ? static_cast<void>(bus->drain()) : destroy();
        CHECK(stream.read().last);
    }
}

TEST_CASE("probes come and go on another thread and may outlive the bus") {
    std::optional<Bus> bus{std::in_place};
    const auto numbers = bus->category<int>("numbers");
    Stream survivor{*bus};
    std::atomic<bool> done = false;
    std::thread observer{[&] {
        for (int attempt = 0; attempt < 20; ++attempt) {
            Stream stream{*bus};
            stream.probe.submit(command::SetMaxPerFrame{5});
            numbers.post(attempt);
            while (stream.drains.empty() || stream.drains.back().cap != 5) {
                stream.read();
                std::this_thread::yield();
            }
        }
        done = true;
    }};
    while (!done) {
        bus->drain();
        survivor.read();
        std::this_thread::yield();
    }
    observer.join();
    bus.reset();
    CHECK(survivor.read().last);
    CHECK(survivor.totals[CategoryId{}].posted == 20);
    CHECK(survivor.all.posts.at(0).thread != ThreadId::bus);
}
