#include "widgets/chart.hpp"

#include "widgets/text.hpp"

#include <vector>

namespace evscope::ui {
namespace {

constexpr double zoom_per_wheel_step = 0.8;
constexpr double headroom = 1.08;
constexpr std::size_t points_per_stroke = 1000;
/// Bounds the ticks even where a step is too small to move a huge coordinate.
constexpr int most_ticks = 200;

/// The smallest of 1, 2, 5, 10, 20... that is at least `wanted`.
double round_step(double wanted) {
    const double power = std::pow(10.0, std::floor(std::log10(std::max(wanted, 1.0))));
    for (const double multiple : {1.0, 2.0, 5.0}) {
        if (power * multiple >= wanted) {
            return power * multiple;
        }
    }
    return power * 10;
}

/// Ticks are round numbers, so no digit is lost and none is padded: "2.5k", "250 us".
std::string tick_label(double value, Unit unit) {
    if (unit == Unit::ids || value < 1) {
        return decimal(value, 0);
    }
    constexpr const char* time_suffixes[] = {" ns", " us", " ms", " s"};
    constexpr const char* count_suffixes[] = {"", "k", "M", "G"};
    const int thousands = std::min(static_cast<int>(std::log10(value) / 3), 3);
    std::string digits = decimal(value / std::pow(1000.0, thousands), 3);
    digits.erase(digits.find_last_not_of('0') + 1);
    digits.erase(digits.find_last_not_of('.') + 1);
    return digits + (unit == Unit::nanoseconds ? time_suffixes : count_suffixes)[thousands];
}

} // namespace

Chart::Chart(Canvas& canvas, const Rect& part, const ChartOptions& options)
    : canvas_{canvas}, plot_{part}, x_{options.x}, title_{options.title} {
    plot_.cut_left(options.y_axis ? y_label_width() : 0);
    plot_.bottom = std::max(plot_.bottom - (options.x_labels ? x_label_height() : 0), plot_.top + 1);
    plot_.right = std::max(plot_.right, plot_.left + 1);
    if (!(x_.length() > 0)) {
        x_.high = x_.low + 1;
    }
    y_max_ = (std::isfinite(options.y_max) && options.y_max > 0 ? options.y_max : 1) * headroom;
    canvas_.fill(plot_, color::recessed);
    if (options.y_axis) {
        const double ticks = std::max(plot_.height() / em(1.6F), 2.5F);
        draw_y_axis(options.y_unit, round_step(y_max_ / ticks));
    }
    draw_x_axis(options.x_unit, options.x_labels);
    canvas_.clip(plot_);
}

Chart::~Chart() {
    if (!title_.empty()) {
        tag(plot_.min(), title_, color::text());
    }
    canvas_.clip(canvas_.area());
}

void Chart::draw_y_axis(Unit unit, double step) {
    // From the top down: if only one label fits, it should be the one that gives the scale.
    float free_below = plot_.top;
    for (int tick = std::min(static_cast<int>(y_max_ / step), most_ticks); tick >= 0; --tick) {
        const float y = pixel_y(tick * step);
        canvas_.horizontal(plot_.left, plot_.right, std::min(y, plot_.bottom - 1), color::grid());
        const float top = std::max(std::min(y - em(0.5F), plot_.bottom - em()), plot_.top);
        if (top >= free_below) {
            canvas_.text({plot_.left - y_label_width(), top, plot_.left - inset(), top + em()},
                         tick_label(tick * step, unit), color::dim(), Align::right);
            free_below = top + em();
        }
    }
}

void Chart::draw_x_axis(Unit unit, bool labels) {
    const double step = round_step(x_.length() / std::max(plot_.width() / em(6), 2.0F));
    const double first = std::ceil(std::max(x_.low, 0.0) / step) * step;
    for (int tick = 0; tick < most_ticks && first + tick * step < x_.high; ++tick) {
        const double value = first + tick * step;
        const float x = pixel_x(value);
        canvas_.vertical(x, plot_.top, plot_.bottom, color::stripe());
        if (!labels) {
            continue;
        }
        const std::string text = tick_label(value, unit);
        const float width = text_width(text);
        const float left = std::max(x - width / 2, canvas_.area().left);
        if (left + width <= plot_.right) {
            canvas_.text({left, plot_.bottom, left + width + 1, plot_.bottom + x_label_height()}, text, color::dim());
        }
    }
}

float Chart::pixel_x(double x) const {
    // Far-off shapes are pulled in, where floats are still exact.
    return plot_.left + static_cast<float>(std::clamp((x - x_.low) / x_.length(), -1.0, 2.0) * plot_.width());
}

float Chart::pixel_y(double y) const {
    const double height = std::isfinite(y) ? std::clamp(y / y_max_, 0.0, 1.0) : 0;
    return plot_.bottom - static_cast<float>(height * plot_.height());
}

double Chart::mouse_x() const {
    return x_.low + (ImGui::GetMousePos().x - plot_.left) / plot_.width() * x_.length();
}

void Chart::bar(Interval x, Interval y, ImU32 color) {
    if (!(y.length() > 0)) {
        return;
    }
    const float left = std::round(pixel_x(x.low));
    const float width = std::round(pixel_x(x.high)) - left;
    const float gap = width >= em(0.35F) ? 1 : 0;
    const float bottom = std::round(pixel_y(y.low));
    canvas_.fill({left, std::min(std::round(pixel_y(y.high)), bottom - 1), left + std::max(width - gap, 1.0F), bottom},
                 color);
}

void Chart::band(Interval x, ImU32 color) {
    const float left = std::round(pixel_x(x.low));
    canvas_.fill({left, plot_.top, std::max(std::round(pixel_x(x.high)), left + 1), plot_.bottom}, color);
}

void Chart::line(std::span<const Point> points, ImU32 color) {
    std::vector<ImVec2> stroke;
    for (std::size_t first = 0; first + 1 < points.size(); first += points_per_stroke - 1) {
        stroke.clear();
        for (const Point& point : points.subspan(first, std::min(points_per_stroke, points.size() - first))) {
            stroke.emplace_back(pixel_x(point.x), std::min(std::round(pixel_y(point.y)), plot_.bottom) - 0.5F);
        }
        add_polyline(canvas_.list(), stroke, color, std::max(em(0.1F), 1.0F));
    }
}

void Chart::dot(Point point, ImU32 color, float radius) {
    canvas_.list().AddCircleFilled({pixel_x(point.x), pixel_y(point.y)}, radius, color);
}

void Chart::mark(double x, ImU32 color) {
    canvas_.vertical(pixel_x(x), plot_.top, plot_.bottom, color);
}

void Chart::tag(ImVec2 at, std::string_view text, ImU32 color) {
    const float width = std::min(text_width(displayable(text)) + 2 * inset(), plot_.width());
    const float height = em(1.2F);
    const float left = std::floor(std::max(std::min(at.x, plot_.right - width), plot_.left));
    const float top = std::floor(std::max(std::min(at.y, plot_.bottom - height), plot_.top));
    const Rect box{left, top, left + width, top + height};
    canvas_.fill(box, faded(ImGui::GetColorU32(ImGuiCol_PopupBg), 0.78F));
    canvas_.text(box.shrunk(inset() - 1, 0), text, color, Align::center);
}

bool navigate(const Canvas& canvas, const Rect& plot, Interval& view, Interval limits, double shortest) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool zooming = canvas.hovered(plot) && io.MouseWheel != 0;
    const ImVec2 drag = ImGui::GetMouseDragDelta();
    const bool panning = canvas.held() && drag.x != 0 && io.MouseDelta.x != 0 &&
                         plot.contains({io.MousePos.x - drag.x, io.MousePos.y - drag.y});
    if ((!zooming && !panning) || plot.width() < 1) {
        return false;
    }
    const double anchor = zooming ? (io.MousePos.x - plot.left) / plot.width() : 0;
    const double wanted = view.length() * std::pow(zoom_per_wheel_step, zooming ? io.MouseWheel : 0);
    const double length = std::max(std::min(wanted, limits.length()), shortest);
    const double shift = panning ? -io.MouseDelta.x / plot.width() * length : 0;
    const double low = view.low + anchor * (view.length() - length) + shift;
    view.low = std::max(std::min(low, limits.high - length), limits.low);
    view.high = view.low + length;
    return true;
}

void sparkline(Canvas& canvas, const Rect& part, std::span<const float> values, ImU32 color, float least_top) {
    canvas.horizontal(part.left, part.right, part.bottom - 1, faded(color, 0.3F));
    if (values.empty()) {
        return;
    }
    const float top = std::max(*std::max_element(values.begin(), values.end()), least_top);
    const float step = part.width() / static_cast<float>(values.size());
    float left = part.left;
    for (const float value : values) {
        if (value > 0) {
            const float height = std::max(std::round(value / top * part.height()), 1.0F);
            const float right = std::max(std::round(left + step), std::round(left) + 1);
            canvas.fill({std::round(left), part.bottom - height, right, part.bottom}, color);
        }
        left += step;
    }
}

} // namespace evscope::ui
