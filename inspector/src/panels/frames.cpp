// Frames: each drain's events under the cap's line, the depth that it left, its time, and why it stopped.
#include "actions.hpp"
#include "panels/panels.hpp"
#include "toolbar.hpp"
#include "tuning_marks.hpp"
#include "widgets/chart.hpp"
#include "widgets/controls.hpp"
#include "widgets/text.hpp"

#include <utility>

namespace evscope::ui {
namespace {

constexpr double frames_at_first = 300;
constexpr double fewest_frames = 10;
/// The rest of a frame's categories are stacked as one.
constexpr std::size_t stacked_categories = 6;
/// A cap that is this many times the busiest drain is left off the scale, so as not to flatten the bars.
constexpr double far_cap = 4;
constexpr std::size_t most_tags = 6;
constexpr float pixels_per_bin = 2;
constexpr float side_names = 2.4F; ///< In ems.

double real(FrameId frame) {
    return static_cast<double>(raw(frame));
}

Interval span_of(FrameRange range) {
    return {real(range.begin), real(range.end)};
}

FrameId frame_at(double x) {
    constexpr double last_exact = 9e18;
    return FrameId{static_cast<std::uint64_t>(std::clamp(x, 0.0, last_exact))};
}

using Measure = double (*)(const FrameBin&);
double dispatched_of(const FrameBin& bin) {
    return static_cast<double>(bin.max_dispatched);
}
double cap_of(const FrameBin& bin) {
    return is_capped(bin.max_cap) ? static_cast<double>(bin.max_cap) : 0;
}
double depth_of(const FrameBin& bin) {
    return static_cast<double>(bin.max_depth);
}
double time_of(const FrameBin& bin) {
    return static_cast<double>(bin.max_time.count());
}

struct Lane {
    std::string_view title;
    std::string_view name;
    Measure measure;
    Unit unit = Unit::counts;
    ImU32 color = color::other;
};
constexpr Lane events_lane{"Events per drain", "Events", dispatched_of};
constexpr Lane depth_lane{"Queue depth", "Depth", depth_of, Unit::counts, color::selection};
constexpr Lane time_lane{"Drain time", "Time", time_of, Unit::nanoseconds};

/// One run's bins over the view. `shift` moves a second run so that both start together.
struct Series {
    std::vector<FrameBin> bins;
    double shift = 0;

    [[nodiscard]] double peak(Measure measure) const {
        double most = 0;
        for (const FrameBin& bin : bins) {
            most = std::max(most, measure(bin));
        }
        return most;
    }

    void draw_steps(Chart& chart, Measure measure, ImU32 color) const {
        std::vector<Point> points;
        for (const FrameBin& bin : bins) {
            const Interval x = span_of(bin.frames);
            if (!points.empty() && points.back().y == measure(bin)) {
                points.pop_back();
            } else {
                points.push_back({x.low + shift, measure(bin)});
            }
            points.push_back({x.high + shift, measure(bin)});
        }
        chart.line(points, color);
    }
};

class FramesPanel final : public PanelView {
public:
    explicit FramesPanel(Session& session) : session_{session}, model_{session.model} {}

    void draw() override {
        if (model_.frames().empty()) {
            empty_state("No drain yet.", "A frame appears here each time the game calls bus.drain().");
            return;
        }
        draw_toolbar();
        Canvas canvas{"frames"};
        Rect rest = canvas.area();
        const float gap = em(0.25F);
        const float height = rest.height() - Chart::x_label_height() - 4 * gap;
        // Titles would hide the bars of low lanes, so those are named at the side.
        titled_ = height >= em(14);
        rest.cut_left(titled_ ? 0 : em(side_names));
        Rect plot = rest;
        plot.cut_left(Chart::y_label_width());
        move_view(canvas, plot);
        gather(plot.width());

        const bool with_time = height >= em(5.5F);
        hovered_ = canvas.hovered(plot) && !canvas.held() ? bin_under_mouse(plot) : nullptr;
        draw_events(canvas, rest.cut_top(std::floor(height * (with_time ? 0.5F : 0.6F))));
        draw_stop_reasons(canvas, rest.cut_top(3 * gap).shrunk(0, gap * 0.75F), plot);
        draw_lane(canvas, with_time ? rest.cut_top(std::floor(height * 0.27F)) : rest, depth_lane, !with_time);
        if (with_time) {
            rest.cut_top(gap);
            draw_lane(canvas, rest, time_lane, true);
        }
        if (hovered_ != nullptr) {
            tooltip(describe(*hovered_));
            if (canvas.clicked()) {
                session_.select(hovered_->busiest);
            }
        }
    }

