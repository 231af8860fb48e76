// Doors, pickups, and the red switch with its lasers.
#include "simulation/stage.hpp"

namespace evscope::sample {
namespace {

constexpr Frames door_stays_open{25};
constexpr float door_slide_per_frame = 0.09F;
constexpr float doorway_radius = 2.3F;
constexpr float touch_radius = 0.8F;
constexpr std::chrono::seconds pickup_delay{5};
constexpr float burn_per_frame = 1;
constexpr std::uint64_t frames_between_mail_checks = 6;

class Props final : public System {
public:
    explicit Props(Stage& stage) : System{stage}, closers_(world_.doors.size()) {
        for (std::size_t index = 0; index < world_.doors.size(); ++index) {
            wire_door(world_.doors[index], closers_[index]);
        }
        keep(events_.pickup_taken.subscribe("pickups", this, &Props::schedule_pickup));
        keep(events_.pickup_respawn.subscribe("pickups", [this](const Due& due) {
            if (Pickup* pickup = find_actor(world_.pickups, due.actor)) {
                pickup->present = true;
            }
        }));
        for (const Laser& laser : world_.lasers) {
            Mailbox& mailbox = laser_mail_.emplace_back(laser.name, MailboxOptions{.owner = laser.owner()});
            stage.bus.subscribe(mailbox, "switches");
        }
    }

    void update() override {
        for (Door& door : world_.doors) {
            door.openness = std::clamp(door.openness + (door.open ? 1.F : -1.F) * door_slide_per_frame, 0.F, 1.F);
        }
        for (Pickup& pickup : world_.pickups) {
            if (const Drone* drone = drone_near(pickup.at, touch_radius); drone != nullptr && pickup.present) {
                pickup.present = false;
                events_.pickup_taken.post({pickup.id, drone->id}, pickup.owner());
            }
        }
        watch_switch(world_.red_switch);
        for (std::size_t index = 0; index < world_.lasers.size(); ++index) {
            read_mail(world_.lasers[index], laser_mail_[index]);
            burn(world_.lasers[index]);
        }
    }

private:
    [[nodiscard]] const Drone* drone_near(Point place, float radius) const {
        const auto found = std::ranges::find_if(
            world_.drones, [&](const Drone& drone) { return drone.alive && distance(drone.at, place) < radius; });
        return found == world_.drones.end() ? nullptr : &*found;
    }

    void wire_door(Door& door, Timer& closer) {
        const auto open = [this, &door, &closer](const Touch& request) {
            if (request.actor != door.id) {
                return;
            }
            stage_.show_pulse(events_.door_request, stage_.place_of(request.drone), door.at);
            if (!door.open) {
                events_.cue.send({Sound::door, door.at, 2}, door.owner());
            }
            door.open = true;
            door.waiting_frames = 0;
            close_later(door, closer);
        };
        const auto close = [this, &door, &closer](const Due& due) {
            if (due.actor == door.id && drone_near(door.at, doorway_radius) != nullptr) {
                close_later(door, closer);
            } else if (due.actor == door.id) {
                door.open = false;
            }
        };
        keep(events_.door_request.subscribe(door.name, open, {door.owner()}));
        keep(events_.door_close.subscribe(door.name, close, {door.owner()}));
    }

    void close_later(const Door& door, Timer& closer) {
        closer.cancel();
        closer = events_.door_close.post_after(door_stays_open, {door.id}, door.owner());
    }

    void schedule_pickup(const Touch& touch) {
        if (const Pickup* pickup = find_actor(world_.pickups, touch.actor)) {
            events_.cue.send({Sound::pickup, pickup->at, 1.8F}, pickup->owner());
            events_.pickup_respawn.post_after(pickup_delay, {pickup->id}, pickup->owner());
        }
    }

    void watch_switch(FloorSwitch& button) {
        const Drone* drone = drone_near(button.at, touch_radius);
        if (drone != nullptr && !switch_held_down_) {
            button.on = !button.on;
            events_.cue.send({Sound::click, button.at, 2.2F}, button.owner());
            stage_.bus.publish(button.on ? "red switch on" : "red switch off", "switches", button.on, drone->name);
        }
        switch_held_down_ = drone != nullptr;
    }

    void read_mail(Laser& laser, Mailbox& mailbox) {
        if (!stage_.every(frames_between_mail_checks, std::uint64_t{laser.id} * 2)) {
            return;
        }
        for (const Message& message : mailbox.get()) {
            if (!message.args().empty()) {
                laser.on = message.args()[0].as_bool();
                stage_.show_pulse(events_.switches, world_.red_switch.at, laser.at);
            }
        }
    }

    void burn(const Laser& laser) {
        constexpr float beam_reach = 0.35F;
        for (const Drone& drone : world_.drones) {
            const bool in_beam = drone.at.x > laser.at.x && std::abs(drone.at.z - laser.at.z) < beam_reach;
            if (laser.on && drone.alive && in_beam) {
                events_.burn.post_merged(
                    drone.id, {drone.id, burn_per_frame, laser.id, Weapon::laser},
                    [](Damage& pending, const Damage& next) { pending.amount += next.amount; }, laser.owner());
            }
        }
    }

    std::vector<Timer> closers_;
    std::vector<Mailbox> laser_mail_;
    bool switch_held_down_ = false;
};

} // namespace

std::unique_ptr<System> make_props(Stage& stage) {
    return std::make_unique<Props>(stage);
}

} // namespace evscope::sample
