#include "model/watched.hpp"

#include <doctest/doctest.h>
#include <evscope/payload.hpp>

using namespace evscope;

namespace {

FieldType shot_type() {
    const FieldType point{
        "at", FieldKind::structure, 0, {{"x", FieldKind::floating, 4}, {"y", FieldKind::floating, 8}}};
    return {.kind = FieldKind::structure,
            .members = {{"target", FieldKind::signed_integer, 2},
                        {"weapon", FieldKind::unsigned_integer, 1, {}, {{1, "bolt"}, {2, "blast"}}},
                        {"crit", FieldKind::boolean},
                        {"name", FieldKind::text},
                        point,
                        {"tags", FieldKind::list, 0, {{"", FieldKind::any}}}}};
}

FieldType random_type(test::Dice& dice, int depth) {
    FieldType type{"f", static_cast<FieldKind>(dice.below(10)), static_cast<std::uint8_t>(dice.below(10))};
    for (std::uint64_t i = depth < 4 ? dice.below(4) : 0; i > 0; --i) {
        type.members.push_back(random_type(dice, depth + 1));
    }
    return type;
}

struct Hit {
    int target;
    float amount;
    std::string who;
};
EVSCOPE_FIELDS(Hit, target, amount, who);

} // namespace

TEST_CASE("a value goes from text to bytes and back") {
    const std::string text =
        R"(target=-7 weapon=blast crit=true name="a \"b\"\n" at={x=0.1 y=2.5} tags=[1, 2.0, "x", false])";
    const ParsedValue parsed = parse_value(shot_type(), text);
    REQUIRE(parsed.error == "");
    const std::vector<std::byte> bytes = encode_payload(shot_type(), parsed.value);
    CHECK(decode_payload(shot_type(), bytes) == parsed.value);
    CHECK(payload_text(shot_type(), bytes) == text);
    CHECK(payload_text(shot_type(), bytes, 9) == "target=-7...");
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        CHECK_FALSE(decode_payload(shot_type(), std::span{bytes}.first(size)));
    }
}

TEST_CASE("members may go unnamed, and those left out keep their value") {
    const FieldValue first = parse_value(shot_type(), "3 blast").value;
    CHECK(value_text(shot_type(), first) == R"(target=3 weapon=blast crit=false name="" at={x=0 y=0} tags=[])");
    const FieldValue second = parse_value(shot_type(), "{at = {y=1}, crit=1}", first).value;
    CHECK(value_text(shot_type(), second) == R"(target=3 weapon=blast crit=true name="" at={x=0 y=1} tags=[])");
    CHECK(parse_value({.kind = FieldKind::text}, "two words").value.text == "two words");
    CHECK(default_value(shot_type()).items[1].unsigned_integer == 1);
}

TEST_CASE("a wrong value names its field and changes nothing") {
    const std::pair<const char*, const char*> cases[] = {
        {"target=32768", "target: 32768 is outside -32768 to 32767"},
        {"weapon=-1", "weapon: -1 is outside 0 to 255"},
        {"weapon=sword", R"(weapon: expected a whole number or one of bolt, blast, not "sword")"},
        {"crit=maybe", R"(crit: expected true or false, not "maybe")"},
        {"target=1 at={x=1e39}", "x: 1e39 is too large for a float"},
        {"at={x=1", "at: missing }"},
        {"name=\"open", "name: missing closing quote"},
        {"targt=1", R"(no field "targt"; the fields are target, weapon, crit, name, at, tags)"}};
    for (const auto& [text, error] : cases) {
        const ParsedValue parsed = parse_value(shot_type(), text);
        CHECK(parsed.error == error);
        CHECK(parsed.value == default_value(shot_type()));
    }
}

TEST_CASE("any text becomes one line of UTF-8, and can be read back") {
    CHECK(printable("日本語 %s") == "日本語 %s");
    CHECK(printable("a\n\x1b\xff\xc0\x80\xed\xa0\x80") == R"(a\n\x1b\xff\xc0\x80\xed\xa0\x80)");
    test::Dice dice{1};
    for (int round = 0; round < 300; ++round) {
        std::string text(dice.below(12), '\0');
        for (char& c : text) {
            c = static_cast<char>(dice.any());
        }
        CHECK(parse_value({.kind = FieldKind::text}, quote(text)).value.text == text);
        CHECK(printable(printable(text)) == printable(text));
    }
}

TEST_CASE("a list that claims billions of empty items is refused") {
    const FieldType list{"", FieldKind::list, 0, {{"", FieldKind::opaque}}};
    CHECK_FALSE(decode_payload(list, std::vector<std::byte>(8, std::byte{0xFF})));
}

TEST_CASE("whatever decodes from random bytes and types encodes to something that decodes alike") {
    test::Dice dice{2};
    int decoded = 0;
    for (int round = 0; round < 3000; ++round) {
        const FieldType type = random_type(dice, 0);
        std::vector<std::byte> bytes(dice.below(64));
        for (std::byte& byte : bytes) {
            byte = static_cast<std::byte>(dice.one_in(4) ? dice.below(4) : 0);
        }
        if (const std::optional<FieldValue> value = decode_payload(type, bytes)) {
            ++decoded;
            const std::vector<std::byte> again = encode_payload(type, *value);
            REQUIRE(decode_payload(type, again));
            CHECK(encode_payload(type, *decode_payload(type, again)) == again);
        }
    }
    CHECK(decoded > 500);
}

TEST_CASE("what the bus records is read, and an edit of it can be posted") {
    test::Watched run;
    const auto hits = run.bus.category<Hit>("hit");
    std::string heard;
    const Subscription listener = hits.subscribe("log", [&](const Hit& hit) { heard = hit.who; });
    hits.post({7, 12.5F, std::string(max_recorded_text + 5, 'x')});
    run.drain();
    const EventInfo event = run.last_event();
    const FieldValue value = decode_payload(*event.schema, event.payload).value();
    CHECK(value.items[2].omitted == 5);

    const FieldValue edited = parse_value(*event.schema, "who=bob", value).value;
    run.probe.submit(command::Post{event.category, encode_payload(*event.schema, edited)});
    run.drain();
    CHECK(heard == "bob");
    CHECK(payload_text(*run.last_event().schema, run.last_event().payload) == R"(target=7 amount=12.5 who="bob")");

    run.bus.publish("red on", "switches", 3, 0.5, "x");
    run.poll();
    CHECK(payload_text(*run.last_event().schema, run.last_event().payload) == R"(text="red on" args=[3, 0.5, "x"])");
}