    bool survive_reload() override { return true; }

private:
    void draw_toolbar() {
        if (toggle("Follow", following_ && !session_.frozen, "Keep the newest frame in view.")) {
            following_ = !following_ || session_.frozen;
            session_.freeze(false);
        }
        ImGui::SameLine();
        if (toggle("Fit all", fitting_, "Show the whole run. The wheel zooms, dragging pans, and a click selects.")) {
            fitting_ = !fitting_;
            following_ = true;
            view_.low = view_.high - frames_at_first;
        }
        ImGui::SameLine();
        Canvas canvas{"legend", {0, ImGui::GetFrameHeight()}};
        Rect rest = canvas.area();
        rest.cut_left(inset());
        const auto entry = [&](std::string_view text, ImU32 color) {
            const float width = text_width(displayable(text)) + em(1.9F);
            Rect part = width <= rest.width() ? rest.cut_left(width) : Rect{};
            if (part.width() > 0) {
                paint_swatch(canvas, part, color);
                canvas.text(part, text, canvas.hovered(part) ? color::text() : color::dim());
            }
            return canvas.pressed(part);
        };
        if (session_.host.comparison != nullptr) {
            entry(other_name(), color::comparison);
        }
        for (const CategoryId category : legend_) {
            if (entry(format_category(model_, category), category_color(category))) {
                session_.select(category);
            }
        }
    }

    [[nodiscard]] std::string other_name() const {
        return session_.host.comparison_label.empty() ? "the other run" : session_.host.comparison_label;
    }

    void move_view(const Canvas& canvas, const Rect& plot) {
        Interval limits = span_of(model_.frames());
        if (const Model* other = session_.host.comparison) {
            other_.shift = real(model_.first_frame()) - real(other->first_frame());
            limits.high = std::max(limits.high, model_.ended() ? real(other->now()) + other_.shift : 0);
        }
        fitting_ |= !std::exchange(drawn_, true) && model_.ended();
        // The runs are lined up at their start, which a view of the latest frames may not reach.
        const bool comparing = session_.host.comparison != nullptr;
        fitting_ |= !std::exchange(comparing_, comparing) && comparing;
        double length = view_.length();
        if (const auto request = std::exchange(session_.frames_request, std::nullopt)) {
            const Interval wanted = span_of(request->within(model_.frames()));
            length = std::max(wanted.length() * 1.5, frames_at_first / 3);
            view_.low = (wanted.low + wanted.high - length) / 2;
            following_ = fitting_ = false;
        } else if (session_.frozen) {
            const double cursor = real(*session_.frozen);
            if (frozen_ != session_.frozen && (cursor < view_.low || cursor >= view_.high)) {
                view_.low = cursor - length / 2;
            }
        } else if (fitting_) {
            length = std::max(limits.length(), fewest_frames);
            view_.low = limits.low;
        } else if (following_ || frozen_) {
            view_.low = limits.high - length;
            following_ = true;
        }
        frozen_ = session_.frozen;
        view_.low = std::max(std::min(view_.low, limits.high - length), limits.low);
        view_.high = view_.low + length;

        limits.high = std::max(limits.high, limits.low + frames_at_first);
        if (navigate(canvas, plot, view_, limits, fewest_frames)) {
            fitting_ = false;
            following_ = view_.high >= real(model_.now());
        }
        session_.frames_in_view = {frame_at(view_.low), frame_at(std::ceil(view_.high))};
    }

    void gather(float width) {
        const auto count = static_cast<std::size_t>(std::max(width / pixels_per_bin, 2.0F));
        own_.bins.clear();
        other_.bins.clear();
        model_.bins(session_.frames_in_view, count, own_.bins);
        if (const Model* other = session_.host.comparison) {
            other->bins({frame_at(view_.low - other_.shift), frame_at(std::ceil(view_.high) - other_.shift)}, count,
                        other_.bins);
        }
        marks_ = tuning_marks(model_, session_.frames_in_view);
    }

    [[nodiscard]] const FrameBin* bin_under_mouse(const Rect& plot) const {
        const FrameId frame =
            frame_at(view_.low + (ImGui::GetMousePos().x - plot.left) / plot.width() * view_.length());
        const auto found =
            std::ranges::find_if(own_.bins, [frame](const FrameBin& bin) { return bin.frames.contains(frame); });
        return found != own_.bins.end() ? &*found : nullptr;
    }

