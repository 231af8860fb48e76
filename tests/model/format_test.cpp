#include "model/watched.hpp"

#include <doctest/doctest.h>
#include <evscope/format.hpp>

#include <algorithm>

using namespace evscope;
using namespace std::chrono_literals;

TEST_CASE("figures are written with three digits and a unit") {
    CHECK(format_duration(0ns) == "0 ns");
    CHECK(format_duration(850ns) == "850 ns");
    CHECK(format_duration(12'500ns) == "12.5 us");
    CHECK(format_duration(210us) == "0.21 ms");
    CHECK(format_duration(999'999us) == "1.00 s");
    CHECK(format_count(1'234'567) == "1,234,567");
    CHECK(format_count(999) == "999");
    CHECK(format_compact(0.25) == "0.25");
    CHECK(format_compact(999'700) == "1.00M");
    CHECK(format_bytes(3U << 19U) == "1.50 MiB");
    CHECK(format_percent(999, 1000) == "99%");
    CHECK(format_percent(1, 1000) == "1%");
    CHECK(format_percent(0, 0) == "0%");
    CHECK(format_quantity(1, "frame") == "1 frame");
    CHECK(format_frames({FrameId{7}, FrameId{20}}) == "frames 7-19");
}

TEST_CASE("a duration needs a unit, and reads back as written") {
    for (const Duration time : std::initializer_list<Duration>{0ns, 850ns, 12'500ns, 210us, 2s}) {
        CHECK(parse_duration(format_duration(time)) == time);
    }
    CHECK(parse_duration("0") == 0ns);
    for (const char* const text : {"", "5", "ms", "-1ms", "nanms", "1e30s", "1 min"}) {
        CHECK_FALSE(parse_duration(text));
    }
}

TEST_CASE("a percentile is exact for small values, and at most a sixteenth high for large ones") {
    test::Dice dice{4};
    for (const std::uint64_t bound : {32ULL, 1'000'000'000ULL}) {
        Histogram histogram;
        std::vector<std::uint64_t> values;
        for (int i = 0; i < 1000; ++i) {
            histogram.add(values.emplace_back(dice.below(bound)));
        }
        std::ranges::sort(values);
        for (const auto& [percent, rank] : {std::pair{50.0, 500}, {99.0, 990}, {99.9, 999}, {100.0, 1000}}) {
            const std::uint64_t exact = values[rank - 1];
            CHECK(histogram.percentile(percent) >= exact);
            CHECK(histogram.percentile(percent) <= exact + (bound > 32 ? exact / 16 : 0));
        }
    }
}
