#include "fixture.hpp"

#include <cmath>

using namespace evscope;
using namespace evscope::test;

TEST_CASE("each message reaches the right two mailboxes and leaving works in any order") {
    std::array order{0, 1, 2, 3};
    do {
        Bus bus;
        Mailbox a{"a"};
        Mailbox b{"b"};
        Mailbox c{"c"};
        bus.subscribe(a);
        bus.subscribe(b, "default");
        bus.subscribe(b, "switches");
        bus.subscribe(b, "switches");
        bus.subscribe(c, "switches");
        std::array left{false, false, false, false};
        const std::function<void()> leave[] = {[&] { bus.unsubscribe(a, ""); }, [&] { bus.unsubscribe(b, "switches"); },
                                               [&] { bus.unsubscribe(b); }, [&] { bus.unsubscribe(c); }};
        for (const int step : order) {
            bus.publish("loaded");
            bus.publish("red", "switches");
            bus.publish("lost", "nowhere");
            leave[step]();
            REQUIRE(read(a) == (left[0] ? Texts{} : Texts{"loaded"}));
            REQUIRE(read(b) == (left[2] ? Texts{} : left[1] ? Texts{"loaded"} : Texts{"loaded", "red"}));
            REQUIRE(read(c) == (left[3] ? Texts{} : Texts{"red"}));
            left[step] = true;
        }
        bus.publish("late");
        bus.publish("late", "switches");
        REQUIRE(a.size() + b.size() + c.size() == 0);
    } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("a message keeps its arguments and a copy outlives mailbox and bus") {
    enum class Colour { red = 2 };
    Message kept;
    {
        Bus bus;
        Mailbox guard{"guard"};
        bus.subscribe(guard, "switches");
        bus.publish(std::string{"switch on"}, "switches", -3, std::string(100, 's'), 2.5, true, Colour::red, 1e300,
                    NAN);
        kept = *guard.get().begin();
    }
    CHECK(kept.text() == "switch on");
    CHECK(kept.category() == "switches");
    CHECK(kept.payload<int>() == nullptr);
    const auto args = kept.args();
    REQUIRE(args.size() == 7);
    CHECK(args[0].as_int() == -3);
    CHECK(args[0].as_double() == -3.0);
    CHECK(args[1].as_string() == std::string(100, 's'));
    CHECK(args[2].as_double() == 2.5);
    CHECK(args[3].as_bool());
    CHECK(args[4].as_int() == 2);
    CHECK(args[5].as_int() == INT64_MAX);
    CHECK(args[6].as_int() == 0);
}

TEST_CASE("get covers what was there when it began and a break leaves the rest") {
    Mailbox notes;
    for (const char* const text : {"1", "2", "3"}) {
        notes.post(text);
    }
    CHECK(notes.get().size() == 3);
    for (const Message& message : notes.get()) {
        CHECK(message.text() == "1");
        CHECK(message.category() == "default");
        break;
    }
    Texts seen;
    for (const Message& message : notes.get()) {
        for (int i = 0; i < 10; ++i) {
            notes.post("again");
        }
        seen.emplace_back(message.text());
    }
    CHECK(seen == Texts{"2", "3"});
    CHECK(read(notes).size() == 20);
    CHECK(read(notes).empty());
}

TEST_CASE("a mailbox may be read again or destroyed or moved while it is being read") {
    Bus bus;
    auto mailbox = std::make_unique<Mailbox>();
    bus.subscribe(*mailbox);
    bus.publish("1");
    bus.publish("2");
    Texts seen;
    for (const Message& message : mailbox->get()) {
        Mailbox moved = std::move(*mailbox);
        mailbox.reset();
        CHECK(read(moved) == Texts{"2"});
        seen.emplace_back(message.text());
    }
    CHECK(seen == Texts{"1"});
}

TEST_CASE("typed and queued untyped messages reach a mailbox once however many patterns cover them") {
    Bus bus;
    const auto damage = bus.category<int>("combat.damage");
    Ints handled;
    const Subscription typed = collect(damage, handled);
    Mailbox mailbox;
    bus.subscribe(mailbox, "combat.*");
    bus.subscribe(mailbox, "combat.damage");
    bus.subscribe(mailbox, "*");
    damage.post(7);
    CHECK(bus.post("ouch", "combat.damage", 1) == PostResult::queued);
    CHECK(mailbox.empty());
    bus.drain();
    Mail mail = mailbox.get();
    const std::vector<Message> messages(mail.begin(), mail.end());
    REQUIRE(messages.size() == 2);
    CHECK(*messages[0].payload<int>() == 7);
    CHECK(messages[0].payload<float>() == nullptr);
    CHECK(messages[1].text() == "ouch");
    CHECK(handled == Ints{7});
}

TEST_CASE("a full mailbox refuses or drops its oldest and says so") {
    Errors errors;
    Bus bus{errors.options()};
    Mailbox refusing{"refusing", {.capacity = 2}};
    Mailbox dropping{"dropping", {.capacity = 2, .overflow = Overflow::drop_oldest}};
    bus.subscribe(refusing);
    bus.subscribe(dropping);
    for (const char* const text : {"1", "2", "3"}) {
        bus.publish(text);
    }
    CHECK(errors.count(ErrorKind::full) == 2);
    CHECK(refusing.post("4") == PostResult::full);
    CHECK(refusing.dropped() == 2);
    bus.shrink();
    CHECK(read(refusing) == Texts{"1", "2"});
    CHECK(read(dropping) == Texts{"2", "3"});
}
