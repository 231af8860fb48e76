#include "view/scene_view.hpp"

#include "window/theme.hpp"

#include <evscope/inspector.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

namespace evscope::sample {
namespace {

using app::px;
using app::rgb;
namespace colour = app::colour;

/// A door that has waited this long says so.
constexpr int late_frames = 6;

ImVec2 im(glm::vec2 point) {
    return {std::floor(point.x), std::floor(point.y)};
}

glm::vec2 from_im(ImVec2 point) {
    return {point.x, point.y};
}

glm::vec3 category_colour(CategoryId category) {
    const ImVec4 colour = ImGui::ColorConvertU32ToFloat4(category_color(category));
    return {colour.x, colour.y, colour.z};
}

/// Draws labels so that none covers one drawn before it.
class LabelLayer {
public:
    void add(glm::vec2 foot, const std::string& text, ImU32 ink) {
        const glm::vec2 padding{px(5), px(1)};
        const glm::vec2 size = from_im(ImGui::CalcTextSize(text.c_str())) + padding * 2.F;
        const glm::vec2 low = foot - glm::vec2{size.x / 2, size.y};
        const glm::vec2 high = low + size;
        const auto overlaps = [&](const glm::vec4& other) {
            return low.x < other.z && high.x > other.x && low.y < other.w && high.y > other.y;
        };
        if (std::none_of(taken_.begin(), taken_.end(), overlaps)) {
            taken_.emplace_back(low, high);
            ImGui::GetWindowDrawList()->AddRectFilled(im(low), im(high), rgb(0x0B0D11, 185), px(3));
            ImGui::GetWindowDrawList()->AddText(im(low + padding), ink, text.c_str());
        }
    }

private:
    std::vector<glm::vec4> taken_;
};

void draw_axes(const OrbitCamera& camera, glm::vec2 centre) {
    constexpr std::pair<const char*, ImU32> axes[] = {{"X", colour::bad}, {"Y", colour::good}, {"Z", rgb(0x3D8BFF)}};
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    for (int axis = 0; axis < 3; ++axis) {
        const auto [name, ink] = axes[axis];
        const glm::vec2 way{camera.right()[axis], -camera.up()[axis]};
        canvas.AddLine(im(centre), im(centre + way * px(17)), ink, 1.5F * px(1));
        canvas.AddText(im(centre + way * px(25) - from_im(ImGui::CalcTextSize(name)) / 2.F), ink, name);
    }
}

} // namespace

std::optional<OwnerId> SceneView::draw(const World& world, OwnerId selected) {
    origin_ = from_im(ImGui::GetCursorScreenPos());
    const glm::vec2 size = glm::floor(glm::max(from_im(ImGui::GetContentRegionAvail()), 1.F));
    ImGui::InvisibleButton("arena", im(size),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    camera_.fit(size, {world.half.x, world.half.z});
    steer_camera();
    const Actor* hovered = ImGui::IsItemHovered() && !dragged_ ? actor_under_mouse(world) : nullptr;
    std::optional<OwnerId> clicked;
    if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !dragged_) {
        clicked = hovered != nullptr ? hovered->owner().id : OwnerId::none;
    }
    dragged_ = dragged_ && ImGui::IsItemActive();

    const Scene scene = build_scene(world, camera_, {selected, show.pulses, show.rings, category_colour});
    const glm::ivec2 pixels{size * from_im(ImGui::GetIO().DisplayFramebufferScale)};
    const std::uintptr_t picture = renderer_.render(scene, camera_, glm::max(pixels, 1), show.antialias);
    // Only a C cast serves both where ImTextureID is a pointer and where it is an integer.
    ImGui::GetWindowDrawList()->AddImage((ImTextureID)picture, im(origin_), im(origin_ + size), {0, 1}, {1, 0});
    if (show.health) {
        draw_health_bars(world);
    }
    draw_labels(world, selected, hovered);
    if (show.axes) {
        draw_axes(camera_, origin_ + glm::vec2{px(24), size.y - px(28)});
    }
    return clicked;
}

void SceneView::focus(const World& world, OwnerId actor) {
    for (const Actor* candidate : world.actors()) {
        if (candidate->owner().id == actor) {
            camera_.focus(lift(candidate->at, hover_height));
            return;
        }
    }
    camera_ = {};
}

std::optional<glm::vec2> SceneView::locate(const Actor& actor) const {
    const std::optional<glm::vec2> place = camera_.project(lift(actor.at, hover_height));
    return place ? std::optional{origin_ + *place} : std::nullopt;
}

void SceneView::steer_camera() {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        camera_.zoom(io.MouseWheel);
    }
    if (!ImGui::IsItemActive()) {
        return;
    }
    const bool orbiting =
        ImGui::IsMouseDragging(ImGuiMouseButton_Left) || ImGui::IsMouseDragging(ImGuiMouseButton_Right);
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Middle) || (orbiting && io.KeyShift)) {
        camera_.pan(from_im(io.MouseDelta));
        dragged_ = true;
    } else if (orbiting) {
        camera_.orbit(from_im(io.MouseDelta) / px(1));
        dragged_ = true;
    }
}

