#include "stream.hpp"

#include <evscope/foreign_bus.hpp>

using namespace evscope;
using evscope::test::Stream;

TEST_CASE("a game's own queue is observed and its cap is tuned") {
    std::size_t cap = 2;
    ForeignBus mirror{{.name = "own", .max_per_frame = &cap}};
    const CategoryId numbers = mirror.category<int>("numbers");
    const CategoryId sounds = mirror.category("sounds");
    const SubscriberId speaker = mirror.subscribed(sounds, "speaker");
    const auto drain = [&] {
        const ForeignBus::Drain frame = mirror.drain();
        for (std::size_t count = 0; count < cap && mirror.waiting(numbers) != 0; ++count) {
            const ForeignBus::Delivery delivery = mirror.dispatch(numbers);
            mirror.send(sounds).called(speaker);
        }
    };
    for (int number = 0; number < 4; ++number) {
        mirror.posted(numbers, number);
    }
    drain();

    Stream stream{mirror};
    mirror.posted(numbers, 4);
    mirror.dropped(numbers);
    stream.probe.submit(command::SetMaxPerFrame{1});
    stream.probe.submit(command::Hold{});
    drain();
    const Batch& all = stream.read();
    CHECK(cap == 1);
    CHECK(all.source->capabilities == Capabilities{true, false, false, false, false, false});
    CHECK(all.notices.at(0).text == "This bus does not offer holding or stepping.");
    CHECK(all.backlog.size() == 2);
    CHECK(all.payloads.size() == sizeof(int));
    CHECK(all.posts.at(1).cause == all.backlog[1].post.id);
    CHECK(all.calls.size() == 2);
    CHECK(stream.drains.at(0).stopped == StopReason::cap);
    CHECK(stream.totals[numbers] ==
          CountRecord{.posted = 3, .dispatched = 1, .dropped = 1, .queued = 1, .wait_total = 1, .wait_max = 1});
}
