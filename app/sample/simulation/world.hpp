// The state of the sample's arena: plain data, which the simulation writes and a view reads.
#pragma once

#include <evscope/types.hpp>

#include <cmath>
#include <string>
#include <vector>

namespace evscope::sample {

inline constexpr int frames_per_second = 60;
inline constexpr float frame_seconds = 1.F / frames_per_second;
inline constexpr float full_health = 100;

/// A place on the floor, in metres from the middle of the arena.
struct Point {
    float x = 0;
    float z = 0;

    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.z + b.z}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.z - b.z}; }
    friend Point operator*(Point a, float factor) { return {a.x * factor, a.z * factor}; }
    friend bool operator==(Point, Point) = default;
};

inline float distance(Point a, Point b) {
    return std::hypot(a.x - b.x, a.z - b.z);
}

/// To the centimetre, which is all that events need, and reads better in a log.
inline float rounded(float metres) {
    return std::round(metres * 100) / 100;
}

inline Point rounded(Point place) {
    return {rounded(place.x), rounded(place.z)};
}

/// The direction of an angle in radians, from +x towards +z.
inline Point direction(float angle) {
    return {std::cos(angle), std::sin(angle)};
}

inline float angle_of(Point offset) {
    return std::atan2(offset.z, offset.x);
}

/// A wall or a crate.
struct Block {
    Point centre;
    Point half; ///< Half of its extent.
    float height = 0;
    bool crate = false;

    [[nodiscard]] bool covers(Point place, float margin) const {
        return std::abs(place.x - centre.x) < half.x + margin && std::abs(place.z - centre.z) < half.z + margin;
    }
};

/// Whatever can own an event, and be selected.
struct Actor {
    std::uint32_t id = 0; ///< Counts up from 1 over all kinds.
    std::string name;
    Point at;

    [[nodiscard]] Owner owner() const { return {id, name}; }
};

struct Drone : Actor {
    float heading = 0;
    float health = full_health;
    float shown_health = full_health; ///< What the HUD last heard, so it trails when the queue is late.
    Point reported_at;                ///< Where the turrets last heard that it was.
    int flash_frames = 0;             ///< Counts down after a hit.
    bool alive = true;
};

struct Turret : Actor {
    float aim = 0;
    int recoil_frames = 0;
};

/// A door in a wall that runs along z.
struct Door : Actor {
    bool open = false;
    float openness = 0;     ///< From 0 to 1, as its leaves slide.
    int waiting_frames = 0; ///< How long ago it was asked to open, while that event is still queued.
};

struct Pickup : Actor {
    bool present = true;
};

/// A beam from `at` to `end`.
struct Laser : Actor {
    Point end;
    bool on = true;
};

struct FloorSwitch : Actor {
    bool on = true;
};

struct Reactor : Actor {
    float charge = 0; ///< From 0 to 1, when it explodes.
};

/// Something that is only there to be seen, for a short while.
struct Effect {
    enum class Kind : std::uint8_t {
        pulse, ///< An event that was handled, from its sender to its receiver.
        ring,  ///< A sound cue, out to `size` metres.
        bolt,  ///< A turret's shot.
        spark, ///< A piece of debris, thrown `size` metres high.
        blast,
    };
    Kind kind = Kind::pulse;
    Point from;
    Point to;
    float size = 0;
    int life_frames = 1;
    CategoryId category{};
    int age_frames = 0;

    [[nodiscard]] float progress() const { return static_cast<float>(age_frames) / static_cast<float>(life_frames); }
};

struct World {
    Point half; ///< Half of the floor's extent.
    std::vector<Block> blocks;
    std::vector<Drone> drones;
    std::vector<Turret> turrets;
    std::vector<Door> doors;
    std::vector<Pickup> pickups;
    std::vector<Laser> lasers;
    FloorSwitch red_switch;
    Reactor reactor;
    std::vector<Effect> effects;
    std::string announcement; ///< The last message that the announcer read.
    std::uint64_t score = 0;  ///< As the scoreboard last showed it.
    std::uint64_t frame = 0;

    /// Every actor, in order of id.
    [[nodiscard]] std::vector<const Actor*> actors() const;
};

inline constexpr float door_half_width = 1.5F;

/// The arena as it is at the start of every scenario.
World make_arena();

} // namespace evscope::sample
