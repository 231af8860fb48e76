#include "fixture.hpp"

#include <optional>
#include <stdexcept>

using namespace evscope;
using namespace evscope::test;

namespace {

/// Runs `scenario` with a function that delivers one event: once by send, and once by post and drain.
template <class Scenario> void by_send_and_by_drain(Scenario scenario) {
    for (const bool queued : {false, true}) {
        CAPTURE(queued);
        Bus bus;
        const auto tick = bus.category("tick");
        scenario(tick, [&] {
            if (queued) {
                tick.post();
                bus.drain();
            } else {
                tick.send();
            }
        });
    }
}

} // namespace

TEST_CASE("a removed handler is skipped and an added one starts with the next event") {
    by_send_and_by_drain([](const Category<void>& tick, auto deliver) {
        std::string calls;
        Subscription b;
        Subscription d;
        const Subscription a = tick.subscribe("a", [&] {
            calls += 'a';
            if (b.active()) {
                b.reset();
                d = tick.subscribe("d", [&] { calls += 'd'; });
            }
        });
        b = tick.subscribe("b", [&] { calls += 'b'; });
        const Subscription c = tick.subscribe("c", [&] { calls += 'c'; });
        deliver();
        deliver();
        CHECK(calls == "acacd");
    });
}

TEST_CASE("a handler that drops its own subscription keeps its captures until it returns") {
    by_send_and_by_drain([](const Category<void>& tick, auto deliver) {
        auto text = std::make_shared<std::string>("a capture that lives on the heap");
        const std::weak_ptr<std::string> watch = text;
        std::string seen;
        Subscription self;
        self = tick.subscribe("self", [&, text = std::move(text)] {
            self.reset();
            seen = *text;
        });
        deliver();
        CHECK(seen == "a capture that lives on the heap");
        CHECK(watch.expired());
    });
}

TEST_CASE("an idle handler is released at once and its captures may unsubscribe") {
    Bus bus;
    const auto tick = bus.category("tick");
    const auto other = bus.category("other");
    int calls = 0;
    auto inner = std::make_shared<Subscription>(tick.subscribe("inner", [&] { ++calls; }));
    const std::weak_ptr<Subscription> watch = inner;
    Subscription outer = tick.subscribe("outer", [inner = std::move(inner)] {});
    const Subscription remover = other.subscribe("remover", [&] {
        outer.reset();
        CHECK(watch.expired());
    });
    other.post();
    tick.post();
    CHECK(bus.drain().unheard == 1);
    CHECK(calls == 0);
}

TEST_CASE("after a throw the other handlers run and the first exception leaves") {
    by_send_and_by_drain([](const Category<void>& tick, auto deliver) {
        int calls = 0;
        const Subscription all[] = {tick.subscribe("first", [] { throw std::runtime_error{"first"}; }),
                                    tick.subscribe("second", [] { throw std::logic_error{"second"}; }),
                                    tick.subscribe("count", [&] { ++calls; })};
        CHECK_THROWS_WITH_AS(deliver(), "first", std::runtime_error);
        CHECK_THROWS_WITH_AS(deliver(), "first", std::runtime_error);
        CHECK(calls == 2);
    });
}

TEST_CASE("a nested drain and a send nested too deep are refused and reported") {
    Errors errors;
    Bus bus{errors.options()};
    const auto tick = bus.category("tick");
    std::size_t depth = 0;
    const Subscription recurse = tick.subscribe("recurse", [&] {
        if (++depth == 1) {
            CHECK(bus.drain().stopped == StopReason::refused);
        }
        tick.send();
    });
    tick.send();
    CHECK(depth == max_send_depth);
    CHECK(errors.kinds == std::vector{ErrorKind::nested_drain, ErrorKind::send_too_deep});
}

TEST_CASE("one-shot subscriptions and member functions and owners") {
    struct Turret {
        int damage = 0;
        int pings = 0;
        void on_damage(int amount) { damage += amount; }
        void on_ping() { ++pings; }
    } turret;
    Bus bus;
    const auto damage = bus.category<int>("damage");
    Ints first;
    const Subscription once = collect(damage, first, {.once = true});
    damage.subscribe("turret", &turret, &Turret::on_damage, {.owner = {0, "turret"}}).detach();
    const Subscription pings = damage.subscribe("pings", &turret, &Turret::on_ping, {.owner = {0, "turret"}});
    damage.send(3);
    damage.send(4);
    CHECK(bus.unsubscribe(OwnerId{0}) == 2);
    damage.send(5);
    CHECK(first == Ints{3});
    CHECK(turret.damage == 7);
    CHECK(turret.pings == 2);
    CHECK_FALSE(once.active());
    CHECK_FALSE(pings.active());
}

TEST_CASE("a wildcard covers what is below its name now and later") {
    Bus bus;
    const auto damage = bus.category<int>("combat.damage");
    Texts seen;
    const Subscription wildcard =
        bus.subscribe("combat.*", "log", [&](const Message& message) { seen.emplace_back(message.category()); });
    damage.send(1);
    bus.category("combat").send();
    bus.category("combative.x").send();
    bus.category("combat.melee.hit").send();
    bus.publish("hello", "combat.chat");
    CHECK(seen == Texts{"combat.damage", "combat.melee.hit", "combat.chat"});
}

TEST_CASE("bus and handles may be destroyed in any order") {
    std::array order{0, 1, 2, 3, 4, 5};
    do {
        int living = 0;
        std::optional<Bus> bus{std::in_place};
        std::optional category = bus->category<Counted>("counted");
        std::optional subscription = category->subscribe("held", [held = Counted{living}] {});
        std::optional timer = category->post_after(Frames{5}, Counted{living});
        std::optional<Mailbox> mailbox{"mailbox"};
        std::optional<Producer> producer{*bus};
        bus->subscribe(*mailbox, "counted");
        category->send(Counted{living});
        category->post(Counted{living});
        producer->post(*category, Counted{living});
        const std::function<void()> destroyers[] = {[&] { bus.reset(); },          [&] { category.reset(); },
                                                    [&] { subscription.reset(); }, [&] { timer.reset(); },
                                                    [&] { mailbox.reset(); },      [&] { producer.reset(); }};
        for (const int which : order) {
            destroyers[which]();
            if (category && !bus) {
                REQUIRE(category->post(Counted{living}) == PostResult::full);
                REQUIRE_FALSE(category->post_after(Frames{1}, Counted{living}).pending());
                category->send(Counted{living});
            }
        }
        REQUIRE(living == 0);
    } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("a handler may destroy the bus and every handle") {
    struct Level {
        Bus bus;
        Category<int> quit = bus.category<int>("quit");
        std::vector<Subscription> subscriptions;
    };
    for (const int variant : {0, 1, 2, 3}) {
        auto level = std::make_unique<Level>();
        int calls = 0;
        for (int handlers = 0; handlers <= variant / 2; ++handlers) {
            level->subscriptions.push_back(level->quit.subscribe("quit", [&](const int& code) {
                level.reset();
                calls += code;
            }));
        }
        level->quit.post(1);
        level->quit.post(1);
        if (variant % 2 == 0) {
            level->bus.drain();
        } else {
            level->quit.send(1);
        }
        CHECK(calls == 1);
    }
}
