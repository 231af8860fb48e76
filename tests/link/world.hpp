// A small seeded game that uses every way of sending, for the link's tests, benchmarks and fuzzers.
#pragma once

#include <evscope/bus.hpp>

#include <limits>
#include <random>
#include <string>
#include <vector>

namespace link_test {

struct Damage {
    int target = 0;
    float amount = 0;
};
EVSCOPE_FIELDS(Damage, target, amount);

class World {
public:
    /// Every 30 frames comes a burst of 60 footsteps, whose backlog clears at the default cap.
    World(evscope::Bus& bus, unsigned seed)
        : bus_{bus}, random_{seed}, damage_{bus.category<Damage>("combat.damage")},
          health_{bus.category<int>("combat.health")}, footstep_{bus.category<int>("ai.footstep")},
          door_{bus.category<std::string_view>("door.open")}, sound_{bus.category<int>("audio.cue")} {
        subscriptions_.push_back(damage_.subscribe("hurt", [this](const Damage& hit) {
            health_.post_latest(hit.target, 100 - hit.target % 100, {static_cast<std::uint64_t>(hit.target), "drone"});
            sound_.send(hit.target);
        }));
        subscriptions_.push_back(health_.subscribe("hud", [] {}));
        subscriptions_.push_back(footstep_.subscribe("ears", [] {}));
        subscriptions_.push_back(door_.subscribe("hinge", [] {}));
        subscriptions_.push_back(sound_.subscribe("mixer", [] {}));
        bus.subscribe(guard_, "switches");
    }

    /// Adds categories, owners and payloads with every kind of awkward text.
    void add_awkward_text() {
        for (const char* name : {"100%s", "a##b", "say \"hi\", ok", "two\nlines", "日本語.イベント", "bad\xff\xfe",
                                 "=1+1", "\x1b[2Jwipe"}) {
            const auto category = bus_.category<std::string_view>(name);
            subscriptions_.push_back(category.subscribe(name, [] {}));
            category.post(name, {subscriptions_.size() + 100, name});
        }
        damage_.post({1, std::numeric_limits<float>::quiet_NaN()});
    }

    /// Posts one frame's events, without draining.
    void update() {
        for (auto hits = random_() % 4; hits > 0; --hits) {
            const auto target = static_cast<int>(random_() % 3);
            damage_.post({target, static_cast<float>(random_() % 200) / 2});
        }
        if (frame_ % 30 == 10) {
            post_footsteps(60);
            door_.post("north gate");
            static_cast<void>(footstep_.post_after(evscope::Frames{2}, -1));
            bus_.publish("red switch on", "switches", frame_, 0.5);
        }
        if (frame_++ % 5 == 0) {
            for (const evscope::Message& message : guard_.get()) {
                static_cast<void>(message);
            }
        }
    }

    void post_footsteps(int count) {
        for (int i = 0; i < count; ++i) {
            footstep_.post(static_cast<int>(random_()));
        }
    }

    void play(int frames) {
        for (int i = 0; i < frames; ++i) {
            update();
            bus_.drain();
        }
    }

private:
    evscope::Bus& bus_;
    std::mt19937 random_;
    evscope::Category<Damage> damage_;
    evscope::Category<int> health_;
    evscope::Category<int> footstep_;
    evscope::Category<std::string_view> door_;
    evscope::Category<int> sound_;
    evscope::Mailbox guard_{"guard"};
    std::vector<evscope::Subscription> subscriptions_;
    int frame_ = 0;
};

} // namespace link_test
