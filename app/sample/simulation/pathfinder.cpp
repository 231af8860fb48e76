#include "simulation/pathfinder.hpp"

#include <algorithm>
#include <limits>
#include <queue>

namespace evscope::sample {
namespace {

bool is_clear(const World& world, Point place) {
    constexpr float drone_radius = 0.55F;
    constexpr float reactor_radius = 2.3F;
    constexpr float turret_radius = 1.3F;
    const auto in_block = [place](const Block& block) { return block.covers(place, drone_radius); };
    const auto in_turret = [place](const Turret& turret) { return distance(place, turret.at) < turret_radius; };
    return distance(place, world.reactor.at) >= reactor_radius && std::ranges::none_of(world.blocks, in_block) &&
           std::ranges::none_of(world.turrets, in_turret);
}

} // namespace

NavigationGrid::NavigationGrid(const World& world) : half_{world.half}, columns_{static_cast<int>(half_.x) * 2 + 1} {
    const int rows = static_cast<int>(half_.z) * 2 + 1;
    for (int cell = 0; cell < rows * columns_; ++cell) {
        open_.push_back(is_clear(world, place_of(cell)));
        if (open_.back()) {
            open_places_.push_back(place_of(cell));
        }
    }
}

// The outermost cells are wall, so a cell that this returns has all eight neighbours.
int NavigationGrid::cell_at(Point place) const {
    const auto index = [](float metres, float half) {
        return static_cast<int>(std::lround(std::clamp(metres, 1 - half, half - 1) + half));
    };
    return index(place.z, half_.z) * columns_ + index(place.x, half_.x);
}

Point NavigationGrid::place_of(int cell) const {
    const auto [row, column] = std::div(cell, columns_);
    return Point{static_cast<float>(column), static_cast<float>(row)} - half_;
}

// Dijkstra's search, outwards from the goal, so that following `toward_goal` gives the route in order.
std::vector<Point> NavigationGrid::route(Point from, Point to) const {
    constexpr int straight = 10;
    constexpr int diagonal = 14;
    const int start = cell_at(from);
    const int goal = cell_at(to);
    std::vector<int> cost(open_.size(), std::numeric_limits<int>::max());
    std::vector<int> toward_goal(open_.size(), -1);
    using Entry = std::pair<int, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> frontier;
    cost[goal] = 0;
    frontier.emplace(0, goal);
    while (!frontier.empty() && frontier.top().second != start) {
        const auto [so_far, cell] = frontier.top();
        frontier.pop();
        for (const int down : {-columns_, 0, columns_}) {
            for (const int across : {-1, 0, 1}) {
                const int next = cell + down + across;
                const int total = so_far + (down != 0 && across != 0 ? diagonal : straight);
                const bool passable = next == start || (open_[next] && open_[cell + down] && open_[cell + across]);
                if (passable && total < cost[next]) {
                    cost[next] = total;
                    toward_goal[next] = cell;
                    frontier.emplace(total, next);
                }
            }
        }
    }
    std::vector<Point> waypoints;
    for (int cell = toward_goal[start]; cell >= 0; cell = toward_goal[cell]) {
        waypoints.push_back(place_of(cell));
    }
    return waypoints;
}

Pathfinder::Pathfinder(const NavigationGrid& grid, const Bus& bus, Category<Path> results)
    : grid_{grid}, results_{std::move(results)}, worker_{[this, &bus] { work(Producer{bus}); }} {}

Pathfinder::~Pathfinder() {
    {
        const std::lock_guard lock{mutex_};
        stopping_ = true;
    }
    changed_.notify_all();
    worker_.join();
}

void Pathfinder::start(std::vector<Request> requests) {
    if (!requests.empty()) {
        const std::lock_guard lock{mutex_};
        requests_ = std::move(requests);
        changed_.notify_all();
    }
}

void Pathfinder::wait() {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [this] { return requests_.empty(); });
}

void Pathfinder::work(Producer producer) {
    std::unique_lock lock{mutex_};
    while (!stopping_) {
        for (const auto& [drone, goal] : requests_) {
            producer.post(results_, {drone.id, grid_.route(drone.at, goal)}, drone.owner());
        }
        producer.flush();
        requests_.clear();
        changed_.notify_all();
        changed_.wait(lock, [this] { return stopping_ || !requests_.empty(); });
    }
}

} // namespace evscope::sample
