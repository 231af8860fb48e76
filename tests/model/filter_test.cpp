#include "model/watched.hpp"

#include <doctest/doctest.h>
#include <evscope/payload.hpp>

using namespace evscope;

namespace {

struct Sample {
    FieldType schema{
        .kind = FieldKind::structure,
        .members = {{"amount", FieldKind::floating, 4},
                    {"id", FieldKind::unsigned_integer, 8},
                    {"delta", FieldKind::signed_integer, 1},
                    {"weapon", FieldKind::unsigned_integer, 1, {}, {{1, "bolt"}, {2, "blast"}, {3, "beam"}}},
                    {"crit", FieldKind::boolean},
                    {"note", FieldKind::text},
                    {"at", FieldKind::structure, 0, {{"x", FieldKind::floating, 8}, {"y", FieldKind::floating, 8}}},
                    {"hits", FieldKind::list, 0, {{"", FieldKind::signed_integer, 4}}}}};
    std::vector<std::byte> payload = encode_payload(
        schema, parse_value(schema, R"(50.1 18446744073709551615 -3 blast true "Red Switch" {1 nan} [4, 9])").value);
    EventFacts facts{.category = "combat.damage",
                     .owner_name = "Drone 7",
                     .file = "src/game/ai.cpp",
                     .owner = OwnerId{7},
                     .line = 212,
                     .id = EventId{90},
                     .frame = FrameId{15},
                     .wait = {4},
                     .depth = 300,
                     .method = Method::post_latest,
                     .priority = Priority::low,
                     .outcome = Outcome::evicted,
                     .time = std::chrono::microseconds{300},
                     .schema = &schema,
                     .payload = payload};
};

std::vector<std::string> completions(std::string_view text) {
    const FilterVocabulary vocabulary{
        {"combat.damage", "combat.death", "ui click"}, {"amount", "id", "at.x"}, {"Drone 7", "Door"}, {"ai.cpp"}};
    return complete_filter(text, text.size(), vocabulary).candidates;
}

} // namespace

TEST_CASE("filters that match") {
    const Sample sample;
    for (const char* const text : {"",
                                   "  ",
                                   "combat.* wait>3 amount>=50",
                                   "combat.damage",
                                   "*damage",
                                   "c*.d*e",
                                   "*",
                                   "category~DAM",
                                   "category=ui,combat.damage",
                                   "-ui.*",
                                   "!ui.*",
                                   "not ui.*",
                                   "ui or combat.*",
                                   "ui | wait = 4",
                                   "ui || wait==4",
                                   "wait>3 and depth>=300 && frame<16",
                                   "ui wait>9 or id=90",
                                   "-(ui or wait>9)",
                                   "frame=10..15",
                                   "frame!=1..9,20",
                                   "owner=7",
                                   "owner:7",
                                   "owner=\"Drone 7\"",
                                   "owner=Drone*",
                                   "owner!=none",
                                   "owner~one",
                                   "site=ai.cpp",
                                   "site=ai.cpp:212",
                                   "site=game/ai.cpp",
                                   "site=*.cpp",
                                   "method=post_latest",
                                   "priority=low",
                                   "outcome=evicted",
                                   "outcome=dropped",
                                   "outcome!=handled,queued",
                                   "time>250us",
                                   "time<0.5ms",
                                   "time=100us..1s",
                                   "thread=0",
                                   "cause=0",
                                   "amount=50.1",
                                   "amount<5.1e1",
                                   ".id=18446744073709551615",
                                   "payload.id>0xff",
                                   ".id>-1",
                                   "delta=-3",
                                   "delta<-2.5",
                                   "delta=-5..0",
                                   "weapon=blast",
                                   "weapon=2",
                                   "weapon>bolt",
                                   "weapon=bl*",
                                   "weapon!=bolt",
                                   "crit=true",
                                   "crit=1",
                                   "note=\"Red Switch\"",
                                   "note~switch",
                                   "note=Red*",
                                   "note>Blue",
                                   "\"red sw\"",
                                   "'drone'",
                                   "\"DAMAGE\"",
                                   "\"blast\"",
                                   "at.x=1",
                                   "at.y=nan",
                                   "at=1",
                                   "hits=9",
                                   "hits[0]=4",
                                   "hits.1>8",
                                   "payload=9",
                                   "-missing=1"}) {
        CAPTURE(std::string{text});
        const Filter filter = Filter::parse(text);
        CHECK_FALSE(filter.error());
        CHECK(filter.matches(sample.facts));
    }
}

TEST_CASE("filters that do not match") {
    const Sample sample;
    for (const char* const text : {"combat",
                                   "damage",
                                   "combat.damage.*",
                                   "category=\"combat.*\"",
                                   "order",
                                   "notes",
                                   "combat.* wait>4",
                                   "ui or wait>4",
                                   "(ui or combat.*) wait>4",
                                   "frame=16..20",
                                   "owner=8",
                                   "owner=none",
                                   "owner=\"7\"",
                                   "site=i.cpp",
                                   "site=ai.cpp:21",
                                   "outcome=unknown",
                                   "outcome!=dropped",
                                   "time>1ms",
                                   "amount>50.1",
                                   "amount=big",
                                   ".id=18446744073709551614",
                                   ".id<0",
                                   "delta>0",
                                   "weapon=beam",
                                   "weapon>blast",
                                   "crit=false",
                                   "note=red*",
                                   "note>5",
                                   "\"blue\"",
                                   "at.y>0",
                                   "at.y<=0",
                                   "at.z=1",
                                   "x=1",
                                   "hits[0]=9",
                                   "hits[2]=0",
                                   "missing=1",
                                   "missing!=1"}) {
        CAPTURE(std::string{text});
        const Filter filter = Filter::parse(text);
        CHECK_FALSE(filter.error());
        CHECK_FALSE(filter.matches(sample.facts));
    }
}

