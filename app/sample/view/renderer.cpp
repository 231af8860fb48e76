#include "view/renderer.hpp"

#include "view/shaders.hpp"

#include <glad/gl.h>
#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>
#include <stdexcept>
#include <string>
#include <string_view>

namespace evscope::sample {
namespace {

struct MeshVertex {
    glm::vec3 position;
    glm::vec3 normal;
};
using Mesh = std::vector<MeshVertex>;

/// Corners go anticlockwise as seen from outside.
void add_quad(Mesh& mesh, const std::array<MeshVertex, 4>& corners) {
    for (const std::size_t corner : {0, 1, 2, 0, 2, 3}) {
        mesh.push_back(corners[corner]);
    }
}

void add_box(Mesh& mesh) {
    for (int axis = 0; axis < 3; ++axis) {
        for (const float side : {-1.F, 1.F}) {
            glm::vec3 n{0};
            glm::vec3 u{0};
            n[axis] = side;
            u[(axis + 1) % 3] = 1;
            const glm::vec3 v = glm::cross(n, u);
            add_quad(mesh, {{{n - u - v, n}, {n + u - v, n}, {n + u + v, n}, {n - u + v, n}}});
        }
    }
}

/// Turns the band between two points of a profile, the lower first, about the y axis.
void add_band(Mesh& mesh, const MeshVertex& low, const MeshVertex& high) {
    constexpr int slices = 18;
    const auto turned = [](const MeshVertex& vertex, int slice) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(slice) / slices;
        const auto turn = [angle](glm::vec3 p) {
            return glm::vec3{p.x * std::cos(angle), p.y, -p.x * std::sin(angle)};
        };
        return MeshVertex{turn(vertex.position), turn(vertex.normal)};
    };
    for (int slice = 0; slice < slices; ++slice) {
        add_quad(mesh, {turned(low, slice), turned(low, slice + 1), turned(high, slice + 1), turned(high, slice)});
    }
}

void add_cylinder(Mesh& mesh) {
    add_band(mesh, {{0, -1, 0}, {0, -1, 0}}, {{1, -1, 0}, {0, -1, 0}});
    add_band(mesh, {{1, -1, 0}, {1, 0, 0}}, {{1, 1, 0}, {1, 0, 0}});
    add_band(mesh, {{1, 1, 0}, {0, 1, 0}}, {{0, 1, 0}, {0, 1, 0}});
}

void add_sphere(Mesh& mesh) {
    constexpr int bands = 8;
    const auto profile = [](int band) {
        const float angle = std::numbers::pi_v<float> * static_cast<float>(band) / bands;
        const glm::vec3 point{std::sin(angle), -std::cos(angle), 0};
        return MeshVertex{point, point};
    };
    for (int band = 0; band < bands; ++band) {
        add_band(mesh, profile(band), profile(band + 1));
    }
}

GLuint make_program(const char* vertex_source, const char* fragment_source) {
    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] :
         {std::pair{GL_VERTEX_SHADER, vertex_source}, {GL_FRAGMENT_SHADER, fragment_source}}) {
        const GLuint shader = glCreateShader(stage);
        const char* parts[] = {shaders::preamble, source};
        glShaderSource(shader, 2, parts, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        std::array<char, 512> log{};
        glGetProgramInfoLog(program, log.size(), nullptr, log.data());
        throw std::runtime_error{std::string{"the graphics driver refused a shader: "} + log.data()};
    }
    return program;
}

/// Describes consecutive attributes of floats, packed in the bound buffer, from location `first` on.
void describe_attributes(GLuint first, std::initializer_list<GLint> widths, GLsizei stride, GLuint divisor) {
    std::size_t offset = 0;
    for (const GLint width : widths) {
        glEnableVertexAttribArray(first);
        glVertexAttribPointer(first, width, GL_FLOAT, GL_FALSE, stride, reinterpret_cast<const void*>(offset));
        glVertexAttribDivisor(first++, divisor);
        offset += sizeof(float) * width;
    }
}

template <class Item> void upload(GLuint buffer, const std::vector<Item>& items, GLenum usage) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(items.size() * sizeof(Item)), items.data(), usage);
}

void use(GLuint program, const OrbitCamera& camera) {
    const glm::mat4 view_projection = camera.view_projection();
    const glm::vec3 eye = camera.eye();
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "view_projection"), 1, GL_FALSE, &view_projection[0][0]);
    glUniform3f(glGetUniformLocation(program, "eye"), eye.x, eye.y, eye.z);
}

void use_flat(GLuint program, const OrbitCamera& camera, glm::vec4 tint, bool as_shadow) {
    use(program, camera);
    glUniform4f(glGetUniformLocation(program, "tint"), tint.r, tint.g, tint.b, tint.a);
    glUniform1i(glGetUniformLocation(program, "as_shadow"), as_shadow ? 1 : 0);
}

} // namespace

Renderer::Renderer()
    : floor_program_{make_program(shaders::floor_vertex, shaders::floor_fragment)},
      solid_program_{make_program(shaders::solid_vertex, shaders::solid_fragment)},
      flat_program_{make_program(shaders::solid_vertex, shaders::flat_fragment)},
      sprite_program_{make_program(shaders::sprite_vertex, shaders::sprite_fragment)} {
    glGenVertexArrays(1, &floor_array_);
    create_meshes();
    create_sprite_array();
    glGenFramebuffers(1, &draw_target_);
    glGenFramebuffers(1, &picture_target_);
    glGenRenderbuffers(1, &colour_samples_);
    glGenRenderbuffers(1, &depth_samples_);
    glGenTextures(1, &picture_);
}

