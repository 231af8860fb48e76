// What the renderer draws: lit solids, and soft glowing or darkening quads.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace evscope::sample {

/// Each fills the cube from -1 to 1. A cylinder stands along y.
enum class Shape : std::uint8_t { box, cylinder, sphere };
inline constexpr std::size_t shape_count = 3;

struct Solid {
    glm::mat4 transform; ///< Translation, rotation and scale along its own axes; no shear.
    glm::vec4 colour;    ///< Alpha is how much it glows: at 1, light has no effect on it.
};

/// How a sprite fades towards its edges.
enum class Falloff : std::uint8_t { glow, ring, beam, box };

struct SpriteVertex {
    glm::vec3 position;
    glm::vec4 colour; ///< Premultiplied: with alpha 0 it adds light, and black with alpha darkens.
    glm::vec2 corner; ///< From -1 to 1.
    glm::vec2 edge;   ///< For a ring or box: the width of the fade, as a share of the half size.
    float falloff;
};

using SolidsByShape = std::array<std::vector<Solid>, shape_count>;

struct Scene {
    glm::vec2 half_floor{};
    SolidsByShape solids;
    SolidsByShape outlines;            ///< Slightly larger copies of what is selected; only their backs are drawn.
    std::vector<SpriteVertex> decals;  ///< Triangles on the floor, under the solids.
    std::vector<SpriteVertex> sprites; ///< Triangles in the air.
};

} // namespace evscope::sample
