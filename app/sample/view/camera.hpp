// A camera that orbits a point on the floor.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <optional>

namespace evscope::sample {

class OrbitCamera {
public:
    /// Sets the picture's size. Until the user zooms, the camera stands just far enough away to show the whole floor.
    void fit(glm::vec2 picture, glm::vec2 half_floor);

    /// These take the mouse's movement, in the picture's units.
    void orbit(glm::vec2 drag);
    void pan(glm::vec2 drag);
    void zoom(float wheel);
    void focus(glm::vec3 target);

    [[nodiscard]] glm::vec3 eye() const;
    [[nodiscard]] glm::vec3 right() const;
    [[nodiscard]] glm::vec3 up() const;
    [[nodiscard]] glm::mat4 view_projection() const;
    /// Where a point is in the picture, from its top left corner; nothing if it is behind the camera.
    [[nodiscard]] std::optional<glm::vec2> project(glm::vec3 point) const;
    /// How large one metre at `point` is in the picture.
    [[nodiscard]] float magnification(glm::vec3 point) const;

private:
    [[nodiscard]] glm::vec3 backward() const;

    glm::vec3 target_{0.5F, -0.6F, 0.9F};
    float yaw_ = 0.15F;
    float pitch_ = 0.66F;
    float distance_ = 40;
    bool fitted_ = true;
    glm::vec2 picture_{1, 1};
};

} // namespace evscope::sample
