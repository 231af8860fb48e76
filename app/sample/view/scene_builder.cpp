#include "view/scene_builder.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <numbers>

namespace evscope::sample {
namespace {

using glm::vec2;
using glm::vec3;
using glm::vec4;

constexpr float pi = std::numbers::pi_v<float>;

// Alpha is glow.
constexpr vec4 concrete{0.43F, 0.46F, 0.52F, 0};
constexpr vec4 dark_steel{0.17F, 0.19F, 0.23F, 0};
constexpr vec4 steel{0.36F, 0.39F, 0.45F, 0};
constexpr vec4 white_shell{0.88F, 0.9F, 0.93F, 0};
constexpr vec4 crate_paint{0.62F, 0.44F, 0.24F, 0};
constexpr vec4 hazard_paint{0.93F, 0.62F, 0.14F, 0};
constexpr vec4 cyan_light{0.15F, 0.72F, 1, 1};
constexpr vec4 green_light{0.25F, 0.92F, 0.45F, 1};
constexpr vec4 amber_light{1, 0.62F, 0.12F, 1};
constexpr vec4 red_light{1, 0.13F, 0.12F, 1};
constexpr vec4 white_light{1, 0.95F, 0.85F, 1};

/// A sprite's colour that adds this much of a light.
vec4 shine(vec3 light, float strength) {
    return {light * strength, 0};
}

void add_quad(std::vector<SpriteVertex>& vertices, vec3 centre, vec3 u, vec3 v, vec4 colour, Falloff falloff,
              vec2 edge = vec2{1}) {
    for (const vec2 corner : {vec2{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}}) {
        vertices.push_back({centre + u * corner.x + v * corner.y, colour, corner, edge, static_cast<float>(falloff)});
    }
}

class SceneBuilder {
public:
    SceneBuilder(const World& world, const OrbitCamera& camera, const SceneStyle& style)
        : style_{style}, eye_{camera.eye()}, right_{camera.right()}, up_{camera.up()},
          seconds_{static_cast<float>(world.frame % (3600 * frames_per_second)) * frame_seconds} {
        scene_.half_floor = {world.half.x, world.half.z};
    }

    Scene finish() { return std::move(scene_); }

    void add(const Block& block) {
        stand_at(block.centre, 0);
        const vec3 half{block.half.x, block.height / 2, block.half.z};
        floor_patch(block.centre, block.half, 0.9F, {0, 0, 0, 0.55F});
        part(Shape::box, {0, half.y, 0}, half, block.crate ? crate_paint : concrete);
        if (block.crate) {
            for (const float side : {-0.55F, 0.55F}) {
                part(Shape::box, {0, half.y, side * half.z}, {half.x + 0.03F, half.y + 0.03F, 0.07F}, dark_steel);
            }
        } else {
            const vec3 strip{std::max(0.035F, half.x - 0.4F), 0.012F, std::max(0.035F, half.z - 0.4F)};
            part(Shape::box, {0, block.height, 0}, strip, {vec3{cyan_light} * 0.7F, 1});
            part(Shape::box, {0, 0.1F, 0}, {half.x + 0.06F, 0.1F, half.z + 0.06F}, dark_steel);
        }
    }

    void add(const Drone& drone) {
        if (!drone.alive) {
            begin(drone, drone.heading, 0.9F);
            pool(drone.at, 1.1F, {0, 0, 0, 0.9F});
            part(Shape::sphere, {0, 0.15F, 0}, {0.45F, 0.2F, 0.38F}, dark_steel);
            return;
        }
        begin(drone, drone.heading, 1.1F);
        const float y = hover_height + 0.07F * std::sin(seconds_ * 3 + static_cast<float>(drone.id));
        const vec4 shell = drone.flash_frames > 0 ? vec4{1, 0.45F, 0.3F, 0.7F} : white_shell;
        part(Shape::sphere, {0, y, 0}, {0.48F, 0.26F, 0.36F}, shell);
        part(Shape::sphere, {0.32F, y + 0.06F, 0}, {0.19F, 0.13F, 0.2F}, cyan_light);
        for (const float x : {-0.4F, 0.36F}) {
            part(Shape::box, {x * 0.8F, y, 0}, {0.05F, 0.035F, 0.45F}, dark_steel);
            for (const float z : {-0.48F, 0.48F}) {
                part(Shape::cylinder, {x, y + 0.04F, z}, {0.22F, 0.04F, 0.22F}, {0.1F, 0.48F, 0.92F, 0.15F});
            }
        }
        pool(drone.at, 1.3F, shine(cyan_light, 0.4F));
    }

