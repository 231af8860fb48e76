// Finds routes through the arena on a worker thread, which posts them to the bus.
#pragma once

#include "simulation/events.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace evscope::sample {

/// The floor as cells of one metre. Doors count as open. It never changes, so any thread may read it.
class NavigationGrid {
public:
    explicit NavigationGrid(const World& world);

    [[nodiscard]] std::span<const Point> open_places() const { return open_places_; }
    /// The cells after `from`, up to `to`; empty if there is no way.
    [[nodiscard]] std::vector<Point> route(Point from, Point to) const;

private:
    [[nodiscard]] int cell_at(Point place) const;
    [[nodiscard]] Point place_of(int cell) const;

    Point half_;
    int columns_;
    std::vector<bool> open_;
    std::vector<Point> open_places_;
};

class Pathfinder {
public:
    struct Request {
        Actor drone;
        Point goal;
    };

    /// `grid` must outlive it.
    Pathfinder(const NavigationGrid& grid, const Bus& bus, Category<Path> results);
    Pathfinder(const Pathfinder&) = delete;
    Pathfinder& operator=(const Pathfinder&) = delete;
    ~Pathfinder();

    /// Starts the work. A caller that posts nothing until `wait` returns gets the same queue on every run.
    void start(std::vector<Request> requests);
    void wait();

private:
    void work(Producer producer);

    const NavigationGrid& grid_;
    Category<Path> results_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Request> requests_; ///< Emptied once their routes are posted.
    bool stopping_ = false;
    std::thread worker_;
};

} // namespace evscope::sample
