#include "observed_run.hpp"

#include "simulation/events.hpp"

#include <doctest/doctest.h>

#include <limits>
#include <map>
#include <set>

using namespace evscope;
using namespace evscope::sample;

namespace {

/// Counts kept without the model or the count records: deliveries from a handler of the test's own, and the rest from
/// the records of single events.
class Ledger {
public:
    explicit Ledger(Bus& bus)
        : listener_{bus.subscribe("*", "ledger", [this](const Message& message) {
              const auto found = heard.find(message.category());
              ++(found != heard.end() ? found->second : heard[std::string{message.category()}]);
          })} {}

    void add(const Batch& batch) {
        for (const PostRecord& post : batch.posts) {
            categories_.resize(std::max<std::size_t>(categories_.size(), raw(post.id) + 1));
            categories_[raw(post.id)] = post.category;
            Counts& of_category = counts[post.category];
            ++(is_immediate(post.method) ? of_category.sent : of_category.posted);
        }
        for (const FateRecord& fate : batch.fates) {
            Counts& of_category = counts[categories_.at(raw(fate.event))];
            of_category.coalesced += fate.outcome == Outcome::coalesced ? 1 : 0;
            of_category.dropped += is_dropped(fate.outcome) ? 1 : 0;
            of_category.posted -= fate.outcome == Outcome::cancelled ? 1 : 0;
        }
    }

    std::map<std::string, std::uint64_t, std::less<>> heard;
    std::map<CategoryId, Counts> counts;

private:
    std::vector<CategoryId> categories_;
    Subscription listener_;
};

void require_equal_books(const Model& model, Ledger& ledger) {
    for (const CategoryInfo& category : model.categories()) {
        CAPTURE(category.name);
        const Counts& books = category.totals;
        const Counts& own = ledger.counts[category.id];
        REQUIRE(books.balanced());
        REQUIRE(books.dispatched + books.sent == ledger.heard[category.name]);
        REQUIRE(std::tuple{books.posted, books.sent, books.coalesced, books.dropped} ==
                std::tuple{own.posted, own.sent, own.coalesced, own.dropped});
    }
}

/// Each post's category, owner and payload, in order.
std::vector<std::uint64_t> trace_of(std::uint64_t seed) {
    ObservedRun run{"burst", seed};
    std::vector<std::uint64_t> trace;
    for (int frame = 0; frame < 500; ++frame) {
        run.step();
        for (const BatchPtr& batch : run.latest) {
            for (const PostRecord& post : batch->posts) {
                trace.insert(trace.end(), {raw(post.category), raw(post.owner), raw(post.thread)});
            }
            for (const std::byte byte : batch->payloads) {
                trace.push_back(raw(byte));
            }
        }
    }
    return trace;
}

struct Lag {
    int door_frames = 0;
    int frames_with_stale_bars = 0;
};

Lag lag_at_cap(std::size_t cap) {
    Simulation simulation{{.max_per_frame = cap}};
    Lag lag;
    for (int frame = 0; frame < 900; ++frame) {
        simulation.step();
        for (const Door& door : simulation.world().doors) {
            lag.door_frames = std::max(lag.door_frames, door.waiting_frames);
        }
        for (const Drone& drone : simulation.world().drones) {
            lag.frames_with_stale_bars += drone.shown_health != drone.health ? 1 : 0;
        }
    }
    return lag;
}

} // namespace

TEST_CASE("on every frame of every scenario the books balance and equal the test's own counts") {
    for (const Scenario& scenario : scenarios()) {
        CAPTURE(scenario.name);
        ObservedRun run{scenario.name};
        Ledger ledger{run.simulation.bus()};
        std::uint64_t dispatched = 0;
        for (int frame = 0; frame < (scenario.extra == Extra::swarm ? 2 : 300); ++frame) {
            CAPTURE(frame);
            const DrainStats stats = run.step();
            for (const BatchPtr& batch : run.latest) {
                ledger.add(*batch);
            }
            dispatched += stats.dispatched;
            REQUIRE(stats.dispatched <= scenario.max_per_frame);
            REQUIRE(run.model.totals().dispatched == dispatched);
            REQUIRE(run.model.totals().queued == run.simulation.bus().depth());
            require_equal_books(run.model, ledger);
        }
        CHECK(dispatched > (scenario.extra == Extra::swarm ? 2 * swarm_events_per_frame : 1000));
        CHECK(run.model.ignored() == 0);
        CHECK((!scenario.has_planted_fault() || run.model.find_category(scenario.culprit) != nullptr));
    }
}