    void add(const Turret& turret) {
        begin(turret, turret.aim, 1.2F);
        pool(turret.at, 1.7F, {0, 0, 0, 0.9F});
        floor_ring(turret.at, 1.05F, 0.1F, shine(amber_light, 0.6F));
        part(Shape::cylinder, {0, 0.14F, 0}, {0.75F, 0.14F, 0.75F}, steel);
        part(Shape::cylinder, {0, 0.5F, 0}, {0.34F, 0.3F, 0.34F}, dark_steel);
        part(Shape::box, {-0.05F, 1, 0}, {0.5F, 0.27F, 0.42F}, hazard_paint);
        part(Shape::box, {0.1F, 1.3F, 0}, {0.16F, 0.05F, 0.12F}, red_light);
        const float recoil = static_cast<float>(turret.recoil_frames) * 0.03F;
        for (const float z : {-0.2F, 0.2F}) {
            part(Shape::box, {0.8F - recoil, 1, z}, {0.5F, 0.075F, 0.075F}, steel);
        }
        if (turret.recoil_frames > 0) {
            glow(lift(turret.at + direction(turret.aim) * 1.4F, 1), 0.9F, shine(amber_light, recoil * 8));
        }
    }

    void add(const Door& door) {
        begin(door, 0, 1.9F);
        const vec4 lamp = door.open ? green_light : door.waiting_frames > 0 ? amber_light : red_light;
        const float leaf = door_half_width / 2 * (1 - 0.92F * door.openness);
        for (const float side : {-1.F, 1.F}) {
            part(Shape::box, {0, 0.95F, side * door_half_width}, {0.38F, 0.95F, 0.17F}, dark_steel);
            part(Shape::box, {0, 1.95F, side * door_half_width}, {0.24F, 0.06F, 0.11F}, lamp);
            glow(lift(door.at + Point{0, side * door_half_width}, 2.05F), 0.75F, shine(lamp, 0.55F));
            const float middle = side * (door_half_width - leaf);
            part(Shape::box, {0, 0.7F, middle}, {0.13F, 0.7F, leaf}, hazard_paint);
            part(Shape::box, {0, 0.75F, middle}, {0.145F, 0.13F, leaf}, dark_steel);
        }
        floor_patch(door.at, {0.2F, door_half_width - 0.6F}, 1.5F, shine(lamp, 0.25F));
    }

    void add(const Pickup& pickup) {
        begin(pickup, seconds_ * 1.6F + static_cast<float>(pickup.id), 1);
        part(Shape::cylinder, {0, 0.04F, 0}, {0.55F, 0.04F, 0.55F}, dark_steel);
        floor_ring(pickup.at, 0.78F, 0.1F, shine(green_light, pickup.present ? 0.8F : 0.2F));
        if (pickup.present) {
            const float y = hover_height + 0.1F * std::sin(seconds_ * 2.4F);
            const vec4 paint{vec3{green_light}, 0.55F};
            part(Shape::box, {0, y, 0}, {0.38F, 0.125F, 0.12F}, paint);
            part(Shape::box, {0, y, 0}, {0.125F, 0.38F, 0.125F}, paint);
            pool(pickup.at, 2, shine(green_light, 0.35F));
            glow(lift(pickup.at, y), 1.1F, shine(green_light, 0.4F));
        }
    }

