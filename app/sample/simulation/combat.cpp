// Turrets, the reactor, and what their damage does to drones.
#include "simulation/stage.hpp"

#include <numbers>

namespace evscope::sample {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;
constexpr float turret_range = 8.5F;
constexpr std::uint64_t frames_between_shots = 44;
constexpr float bolt_metres_per_frame = 0.42F;
constexpr float blast_radius = 5.5F;
constexpr float blast_damage = 18;
constexpr int debris_per_blast = 300;
constexpr std::uint64_t first_blast_frame = 45;
constexpr std::chrono::milliseconds respawn_delay{2500};

class Combat final : public System {
public:
    explicit Combat(Stage& stage)
        : System{stage},
          bolt_hits_{stage.scenario.extra == Extra::typo ? stage.bus.category<Damage>(stage.scenario.culprit)
                                                         : events_.damage},
          last_noise_(world_.turrets.size()) {
        keep(events_.position.subscribe("radar", this, &Combat::track));
        keep(events_.noise.subscribe("turret hearing", this, &Combat::hear));
        keep(events_.shot.subscribe("ballistics", this, &Combat::launch_bolt));
        keep(events_.explosion.subscribe("blast wave", this, &Combat::explode, {world_.reactor.owner()}));
        keep(events_.damage.subscribe("health", this, &Combat::hurt));
        keep(events_.burn.subscribe("health", this, &Combat::hurt));
        keep(events_.pickup_taken.subscribe("repair", this, &Combat::heal));
        keep(events_.death.subscribe("wreckage", this, &Combat::crash));
    }

    void update() override {
        for (std::size_t index = 0; index < world_.turrets.size(); ++index) {
            operate(world_.turrets[index], last_noise_[index]);
        }
        for (Drone& drone : world_.drones) {
            drone.flash_frames = std::max(drone.flash_frames - 1, 0);
        }
        charge_reactor();
    }

private:
    [[nodiscard]] bool in_same_room(Point a, Point b) const {
        return std::ranges::none_of(world_.doors,
                                    [&](const Door& door) { return (a.x < door.at.x) != (b.x < door.at.x); });
    }

    void track(const Position& position) {
        if (Drone* drone = find_actor(world_.drones, position.drone)) {
            drone->reported_at = position.at;
        }
    }

    void hear(const Position& noise) {
        constexpr std::size_t noises_per_pulse = 14;
        for (std::size_t index = 0; index < world_.turrets.size(); ++index) {
            const Point turret = world_.turrets[index].at;
            if (distance(noise.at, turret) < turret_range) {
                last_noise_[index] = noise.at;
                if (++noises_heard_ % noises_per_pulse == 0) {
                    stage_.show_pulse(events_.noise, noise.at, turret);
                }
            }
        }
    }

    [[nodiscard]] const Drone* nearest_target(const Turret& turret) const {
        const Drone* nearest = nullptr;
        float least = turret_range;
        for (const Drone& drone : world_.drones) {
            const float away = distance(drone.reported_at, turret.at);
            if (drone.alive && away < least && in_same_room(drone.reported_at, turret.at)) {
                least = away;
                nearest = &drone;
            }
        }
        return nearest;
    }

    void operate(Turret& turret, Point last_noise) {
        constexpr float turn_per_frame = 0.09F;
        constexpr float on_target = 0.25F;
        constexpr int recoil_frames = 6;
        const Drone* target = nearest_target(turret);
        const Point mark = target != nullptr ? target->reported_at : last_noise;
        const float error = std::remainder(angle_of(mark - turret.at) - turret.aim, full_turn);
        turret.aim += std::clamp(error, -turn_per_frame, turn_per_frame);
        turret.recoil_frames = std::max(turret.recoil_frames - 1, 0);
        const std::uint64_t phase = turret.id * frames_between_shots / world_.turrets.size();
        if (target != nullptr && std::abs(error) < on_target && stage_.every(frames_between_shots, phase)) {
            turret.recoil_frames = recoil_frames;
            events_.shot.post({turret.id, target->id}, turret.owner());
        }
    }