TEST_CASE("a seed gives the same events every time, the worker's included") {
    const std::vector<std::uint64_t> first = trace_of(7);
    CHECK(trace_of(7) == first);
    CHECK(trace_of(8) != first);
}

TEST_CASE("the game uses every way of delivery, and all of it is heard") {
    ObservedRun run{"burst"};
    std::set<Method> methods;
    std::set<Priority> priorities;
    bool from_a_worker = false;
    for (int frame = 0; frame < 1500; ++frame) {
        run.step();
        for (const PostRecord& post : run.latest.back()->posts) {
            methods.insert(post.method);
            priorities.insert(post.priority);
            from_a_worker = from_a_worker || post.thread != ThreadId::bus;
        }
    }
    CHECK(methods == std::set{Method::post, Method::post_latest, Method::post_merged, Method::post_after, Method::send,
                              Method::publish});
    CHECK(priorities.size() == priority_count);
    CHECK(from_a_worker);
    CHECK(run.model.totals().coalesced > 0);
    CHECK(run.model.totals().cancelled > 0);
    CHECK(run.model.totals().unheard == 0);
    CHECK(run.model.totals().dropped == 0);
}

TEST_CASE("calm never queues, a burst's backlog clears, and overload's does not") {
    const auto depths = [](std::string_view scenario) {
        ObservedRun run{scenario};
        run.play(400);
        return std::pair{run.model.summarize(run.model.frames()).max_depth, run.model.totals().queued};
    };
    CHECK(depths("calm").first < 5);
    const auto [deepest, left] = depths("burst");
    CHECK(deepest > 250);
    CHECK(left == 0);
    CHECK(depths("overload").second > 500);
}

TEST_CASE("a low cap makes doors late and health bars stale, and a high one does not") {
    const Lag low = lag_at_cap(8);
    const Lag high = lag_at_cap(1000);
    CHECK(low.door_frames > 20);
    CHECK(low.frames_with_stale_bars > 30);
    CHECK(high.door_frames == 0);
    CHECK(high.frames_with_stale_bars == 0);
}

TEST_CASE("the red switch's message turns the lasers off through their mailboxes") {
    Simulation simulation{{.scenario = "calm"}};
    simulation.bus().publish("red switch off", "switches", false);
    CHECK(simulation.world().lasers[0].on);
    for (int frame = 0; frame < 10; ++frame) {
        simulation.step();
    }
    for (const Laser& laser : simulation.world().lasers) {
        CHECK_FALSE(laser.on);
    }
}

TEST_CASE("the game stands still while a debugger holds it, and moves one frame for a step") {
    ObservedRun run{"calm"};
    run.play(20);
    run.probe.submit(command::Hold{});
    run.play(2);
    const std::uint64_t held_at = run.simulation.world().frame;
    run.play(10);
    CHECK(run.simulation.world().frame == held_at);
    run.probe.submit(command::StepFrame{});
    run.play(10);
    CHECK(run.simulation.world().frame == held_at + 1);
    run.probe.submit(command::Hold{false});
    run.play(10);
    CHECK(run.simulation.world().frame >= held_at + 10);
}

TEST_CASE("events with senseless values, as a debugger may post, do no harm") {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    Simulation simulation{{.max_per_frame = 1000}};
    const Events events{simulation.bus()};
    for (const std::uint32_t id : {0U, 1U, 4'000'000'000U}) {
        events.damage.post({id, nan, id});
        events.health.post({id, nan});
        events.position.post({id, {nan, 1e30F}});
        events.noise.post({id, {nan, nan}});
        events.path.post({id, {{nan, 0}, {1e9F, 0}}});
        events.shot.post({id, id});
        events.door_request.post({id, id});
        events.pickup_taken.post({id, id});
        events.death.post({id, id});
    }
    events.explosion.post({{nan, nan}, nan});
    for (int frame = 0; frame < 300; ++frame) {
        simulation.step();
    }
    for (const Drone& drone : simulation.world().drones) {
        CHECK(std::abs(drone.at.x) < simulation.world().half.x);
        CHECK(drone.health >= 0);
    }
}

TEST_CASE("an unknown scenario is refused by name") {
    CHECK_THROWS_WITH_AS(Simulation({.scenario = "busrt"}), "there is no scenario named \"busrt\"",
                         std::invalid_argument);
}
