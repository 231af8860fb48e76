// The arena as an ImGui item: the picture, the mouse's camera, labels, health bars and picking.
#pragma once

#include "view/renderer.hpp"
#include "view/scene_builder.hpp"

#include <optional>

namespace evscope::sample {

/// Needs a window, with its OpenGL and ImGui contexts, for all of its life.
class SceneView {
public:
    struct Show {
        bool pulses = true;
        bool rings = true;
        bool labels = true;
        bool health = true;
        bool axes = false;
        bool antialias = true;
    };
    Show show{.antialias = !Renderer::is_software()};

    /// Fills the rest of the current window. Returns what was clicked, which is `OwnerId::none` for the floor.
    std::optional<OwnerId> draw(const World& world, OwnerId selected);

    /// Moves the camera close to an actor; to the whole arena if there is no such actor.
    void focus(const World& world, OwnerId actor);

    /// Where an actor was last drawn, in the window.
    [[nodiscard]] std::optional<glm::vec2> locate(const Actor& actor) const;

private:
    void steer_camera();
    [[nodiscard]] const Actor* actor_under_mouse(const World& world) const;
    void draw_health_bars(const World& world) const;
    void draw_labels(const World& world, OwnerId selected, const Actor* hovered) const;

    Renderer renderer_;
    OrbitCamera camera_;
    glm::vec2 origin_{};
    bool dragged_ = false;
};

} // namespace evscope::sample
