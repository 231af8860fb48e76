// The renderer's GLSL. It is kept to a few operations a pixel, with no texture, so that software OpenGL keeps up.
#pragma once

namespace evscope::sample::shaders {

inline constexpr const char* preamble = R"(#version 330 core
uniform mat4 view_projection;
uniform vec3 eye;
const vec3 sun = normalize(vec3(-0.75, 0.85, 0.22));
const vec3 sky = vec3(0.055, 0.062, 0.078);
)";

inline constexpr const char* floor_vertex = R"(
out vec2 place;
void main() {
    place = (vec2(gl_VertexID >> 1, gl_VertexID & 1) * 2.0 - 1.0) * 64.0;
    gl_Position = view_projection * vec4(place.x, 0.0, place.y, 1.0);
})";

inline constexpr const char* floor_fragment = R"(
uniform vec2 half_floor;
in vec2 place;
out vec4 colour;
float lines(vec2 cell, vec2 pixel) {
    vec2 away = abs(fract(cell + 0.5) - 0.5) / pixel;
    return (1.0 - min(min(away.x, away.y), 1.0)) * max(0.0, 1.0 - 2.5 * max(pixel.x, pixel.y));
}
void main() {
    vec2 pixel = fwidth(place);
    float grid = lines(place, pixel) * 0.45 + lines(place / 3.0, pixel / 3.0) * 0.55;
    vec2 share = place / half_floor;
    float inside = step(max(abs(share.x), abs(share.y)), 1.0);
    vec2 tile = floor(place / 3.0);
    float checker = mod(tile.x + tile.y, 2.0);
    vec3 arena = vec3(0.235, 0.258, 0.305) * (1.08 - 0.17 * dot(share, share) + 0.06 * checker) + grid * 0.085;
    float near = max(0.0, 1.0 - dot(place, place) / 2600.0);
    vec3 beyond = sky + (vec3(0.045, 0.05, 0.06) + grid * 0.11) * near * near * near;
    colour = vec4(mix(beyond, arena, inside), 1.0);
})";

inline constexpr const char* solid_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in mat4 transform;
layout(location = 6) in vec4 paint;
uniform bool as_shadow;
out vec3 lit;
out vec3 local;
out float height;
flat out vec3 half_size;
flat out float glow;
void main() {
    vec3 world = (transform * vec4(position, 1.0)).xyz;
    half_size = vec3(length(transform[0].xyz), length(transform[1].xyz), length(transform[2].xyz));
    local = position * half_size;
    height = world.y;
    glow = paint.a;

    vec3 n = normalize(mat3(transform) * (normal / (half_size * half_size)));
    vec3 to_eye = normalize(eye - world);
    vec3 ambient = mix(vec3(0.27, 0.28, 0.34), vec3(0.48, 0.52, 0.6), n.y * 0.5 + 0.5);
    vec3 direct = vec3(0.72, 0.67, 0.58) * max(dot(n, sun), 0.0);
    float shine = pow(max(dot(n, normalize(sun + to_eye)), 0.0), 28.0) * 0.2;
    float facing = max(dot(n, to_eye), 0.0);
    lit = mix(paint.rgb * (ambient + direct) + shine, paint.rgb + 0.3 * facing * facing * facing, glow);

    if (as_shadow) {
        world -= sun * (max(world.y, 0.0) / sun.y);
    }
    gl_Position = view_projection * vec4(world, 1.0);
})";

inline constexpr const char* solid_fragment = R"(
uniform float bevel;
in vec3 lit;
in vec3 local;
in float height;
flat in vec3 half_size;
flat in float glow;
out vec4 colour;
void main() {
    // On a box's face one of these is 0, so their median is the distance to the nearest edge.
    vec3 d = half_size - abs(local);
    float to_edge = max(min(d.x, d.y), min(max(d.x, d.y), d.z));
    float edge = bevel * (1.0 - smoothstep(0.02, 0.08, to_edge));
    float contact = mix(0.62, 1.0, clamp(height * 1.3 + glow, 0.0, 1.0));
    colour = vec4(lit * (contact + edge), 1.0);
})";

inline constexpr const char* flat_fragment = R"(
uniform vec4 tint;
out vec4 colour;
void main() {
    colour = tint;
})";

inline constexpr const char* sprite_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 paint;
layout(location = 2) in vec2 corner;
layout(location = 3) in vec3 edge_and_falloff;
out vec2 at;
flat out vec4 tint;
flat out vec3 shape;
void main() {
    at = corner;
    tint = paint;
    shape = edge_and_falloff;
    gl_Position = view_projection * vec4(position, 1.0);
})";

inline constexpr const char* sprite_fragment = R"(
in vec2 at;
flat in vec4 tint;
flat in vec3 shape;
out vec4 colour;
void main() {
    float radius = length(at);
    float away = shape.z < 0.5 ? radius
               : shape.z < 1.5 ? abs(radius - 1.0 + shape.x) / shape.x
               : shape.z < 2.5 ? abs(at.y)
                               : length(max(abs(at) - 1.0 + shape.xy, 0.0) / shape.xy);
    float strength = max(1.0 - away, 0.0);
    colour = tint * strength * strength;
})";

} // namespace evscope::sample::shaders
