#include "dock/geometry.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace evscope::editor {
namespace {

float least_extent(const DockNode& node, Split axis, const DockMetrics& metrics) {
    if (node.is_group()) {
        return axis == Split::columns ? metrics.least_width : metrics.least_height;
    }
    const float first = least_extent(node.children[0], axis, metrics);
    const float second = least_extent(node.children[1], axis, metrics);
    return node.split == axis ? first + metrics.gutter + second : std::max(first, second);
}

/// What the two children have to share.
float room(const DockNode& split, const Rect& area, const DockMetrics& metrics) {
    return std::max(0.F, (split.split == Split::columns ? area.width() : area.height()) - metrics.gutter);
}

float allowed_extent(const DockNode& split, float wanted, float available, const DockMetrics& metrics) {
    const float first = least_extent(split.children[0], split.split, metrics);
    const float second = least_extent(split.children[1], split.split, metrics);
    if (first + second > available) {
        return std::floor(available * first / (first + second));
    }
    return std::round(std::clamp(wanted, first, available - second));
}

void place(DockNode& node, const Rect& area, const DockMetrics& metrics, Arrangement& out) {
    if (node.is_group()) {
        out.groups.push_back({&node, area});
        return;
    }
    const float available = room(node, area, metrics);
    const float extent = allowed_extent(node, available * node.ratio, available, metrics);
    const auto [low, high] = node.split == Split::columns ? std::pair{&Rect::left, &Rect::right} //
                                                          : std::pair{&Rect::top, &Rect::bottom};
    Rect first = area;
    Rect handle = area;
    Rect second = area;
    first.*high = handle.*low = area.*low + extent;
    second.*low = handle.*high = std::min(area.*high, handle.*low + metrics.gutter);
    out.splitters.push_back({&node, handle, area});
    place(node.children[0], first, metrics, out);
    place(node.children[1], second, metrics, out);
}

} // namespace

Rect Rect::part(Side side, float share) const {
    return {side == Side::right ? right - width() * share : left,
            side == Side::bottom ? bottom - height() * share : top, side == Side::left ? left + width() * share : right,
            side == Side::top ? top + height() * share : bottom};
}

Arrangement arrange(DockNode& root, const Rect& area, const DockMetrics& metrics) {
    Arrangement arrangement;
    place(root, area, metrics, arrangement);
    return arrangement;
}

void drag_splitter(const Arrangement::Splitter& splitter, float position, const DockMetrics& metrics) {
    DockNode& node = *splitter.node;
    const float start = node.split == Split::columns ? splitter.whole.left : splitter.whole.top;
    if (const float available = room(node, splitter.whole, metrics); available > 0) {
        node.ratio = allowed_extent(node, position - start - metrics.gutter / 2, available, metrics) / available;
    }
}

Side side_under(const Rect& area, float x, float y) {
    constexpr float edge_zone = 0.27F;
    const float across = (x - area.left) / area.width();
    const float down = (y - area.top) / area.height();
    const std::array<std::pair<float, Side>, 5> distances{{{edge_zone, Side::centre},
                                                           {across, Side::left},
                                                           {1 - across, Side::right},
                                                           {down, Side::top},
                                                           {1 - down, Side::bottom}}};
    return std::ranges::min(distances).second;
}

} // namespace evscope::editor