    void draw_stack(Chart& chart, const FrameBin& bin) {
        const std::span<const CategoryCounts> counts = model_.frame_counts(bin.busiest);
        std::array<std::pair<CategoryId, std::uint64_t>, stacked_categories> layers{};
        const std::size_t shown = std::min(counts.size(), stacked_categories);
        for (std::size_t index = 0; index < shown; ++index) {
            layers[index] = {counts[index].category, counts[index].counts.dispatched};
        }
        // By id, so that a category keeps its place from bar to bar.
        std::ranges::sort(layers);
        const auto* chosen = session_.selected<CategoryId>();
        const Interval x = span_of(bin.frames);
        double top = 0;
        for (const auto& [category, dispatched] : layers) {
            const double bottom =
                std::exchange(top, std::min(top + static_cast<double>(dispatched), dispatched_of(bin)));
            if (top > bottom) {
                const bool muted = chosen != nullptr && *chosen != category;
                chart.bar(x, {bottom, top}, faded(category_color(category), muted ? 0.3F : 1));
                add_to_legend(category);
            }
        }
        chart.bar(x, {top, dispatched_of(bin)}, color::other);
    }

    void add_to_legend(CategoryId category) {
        constexpr std::size_t most_entries = 16;
        const auto place = std::ranges::lower_bound(legend_, category);
        if (legend_.size() < most_entries && (place == legend_.end() || *place != category)) {
            legend_.insert(place, category);
        }
    }

    /// Returns the title for the chart itself to show, if any.
    std::string_view name_lane(Canvas& canvas, const Rect& part, const Lane& lane) const {
        if (!titled_) {
            canvas.text({canvas.area().left, part.top, part.left + em(), part.top + em(1.1F)}, lane.name,
                        color::text());
        }
        return titled_ ? lane.title : "";
    }

    void draw_events(Canvas& canvas, const Rect& part) {
        const double busiest = std::max(own_.peak(dispatched_of), other_.peak(dispatched_of));
        const double top = std::max(busiest, std::min(own_.peak(cap_of), std::max(busiest, 5.0) * far_cap));
        // Leave a band at the top for the title and the tags, if there is room.
        const double band = part.height() > em(3.5F) ? part.height() / (part.height() - em(1.1F)) : 1;
        const std::string_view title = name_lane(canvas, part, events_lane);
        Chart chart{canvas, part, {.title = title, .x = view_, .y_max = top * band, .x_labels = false}};
        legend_.clear();
        for (const FrameBin& bin : own_.bins) {
            draw_stack(chart, bin);
        }
        other_.draw_steps(chart, dispatched_of, color::comparison);
        own_.draw_steps(chart, cap_of, color::white);
        draw_marks(chart);
        draw_tags(chart, text_width(title) + em());
    }

    /// They keep to the left, where they can, so as not to cover the newest frames.
    void draw_tags(Chart& chart, float indent) const {
        float free_from = chart.plot().left + indent;
        if (!own_.bins.empty() && is_capped(own_.bins.back().max_cap)) {
            const std::string cap = "cap " + format_count(own_.bins.back().max_cap);
            chart.tag({free_from, chart.pixel_y(cap_of(own_.bins.back())) - em(1.3F)}, cap, color::white);
            free_from += text_width(cap) + em();
        }
        for (const TuningMark& mark : std::span{marks_}.last(std::min(marks_.size(), most_tags))) {
            const std::string text = format_change(model_, mark.change);
            const float width = text_width(text) + 2 * inset();
            const float x = chart.pixel_x(real(mark.change.frame));
            const float left = x - width >= free_from ? x - width : x + 1;
            if (left >= free_from && left + width <= chart.plot().right) {
                chart.tag({left, chart.plot().top}, text, color::good);
                free_from = left + width;
            }
        }
    }

    void draw_lane(Canvas& canvas, const Rect& part, const Lane& lane, bool lowest) {
        Chart chart{canvas,
                    part,
                    {.title = name_lane(canvas, part, lane),
                     .x = view_,
                     .y_max = std::max(own_.peak(lane.measure), other_.peak(lane.measure)),
                     .y_unit = lane.unit,
                     .x_labels = lowest}};
        for (const FrameBin& bin : own_.bins) {
            const bool dropping = bin.dropped > 0 && &lane == &depth_lane;
            // Drops must show even where they left nothing waiting.
            chart.bar(span_of(bin.frames), {0, std::max(lane.measure(bin), dropping ? 1.0 : 0.0)},
                      dropping ? color::error : lane.color);
        }
        other_.draw_steps(chart, lane.measure, color::comparison);
        draw_marks(chart);
    }

