// Just enough of a game to give the examples' overlay something to show.
#pragma once

#include <evscope/bus.hpp>

struct Damage {
    int target;
    float amount;
};
EVSCOPE_FIELDS(Damage, target, amount);

class TinyGame {
public:
    explicit TinyGame(evscope::Bus& bus)
        : damage_{bus.category<Damage>("combat.damage")}, footstep_{bus.category<int>("ai.footstep")},
          hud_{damage_.subscribe("hud", [this](const Damage& hit) { flash_ += hit.amount; })},
          audio_{footstep_.subscribe("audio", [this] { ++steps_; })} {}

    /// A few footsteps every frame, and now and then an explosion that takes several drains to handle.
    void update() {
        constexpr int frames_between_explosions = 120;
        constexpr int victims = 150;
        constexpr int walkers = 4;
        constexpr float fading = 0.9F;
        for (int walker = 0; walker <= frame_ % walkers; ++walker) {
            footstep_.post(walker);
        }
        if (frame_++ % frames_between_explosions == 0) {
            for (int target = 0; target < victims; ++target) {
                damage_.post({target, 0.002F});
            }
        }
        flash_ *= fading;
    }

    /// From 0 to 1. The screen flashes as damage is handled: lower the cap, and the flash drags on.
    [[nodiscard]] float flash() const { return flash_ < 1 ? flash_ : 1; }

private:
    evscope::Category<Damage> damage_;
    evscope::Category<int> footstep_;
    evscope::Subscription hud_;
    evscope::Subscription audio_;
    int frame_ = 0;
    long steps_ = 0;
    float flash_ = 0;
};
