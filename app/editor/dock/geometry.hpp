// Where a layout's groups and splitters lie, and what a dragged tab would land on.
#pragma once

#include "dock/layout.hpp"

namespace evscope::editor {

struct Rect {
    float left = 0;
    float top = 0;
    float right = 0;
    float bottom = 0;

    [[nodiscard]] float width() const { return right - left; }
    [[nodiscard]] float height() const { return bottom - top; }
    [[nodiscard]] bool contains(float x, float y) const { return x >= left && x < right && y >= top && y < bottom; }
    /// The part along one side that takes `share` of it; all of it for `centre`.
    [[nodiscard]] Rect part(Side side, float share) const;
    friend bool operator==(const Rect&, const Rect&) = default;
};

struct DockMetrics {
    float gutter = 4;
    float least_width = 110;
    float least_height = 64;
};

/// The pointers last until the layout changes.
struct Arrangement {
    struct Group {
        const DockNode* node;
        Rect area;
    };
    struct Splitter {
        DockNode* node;
        Rect handle;
        Rect whole; ///< Both children and the handle.
    };
    std::vector<Group> groups;
    std::vector<Splitter> splitters;
};

/// Groups get whole pixels, and no less than the metrics' least size wherever `area` has the room.
Arrangement arrange(DockNode& root, const Rect& area, const DockMetrics& metrics);

/// Moves a splitter's middle to `position` along its axis, as far as the least sizes allow.
void drag_splitter(const Arrangement::Splitter& splitter, float position, const DockMetrics& metrics);

/// The side of `area` that a point is close to, or `centre`.
Side side_under(const Rect& area, float x, float y);

} // namespace evscope::editor