    void draw_stop_reasons(Canvas& canvas, const Rect& strip, const Rect& plot) const {
        const auto pixel = [&](FrameId frame) {
            const double share = std::clamp((real(frame) - view_.low) / view_.length(), 0.0, 1.0);
            return std::round(plot.left + static_cast<float>(share) * plot.width());
        };
        for (const FrameBin& bin : own_.bins) {
            // The later a reason is in the enumeration, the more it matters.
            const auto worst = static_cast<StopReason>(std::bit_width(unsigned{bin.stop_reasons} | 1U) - 1);
            canvas.fill({pixel(bin.frames.begin), strip.top, pixel(bin.frames.end), strip.bottom}, color_of(worst));
        }
    }

    /// What crosses all the lanes.
    void draw_marks(Chart& chart) const {
        for (const FrameBin& bin : own_.bins) {
            if (bin.gap) {
                chart.band(span_of(bin.frames), faded(color::other, 0.45F));
            }
        }
        if (session_.highlighted) {
            chart.band(span_of(*session_.highlighted), faded(color::warning, 0.13F));
        }
        for (const TuningMark& mark : marks_) {
            chart.mark(real(mark.change.frame), color::good);
        }
        if (hovered_ != nullptr) {
            chart.band(span_of(hovered_->frames), faded(color::white, 0.25F));
        }
        if (const std::optional<FrameRange> selected = selected_frames()) {
            chart.band(span_of(*selected), faded(color::link, 0.3F));
            chart.mark(real(selected->begin), color::link);
        }
        if (session_.frozen) {
            chart.mark(real(*session_.frozen) + 0.5, color::white);
        }
    }

    /// The selected frame, or the selected event's life.
    [[nodiscard]] std::optional<FrameRange> selected_frames() const {
        if (const auto* frame = session_.selected<FrameId>()) {
            return FrameRange::only(*frame);
        }
        const auto* id = session_.selected<EventId>();
        const std::optional<EventInfo> event = id != nullptr ? model_.event(*id) : std::nullopt;
        return event ? std::optional{FrameRange{event->posted, FrameRange::only(event->ended()).end}} : std::nullopt;
    }

    [[nodiscard]] std::string describe(const FrameBin& bin) const {
        std::string text = (bin.frames.size() > 1 ? "The worst of " : "In ") + format_frames(bin.frames) + '\n' +
                           format_count(bin.max_dispatched) + " handled (cap: " + cap_text(bin.max_cap) + ") in " +
                           format_duration(bin.max_time) + '\n' + format_count(bin.max_depth) +
                           " left waiting; the longest wait is " + format_quantity(bin.max_wait, "frame");
        if (const FrameInfo* frame = model_.frame(bin.busiest); frame != nullptr && frame->drain) {
            text.append("\nStopped because ").append(explanation_of(frame->drain->stopped));
        }
        const std::span<const CategoryCounts> counts = model_.frame_counts(bin.busiest);
        for (const CategoryCounts& counted : counts.first(std::min(counts.size(), stacked_categories))) {
            if (counted.counts.dispatched > 0) {
                text += "\n    " + format_count(counted.counts.dispatched) + "  " +
                        format_category(model_, counted.category);
            }
        }
        text += bin.dropped > 0 ? '\n' + format_count(bin.dropped) + " dropped" : "";
        text += bin.gap ? '\n' + std::string{explanation_of(Detail::gap)} : "";
        if (const Model* other = session_.host.comparison) {
            const Interval here = span_of(bin.frames);
            if (const FrameBin theirs =
                    other->summarize({frame_at(here.low - other_.shift), frame_at(here.high - other_.shift)});
                theirs.drains > 0) {
                text += "\nIn " + printable(other_name()) + ": " + format_count(theirs.max_dispatched) +
                        " handled in " + format_duration(theirs.max_time) + ", " + format_count(theirs.max_depth) +
                        " left waiting";
            }
        }
        const double reach = view_.length() / 100;
        for (const TuningMark& mark : marks_) {
            if (std::abs(real(mark.change.frame) - real(bin.frames.begin)) <= std::max(reach, 0.5)) {
                const TuningEffect effect = effect_of(model_, mark);
                return text + '\n' + format_change(model_, mark.change) + "\n    mean wait " + effect.mean_wait +
                       "\n    mean drain time " + effect.mean_drain_time;
            }
        }
        return text;
    }

    Session& session_;
    const Model& model_;
    Interval view_{0, frames_at_first};
    bool following_ = true;
    bool fitting_ = false;
    bool drawn_ = false;
    bool comparing_ = false;
    bool titled_ = true;
    std::optional<FrameId> frozen_;
    Series own_;
    Series other_;
    std::vector<TuningMark> marks_;
    std::vector<CategoryId> legend_;
    const FrameBin* hovered_ = nullptr;
};

} // namespace

std::unique_ptr<PanelView> make_frames(Session& session) {
    return std::make_unique<FramesPanel>(session);
}

} // namespace evscope::ui
