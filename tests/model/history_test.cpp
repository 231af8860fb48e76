// What a model keeps when it cannot keep everything.
#include "model/watched.hpp"

#include <doctest/doctest.h>
#include <evscope/payload.hpp>

#include <algorithm>

using namespace evscope;
using test::post_many;
using test::Watched;

namespace {

std::string text_of(const EventInfo& event) {
    return payload_text(*event.schema, event.payload);
}

Batch finished_frame(std::uint64_t frame, std::uint64_t depth) {
    return {.frame = FrameId{frame}, .drain = DrainRecord{.dispatched = depth / 2, .remaining = depth}};
}

} // namespace

TEST_CASE("an event with one handler takes 64 bytes") {
    Watched run{1000};
    const auto tick = run.bus.category("tick");
    const Subscription handler = tick.subscribe("clock", [] {});
    for (int i = 0; i < 1000; ++i) {
        tick.post();
    }
    run.drain();
    CHECK(run.model.history_bytes() / 1000 == 64);
}

TEST_CASE("history keeps to its limit; totals stay exact, and what still waits stays known") {
    constexpr std::size_t limit = 20'000;
    Watched run{50, {.history_bytes = limit}};
    const auto vital = run.bus.category<int>("vital");
    const auto spam = run.bus.category<int>("spam");
    const Subscription handler = spam.subscribe("sink", [] {});
    run.bus.set_max_per_frame(0);
    vital.post(4242, {5, "Boss"});
    for (int frame = 0; frame < 300; ++frame) {
        for (int i = 0; i < 40; ++i) {
            spam.send(i);
        }
        run.drain();
        REQUIRE(run.model.history_bytes() <= limit);
    }
    const Model& model = run.model;
    CHECK(model.totals().sent == 12'000);
    CHECK(model.subscribers()[0].times.count() == 12'000);
    CHECK(model.rows().size() > 200);
    CHECK(model.rows(model.detailed_frames()) == model.rows());
    CHECK(model.has_detail(model.detailed_frames()));
    CHECK_FALSE(model.has_detail({}));
    CHECK(model.frame(FrameId{5})->detail == Detail::evicted);
    CHECK(model.dispatch_count(FrameId{5}) == 0);
    CHECK(model.gaps().empty());

    const EventId id = model.queued_at(0);
    CHECK_FALSE(model.row_of(id));
    CHECK(model.next_older({}) == id);
    CHECK(text_of(*model.event(id)) == "4242");
    CHECK(model.event(id)->owner == OwnerId{5});
    run.bus.set_max_per_frame(1);
    run.drain();
    CHECK(model.event(id)->wait == Frames{300});
    CHECK(model.dispatch_at(FrameId{300}, 0).event == id);
    post_many(spam, 1000);
    run.drain(2);
    CHECK_FALSE(model.event(id));
}

TEST_CASE("in a gap an event's end is unknown, and the next snapshot brings back those that still wait") {
    Watched run{10, {}, {.buffer_bytes = 3000}};
    const auto numbers = run.bus.category<int>("numbers");
    run.drain();
    post_many(numbers, 200);
    run.drain();
    for (int frame = 0; frame < 10; ++frame) {
        numbers.post(1000 + frame);
        run.bus.drain();
    }
    test::pump(run.probe, run.model);
    const Model& model = run.model;
    REQUIRE(model.gaps().size() == 1);
    CHECK_FALSE(model.queue().known);
    CHECK(model.queue().depth == 100);
    CHECK(model.summarize(model.gaps()[0]).gap);
    CHECK(model.event_at(model.rows()[199]).lost);

    run.drain(2);
    CHECK(model.queue().known);
    CHECK(model.event_at(model.rows()[100]).lost);
    CHECK(model.event_at(model.rows()[199]).waiting());
    CHECK(text_of(*model.event(model.queued_at(model.queue().listed - 1))) == "1009");
    CHECK(model.totals().posted == 210);
    CHECK_FALSE(model.has_detail({}));
    CHECK(model.has_detail({.begin = model.gaps()[0].end}));
}

TEST_CASE("with a range of detail, a model has counts for all frames and events for those") {
    Bus bus{test::quiet_bus(10)};
    Probe probe{bus};
    const auto numbers = bus.category<int>("numbers");
    const Subscription handler = numbers.subscribe("sink", [] {});
    const FrameRange range{FrameId{40}, FrameId{50}};
    Model whole;
    Model part{{.detail = range}};
    Model cramped{{.history_bytes = 3000, .detail = FrameRange{.begin = range.begin}}};
    for (int frame = 0; frame < 100; ++frame) {
        post_many(numbers, frame % 8 == 7 ? 50 : 3);
        probe.poll();
        bus.drain();
        while (const BatchPtr batch = probe.take()) {
            for (Model* const model : {&whole, &part, &cramped}) {
                model->apply(*batch);
            }
        }
    }
    CHECK(part.detailed_frames() == range);
    CHECK(part.has_detail(range));
    CHECK_FALSE(part.has_detail({range.begin, FrameId{51}}));
    CHECK(part.summarize({}) == whole.summarize({}));
    CHECK(std::ranges::equal(part.categories(), whole.categories()));
    CHECK(std::ranges::equal(part.subscribers(), whole.subscribers()));
    CHECK(part.queue() == whole.queue());
    REQUIRE(part.rows().size() == whole.rows(range).size());
    for (std::uint64_t i = 0; i < part.rows().size(); ++i) {
        const EventInfo kept = part.event_at(part.rows()[i]);
        const EventInfo full = whole.event_at(whole.rows(range)[i]);
        CHECK(kept.id == full.id);
        CHECK(kept.wait == full.wait);
        CHECK(text_of(kept) == text_of(full));
    }
    CHECK(part.event(part.dispatch_at(range.begin, 0).event)->posted == FrameId{39});
    CHECK(part.history_bytes() * 4 < whole.history_bytes());
    CHECK(cramped.detailed_frames().begin == range.begin);
    CHECK(cramped.detailed_frames().size() < 10);
    CHECK(cramped.has_detail(cramped.detailed_frames()));
}

TEST_CASE("bins cover any range exactly, keep a one-frame spike, and survive forgetting") {
    test::Dice dice{6};
    Model model{{.summary_bytes = 600'000}};
    std::vector<std::uint64_t> depths;
    for (std::uint64_t frame = 0; frame < 3000; ++frame) {
        model.apply(finished_frame(frame, depths.emplace_back(frame == 2777 ? 9999 : dice.below(100))));
    }
    const FrameRange kept = model.frames();
    REQUIRE(kept.size() > 400);
    REQUIRE(kept.size() < 2000);
    CHECK(model.summarize({}).deepest == FrameId{2777});
    std::vector<FrameBin> bins;
    for (int round = 0; round < 200; ++round) {
        const FrameId begin{raw(kept.begin) + dice.below(kept.size())};
        const FrameRange range{begin, FrameId{raw(begin) + 1 + dice.below(raw(kept.end) - raw(begin))}};
        const std::size_t most = dice.below(60) + 2;
        model.bins(range, most, bins);
        REQUIRE(bins.size() <= most);
        FrameId next = range.begin;
        for (const FrameBin& bin : bins) {
            REQUIRE(bin.frames.begin == next);
            next = bin.frames.end;
            const auto [least, greatest] =
                std::ranges::minmax(std::span{depths}.subspan(raw(bin.frames.begin), bin.frames.size()));
            REQUIRE(bin.min_depth == least);
            REQUIRE(bin.max_depth == greatest);
            REQUIRE(depths[raw(bin.busiest)] / 2 == greatest / 2);
        }
        REQUIRE(next == range.end);
    }
}

TEST_CASE("frames that were folded together are a gap, however many") {
    Model model;
    model.apply(finished_frame(0, 1));
    const std::uint64_t far = std::uint64_t{1} << 50U;
    model.apply(finished_frame(far, 7));
    CHECK(model.gaps()[0] == FrameRange{FrameId{1}, FrameId{far + 1}});
    CHECK(model.frame(FrameId{5}) == nullptr);
    CHECK(model.frame_from(FrameId{5})->folded == Frames{far - 1});
    CHECK(model.summarize({FrameId{5}, FrameId{9}}).gap);
    CHECK_FALSE(model.has_detail({FrameId{5}, FrameId{9}}));
    CHECK(model.has_detail(FrameRange::only(FrameId{0})));
}

TEST_CASE("names past a limit are left out or forgotten, and their counts still reach the totals") {
    Model model;
    Batch batch{.sites = {{SiteId{4'000'000'000}}},
                .categories = {{CategoryId{0}, std::string(5000, 'x')}, {CategoryId{3'000'000'000}, "far"}},
                .counts = {{.category = CategoryId{3'000'000'000}, .posted = 5, .dispatched = 2, .queued = 3}}};
    for (std::uint64_t id = 1; id <= model_limits::subscribers / 2; ++id) {
        batch.subscribers.push_back({.id = SubscriberId{id}, .active = id == 1});
    }
    model.apply(batch);
    CHECK(model.ignored() == 3);
    CHECK(model.categories().size() == 1);
    CHECK(model.categories()[0].name.size() == model_limits::name_length);
    CHECK(model.totals().posted == 5);
    CHECK(model.totals().balanced());
    CHECK(model.subscribers().size() <= model_limits::subscribers / 4 + 1);
    CHECK(model.subscriber(SubscriberId{1}) != nullptr);
    CHECK(model.subscriber(SubscriberId{2}) == nullptr);
    CHECK(model.subscriber(batch.subscribers.back().id) != nullptr);
}
