// The sample's events. A debugger can post any of them with any values, so handlers check the ids that they get.
#pragma once

#include "simulation/world.hpp"

#include <evscope/bus.hpp>

namespace evscope::sample {

EVSCOPE_FIELDS(Point, x, z);

struct Path {
    std::uint32_t drone = 0;
    std::vector<Point> waypoints;
};
EVSCOPE_FIELDS(Path, drone, waypoints);

/// Where a drone is, or was heard.
struct Position {
    std::uint32_t drone = 0;
    Point at;
};
EVSCOPE_FIELDS(Position, drone, at);

struct Shot {
    std::uint32_t turret = 0;
    std::uint32_t target = 0;
};
EVSCOPE_FIELDS(Shot, turret, target);

enum class Weapon : std::uint8_t { bolt, laser, blast };

struct Damage {
    std::uint32_t target = 0;
    float amount = 0;
    std::uint32_t source = 0;
    Weapon weapon = Weapon::bolt;
};
EVSCOPE_FIELDS(Damage, target, amount, source, weapon);

struct Death {
    std::uint32_t drone = 0;
    std::uint32_t killer = 0;
};
EVSCOPE_FIELDS(Death, drone, killer);

struct Explosion {
    Point at;
    float radius = 0;
};
EVSCOPE_FIELDS(Explosion, at, radius);

struct Debris {
    Point lands_at;
    float height = 0;
};
EVSCOPE_FIELDS(Debris, lands_at, height);

/// A drone reached a door or a pickup.
struct Touch {
    std::uint32_t actor = 0;
    std::uint32_t drone = 0;
};
EVSCOPE_FIELDS(Touch, actor, drone);

/// The door or pickup, or the drone, whose timer ran out.
struct Due {
    std::uint32_t actor = 0;
};
EVSCOPE_FIELDS(Due, actor);

struct Health {
    std::uint32_t drone = 0;
    float health = 0;
};
EVSCOPE_FIELDS(Health, drone, health);

enum class Sound : std::uint8_t { shot, door, pickup, click, crash, explosion };

struct Cue {
    Sound sound = Sound::click;
    Point at;
    float range = 0;
};
EVSCOPE_FIELDS(Cue, sound, at, range);

/// Busy categories come first, since the first ids get the colours that differ most.
struct Events {
    Bus& bus;
    Category<Position> position = bus.category<Position>("ai.position");
    Category<Debris> debris = bus.category<Debris>("fx.debris");
    Category<Position> noise = bus.category<Position>("ai.noise");
    Category<Damage> damage = bus.category<Damage>("combat.damage");
    Category<Touch> door_request = bus.category<Touch>("door.request");
    Category<Health> health = bus.category<Health>("hud.health");
    Category<Shot> shot = bus.category<Shot>("combat.shot");
    Category<Path> path = bus.category<Path>("ai.path");
    Category<Damage> burn = bus.category<Damage>("combat.burn");
    Category<Cue> cue = bus.category<Cue>("audio.cue");
    Category<Death> death = bus.category<Death>("combat.death", {.priority = Priority::high});
    Category<Explosion> explosion = bus.category<Explosion>("combat.explosion", {.priority = Priority::high});
    Category<Due> door_close = bus.category<Due>("door.close");
    Category<Touch> pickup_taken = bus.category<Touch>("pickup.taken");
    Category<Due> pickup_respawn = bus.category<Due>("pickup.respawn");
    Category<Due> drone_respawn = bus.category<Due>("ai.respawn");
    Category<> score_changed = bus.category("hud.score", {.priority = Priority::low});
    /// Carries the untyped messages that the red switch publishes to the lasers' mailboxes.
    Category<> switches = bus.category("switches");
};

} // namespace evscope::sample
