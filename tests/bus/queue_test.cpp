#include "fixture.hpp"

#include <evscope/scheduler.hpp>

#include <numeric>

using namespace evscope;
using namespace evscope::test;
using namespace std::chrono_literals;

TEST_CASE("45 events at the default cap drain as 20 then 20 then 5") {
    Bus bus;
    const auto numbers = bus.category<int>("numbers");
    Ints seen;
    const Subscription subscription = collect(numbers, seen);
    Ints sent(45);
    std::iota(sent.begin(), sent.end(), 0);
    for (const int number : sent) {
        CHECK(numbers.post(number) == PostResult::queued);
    }
    CHECK(seen.empty());

    const DrainStats first = bus.drain();
    CHECK(first.dispatched == 20);
    CHECK(first.remaining == 25);
    CHECK(first.stopped == StopReason::cap);
    CHECK(bus.drain().dispatched == 20);
    const DrainStats last = bus.drain();
    CHECK(last.dispatched == 5);
    CHECK(last.stopped == StopReason::empty);
    CHECK(seen == sent);
}

TEST_CASE("a cap of 0 holds the queue and a negative one is refused") {
    Errors errors;
    Bus bus{errors.options({.max_per_frame = 0})};
    bus.category("tick").post();
    CHECK(bus.drain().dispatched == 0);
    bus.set_max_per_frame(-1);
    CHECK(bus.max_per_frame() == 0);
    CHECK(errors.mention("max_per_frame must be from 0"));
    bus.set_max_per_frame(1);
    const DrainStats stats = bus.drain();
    CHECK(stats.dispatched == 1);
    CHECK(stats.unheard == 1);
}

TEST_CASE("a handler that reposts itself cannot freeze a frame") {
    Bus bus;
    const auto tick = bus.category("tick");
    const Subscription again = tick.subscribe("again", [&] { tick.post(); });
    tick.post();
    CHECK(bus.drain().dispatched == 20);
    CHECK(bus.depth() == 1);
}