TEST_CASE("a payload that is one value is called value") {
    const FieldType type{.kind = FieldKind::signed_integer, .width = 4};
    const std::vector<std::byte> bytes = encode_payload(type, parse_value(type, "42").value);
    CHECK(Filter::parse("value=42").matches({.schema = &type, .payload = bytes}));
    CHECK_FALSE(Filter::parse("value=0").matches({.schema = &type}));
    CHECK_FALSE(Filter::parse("value=42").matches({}));
}

TEST_CASE("an error points at its place, and the filter matches nothing") {
    const std::tuple<std::string, std::size_t, const char*> cases[] = {
        {"wait>", 5, "expected a value"},
        {"a wait>soon", 7, "compared with a number"},
        {"time>5", 5, "a unit"},
        {"outcome=lost", 8, "one of: queued handled"},
        {"priority>low", 9, "takes = or !="},
        {"a (b or c", 2, "never closed"},
        {"a) b", 1, "closes nothing"},
        {"a or", 4, "expected a category or a test"},
        {"note=\"x", 5, "never closed"},
        {">3", 0, "expected a name"},
        {"wait=>3", 5, "expected a value"},
        {"frame=9..1", 6, "runs upwards"},
        {"combat.*>3", 0, "a pattern cannot be compared"},
        {std::string(100, '('), Filter::max_nesting + 1, "nested"},
        {std::string(5000, 'a'), Filter::max_length, "at most 4096 bytes"}};
    for (const auto& [text, position, words] : cases) {
        CAPTURE(text.substr(0, 20));
        const Filter filter = Filter::parse(text);
        REQUIRE(filter.error());
        CHECK(filter.error()->position == position);
        CHECK(filter.error()->message.find(words) != std::string::npos);
        CHECK_FALSE(filter.matches({}));
    }
    std::string many;
    for (std::size_t i = 0; i < Filter::max_terms; ++i) {
        many += "a ";
    }
    CHECK_FALSE(Filter::parse(many).error());
    CHECK(Filter::parse(many + "a").error());
}

TEST_CASE("any text parses to a filter or to an error inside it, and negating it inverts it") {
    const Sample sample;
    const char* const pieces[] = {"wait", "amount", "combat.*", "at.x", "hits[", "]", ">",    "=",
                                  "!=",   "~",      " ",        " ",    "(",     ")", " or ", "-",
                                  "\"",   "\\",     "3",        "..",   ",",     "&", ":",    "site"};
    test::Dice dice{3};
    for (int round = 0; round < 5000; ++round) {
        std::string text;
        for (std::uint64_t i = dice.below(8) + 1; i > 0; --i) {
            text += pieces[dice.below(std::size(pieces))];
        }
        CAPTURE(text);
        const Filter filter = Filter::parse(text);
        CHECK(complete_filter(text, text.size(), {}).begin <= text.size());
        if (filter.error()) {
            CHECK(filter.error()->position <= text.size());
        } else if (!filter.empty()) {
            CHECK(Filter::parse("not (" + text + ")").matches(sample.facts) != filter.matches(sample.facts));
        }
    }
}

TEST_CASE("completion offers what fits the place") {
    using Names = std::vector<std::string>;
    CHECK(completions("com") == Names{"combat.*", "combat.damage", "combat.death"});
    CHECK(completions("wait>3 -combat.de") == Names{"combat.death"});
    CHECK(completions("damage") == Names{"combat.damage"});
    CHECK(completions("(a or am") == Names{"amount"});
    CHECK(completions("id") == Names{".id", "id"});
    CHECK(completions("ui") == Names{"category=\"ui click\""});
    CHECK(completions("priority != ") == Names{"high", "low", "normal"});
    CHECK(completions("outcome=queued,dr") == Names{"dropped"});
    CHECK(completions("owner=\"Drone ") == Names{"\"Drone 7\""});
    CHECK(completions("site:a") == Names{"ai.cpp"});
    CHECK(completions("wait>").empty());
    const FilterCompletion middle = complete_filter("a pri b", 5, {});
    CHECK(middle.begin == 2);
    CHECK(middle.end == 5);
}

TEST_CASE("a category's term matches it alone, whatever its name") {
    for (const char* const name : {"plain.name", "or", "-x", "a b", "wait>3", "a*", "\"", "wait:3", "\xff\n", "=1+1"}) {
        CAPTURE(std::string{name});
        const Filter filter = Filter::parse(category_term(name));
        CHECK(filter.matches({.category = name}));
        CHECK_FALSE(filter.matches({.category = "ab", .wait = {3}}));
    }
}
