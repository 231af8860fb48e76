#include "view/camera.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

namespace evscope::sample {
namespace {

constexpr float field_of_view = 0.56F;
constexpr float near_plane = 0.5F;
constexpr float far_plane = 500;
constexpr float closest = 5;
constexpr float farthest = 160;
constexpr float pan_limit = 30;

} // namespace

void OrbitCamera::fit(glm::vec2 picture, glm::vec2 half_floor) {
    picture_ = picture;
    if (!fitted_) {
        return;
    }
    constexpr float margin = 1.03F;
    const float slope_y = std::tan(field_of_view / 2) / margin;
    const float slope_x = slope_y * picture.x / picture.y;
    distance_ = closest;
    for (const float x : {-half_floor.x, half_floor.x}) {
        for (const float z : {-half_floor.y, half_floor.y}) {
            const glm::vec3 corner = glm::vec3{x, 0.4F, z} - target_;
            const float needed =
                std::max(std::abs(glm::dot(corner, right())) / slope_x, std::abs(glm::dot(corner, up())) / slope_y);
            distance_ = std::clamp(needed + glm::dot(corner, backward()), distance_, farthest);
        }
    }
}

void OrbitCamera::orbit(glm::vec2 drag) {
    constexpr float radians_per_unit = 0.006F;
    fitted_ = false;
    yaw_ -= drag.x * radians_per_unit;
    pitch_ = std::clamp(pitch_ + drag.y * radians_per_unit, 0.2F, 1.5F);
}

void OrbitCamera::pan(glm::vec2 drag) {
    fitted_ = false;
    const glm::vec3 ahead{-std::sin(yaw_), 0, -std::cos(yaw_)};
    target_ += (ahead * (drag.y / std::sin(pitch_)) - right() * drag.x) / magnification(target_);
    target_ = glm::clamp(target_, -pan_limit, pan_limit);
}

void OrbitCamera::zoom(float wheel) {
    constexpr float factor_per_notch = 0.88F;
    fitted_ = false;
    distance_ = std::clamp(distance_ * std::pow(factor_per_notch, wheel), closest, farthest);
}

void OrbitCamera::focus(glm::vec3 target) {
    constexpr float close_up = 16;
    fitted_ = false;
    target_ = target;
    distance_ = std::min(distance_, close_up);
}

glm::vec3 OrbitCamera::backward() const {
    return {std::sin(yaw_) * std::cos(pitch_), std::sin(pitch_), std::cos(yaw_) * std::cos(pitch_)};
}

glm::vec3 OrbitCamera::eye() const {
    return target_ + backward() * distance_;
}

glm::vec3 OrbitCamera::right() const {
    return {std::cos(yaw_), 0, -std::sin(yaw_)};
}

glm::vec3 OrbitCamera::up() const {
    return glm::cross(backward(), right());
}

glm::mat4 OrbitCamera::view_projection() const {
    return glm::perspective(field_of_view, picture_.x / picture_.y, near_plane, far_plane) *
           glm::lookAt(eye(), target_, glm::vec3{0, 1, 0});
}

std::optional<glm::vec2> OrbitCamera::project(glm::vec3 point) const {
    const glm::vec3 offset = point - eye();
    if (-glm::dot(offset, backward()) < near_plane) {
        return std::nullopt;
    }
    return picture_ / 2.F + glm::vec2{glm::dot(offset, right()), -glm::dot(offset, up())} * magnification(point);
}

float OrbitCamera::magnification(glm::vec3 point) const {
    const float depth = std::max(near_plane, glm::dot(eye() - point, backward()));
    return picture_.y / (2 * depth * std::tan(field_of_view / 2));
}

} // namespace evscope::sample
