// What the player sees and hears: health bars, sound rings, sparks, the score and the announcer.
#include "simulation/stage.hpp"

namespace evscope::sample {
namespace {

constexpr int ring_frames = 32;
constexpr int spark_frames = 42;
constexpr std::uint64_t frames_between_announcements = 15;

class Presentation final : public System {
public:
    explicit Presentation(Stage& stage) : System{stage} {
        keep(events_.health.subscribe("health bars", [this](const Health& health) {
            if (Drone* drone = find_actor(world_.drones, health.drone);
                drone != nullptr && !std::isnan(health.health)) {
                drone->shown_health = std::clamp(health.health, 0.F, full_health);
            }
        }));
        keep(events_.cue.subscribe("mixer", [this](const Cue& cue) {
            stage_.show({Effect::Kind::ring, cue.at, cue.at, cue.range, ring_frames});
        }));
        keep(events_.debris.subscribe("particles", [this](const Debris& debris) {
            stage_.show({Effect::Kind::spark, world_.reactor.at, first_hit(debris), debris.height, spark_frames});
        }));
        keep(events_.score_changed.subscribe("scoreboard", [this] { world_.score = score_; }));
        keep(events_.death.subscribe("first blood", [this] { stage_.bus.publish("first blood"); }, {.once = true}));
        // A wildcard would hear the misspelt category too, and so hide that nothing else does.
        const std::string_view scored = stage.scenario.extra == Extra::typo ? "combat.death" : "combat.*";
        keep(stage.bus.subscribe(scored, "score keeper", [this](const Message& message) { score(message); }));
        for (const std::string_view category : {"default", "switches", "combat.death"}) {
            stage.bus.subscribe(announcer_, category);
        }
    }

    void update() override {
        if (world_.frame == 0) {
            stage_.bus.publish("level loaded");
        }
        if (stage_.every(frames_between_announcements)) {
            announce();
        }
        for (Effect& effect : world_.effects) {
            ++effect.age_frames;
        }
        std::erase_if(world_.effects, [](const Effect& effect) { return effect.age_frames >= effect.life_frames; });
    }

private:
    /// Follows a piece along its arc. This is the work that makes a high cap cost drain time.
    [[nodiscard]] Point first_hit(const Debris& debris) const {
        constexpr int steps = 64;
        constexpr float thrown_from_height = 1.4F;
        for (int step = 1; step < steps; ++step) {
            const float t = static_cast<float>(step) / steps;
            const Point place = world_.reactor.at + (debris.lands_at - world_.reactor.at) * t;
            const float height = (thrown_from_height + 4 * debris.height * t) * (1 - t);
            for (const Block& block : world_.blocks) {
                if (block.covers(place, 0) && height < block.height) {
                    return place;
                }
            }
        }
        return debris.lands_at;
    }

    void score(const Message& message) {
        constexpr std::uint64_t points_per_kill = 100;
        if (message.payload<Death>() != nullptr) {
            score_ += points_per_kill;
            events_.score_changed.post();
        } else if (message.payload<Damage>() != nullptr) {
            ++score_;
        }
    }

    void announce() {
        for (const Message& message : announcer_.get()) {
            const auto* death = message.payload<Death>();
            const Drone* drone = death != nullptr ? find_actor(world_.drones, death->drone) : nullptr;
            world_.announcement = drone != nullptr ? drone->name + " is down" : std::string{message.text()};
        }
    }

    Mailbox announcer_{"Announcer"};
    std::uint64_t score_ = 0;
};

} // namespace

std::unique_ptr<System> make_presentation(Stage& stage) {
    return std::make_unique<Presentation>(stage);
}

} // namespace evscope::sample