TEST_CASE("a payload stays intact while its handler posts 10000 more") {
    Bus bus;
    const auto lines = bus.category<std::string_view>("lines");
    Texts seen;
    const Subscription flood = lines.subscribe("flood", [&](std::string_view line) {
        for (int i = 0; i < 10'000 && seen.empty(); ++i) {
            lines.post("filler");
        }
        seen.emplace_back(line);
    });
    lines.post(std::string{"the first line, which is a temporary"});
    CHECK(bus.drain().dispatched == 20);
    CHECK(seen.front() == "the first line, which is a temporary");
    CHECK(bus.depth() == 10'001 - 20);
}

TEST_CASE("the time budget stops a drain but never before its first event") {
    Duration now{};
    Bus bus{{.time_budget = 1ms, .budget_clock = [&] { return now; }}};
    const auto work = bus.category<Duration>("work");
    const Subscription worker = work.subscribe("worker", [&](Duration cost) { now += cost; });
    for (const Duration cost : {5000us, 400us, 400us, 400us, 400us}) {
        work.post(cost);
    }
    const DrainStats first = bus.drain();
    CHECK(first.dispatched == 1);
    CHECK(first.stopped == StopReason::budget);
    CHECK(bus.drain().dispatched == 3);
    CHECK(bus.drain().stopped == StopReason::empty);
}

TEST_CASE("a higher priority goes first even when a handler posts it") {
    Bus bus;
    const auto low = bus.category<int>("low", {.priority = Priority::low});
    const auto normal = bus.category<int>("normal");
    const auto high = bus.category<int>("high", {.priority = Priority::high});
    Ints seen;
    const Subscription all[] = {collect(low, seen), collect(normal, seen), collect(high, seen),
                                normal.subscribe("urgent", [&](int value) { high.post(value * 10); })};
    low.post(1);
    normal.post(2);
    normal.post(3);
    high.post(4);
    bus.drain();
    CHECK(seen == Ints{4, 2, 20, 3, 30, 1});
}

TEST_CASE("every waiting priority is served within the starvation bound") {
    for (const int cap : {1, 2, 20}) {
        Bus bus{{.max_per_frame = cap}};
        std::array<std::uint64_t, priority_count> drains_unserved{};
        std::vector<Category<void>> categories;
        for (const Priority priority : {Priority::high, Priority::normal, Priority::low}) {
            categories.push_back(bus.category(to_string(priority), {.priority = priority}));
            categories.back().subscribe("served", [&, priority] { drains_unserved[raw(priority)] = 0; }).detach();
        }
        for (int frame = 0; frame < 100; ++frame) {
            for (int i = 0; i < 3 * cap; ++i) {
                categories[i % 3].post();
            }
            std::ranges::for_each(drains_unserved, [](std::uint64_t& drains) { ++drains; });
            bus.drain();
            REQUIRE(std::ranges::max(drains_unserved) < Scheduler::starvation_bound.count);
        }
    }
}

TEST_CASE("tuning by name outranks the options of a later declaration") {
    Errors errors;
    Bus bus{errors.options()};
    bus.set_priority("tuned", Priority::high);
    bus.set_limit("tuned", 1);
    const auto plain = bus.category<int>("plain");
    const auto tuned = bus.category<int>("tuned", {.priority = Priority::low, .limit = 9});
    Ints seen;
    const Subscription both[] = {collect(plain, seen), collect(tuned, seen)};
    plain.post(1);
    tuned.post(2);
    CHECK(tuned.post(3) == PostResult::full);
    bus.drain();
    CHECK(seen == Ints{2, 1});
}

TEST_CASE("two entities' health updates both survive around a death") {
    Bus bus;
    const auto health = bus.category<int>("health");
    const auto death = bus.category<int>("death");
    Ints seen;
    const Subscription both[] = {collect(health, seen), collect(death, seen)};
    CHECK(health.post_latest(1, 90) == PostResult::queued);
    death.post(-1);
    CHECK(health.post_latest(2, 50) == PostResult::queued);
    CHECK(health.post_latest(1, 80) == PostResult::coalesced);
    CHECK(health.post_merged(2, 5, [](int& pending, int next) { pending += next; }) == PostResult::coalesced);
    bus.drain();
    CHECK(seen == Ints{80, -1, 55});
}

TEST_CASE("a key starts a new event once dispatch of the old one begins") {
    Bus bus;
    const auto status = bus.category<std::string_view>("status");
    Texts seen;
    const Subscription subscription = status.subscribe("update", [&](std::string_view text) {
        if (seen.empty()) {
            CHECK(status.post_latest(1, "new") == PostResult::queued);
        }
        seen.emplace_back(text);
    });
    status.post_latest(1, "short");
    status.post_latest(1, std::string(5000, 'x'));
    bus.drain();
    CHECK(seen == Texts{std::string(5000, 'x'), "new"});
}

TEST_CASE("post_after lets n drains begin and joins at the start of the next") {
    Bus bus;
    const auto alarm = bus.category<int>("alarm");
    Ints seen;
    const Subscription subscription = collect(alarm, seen);
    Timer late = alarm.post_after(Frames{2}, 2);
    alarm.post_after(Frames{0}, 0);
    Timer cancelled = alarm.post_after(Frames{1}, 1);
    alarm.post_after(Frames{UINT64_MAX}, 9);
    CHECK(cancelled.cancel());
    CHECK_FALSE(cancelled.cancel());
    bus.drain();
    bus.drain();
    CHECK(seen == Ints{0});
    CHECK(late.pending());
    bus.drain();
    CHECK(seen == Ints{0, 2});
    CHECK_FALSE(late.cancel());
}

TEST_CASE("timers follow the game's clock in order of due time") {
    Duration now{};
    Bus bus{{.timer_clock = [&] { return now; }}};
    const auto alarm = bus.category<int>("alarm");
    Ints seen;
    const Subscription subscription = collect(alarm, seen);
    alarm.post_after(2s, 2);
    alarm.post_after(std::chrono::duration<float>{0.5F}, 1);
    alarm.post_after(-1s, 0);
    alarm.post_after(std::chrono::hours::max(), 9);
    bus.drain();
    CHECK(seen == Ints{0});
    now = 2s;
    bus.drain();
    CHECK(seen == Ints{0, 1, 2});
}

TEST_CASE("a full bus refuses and reports once but still coalesces") {
    Errors errors;
    Bus bus{errors.options({.capacity = 3})};
    const auto numbers = bus.category<int>("numbers");
    numbers.post_latest(1, 1);
    numbers.post(2);
    numbers.post(3);
    CHECK(numbers.post(4) == PostResult::full);
    CHECK(numbers.post_latest(2, 5) == PostResult::full);
    CHECK(numbers.post_latest(1, 6) == PostResult::coalesced);
    CHECK(numbers.dropped() == 2);
    CHECK(errors.count(ErrorKind::full) >= 1);
    CHECK(errors.mention("BusOptions::capacity"));
    for (int i = 0; i < 1000; ++i) {
        numbers.post(i);
    }
    CHECK(errors.count(ErrorKind::full) < 100);
}

TEST_CASE("capacity is exact for any mix of priorities") {
    for (const int capacity : {1, 2, 7, 100, 9001}) {
        Errors errors;
        Bus bus{errors.options({.capacity = capacity})};
        const Category<int> categories[] = {bus.category<int>("a", {.priority = Priority::high}),
                                            bus.category<int>("b")};
        int accepted = 0;
        for (int i = 0; i < capacity + 50; ++i) {
            accepted += categories[i % 7 == 0 ? 0 : 1].post(i) == PostResult::queued ? 1 : 0;
        }
        CHECK(accepted == capacity);
    }
}

TEST_CASE("an error callback that posts to the full queue does not recurse") {
    Category<int> other;
    int reports = 0;
    Bus bus{{.capacity = 1, .on_error = [&](const Error&) {
                 ++reports;
                 CHECK(other.post(0) == PostResult::full);
             }}};
    other = bus.category<int>("other");
    const auto first = bus.category<int>("first");
    first.post(1);
    first.post(2);
    CHECK(reports == 1);
    CHECK(first.dropped() == 1);
    CHECK(other.dropped() == 1);
}

TEST_CASE("a category's limit protects a vital event from spam") {
    Errors errors;
    Bus bus{errors.options({.capacity = 10})};
    const auto position = bus.category<int>("position", {.limit = 2, .overflow = Overflow::drop_oldest});
    const auto vital = bus.category<int>("vital");
    Ints seen;
    const Subscription both[] = {collect(position, seen), collect(vital, seen)};
    for (int i = 0; i < 20'000; ++i) {
        REQUIRE(position.post(i) == PostResult::queued);
        if (i == 100) {
            CHECK(vital.post(-1) == PostResult::queued);
        }
    }
    bus.drain();
    CHECK(seen == Ints{-1, 19'998, 19'999});
    CHECK(position.dropped() == 19'998);
    CHECK(errors.mention("CategoryOptions::limit"));
}

TEST_CASE("a second payload type for a name is an error that names both") {
    Errors errors;
    Bus bus{errors.options()};
    CHECK(bus.category<int>("value"));
    const auto wrong = bus.category<float>("value");
    CHECK_FALSE(wrong);
    CHECK(wrong.post(1.F) == PostResult::full);
    CHECK(errors.mention("carries int"));
    CHECK(errors.mention("type float"));
}
