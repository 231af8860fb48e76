#include "fixture.hpp"

#include <numeric>
#include <optional>
#include <thread>

using namespace evscope;
using namespace evscope::test;

namespace {

template <class Work> void on_another_thread(Work work) {
    std::thread{work}.join();
}

} // namespace

TEST_CASE("2000 short threads post once each and arrive in happens-before order") {
    Bus bus{{.max_per_frame = 10'000}};
    const auto numbers = bus.category<int>("numbers");
    Ints seen;
    const Subscription subscription = collect(numbers, seen);
    Ints expected(3000);
    std::iota(expected.begin(), expected.end(), 0);
    for (const int number : expected) {
        if (number % 3 == 2) {
            numbers.post(number);
        } else {
            on_another_thread([&] { numbers.post(number); });
        }
    }
    bus.drain();
    CHECK(seen == expected);
}

TEST_CASE("posts and producers on several threads keep each thread's order while the bus drains") {
    struct Step {
        int worker;
        int number;
    };
    constexpr int workers = 4;
    constexpr int steps = 20'000;
    Bus bus{{.max_per_frame = 500}};
    const auto plain = bus.category<Step>("plain");
    const auto boxed = bus.category<std::unique_ptr<Step>>("boxed");
    std::array<int, workers> next{};
    int in_order = 0;
    const auto check = [&](const Step& step) { in_order += step.number == next[step.worker]++ ? 1 : 0; };
    const Subscription both[] = {plain.subscribe("plain", check),
                                 boxed.subscribe("boxed", [&](const auto& step) { check(*step); })};
    std::vector<std::thread> threads;
    for (int worker = 0; worker < workers; ++worker) {
        threads.emplace_back([&, worker] {
            Producer producer{bus, 100};
            const auto post = [&](const auto& category, auto payload) {
                if (worker % 2 == 0) {
                    producer.post(category, std::move(payload));
                } else {
                    category.post(std::move(payload));
                }
            };
            for (int number = 0; number < steps; ++number) {
                number % 5 == 0 ? post(boxed, std::make_unique<Step>(Step{worker, number}))
                                : post(plain, Step{worker, number});
            }
        });
    }
    for (std::size_t handled = 0; handled < std::size_t{workers} * steps;) {
        handled += bus.drain().dispatched;
    }
    std::ranges::for_each(threads, &std::thread::join);
    CHECK(in_order == workers * steps);
}

TEST_CASE("every variant of post works from another thread") {
    Bus bus;
    const auto numbers = bus.category<int>("numbers");
    const auto lines = bus.category<std::string_view>("lines");
    Ints seen;
    const Subscription subscription = collect(numbers, seen);
    Mailbox mailbox;
    bus.subscribe(mailbox, "*");
    Timer from_here = numbers.post_after(Frames{0}, -1);
    on_another_thread([&] {
        numbers.post_latest(1, 1);
        numbers.post_latest(1, 2);
        numbers.post_merged(
            1, 3, [factor = std::make_shared<int>(10)](int& pending, int next) { pending += *factor * next; });
        numbers.post_after(Frames{0}, 4);
        CHECK(numbers.post_after(Frames{0}, -2).cancel());
        CHECK(from_here.cancel());
        lines.post(std::string(2000, 'x'), {7, "an owner"});
        bus.post("untyped", "brand.new");
    });
    bus.drain();
    CHECK(seen == Ints{32, 4});
    CHECK(read(mailbox) == Texts{"", std::string(2000, 'x'), "untyped", ""});
}

TEST_CASE("capacity and limits hold across threads with exact counts") {
    Errors errors;
    Bus bus{errors.options({.capacity = 6})};
    const auto numbers = bus.category<int>("numbers");
    const auto limited = bus.category<int>("limited", {.limit = 2});
    Ints seen;
    const Subscription both[] = {collect(numbers, seen), collect(limited, seen)};
    numbers.post_latest(1, 0);
    limited.post(1);
    on_another_thread([&] {
        CHECK(limited.post(2) == PostResult::queued);
        CHECK(limited.post(-1) == PostResult::full);
        CHECK(numbers.post(3) == PostResult::queued);
        Producer producer{bus};
        for (const int number : {4, 5, -1}) {
            producer.post(numbers, number);
        }
        CHECK(producer.flush() == PostResult::full);
        CHECK(numbers.post(-1) == PostResult::full);
        CHECK(bus.post("no room", "numbers") == PostResult::full);
        for (int update = 0; update <= 100; ++update) {
            numbers.post_latest(1, update);
        }
    });
    bus.drain();
    CHECK(seen == Ints{100, 1, 2, 3, 4, 5});
    CHECK(numbers.dropped() == 3);
    CHECK(limited.dropped() == 1);
    CHECK(errors.count(ErrorKind::full) >= 2);
}

TEST_CASE("the bus may die while a thread is posting to it") {
    auto bus = std::make_unique<Bus>(BusOptions{.on_error = [](const Error&) {}});
    const auto payload = std::make_shared<int>();
    std::atomic<bool> started = false;
    std::atomic<bool> gone = false;
    std::thread worker{[&, category = bus->category<std::shared_ptr<int>>("shared")] {
        while (!gone) {
            category.post(payload);
            category.post_after(Frames{1}, payload).cancel();
            started = true;
        }
        CHECK(category.post(payload) == PostResult::full);
    }};
    while (!started) {
        std::this_thread::yield();
    }
    bus.reset();
    gone = true;
    worker.join();
    CHECK(payload.use_count() == 1);
}

TEST_CASE("calls that belong to the bus's thread are reported elsewhere until it is handed over") {
    Errors errors;
    Bus bus{errors.options()};
    const auto numbers = bus.category<int>("numbers");
    Ints seen;
    const Subscription kept = collect(numbers, seen);
    Subscription dropped = collect(numbers, seen);
    std::optional<Mailbox> mailbox{"mailbox"};
    bus.subscribe(*mailbox, "numbers");
    numbers.post(1);
    on_another_thread([&] {
        numbers.send(2);
        bus.publish("text");
        bus.set_max_per_frame(0);
        CHECK(bus.drain().stopped == StopReason::refused);
        CHECK_FALSE(bus.category("new"));
        CHECK_FALSE(collect(numbers, seen).active());
        CHECK(mailbox->get().empty());
        mailbox.reset();
        dropped.reset();
        CHECK(errors.count(ErrorKind::wrong_thread) == 9);
        CHECK(errors.mention("move_to_this_thread"));

        bus.move_to_this_thread();
        numbers.post(3);
        bus.drain();
    });
    bus.move_to_this_thread();
    CHECK(seen == Ints{1, 3});
}

TEST_CASE("a payload's move and destructor may post from another thread since no lock is held") {
    struct Chatty {
        const Category<void>& echo;
        explicit Chatty(const Category<void>& category) : echo{category} {}
        Chatty(Chatty&& other) noexcept : echo{other.echo} { echo.post(); }
        ~Chatty() { echo.post(); }
    };
    Errors errors;
    Bus bus{errors.options({.max_per_frame = 1000})};
    const auto echo = bus.category("echo");
    const auto chatty = bus.category<Chatty>("chatty", {.limit = 1});
    on_another_thread([&] {
        CHECK(chatty.post(Chatty{echo}) == PostResult::queued);
        CHECK(chatty.post(Chatty{echo}) == PostResult::full);
    });
    CHECK(bus.drain().dispatched == 7);
}
