// Coalescing, subscribing and mailboxes against their peers, and the features that have none.
#include "common.hpp"

#include <boost/signals2/signal.hpp>

#include <numeric>
#include <unordered_map>

namespace evscope::bench {
namespace {

constexpr Payload event{1, 2, 3};

void coalescing() {
    constexpr std::size_t keys = 1000;
    constexpr std::size_t updates = 10;
    std::vector<std::uint64_t> order(keys * updates);
    std::mt19937_64 random{1};
    for (std::size_t index = 0; index < order.size(); ++index) {
        order[index] = index < keys ? random() : order[index - keys];
    }
    std::ranges::shuffle(order, random);
    Bus bus{{.max_per_frame = keys}};
    const auto category = bus.category<Payload>("health");
    subscribe(category, 0);
    std::unordered_map<std::uint64_t, Payload> pending;
    compare("coalescing, 10 updates to each of 1,000 keys", keys * updates, keys,
            [&] {
                for (const std::uint64_t key : order) {
                    category.post_latest(key, event);
                }
                bus.drain();
            },
            {{"`std::unordered_map`",
              [&] {
                  for (const std::uint64_t key : order) {
                      pending[key] = event;
                  }
                  for (const auto& [key, payload] : pending) {
                      handlers[0](payload);
                  }
                  pending.clear();
              },
              3}});
}

void subscribing() {
    constexpr std::size_t subscribers = 10'000;
    Bus bus;
    const auto category = bus.category<Payload>("crowd");
    boost::signals2::signal<void(const Payload&)> signal;
    const auto call = [](const Payload& payload) { handler<0>(payload); };
    std::vector<Subscription> ours;
    std::vector<boost::signals2::scoped_connection> theirs;
    for (std::size_t index = 0; index < subscribers; ++index) {
        ours.push_back(category.subscribe("member", call));
        theirs.emplace_back(signal.connect(call));
    }
    Order order{subscribers, 1};
    compare(
        "subscribe and unsubscribe among 10,000", subscribers, 0,
        [&] {
            for (const std::uint32_t index : order.next(subscribers)) {
                ours[index] = category.subscribe("member", call);
            }
        },
        {{"Signals2",
          [&] {
              for (const std::uint32_t index : order.next(subscribers)) {
                  theirs[index] = signal.connect(call);
              }
          },
          15}},
        21);
}

void mailboxes() {
    constexpr std::size_t count = 8;
    Bus bus;
    const auto category = bus.category<Payload>("news");
    std::array<Mailbox, count> ours;
    for (Mailbox& mailbox : ours) {
        bus.subscribe(mailbox, "news");
    }
    std::array<std::vector<Payload>, count> vectors;
    compare("one message to 8 mailboxes, for each mailbox", frame_events * count, frame_events * count,
            [&] {
                for (std::size_t index = 0; index < frame_events; ++index) {
                    category.send(event);
                }
                for (Mailbox& mailbox : ours) {
                    for (const Message& message : mailbox.get()) {
                        handler<0>(*message.payload<Payload>());
                    }
                }
            },
            {{"a vector each",
              [&] {
                  for (std::size_t index = 0; index < frame_events; ++index) {
                      for (std::vector<Payload>& vector : vectors) {
                          vector.push_back(event);
                      }
                  }
                  for (std::vector<Payload>& vector : vectors) {
                      for (const Payload& payload : vector) {
                          handler<0>(payload);
                      }
                      vector.clear();
                  }
              },
              2}});
}

/// Times frames of `events` calls of `post(index)` and a drain.
template <class Post> void time_frames(const std::string& what, Bus& bus, std::size_t events, Post post) {
    bus.set_max_per_frame(events);
    const Round frame = [&] {
        for (std::size_t index = 0; index < events; ++index) {
            post(index);
        }
        bus.drain();
    };
    row(what + ", " + std::to_string(events) + " a frame", medians({frame}, static_cast<double>(events), 21)[0],
        "ns/event");
}

void features_without_peers(std::size_t events) {
    Bus bus;
    std::vector<Category<Payload>> lanes;
    for (const Priority priority : {Priority::high, Priority::normal, Priority::low}) {
        lanes.push_back(bus.category<Payload>(to_string(priority), {.priority = priority}));
        subscribe(lanes.back(), 0);
    }
    const auto limited = bus.category<Payload>("limited", {.limit = events});
    subscribe(limited, 0);
    const auto covered = bus.category<Payload>("wild.card");
    bus.subscribe("wild.*", "any", [](const Message& message) { handler<0>(*message.payload<Payload>()); }).detach();
    time_frames("three priorities", bus, events, [&](std::size_t index) { lanes[index % priority_count].post(event); });
    time_frames("a category with a limit", bus, events, [&](std::size_t) { limited.post(event); });
    time_frames("a wildcard", bus, events, [&](std::size_t) { covered.post(event); });
    time_frames("untyped, with two arguments", bus, events,
                [&](std::size_t index) { bus.post("text", "normal", index, "name"); });
    time_frames("timers of 0 to 7 frames", bus, events,
                [&](std::size_t index) { lanes[1].post_after(Frames{index % 8}, event); });
}

void worst_and_cold_frames() {
    Bus bus{{.max_per_frame = frame_events}};
    const auto category = bus.category<Payload>("one");
    subscribe(category, 0);
    ByHand by_hand{1};
    by_hand.subscribe(0, handlers[0]);
    const std::pair<std::string, Round> frames[] = {{"evscope",
                                                     [&] {
                                                         for (std::size_t index = 0; index < frame_events; ++index) {
                                                             category.post(event);
                                                         }
                                                         bus.drain();
                                                     }},
                                                    {"by hand", [&] {
                                                         for (std::size_t index = 0; index < frame_events; ++index) {
                                                             by_hand.post(0, event);
                                                         }
                                                         by_hand.drain(frame_events);
                                                     }}};
    std::vector<std::uint64_t> larger_than_caches(std::size_t{16} << 20U);
    for (const auto& [name, frame] : frames) {
        row(name + ": the 99.9th percentile frame of 1,000 events",
            quantile(race({&frame, 1}, 10'000)[0], 0.999) / frame_events, "ns/event");
        std::vector<double> cold;
        for (int round = 0; round < 21; ++round) {
            std::iota(larger_than_caches.begin(), larger_than_caches.end(), take_deliveries());
            cold.push_back(nanoseconds_of(frame));
        }
        row(name + ": a frame of 1,000 events with cold caches", quantile(cold, 0.5) / frame_events, "ns/event");
    }
}

} // namespace

void run_feature_rows() {
    coalescing();
    subscribing();
    mailboxes();
}

void run_extra_rows() {
    features_without_peers(frame_events);
    features_without_peers(100 * frame_events);
    worst_and_cold_frames();
}

} // namespace evscope::bench
