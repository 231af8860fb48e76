// What scenarios add to the ordinary game: the stress load, and faults of the kinds that real games have.
#include "simulation/stage.hpp"

#include <thread>

namespace evscope::sample {
namespace {

const Drone& random_drone(Stage& stage) {
    return stage.world.drones[stage.random_index(stage.world.drones.size())];
}

/// A category of positions, whose handler does a little work with each.
class Feed {
public:
    Feed(Stage& stage, std::string_view name, std::string_view reader, const CategoryOptions& options = {})
        : category{stage.bus.category<Position>(name, options)},
          subscription_{category.subscribe(reader, [this](const Position& position) { sum_ = sum_ + position.at; })} {}
    Feed(const Feed&) = delete;
    Feed& operator=(const Feed&) = delete;

    const Category<Position> category;

private:
    Point sum_;
    Subscription subscription_;
};

class Swarm final : public System {
public:
    using System::System;

    void update() override {
        constexpr auto insects = static_cast<std::uint32_t>(swarm_events_per_frame / feed_count);
        const Point drift = direction(static_cast<float>(world_.frame) * frame_seconds);
        for (const Feed& feed : feeds_) {
            for (std::uint32_t insect = 0; insect < insects; ++insect) {
                feed.category.post({insect, drift});
            }
        }
    }

private:
    static constexpr std::size_t feed_count = 4;
    Feed feeds_[feed_count] = {{stage_, "swarm.move", "flocking"},
                               {stage_, "swarm.steer", "steering"},
                               {stage_, "swarm.sense", "senses"},
                               {stage_, "swarm.collide", "collisions"}};
};

/// Posts a steady number of events each frame, from nobody in particular.
class Flood final : public System {
public:
    Flood(Stage& stage, std::string_view name, std::string_view reader, int per_frame,
          const CategoryOptions& options = {})
        : System{stage}, feed_{stage, name, reader, options}, per_frame_{per_frame} {}

    void update() override {
        for (int event = 0; event < per_frame_; ++event) {
            const Drone& drone = random_drone(stage_);
            feed_.category.post({drone.id, drone.at});
        }
    }

private:
    Feed feed_;
    int per_frame_;
};

/// Snapshots fill every drain, so low-priority telemetry runs only when the scheduler steps in for it. The backlog
/// does not grow, since the sender waits for room as a network stack would.
class Starvation final : public System {
public:
    using System::System;

    void update() override {
        constexpr std::size_t send_window = 60;
        constexpr std::uint64_t frames_between_samples = 3;
        for (std::size_t depth = stage_.bus.depth(); depth < send_window; ++depth) {
            const Drone& drone = random_drone(stage_);
            snapshots_.category.post({drone.id, drone.at});
        }
        if (stage_.every(frames_between_samples)) {
            const Drone& drone = random_drone(stage_);
            telemetry_.category.post({drone.id, drone.at});
        }
    }

private:
    Feed snapshots_{stage_, "net.snapshot", "replication"};
    Feed telemetry_{stage_, stage_.scenario.culprit, "heat map", {.priority = Priority::low}};
};

class Feedback final : public System {
public:
    explicit Feedback(Stage& stage) : System{stage}, alarm_{stage.bus.category<Due>(stage.scenario.culprit)} {
        // Each drone passes the alarm to the next, and none remembers having heard it.
        keep(alarm_.subscribe("pass it on", [this](const Due& heard) {
            const Drone& next = world_.drones[heard.actor % world_.drones.size()];
            alarm_.post({next.id}, next.owner());
        }));
    }

    void update() override {
        constexpr std::uint64_t raised_at_frame = 30;
        if (world_.frame == raised_at_frame) {
            alarm_.post({world_.drones.front().id}, world_.drones.front().owner());
        }
    }

private:
    Category<Due> alarm_;
};

class SlowSave final : public System {
public:
    explicit SlowSave(Stage& stage) : System{stage}, checkpoint_{stage.bus.category(stage.scenario.culprit)} {
        // Stands for a write to a slow disk.
        keep(checkpoint_.subscribe("autosave", [] { std::this_thread::sleep_for(std::chrono::milliseconds{6}); }));
    }

    void update() override {
        constexpr std::uint64_t frames_between_saves = 40;
        if (stage_.every(frames_between_saves, frames_between_saves / 2)) {
            checkpoint_.post();
        }
    }

private:
    Category<> checkpoint_;
};

class UnreadMail final : public System {
public:
    explicit UnreadMail(Stage& stage) : System{stage} { stage.bus.subscribe(quest_log_, stage.scenario.culprit); }

    void update() override {} // It should call quest_log_.get().

private:
    Mailbox quest_log_{"Quest log"};
};

class TooltipLeak final : public System {
public:
    using System::System;

    void update() override {
        constexpr std::uint64_t frames_between_tooltips = 2;
        if (stage_.every(frames_between_tooltips)) {
            events_.health.subscribe("tooltip", [this](const Health& health) { shown_ = health; }).detach();
        }
    }

private:
    Health shown_;
};

class Substeps final : public System {
public:
    using System::System;

    void update() override {
        constexpr int substeps = 5;
        constexpr std::size_t simulated_drones = 2;
        for (const Drone& drone : std::span{world_.drones}.first(simulated_drones)) {
            for (int substep = 0; substep < substeps; ++substep) {
                transforms_.category.post({drone.id, drone.at}, drone.owner());
            }
        }
    }

private:
    Feed transforms_{stage_, stage_.scenario.culprit, "scene graph"};
};

} // namespace

std::unique_ptr<System> make_extra(Stage& stage) {
    switch (stage.scenario.extra) {
    case Extra::swarm:
        return std::make_unique<Swarm>(stage);
    case Extra::backlog:
        return std::make_unique<Flood>(stage, stage.scenario.culprit, "perception", 24);
    case Extra::drops:
        return std::make_unique<Flood>(stage, stage.scenario.culprit, "decals", 9, CategoryOptions{.limit = 6});
    case Extra::feedback:
        return std::make_unique<Feedback>(stage);
    case Extra::slow_handler:
        return std::make_unique<SlowSave>(stage);
    case Extra::starved:
        return std::make_unique<Starvation>(stage);
    case Extra::unread_mailbox:
        return std::make_unique<UnreadMail>(stage);
    case Extra::subscription_leak:
        return std::make_unique<TooltipLeak>(stage);
    case Extra::coalescible:
        return std::make_unique<Substeps>(stage);
    case Extra::typo: // The turrets make that one.
    case Extra::none:
        break;
    }
    return nullptr;
}

} // namespace evscope::sample
