// Drones patrol on routes from the pathfinder, ask doors to open, and report where they are.
#include "simulation/pathfinder.hpp"
#include "simulation/stage.hpp"

#include <deque>
#include <numbers>

namespace evscope::sample {
namespace {

constexpr float metres_per_frame = 3.2F * frame_seconds;
constexpr float door_ask_distance = 2.2F;
constexpr float door_stop_distance = 1.2F;
/// An answer that a debugger muted never comes, so a drone asks again after this long.
constexpr std::uint64_t patience_frames = 300;
constexpr std::uint64_t frames_between_reports = 2;
constexpr std::uint64_t frames_between_noises = 5;

class Drones final : public System {
public:
    explicit Drones(Stage& stage)
        : System{stage}, grid_{stage.world}, pathfinder_{grid_, stage.bus, events_.path}, plans_(world_.drones.size()) {
        keep(events_.path.subscribe("navigation", this, &Drones::follow));
        keep(events_.drone_respawn.subscribe("spawner", this, &Drones::respawn));
    }

    void update() override {
        pathfinder_.start(choose_goals());
        for (Drone& drone : world_.drones) {
            move(drone);
        }
        for (Door& door : world_.doors) {
            door.waiting_frames += door.waiting_frames > 0 ? 1 : 0;
        }
        pathfinder_.wait();
        for (const Drone& drone : world_.drones) {
            if (drone.alive) {
                ask_for_door(drone);
                report(drone);
            }
        }
    }

private:
    struct Plan {
        std::deque<Point> waypoints;
        std::uint64_t next_route_request = 0;
        std::uint64_t next_door_request = 0;
    };

    Plan& plan_of(const Drone& drone) { return plans_[static_cast<std::size_t>(&drone - world_.drones.data())]; }

    Point random_place() { return grid_.open_places()[stage_.random_index(grid_.open_places().size())]; }

    Point choose_goal(const Drone& drone) {
        constexpr std::size_t trips_per_switch_visit = 7;
        if (drone.health < full_health / 2) {
            return world_.pickups[stage_.random_index(world_.pickups.size())].at;
        }
        return stage_.random_index(trips_per_switch_visit) == 0 ? world_.red_switch.at : random_place();
    }

    std::vector<Pathfinder::Request> choose_goals() {
        std::vector<Pathfinder::Request> requests;
        for (const Drone& drone : world_.drones) {
            Plan& plan = plan_of(drone);
            if (drone.alive && plan.waypoints.empty() && world_.frame >= plan.next_route_request) {
                plan.next_route_request = world_.frame + patience_frames;
                requests.push_back({drone, choose_goal(drone)});
            }
        }
        return requests;
    }

    void follow(const Path& path) {
        const auto on_floor = [this](Point p) {
            return std::abs(p.x) < world_.half.x && std::abs(p.z) < world_.half.z;
        };
        const Drone* drone = find_actor(world_.drones, path.drone);
        if (drone != nullptr && drone->alive && std::ranges::all_of(path.waypoints, on_floor)) {
            plan_of(*drone).waypoints.assign(path.waypoints.begin(), path.waypoints.end());
            plan_of(*drone).next_route_request = 0;
        }
    }

    void respawn(const Due& due) {
        if (Drone* drone = find_actor(world_.drones, due.actor)) {
            plan_of(*drone) = {};
            drone->at = random_place();
            drone->health = full_health;
            drone->alive = true;
            events_.health.post_latest(drone->id, {drone->id, drone->health}, drone->owner());
        }
    }

    /// The door that the drone's next few steps lead through, if it is within `reach`.
    Door* door_ahead(const Drone& drone, float reach) {
        constexpr std::size_t lookahead = 3;
        const std::deque<Point>& waypoints = plan_of(drone).waypoints;
        const auto end = waypoints.begin() + static_cast<std::ptrdiff_t>(std::min(lookahead, waypoints.size()));
        for (Door& door : world_.doors) {
            if (distance(drone.at, door.at) < reach && std::find(waypoints.begin(), end, door.at) != end) {
                return &door;
            }
        }
        return nullptr;
    }

    void move(Drone& drone) {
        constexpr float passable = 0.6F;
        constexpr float turn_share = 0.14F;
        std::deque<Point>& waypoints = plan_of(drone).waypoints;
        const Door* door = door_ahead(drone, door_stop_distance);
        if (!drone.alive || waypoints.empty() || (door != nullptr && door->openness < passable)) {
            return;
        }
        const Point offset = waypoints.front() - drone.at;
        if (const float left = distance(waypoints.front(), drone.at); left > metres_per_frame) {
            drone.at = drone.at + offset * (metres_per_frame / left);
            drone.heading +=
                turn_share * std::remainder(angle_of(offset) - drone.heading, 2 * std::numbers::pi_v<float>);
        } else {
            drone.at = waypoints.front();
            waypoints.pop_front();
        }
    }

    void ask_for_door(const Drone& drone) {
        Plan& plan = plan_of(drone);
        Door* door = door_ahead(drone, door_ask_distance);
        if (door == nullptr) {
            plan.next_door_request = 0;
        } else if (world_.frame >= plan.next_door_request) {
            plan.next_door_request = world_.frame + patience_frames;
            if (!door->open) {
                door->waiting_frames = std::max(door->waiting_frames, 1);
            }
            events_.door_request.post({door->id, drone.id}, drone.owner());
        }
    }

    void report(const Drone& drone) {
        // Only the newest of each matters, so a backlog holds at most one for each drone.
        if (stage_.every(frames_between_reports, drone.id)) {
            events_.position.post_latest(drone.id, {drone.id, rounded(drone.at)}, drone.owner());
        }
        if (!plan_of(drone).waypoints.empty() && stage_.random_index(frames_between_noises) == 0) {
            events_.noise.post_latest(drone.id, {drone.id, rounded(drone.at)}, drone.owner());
        }
    }

    NavigationGrid grid_;
    Pathfinder pathfinder_;
    std::vector<Plan> plans_;
};

} // namespace

std::unique_ptr<System> make_drones(Stage& stage) {
    return std::make_unique<Drones>(stage);
}

} // namespace evscope::sample