Renderer::~Renderer() {
    for (const GLuint program : {floor_program_, solid_program_, flat_program_, sprite_program_}) {
        glDeleteProgram(program);
    }
    glDeleteVertexArrays(3, std::array{floor_array_, solid_array_, sprite_array_}.data());
    glDeleteBuffers(3, std::array{mesh_buffer_, instance_buffer_, sprite_buffer_}.data());
    glDeleteFramebuffers(2, std::array{draw_target_, picture_target_}.data());
    glDeleteRenderbuffers(2, std::array{colour_samples_, depth_samples_}.data());
    glDeleteTextures(1, &picture_);
}

bool Renderer::is_software() {
    const std::string_view name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    return name.find("llvmpipe") != name.npos || name.find("softpipe") != name.npos;
}

void Renderer::create_meshes() {
    constexpr std::array<void (*)(Mesh&), shape_count> builders{add_box, add_cylinder, add_sphere};
    Mesh all;
    for (std::size_t shape = 0; shape < shape_count; ++shape) {
        const auto first = static_cast<int>(all.size());
        builders[shape](all);
        meshes_[shape] = {first, static_cast<int>(all.size()) - first};
    }
    glGenVertexArrays(1, &solid_array_);
    glBindVertexArray(solid_array_);
    glGenBuffers(1, &mesh_buffer_);
    upload(mesh_buffer_, all, GL_STATIC_DRAW);
    describe_attributes(0, {3, 3}, sizeof(MeshVertex), 0);
    glGenBuffers(1, &instance_buffer_);
    glBindBuffer(GL_ARRAY_BUFFER, instance_buffer_);
    describe_attributes(2, {4, 4, 4, 4, 4}, sizeof(Solid), 1);
}

void Renderer::create_sprite_array() {
    glGenVertexArrays(1, &sprite_array_);
    glBindVertexArray(sprite_array_);
    glGenBuffers(1, &sprite_buffer_);
    glBindBuffer(GL_ARRAY_BUFFER, sprite_buffer_);
    describe_attributes(0, {3, 4, 2, 3}, sizeof(SpriteVertex), 0);
}

void Renderer::bind_target(glm::ivec2 size, bool antialias) {
    if (size != size_ || antialias != antialias_) {
        size_ = size;
        antialias_ = antialias;
        glBindTexture(GL_TEXTURE_2D, picture_);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glBindFramebuffer(GL_FRAMEBUFFER, picture_target_);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, picture_, 0);

        const auto attach = [&](GLenum attachment, GLuint buffer, GLenum format) {
            glBindRenderbuffer(GL_RENDERBUFFER, buffer);
            glRenderbufferStorageMultisample(GL_RENDERBUFFER, antialias ? 4 : 0, format, size.x, size.y);
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
        };
        glBindFramebuffer(GL_FRAMEBUFFER, draw_target_);
        attach(GL_COLOR_ATTACHMENT0, colour_samples_, GL_RGBA8);
        attach(GL_DEPTH_STENCIL_ATTACHMENT, depth_samples_, GL_DEPTH24_STENCIL8);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, draw_target_);
    glViewport(0, 0, size.x, size.y);
}

void Renderer::draw_solids(const SolidsByShape& solids, int bevel_uniform) {
    glBindVertexArray(solid_array_);
    for (std::size_t shape = 0; shape < shape_count; ++shape) {
        upload(instance_buffer_, solids[shape], GL_STREAM_DRAW);
        glUniform1f(bevel_uniform, static_cast<Shape>(shape) == Shape::box ? 0.3F : 0);
        glDrawArraysInstanced(GL_TRIANGLES, meshes_[shape].first, meshes_[shape].count,
                              static_cast<GLsizei>(solids[shape].size()));
    }
}

void Renderer::draw_sprites(const std::vector<SpriteVertex>& vertices) {
    glBindVertexArray(sprite_array_);
    upload(sprite_buffer_, vertices, GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(vertices.size()));
}

unsigned Renderer::render(const Scene& scene, const OrbitCamera& camera, glm::ivec2 size, bool antialias) {
    bind_target(size, antialias);
    glClearColor(0.055F, 0.062F, 0.078F, 1); // The shaders' `sky`.
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);

    // The camera is always above the floor, so the floor and what lies on it need no depth.
    use(floor_program_, camera);
    glUniform2f(glGetUniformLocation(floor_program_, "half_floor"), scene.half_floor.x, scene.half_floor.y);
    glBindVertexArray(floor_array_);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

    // Shadows are the solids pressed flat along the sunlight. The stencil darkens each pixel only once.
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_CULL_FACE);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0, 1);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    use_flat(flat_program_, camera, {0, 0.004F, 0.018F, 0.4F}, true);
    draw_solids(scene.solids);
    glDisable(GL_STENCIL_TEST);
    glDisable(GL_CULL_FACE);
    use(sprite_program_, camera);
    draw_sprites(scene.decals);

    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    use(solid_program_, camera);
    draw_solids(scene.solids, glGetUniformLocation(solid_program_, "bevel"));
    glCullFace(GL_FRONT);
    use_flat(flat_program_, camera, {1, 0.66F, 0.1F, 1}, false);
    draw_solids(scene.outlines);
    glCullFace(GL_BACK);
    glDisable(GL_CULL_FACE);

    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    use(sprite_program_, camera);
    draw_sprites(scene.sprites);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, picture_target_);
    glBlitFramebuffer(0, 0, size.x, size.y, 0, 0, size.x, size.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    return picture_;
}

} // namespace evscope::sample