const Actor* SceneView::actor_under_mouse(const World& world) const {
    constexpr float reach_metres = 1.3F;
    const Actor* nearest = nullptr;
    float least = reach_metres;
    for (const Actor* actor : world.actors()) {
        if (const std::optional<glm::vec2> place = locate(*actor)) {
            const float away = glm::distance(*place, from_im(ImGui::GetMousePos())) /
                               camera_.magnification(lift(actor->at, hover_height));
            if (away < least) {
                least = away;
                nearest = actor;
            }
        }
    }
    return nearest;
}

void SceneView::draw_health_bars(const World& world) const {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    for (const Drone& drone : world.drones) {
        const glm::vec3 above = lift(drone.at, hover_height + 0.95F);
        const std::optional<glm::vec2> place = camera_.project(above);
        if (!place || (!drone.alive && drone.shown_health <= 0)) {
            continue;
        }
        const float width = std::clamp(camera_.magnification(above) * 1.3F, px(20), px(64));
        const glm::vec2 start = origin_ + *place - glm::vec2{width / 2, 0};
        const auto bar = [&](float health, ImU32 ink) {
            canvas.AddRectFilled(im(start), im(start + glm::vec2{width * health / full_health, px(3)}), ink);
        };
        canvas.AddRectFilled(im(start - px(1)), im(start + glm::vec2{width, px(3)} + px(1)), rgb(0x000000, 200));
        // The red part is damage that the HUD has not yet heard of.
        bar(drone.shown_health, colour::bad);
        bar(std::min(drone.health, drone.shown_health),
            drone.health > full_health / 3 ? colour::good : colour::warning);
    }
}

void SceneView::draw_labels(const World& world, OwnerId selected, const Actor* hovered) const {
    LabelLayer layer;
    const auto label = [&](const Actor& actor, float height, const std::string& text, ImU32 ink) {
        if (const std::optional<glm::vec2> place = camera_.project(lift(actor.at, height))) {
            layer.add(origin_ + *place - glm::vec2{0, px(4)}, text, ink);
        }
    };
    constexpr float over_actor = 2;
    constexpr float over_door = 2.4F;
    for (const Door& door : world.doors) {
        if (door.waiting_frames >= late_frames) {
            label(door, over_door, door.name + ": " + std::to_string(door.waiting_frames) + " frames late",
                  colour::warning);
        }
    }
    for (const Actor* actor : world.actors()) {
        if (actor->owner().id == selected || actor == hovered) {
            label(*actor, over_actor, actor->name, colour::bright);
        }
    }
    // Seen from afar, names would hide the arena.
    if (show.labels && camera_.magnification({}) >= px(19)) {
        label(world.red_switch, 1.2F, world.red_switch.name, colour::text);

        for (const Door& door : world.doors) {
            label(door, over_door, door.name, colour::text);
        }
        for (const Turret& turret : world.turrets) {
            label(turret, over_actor, turret.name, colour::text);
        }
    }
}

} // namespace evscope::sample
