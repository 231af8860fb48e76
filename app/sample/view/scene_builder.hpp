// The arena's art: turns the world's state into solids and sprites.
#pragma once

#include "simulation/world.hpp"
#include "view/camera.hpp"
#include "view/scene.hpp"

#include <functional>

namespace evscope::sample {

/// How high drones hover, which is also where shots and pulses meet an actor.
inline constexpr float hover_height = 0.85F;

struct SceneStyle {
    OwnerId selected = OwnerId::none;
    bool pulses = true;
    bool rings = true;
    std::function<glm::vec3(CategoryId)> category_colour;
};

inline glm::vec3 lift(Point place, float height) {
    return {place.x, height, place.z};
}

Scene build_scene(const World& world, const OrbitCamera& camera, const SceneStyle& style);

} // namespace evscope::sample
