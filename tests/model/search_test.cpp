#include "model/watched.hpp"

#include <doctest/doctest.h>
#include <evscope/search.hpp>

using namespace evscope;

TEST_CASE("a search keeps up with a live model whose events end and are evicted") {
    for (const char* const text : {"", "even", "wait>1", "outcome=queued or value<5", "wait>"}) {
        CAPTURE(std::string{text});
        test::Dice dice{7};
        test::Watched run{300, {.history_bytes = 300'000}};
        const Category<int> categories[] = {run.bus.category<int>("even"), run.bus.category<int>("odd")};
        EventSearch search{Filter::parse(text)};
        for (int frame = 1; frame <= 60; ++frame) {
            test::post_many(categories[frame % 2], static_cast<int>(dice.below(640)));
            run.drain();
            search.update(run.model, {}); // One slice, so that it is often caught half way.
            if (frame % 20 != 0) {
                continue;
            }
            while (!search.update(run.model, {})) {
            }
            std::uint64_t found = 0;
            for (std::uint64_t i = 0; i < run.model.rows().size(); ++i) {
                if (const Row row = run.model.rows()[i]; run.model.matches(run.model.event_at(row), search.filter())) {
                    REQUIRE(found < search.size());
                    REQUIRE(search[found] == row);
                    REQUIRE(search.rank(row) == found++);
                }
            }
            REQUIRE(search.size() == found);
        }
        CHECK(run.model.rows().begin > Row{0});
        CHECK((search.size() > 0) != search.filter().error().has_value());
    }
}

TEST_CASE("a search can be held to frames, and is given the facts that its filter asks for") {
    test::Watched run{2};
    const auto numbers = run.bus.category<int>("numbers");
    const Subscription handler = numbers.subscribe("sink", [] {});
    for (int frame = 0; frame < 4; ++frame) {
        numbers.post(frame, {1, "Guard"});
        test::post_many(numbers, frame);
        run.drain();
    }
    const auto count = [&](std::string_view text, FrameRange range = {}) {
        EventSearch search{Filter::parse(text), range};
        search.finish(run.model);
        return search.size();
    };
    CHECK(count("", {FrameId{1}, FrameId{3}}) == 5);
    CHECK(count("owner=Guard", {.begin = FrameId{1}}) == 3);
    CHECK(count("site=watched.hpp") == 6);
    CHECK(count("depth=5 outcome=handled") == 2);
    CHECK(count("time<1000s outcome=queued") == 3);

    const FilterVocabulary vocabulary = filter_vocabulary(run.model);
    CHECK(vocabulary.fields == std::vector<std::string>{"args", "text", "value"});
    CHECK(vocabulary.owners == std::vector<std::string>{"Guard"});
    CHECK(unknown_fields(run.model, Filter::parse("value>1 args[0]=2 wiat>3")) == std::vector<std::string>{"wiat"});
}