    void add(const Laser& laser) {
        for (const Point post : {laser.end, laser.at}) {
            begin(laser, 0, 0.6F);
            stand_at(post, 0, selected_);
            part(Shape::box, {0, 0.55F, 0}, {0.18F, 0.55F, 0.2F}, dark_steel);
            part(Shape::box, {0, hover_height, 0}, {0.22F, 0.09F, 0.09F}, laser.on ? red_light : steel);
            if (laser.on) {
                glow(lift(post, hover_height), 0.9F, shine(red_light, 0.9F));
            }
        }
        if (laser.on) {
            const float flicker = 0.9F + 0.1F * std::sin(seconds_ * 23 + static_cast<float>(laser.id));
            beam(lift(laser.at, hover_height), lift(laser.end, hover_height), 0.42F, red_light, flicker);
            floor_patch((laser.at + laser.end) * 0.5F, {distance(laser.at, laser.end) / 2 - 0.6F, 0}, 1.5F,
                        shine(red_light, 0.22F * flicker));
        }
    }

    void add(const FloorSwitch& button) {
        begin(button, 0, 1.4F);
        const float height = button.on ? 0.2F : 0.1F;
        part(Shape::box, {0, 0.05F, 0}, {0.9F, 0.05F, 0.9F}, hazard_paint);
        part(Shape::cylinder, {0, 0.09F, 0}, {0.76F, 0.06F, 0.76F}, dark_steel);
        part(Shape::cylinder, {0, height, 0}, {0.56F, 0.08F, 0.56F}, {0.85F, 0.08F, 0.08F, button.on ? 0.8F : 0});
        if (button.on) {
            pool(button.at, 2.8F, shine(red_light, 0.55F));
        }
    }

    void add(const Reactor& reactor) {
        begin(reactor, seconds_ * 0.4F, 2.5F);
        const vec4 core = glm::mix(cyan_light, amber_light, glm::smoothstep(0.55F, 1.F, reactor.charge));
        pool(reactor.at, 2.6F, {0, 0, 0, 1});
        pool(reactor.at, 5.5F, shine(core, 0.4F + 0.3F * reactor.charge));
        floor_ring(reactor.at, 2.05F, 0.1F, shine(core, 0.8F));
        part(Shape::cylinder, {0, 0.13F, 0}, {1.45F, 0.13F, 1.45F}, steel);
        part(Shape::cylinder, {0, 0.29F, 0}, {1, 0.04F, 1}, {vec3{core} * 0.8F, 1});
        part(Shape::cylinder, {0, 0.42F, 0}, {0.82F, 0.12F, 0.82F}, dark_steel);
        part(Shape::sphere, {0, 1.4F, 0}, vec3{0.5F + 0.14F * reactor.charge}, core);
        for (const float third : {0.F, 1.F, 2.F}) {
            stand_at(reactor.at, seconds_ * 0.4F + third * 2 * pi / 3, selected_);
            part(Shape::box, {1.12F, 1, 0}, {0.13F, 0.8F, 0.2F}, concrete);
            part(Shape::box, {0.98F, 1.86F, 0}, {0.27F, 0.07F, 0.2F}, dark_steel);
        }
        glow(lift(reactor.at, 1.4F), 2.4F, shine(core, 0.9F));
    }

    void add(const Effect& effect) {
        const float t = effect.progress();
        const auto along = [&effect](float share, float arc) {
            share = std::clamp(share, 0.F, 1.F);
            return lift(effect.from + (effect.to - effect.from) * share, hover_height + arc * 4 * share * (1 - share));
        };
        switch (effect.kind) {
        case Effect::Kind::pulse:
            if (style_.pulses) {
                constexpr int tail = 7;
                const vec3 colour = style_.category_colour(effect.category);
                const float arc = 0.6F + 0.16F * distance(effect.from, effect.to);
                for (int link = 0; link < tail; ++link) {
                    const float head = t - 0.06F * static_cast<float>(link);
                    ribbon(along(head - 0.06F, arc), along(head, arc), 0.13F,
                           shine(colour, 1.3F * static_cast<float>(tail - link) / tail));
                }
                glow(along(t, arc), 0.42F, shine(colour, 2));
            }
            break;
        case Effect::Kind::ring:
            if (style_.rings) {
                floor_ring(effect.from, 0.4F + effect.size * std::sqrt(t), 0.12F, shine(vec3{0.7F}, 1 - t));
            }
            break;
        case Effect::Kind::bolt:
            beam(along(t - 1.3F / std::max(1.F, distance(effect.from, effect.to)), 0), along(t, 0), 0.24F, amber_light,
                 1);
            break;
        case Effect::Kind::spark: {
            const vec3 fall{0, 0.6F - 1.4F * t, 0};
            const vec4 ember = glm::mix(vec4{1, 0.5F, 0.12F, 1}, vec4{1, 0.2F, 0.04F, 1}, t);
            const float flown = std::sqrt(t); // Fast at first, then slowed by the air.
            ribbon(along(flown - 0.04F, effect.size) + fall, along(flown, effect.size) + fall, 0.1F,
                   shine(ember, 1.7F - 1.5F * t));
            break;
        }
        case Effect::Kind::blast:
            glow(lift(effect.from, 1.4F), effect.size * (0.4F + 0.4F * t), shine(amber_light, 1.8F * (1 - t)));
            floor_ring(effect.from, 0.7F + effect.size * std::sqrt(t), 0.6F, shine(amber_light, 1 - t));
            break;
        }
    }

private:
    /// Sets where the next parts stand, and which way their +x points.
    void stand_at(Point place, float heading, bool selected = false) {
        placement_ = glm::rotate(glm::translate(glm::mat4{1}, lift(place, 0)), -heading, vec3{0, 1, 0});
        selected_ = selected;
    }

