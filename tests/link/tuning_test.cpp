#include "support.hpp"

#include <evscope/bus.hpp>
#include <evscope/tuning.hpp>

#include <random>

using namespace evscope;
using namespace link_test;

namespace {

const Tuning kept{
    .max_per_frame = 64,
    .time_budget = std::chrono::microseconds{1500},
    .categories = {{"ai.footstep", {Priority::low, 2, Overflow::drop_oldest}}, {"door.open", {Priority::high}}}};

} // namespace

TEST_CASE("the kept version 1 tuning file applies, before its categories are declared") {
    const std::filesystem::path file = path_from_utf8(EVSCOPE_TEST_DATA "/version1.toml");
    CHECK((*load_tuning(file) == kept));
    Bus bus{{.on_error = [](const Error&) {}}};
    REQUIRE(apply_tuning(bus, file).error() == "");
    CHECK(bus.max_per_frame() == 64);
    CHECK(bus.time_budget() == std::chrono::microseconds{1500});

    bus.set_time_budget({});
    std::vector<int> heard;
    const auto steps = bus.category<int>("ai.footstep");
    const auto door = bus.category<int>("door.open");
    const Subscription first = steps.subscribe("ears", [&](int value) { heard.push_back(value); });
    const Subscription second = door.subscribe("hinge", [&](int value) { heard.push_back(value); });
    for (const int value : {1, 2, 3}) {
        steps.post(value);
    }
    door.post(4);
    bus.drain();
    CHECK((heard == std::vector{4, 2, 3}));
}

TEST_CASE("a tuning file reads alike however it was typed and saved") {
    for (const char* text : {"max_per_frame = 64", "MAX_PER_FRAME = 64\n", "\xef\xbb\xbfmax_per_frame=64\r\n",
                             "# cap\r\n\r\n  Max_Per_Frame = 6_4 # ok\r\n"}) {
        const LinkResult<Tuning> tuning = parse_tuning(text);
        REQUIRE(tuning.error() == "");
        CHECK((*tuning == Tuning{.max_per_frame = 64}));
    }
    const Tuning low{.categories = {{"ai.path", {Priority::low}}}};
    for (const char* text :
         {"[categories.ai.path]\nPRIORITY = 'Low'", "[categories]\n'ai.path' = {priority = 'low'}"}) {
        CHECK((*parse_tuning(text) == low));
    }
    CHECK((*parse_tuning("") == Tuning{}));
}

TEST_CASE("a mistake is named with its file, line and cause, and nothing is applied") {
    const Scratch scratch;
    const std::pair<std::string, const char*> mistakes[] = {
        {"max_per_fram = 3", ":2: unknown key 'max_per_fram'"},
        {"max_per_frame = -1", ":2: max_per_frame must be a whole number from 0 to 1000000000, not -1"},
        {"max_per_frame = 1000000001", ":2: max_per_frame must be"},
        {"max_per_frame = 2.5", "not 2.5"},
        {"max_per_frame = '64'", "not \"64\""},
        {"max_per_frame = true", "not true"},
        {"max_per_frame = 99999999999999999999", ":2: "},
        {"max_per_frame", ":2: "},
        {"TIME_BUDGET_MS = 2", "time_budget_ms is given twice"},
        {"categories = 3", ":2: categories must be a table"},
        {"[categories]\nai = 3", ":3: the category 'ai' must be a table"},
        {"[categories.ai]\npriority = 'urgent'",
         ":3: priority must be \"high\" or \"normal\" or \"low\", not \"urgent\""},
        {"[categories.ai]\nlimit = 1\nmax_per_frame = 3", ":4: unknown key 'max_per_frame' in the category 'ai'"},
        {"[categories.ai]\noverflow = 'refuse'", ":3: overflow needs a limit"},
        {"[categories.'ai.*']\nlimit = 1", ":2: 'ai.*' is a pattern"},
        {"[categories.a.b]\nlimit = 1\n[categories.'a.b']\nlimit = 2", "'a.b' is given twice"},
        {"x = " + std::string(1000, '['), ":2: "},
        {"#" + std::string(3000, 'x'), ":2: the line is longer"},
        {std::string(5 << 20, '\n'), "larger than 4 MiB"},
    };
    for (const auto& [text, cause] : mistakes) {
        write_file(scratch / "調整.toml", "time_budget_ms = 1\n" + text + "\n");
        Bus bus;
        const std::string error = apply_tuning(bus, scratch / "調整.toml").error();
        CAPTURE(error);
        CHECK(contains(error, "調整.toml:"));
        CHECK(contains(error, cause));
        CHECK(bus.time_budget() == Duration{});
    }
    for (const char* budget : {"-1", "nan", "inf", "'1ms'"}) {
        CHECK(contains(parse_tuning(std::string{"time_budget_ms = "} + budget).error(), "number of milliseconds"));
    }
    CHECK(contains(parse_tuning("\xff\xfem").error(), "UTF-16"));
    CHECK(contains(load_tuning(scratch / "absent.toml").error(), "cannot read"));
}

TEST_CASE("any tuning that is saved loads again unchanged") {
    const Scratch scratch;
    std::mt19937_64 random{5};
    for (const char* name :
         {"a", "a.b", "100%s", "say \"hi\" \\", "two\nlines", "日本語.😀", "=1", "\x1b[2J\x7f", "limit", " "}) {
        Tuning tuning{.max_per_frame = random() % max_event_count,
                      .time_budget = Duration{random() % 1'000'000'000'000}};
        tuning.categories[name] = {Priority::high, random() % 100, Overflow::drop_oldest};
        REQUIRE(save_tuning(tuning, scratch / "tuning.toml").error() == "");
        CHECK((*load_tuning(scratch / "tuning.toml") == tuning));
    }
    const std::string before = read_file(scratch / "tuning.toml");
    for (const char* name : {"bad\xff", "\xe6\x97", "\xc3(", "\xed\xa0\x80"}) {
        CHECK(contains(save_tuning({.categories = {{name, {Priority::low}}}}, scratch / "tuning.toml").error(),
                       "as C++"));
    }
    CHECK(read_file(scratch / "tuning.toml") == before);
}

TEST_CASE("a tuning is written as C++") {
    CHECK(to_cpp(kept) == "bus.set_max_per_frame(64);\n"
                          "bus.set_time_budget(std::chrono::microseconds{1500});\n"
                          "bus.set_priority(\"ai.footstep\", evscope::Priority::low);\n"
                          "bus.set_limit(\"ai.footstep\", 2, evscope::Overflow::drop_oldest);\n"
                          "bus.set_priority(\"door.open\", evscope::Priority::high);\n");
    CHECK(contains(to_cpp({.categories = {{"\"\n\xff"
                                           "1",
                                           {Priority::low}}}}),
                   R"("\"\012\3771")"));
}
