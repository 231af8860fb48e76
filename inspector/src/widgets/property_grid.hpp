// Names and values in folding sections, narrowed by a search.
#pragma once

#include "widgets/canvas.hpp"

#include <functional>
#include <set>
#include <string>

namespace evscope::ui {

class PropertyGrid {
public:
    /// What lasts from frame to frame.
    struct State {
        std::string search;
        std::set<std::string, std::less<>> folded;
    };

    /// Fills the rest of the window with a scrolling area.
    explicit PropertyGrid(State& state);
    PropertyGrid(const PropertyGrid&) = delete;
    PropertyGrid& operator=(const PropertyGrid&) = delete;
    ~PropertyGrid();

    /// Returns whether to add its rows. While searching, a section shows only if one of its rows does.
    bool section(std::string_view title);

    /// The value wraps, and a right click copies it.
    void row(std::string_view name, std::string_view value, ImU32 color = 0);
    /// Returns whether the value was clicked.
    bool link(std::string_view name, std::string_view value, ImU32 swatch = 0);
    /// `draw` adds controls in the value's column; the next item's width is set to fill it.
    void control(std::string_view name, const std::function<void()>& draw);
    /// Across both columns.
    void note(std::string_view text, ImU32 color = 0);
    void wide(std::string_view searchable_text, const std::function<void()>& draw);

private:
    bool begin_row(std::string_view name, std::string_view value);
    void end_row();
    void draw_name(std::string_view name, float height);
    bool draw_header();

    State& state_;
    std::string title_;
    bool header_pending_ = false;
    int row_ = 0;
    float name_width_ = 0;
};

} // namespace evscope::ui