    void begin(const Actor& actor, float heading, float radius) {
        stand_at(actor.at, heading, actor.owner().id == style_.selected);
        if (selected_) {
            floor_ring(actor.at, radius + 0.2F, 0.13F, shine(amber_light, 1.4F));
        }
    }

    void part(Shape shape, vec3 centre, vec3 half, vec4 colour) {
        constexpr float outline_width = 0.06F;
        const glm::mat4 place = glm::translate(placement_, centre);
        scene_.solids[raw(shape)].push_back({glm::scale(place, half), colour});
        if (selected_) {
            scene_.outlines[raw(shape)].push_back({glm::scale(place, half + outline_width), colour});
        }
    }

    void pool(Point at, float radius, vec4 colour) {
        add_quad(scene_.decals, lift(at, 0), {radius, 0, 0}, {0, 0, radius}, colour, Falloff::glow);
    }

    void floor_ring(Point at, float radius, float width, vec4 colour) {
        add_quad(scene_.decals, lift(at, 0), {radius, 0, 0}, {0, 0, radius}, colour, Falloff::ring,
                 vec2{width / radius});
    }

    void floor_patch(Point centre, Point half, float fade, vec4 colour) {
        const vec2 outer{half.x + fade, half.z + fade};
        add_quad(scene_.decals, lift(centre, 0), {outer.x, 0, 0}, {0, 0, outer.y}, colour, Falloff::box, fade / outer);
    }

    void glow(vec3 at, float radius, vec4 colour) {
        add_quad(scene_.sprites, at, right_ * radius, up_ * radius, colour, Falloff::glow);
    }

    /// A soft line that faces the camera.
    void ribbon(vec3 from, vec3 to, float radius, vec4 colour) {
        const vec3 across = glm::cross(to - from, eye_ - from);
        if (const float length = glm::length(across); length > 1e-4F) {
            add_quad(scene_.sprites, (from + to) / 2.F, (to - from) / 2.F, across * (radius / length), colour,
                     Falloff::beam);
        }
    }

    /// A white-hot line in a halo.
    void beam(vec3 from, vec3 to, float radius, vec3 light, float strength) {
        ribbon(from, to, radius, shine(light, strength));
        ribbon(from, to, radius * 0.2F, shine(white_light, strength));
    }

    const SceneStyle& style_;
    vec3 eye_;
    vec3 right_;
    vec3 up_;
    float seconds_;
    Scene scene_;
    glm::mat4 placement_{1};
    bool selected_ = false;
};

} // namespace

Scene build_scene(const World& world, const OrbitCamera& camera, const SceneStyle& style) {
    SceneBuilder builder{world, camera, style};
    const auto add_all = [&builder](const auto&... lists) {
        (std::for_each(lists.begin(), lists.end(), [&builder](const auto& item) { builder.add(item); }), ...);
    };
    add_all(world.blocks);
    builder.add(world.reactor);
    builder.add(world.red_switch);
    add_all(world.turrets, world.doors, world.pickups, world.lasers, world.drones, world.effects);
    return builder.finish();
}

} // namespace evscope::sample
