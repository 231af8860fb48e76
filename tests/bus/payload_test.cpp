#include "fixture.hpp"

using namespace evscope;
using namespace evscope::test;

namespace {
struct Hit {
    int damage;
};
} // namespace

/// Asks for the category with another file's private `Hit`, of the same size.
bool declare_other_hit(Bus& bus, std::string_view name);

TEST_CASE("two files' private types of one name differ") {
    Errors errors;
    Bus bus{errors.options()};
    CHECK(bus.category<Hit>("hit"));
    CHECK(bus.category<Hit>("hit"));
    CHECK_FALSE(declare_other_hit(bus, "hit"));
    CHECK(errors.count(ErrorKind::type_mismatch) == 1);
}

TEST_CASE("three subscribers each get the whole of a temporary text of any length") {
    Bus bus;
    const auto owned = bus.category<std::string>("owned");
    const auto viewed = bus.category<std::string_view>("viewed");
    Texts seen;
    for (int i = 0; i < 3; ++i) {
        owned.subscribe("owned", [&](const std::string& text) { seen.push_back(text); }).detach();
        viewed.subscribe("viewed", [&](std::string_view text) { seen.emplace_back(text); }).detach();
    }
    for (const std::size_t length : {0, 1, 8, 1000, 1024, 1025, 70'000, 3'000'000}) {
        owned.post(std::string(length, 'x'));
        viewed.post(std::string(length, 'x'));
        bus.drain();
        CHECK(std::exchange(seen, {}) == Texts(6, std::string(length, 'x')));
    }
}

TEST_CASE("a payload is destroyed once however it ends") {
    int living = 0;
    Errors errors;
    Bus bus{errors.options({.capacity = 3})};
    const auto counted = bus.category<Counted>("counted");
    counted.post_latest(1, Counted{living});
    counted.post_latest(1, Counted{living});
    counted.post_merged(1, Counted{living}, [](Counted&, const Counted&) {});
    CHECK(living == 1);
    counted.post(Counted{living});
    counted.post(Counted{living});
    CHECK(counted.post(Counted{living}) == PostResult::full);
    counted.post_after(Frames{1}, Counted{living}).cancel();
    CHECK(living == 3);
    CHECK(bus.drain().unheard == 3);
    CHECK(living == 0);
    counted.post(Counted{living});
    CHECK(counted.clear() == 1);
    CHECK(living == 0);
}

TEST_CASE_TEMPLATE("payloads keep their alignment and contents", Size, std::integral_constant<std::size_t, 1>,
                   std::integral_constant<std::size_t, 16>, std::integral_constant<std::size_t, 64>,
                   std::integral_constant<std::size_t, 4096>) {
    struct alignas(Size::value) Block {
        std::array<unsigned char, 3 * Size::value> bytes;
    };
    Bus bus;
    const auto blocks = bus.category<Block>("blocks");
    int good = 0;
    const Subscription check = blocks.subscribe("check", [&](const Block& block) {
        const bool aligned = reinterpret_cast<std::uintptr_t>(&block) % Size::value == 0;
        good += aligned && std::ranges::count(block.bytes, good) == std::ssize(block.bytes) ? 1 : 0;
    });
    for (unsigned char fill = 0; fill < 10; ++fill) {
        Block block{};
        block.bytes.fill(fill);
        blocks.post(block);
    }
    bus.drain();
    CHECK(good == 10);
}

TEST_CASE("a payload that only claims to be copyable can be posted and mailed") {
    struct Loot {
        std::vector<std::unique_ptr<int>> items;
    };
    Bus bus;
    const auto loot = bus.category<Loot>("loot");
    Mailbox bag;
    bus.subscribe(bag, "loot");
    Loot drop;
    drop.items.push_back(std::make_unique<int>(7));
    loot.post(std::move(drop));
    bus.drain();
    CHECK(*bag.get().begin()->payload<Loot>()->items.at(0) == 7);
}

TEST_CASE("an uncopyable lvalue reaches handlers and its loss to a mailbox is reported") {
    int living = 0;
    Errors errors;
    Bus bus{errors.options()};
    const auto counted = bus.category<Counted>("counted");
    Mailbox mailbox;
    bus.subscribe(mailbox, "counted");
    int seen = 0;
    const Subscription handler = counted.subscribe("handler", [&](const Counted& event) { seen = event.value; });
    const Counted event{living, 5};
    counted.send(event);
    CHECK(seen == 5);
    CHECK(mailbox.get().begin()->payload<Counted>() == nullptr);
    CHECK(errors.count(ErrorKind::payload_lost) == 1);
    CHECK(living == 1);
}
