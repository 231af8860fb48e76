#include "simulation/world.hpp"

#include <algorithm>

namespace evscope::sample {
namespace {

// Three rooms in a row. Walls, doors and actors lie on whole metres, which are the cells of the pathfinder.
constexpr Point half_floor{15, 9};
constexpr float partition_x = 6;
constexpr float door_z = 4;
constexpr float half_wall = 0.25F;

void add_walls(World& world) {
    constexpr float rim_height = 0.7F;
    constexpr float partition_height = 1.5F;
    const float inner_end = door_z - door_half_width;
    const float outer_half = (half_floor.z - half_wall - door_z - door_half_width) / 2;
    for (const float side : {-1.F, 1.F}) {
        world.blocks.push_back({{0, side * half_floor.z}, {half_floor.x + half_wall, half_wall}, rim_height});
        world.blocks.push_back({{side * half_floor.x, 0}, {half_wall, half_floor.z - half_wall}, rim_height});
        world.blocks.push_back({{side * partition_x, 0}, {half_wall, inner_end}, partition_height});
        for (const float end : {-1.F, 1.F}) {
            const Point centre{side * partition_x, end * (door_z + door_half_width + outer_half)};
            world.blocks.push_back({centre, {half_wall, outer_half}, partition_height});
        }
    }
}

void add_crates(World& world) {
    constexpr Block crates[] = {
        {{-13.6F, -7.6F}, {0.7F, 0.7F}, 1.4F}, {{-12.2F, -7.8F}, {0.5F, 0.5F}, 1},  {{-9, 0}, {0.5F, 1}, 1},
        {{-7.4F, 7.7F}, {0.6F, 0.6F}, 1.2F},   {{4.6F, -7.7F}, {0.6F, 0.6F}, 1.2F}, {{-4.6F, 7.8F}, {0.5F, 0.5F}, 1},
        {{13.6F, 7.6F}, {0.7F, 0.7F}, 1.4F},   {{12.2F, 7.8F}, {0.5F, 0.5F}, 1},
    };
    for (Block crate : crates) {
        crate.crate = true;
        world.blocks.push_back(crate);
    }
}

template <class Kind>
void add_actors(std::vector<Kind>& actors, std::uint32_t& next_id, const std::string& name,
                std::initializer_list<Point> places) {
    for (const Point place : places) {
        Kind& actor = actors.emplace_back();
        static_cast<Actor&>(actor) = {next_id++, name + " " + std::to_string(actors.size()), place};
    }
}

} // namespace

std::vector<const Actor*> World::actors() const {
    std::vector<const Actor*> all;
    const auto add = [&all](const auto&... kinds) {
        (std::for_each(kinds.begin(), kinds.end(), [&all](const Actor& actor) { all.push_back(&actor); }), ...);
    };
    add(drones, turrets, doors, pickups, lasers);
    all.push_back(&red_switch);
    all.push_back(&reactor);
    return all;
}

World make_arena() {
    World world;
    world.half = half_floor;
    add_walls(world);
    add_crates(world);

    std::uint32_t next_id = 1;
    add_actors(world.drones, next_id, "Drone",
               {{-12, 3}, {-8, -4}, {-11, -3}, {-3, -4}, {3, 5}, {4, -3}, {-4, 3}, {8, 5}, {12, -5}});
    add_actors(world.turrets, next_id, "Turret", {{-13, 7}, {-4, -7}, {4, 7}, {13, -7}});
    add_actors(world.doors, next_id, "Door",
               {{-partition_x, -door_z}, {-partition_x, door_z}, {partition_x, -door_z}, {partition_x, door_z}});
    add_actors(world.pickups, next_id, "Pickup", {{-9, -7}, {0, 7}, {0, -7}, {9, 7}});
    add_actors(world.lasers, next_id, "Laser", {{6.5F, -1.5F}, {6.5F, 0}, {6.5F, 1.5F}});
    static_cast<Actor&>(world.red_switch) = {next_id++, "Red switch", {-12, 0}};
    static_cast<Actor&>(world.reactor) = {next_id++, "Reactor", {0, 0}};

    for (Drone& drone : world.drones) {
        drone.reported_at = drone.at;
    }
    for (Laser& laser : world.lasers) {
        laser.end = {half_floor.x - 0.5F, laser.at.z};
    }
    return world;
}

} // namespace evscope::sample
