// The inspector's one chart: a plot area with axes, on which a panel puts bars, lines and marks in its own units.
#pragma once

#include "widgets/canvas.hpp"

#include <string>

namespace evscope::ui {

struct Interval {
    double low = 0;
    double high = 1;
    [[nodiscard]] double length() const { return high - low; }
};

/// `nanoseconds` are labelled as times. `counts` get whole-number ticks. `ids` are counts that are never shortened.
enum class Unit : std::uint8_t { counts, ids, nanoseconds };

struct ChartOptions {
    std::string_view title;
    Interval x;
    double y_max = 1; ///< Rounded up; the axis starts at 0. Anything not positive and finite becomes 1.
    Unit x_unit = Unit::ids;
    Unit y_unit = Unit::counts;
    bool x_labels = true;
    bool y_axis = true;
};

struct Point {
    double x = 0;
    double y = 0;
};

class Chart {
public:
    /// Paints the background and axes in `part`, and clips the canvas to the plot until it is destroyed.
    Chart(Canvas& canvas, const Rect& part, const ChartOptions& options);
    Chart(const Chart&) = delete;
    Chart& operator=(const Chart&) = delete;
    /// Writes the title, over what was drawn.
    ~Chart();

    /// The room that labels take, left of and below the plot.
    static float y_label_width() { return em(4); }
    static float x_label_height() { return em(1.25F); }

    [[nodiscard]] const Rect& plot() const { return plot_; }
    [[nodiscard]] bool hovered() const { return canvas_.hovered(plot_); }
    [[nodiscard]] float pixel_x(double x) const;
    [[nodiscard]] float pixel_y(double y) const;
    [[nodiscard]] double mouse_x() const;

    /// At least a pixel wide, and a pixel high if it is not empty, so that no spike vanishes.
    void bar(Interval x, Interval y, ImU32 color);
    void band(Interval x, ImU32 color);
    void line(std::span<const Point> points, ImU32 color);
    void dot(Point point, ImU32 color, float radius);
    void mark(double x, ImU32 color);
    /// Text on a dark ground, beside a pixel, moved as needed to stay inside the plot.
    void tag(ImVec2 at, std::string_view text, ImU32 color);

private:
    void draw_y_axis(Unit unit, double step);
    void draw_x_axis(Unit unit, bool labels);

    Canvas& canvas_;
    Rect plot_;
    Interval x_;
    double y_max_ = 1;
    std::string_view title_;
};

/// The wheel zooms about the mouse and dragging pans, inside `limits`. Returns whether the user moved the view.
bool navigate(const Canvas& canvas, const Rect& plot, Interval& view, Interval limits, double shortest);

/// A small chart with no axes, scaled to its largest value or `least_top`.
void sparkline(Canvas& canvas, const Rect& part, std::span<const float> values, ImU32 color, float least_top = 1);

} // namespace evscope::ui
