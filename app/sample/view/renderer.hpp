// Draws a Scene into a texture, with OpenGL 3.3.
#pragma once

#include "view/camera.hpp"
#include "view/scene.hpp"

namespace evscope::sample {

/// Needs a current OpenGL context for all of its life.
class Renderer {
public:
    /// Throws std::runtime_error if the driver refuses a shader.
    Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// Returns the OpenGL name of the picture, bottom row first. It is valid until the next call.
    unsigned render(const Scene& scene, const OrbitCamera& camera, glm::ivec2 size, bool antialias);

    /// Whether OpenGL runs on the CPU, where antialiasing costs more than all the rest.
    [[nodiscard]] static bool is_software();

private:
    struct MeshRange {
        int first = 0;
        int count = 0;
    };

    void create_meshes();
    void create_sprite_array();
    void bind_target(glm::ivec2 size, bool antialias);
    void draw_solids(const SolidsByShape& solids, int bevel_uniform = -1);
    void draw_sprites(const std::vector<SpriteVertex>& vertices);

    unsigned floor_program_ = 0;
    unsigned solid_program_ = 0;
    unsigned flat_program_ = 0;
    unsigned sprite_program_ = 0;
    unsigned floor_array_ = 0;
    unsigned solid_array_ = 0;
    unsigned sprite_array_ = 0;
    unsigned mesh_buffer_ = 0;
    unsigned instance_buffer_ = 0;
    unsigned sprite_buffer_ = 0;
    std::array<MeshRange, shape_count> meshes_{};

    unsigned draw_target_ = 0;
    unsigned picture_target_ = 0;
    unsigned colour_samples_ = 0;
    unsigned depth_samples_ = 0;
    unsigned picture_ = 0;
    glm::ivec2 size_{};
    bool antialias_ = false;
};

} // namespace evscope::sample