    void launch_bolt(const Shot& shot) {
        const Turret* turret = find_actor(world_.turrets, shot.turret);
        const Drone* target = find_actor(world_.drones, shot.target);
        if (turret == nullptr || target == nullptr) {
            return;
        }
        const int flight = 1 + static_cast<int>(distance(turret->at, target->at) / bolt_metres_per_frame);
        stage_.show({.kind = Effect::Kind::bolt, .from = turret->at, .to = target->at, .life_frames = flight});
        events_.cue.send({Sound::shot, turret->at, 1.6F}, turret->owner());
        const Damage hit{target->id, std::round(stage_.random(6, 14)), turret->id, Weapon::bolt};
        bolt_hits_.post_after(Frames{static_cast<std::uint64_t>(flight)}, hit, turret->owner());
    }

    void charge_reactor() {
        const auto period = static_cast<std::uint64_t>(stage_.scenario.frames_between_blasts);
        if (period == 0) {
            return;
        }
        const std::uint64_t phase = (world_.frame + period - first_blast_frame % period) % period;
        world_.reactor.charge = static_cast<float>(phase) / static_cast<float>(period);
        if (phase == 0) {
            events_.explosion.post({world_.reactor.at, blast_radius}, world_.reactor.owner());
        }
    }

    void explode(const Explosion& explosion) {
        constexpr int flash_frames = 34;
        const Owner reactor = world_.reactor.owner();
        stage_.show({Effect::Kind::blast, explosion.at, explosion.at, explosion.radius, flash_frames});
        events_.cue.send({Sound::explosion, explosion.at, explosion.radius * 1.5F}, reactor);
        for (int piece = 0; piece < debris_per_blast; ++piece) {
            const Point heading = direction(stage_.random(0, full_turn));
            const Point lands_at = explosion.at + heading * (explosion.radius * stage_.random(0.35F, 1.25F));
            events_.debris.post({rounded(lands_at), rounded(stage_.random(0.6F, 3.8F))});
        }
        for (const Drone& drone : world_.drones) {
            if (drone.alive && distance(drone.at, explosion.at) < explosion.radius) {
                events_.damage.post({drone.id, blast_damage, world_.reactor.id, Weapon::blast}, reactor);
            }
        }
    }

    void set_health(Drone& drone, float health) {
        drone.health = std::clamp(health, 0.F, full_health);
        events_.health.post_latest(drone.id, {drone.id, drone.health}, drone.owner());
    }

    void hurt(const Damage& damage) {
        constexpr int flash_frames = 6;
        Drone* drone = find_actor(world_.drones, damage.target);
        if (drone == nullptr || !drone->alive || std::isnan(damage.amount)) {
            return;
        }
        if (damage.weapon != Weapon::laser) {
            stage_.show_pulse(events_.damage, stage_.place_of(damage.source), drone->at);
        }
        drone->flash_frames = flash_frames;
        set_health(*drone, drone->health - damage.amount);
        if (drone->health <= 0) {
            drone->alive = false;
            events_.death.post({drone->id, damage.source}, drone->owner());
        }
    }

    void heal(const Touch& touch) {
        if (Drone* drone = find_actor(world_.drones, touch.drone); drone != nullptr && drone->alive) {
            set_health(*drone, full_health);
        }
    }

    void crash(const Death& death) {
        if (const Drone* drone = find_actor(world_.drones, death.drone)) {
            stage_.show({Effect::Kind::blast, drone->at, drone->at, 1.8F, 20});
            events_.cue.send({Sound::crash, drone->at, 3}, drone->owner());
            events_.drone_respawn.post_after(respawn_delay, {drone->id}, drone->owner());
        }
    }

    Category<Damage> bolt_hits_;
    std::vector<Point> last_noise_;
    std::size_t noises_heard_ = 0;
};

} // namespace

std::unique_ptr<System> make_combat(Stage& stage) {
    return std::make_unique<Combat>(stage);
}

} // namespace evscope::sample
