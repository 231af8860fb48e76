// Timeline: one drain, with each event, its handlers and their nested sends as bars in time.
#include "actions.hpp"
#include "panels/panels.hpp"
#include "widgets/chart.hpp"
#include "widgets/controls.hpp"
#include "widgets/text.hpp"

#include <ranges>
#include <utility>

namespace evscope::ui {
namespace {

/// A live view that changed with every drain could not be read, so it shows the slowest of this many.
constexpr std::uint64_t recent_frames = 120;
constexpr double shortest_view = 20;
/// How far back to look for the delivery that a nested one is inside.
constexpr std::uint64_t most_nested = 256;

class Timeline final : public PanelView {
public:
    explicit Timeline(Session& session) : session_{session}, model_{session.model} {}

    void draw() override {
        if (explain_if_untraced(session_)) {
            return;
        }
        const std::optional<FrameId> chosen = chosen_frame();
        const std::uint64_t now = raw(model_.now());
        const FrameInfo* frame = model_.frame(
            chosen.value_or(model_.summarize({FrameId{now - std::min(now, recent_frames)}, FrameId{now}}).slowest));
        if (frame == nullptr || !frame->drain) {
            empty_state(chosen ? "That frame has not ended, or is no longer remembered." : "No drain yet.",
                        "Click a frame in Frames to see its handlers in time.");
            return;
        }
        draw_toolbar(*frame, chosen.has_value());
        count_ = model_.dispatch_count(frame->id);
        if (count_ == 0) {
            empty_state(frame->detail == Detail::full ? "Nothing was delivered in this frame."
                                                      : explanation_of(frame->detail),
                        "Click another frame in Frames.");
            return;
        }
        draw_chart(*frame);
    }

private:
    [[nodiscard]] std::optional<FrameId> chosen_frame() const {
        if (const auto* frame = session_.selected<FrameId>()) {
            return *frame;
        }
        const auto* id = session_.selected<EventId>();
        const std::optional<EventInfo> event = id != nullptr ? model_.event(*id) : std::nullopt;
        return event && event->delivered() ? event->ended() : session_.frozen;
    }

    void draw_toolbar(const FrameInfo& frame, bool chosen) {
        if (ImGui::ArrowButton("previous", ImGuiDir_Left) && frame.id > model_.frames().begin) {
            session_.select(FrameId{raw(frame.id) - 1});
        }
        hint("The previous frame");
        ImGui::SameLine();
        if (ImGui::ArrowButton("next", ImGuiDir_Right) && raw(frame.id) + 1 < raw(model_.now())) {
            session_.select(FrameId{raw(frame.id) + 1});
        }
        hint("The next frame");
        ImGui::SameLine();
        if (toggle("Whole frame", whole_frame_, "Also show the sends that the game made before the drain.")) {
            whole_frame_ = !whole_frame_;
            frame_.reset();
        }
        ImGui::SameLine();
        const DrainRecord& drain = *frame.drain;
        caption(fitted("Frame " + format_count(raw(frame.id)) + (chosen ? "" : ", the slowest lately") + ": " +
                           format_quantity(drain.dispatched, "event") + " in " + format_duration(drain.time) +
                           "; stopped because " + std::string{explanation_of(drain.stopped)},
                       ImGui::GetContentRegionAvail().x),
                color::dim());
    }

    [[nodiscard]] DispatchInfo dispatch(std::uint64_t index) const { return model_.dispatch_at(*frame_, index); }
    [[nodiscard]] double offset(Timestamp time) const { return static_cast<double>((time - origin_).count()); }

    /// The first delivery from `from` on that starts at or after `x`.
    [[nodiscard]] std::uint64_t first_from(double x, std::uint64_t from) const {
        const auto indices = std::views::iota(from, count_);
        const auto found = std::ranges::partition_point(
            indices, [&](std::uint64_t index) { return offset(dispatch(index).start) < x; });
        return found == indices.end() ? count_ : *found;
    }

    /// The outermost delivery that the one before `index` is part of, but not before `floor`.
    [[nodiscard]] std::uint64_t outermost_before(std::uint64_t index, std::uint64_t floor) const {
        floor = std::max(floor, index - std::min(index, most_nested));
        while (index > floor) {
            if (dispatch(--index).depth == 0) {
                break;
            }
        }
        return index;
    }

    void draw_chart(const FrameInfo& frame) {
        const bool changed = std::exchange(frame_, frame.id) != frame.id;
        const DrainRecord& drain = *frame.drain;
        origin_ = whole_frame_ || drain.dispatched == 0 ? std::min(drain.start, dispatch(0).start) : drain.start;
        const Interval limits{0, std::max(offset(drain.start + drain.time), shortest_view)};
        view_ = changed ? limits : view_;

        Canvas canvas{"timeline"};
        navigate(canvas, canvas.area(), view_, limits, shortest_view);
        Chart chart{canvas, canvas.area(), {.x = view_, .x_unit = Unit::nanoseconds, .y_axis = false}};
        lane_height_ = std::min(em(1.7F), std::floor(chart.plot().height() / static_cast<float>(lanes_)));
        lanes_ = 3;
        bar(canvas, chart, 0, drain.start, drain.time, color::other, [] { return "drain"; }, frame.id);

        const double pixel = view_.length() / chart.plot().width();
        for (std::uint64_t index = outermost_before(first_from(view_.low, 0), 0); index < count_;) {
            const DispatchInfo delivery = dispatch(index++);
            if (offset(delivery.start) > view_.high) {
                break;
            }
            const bool thin = static_cast<double>(delivery.time.count()) < pixel;
            draw_delivery(canvas, chart, delivery, thin);
            if (thin) {
                // Of the others that start in this pixel, only the last can be wider than one.
                index = outermost_before(first_from(offset(delivery.start) + pixel, index), index);
            }
        }
    }

    void draw_delivery(Canvas& canvas, Chart& chart, const DispatchInfo& delivery, bool thin) {
        const std::optional<EventInfo> event = model_.event(delivery.event);
        const ImU32 tint = event ? category_color(event->category) : color::other;
        const int lane = 1 + 2 * delivery.depth;
        lanes_ = std::max(lanes_, lane + 2);
        const auto name = [&] { return event ? format_category(model_, event->category) : "unknown"; };
        bar(canvas, chart, lane, delivery.start, delivery.time, tint, name, delivery.event);
        if (thin) {
            return;
        }
        float drawn_to = 0;
        for (const CallInfo& call : model_.calls(delivery.event)) {
            const float right = chart.pixel_x(offset(call.start + call.time));
            if (right >= drawn_to) {
                drawn_to = right + 1;
                const auto handler = [&] { return format_subscriber(model_, call.subscriber); };
                bar(canvas, chart, lane + 1, call.start, call.time, faded(tint, 0.45F), handler, delivery.event);
            }
        }
    }

    /// `name` is called only if the bar is wide enough to label, or is hovered.
    template <class Name>
    void bar(Canvas& canvas, Chart& chart, int lane, Timestamp start, Duration time, ImU32 color, const Name& name,
             const Selection& target) {
        const Rect& plot = chart.plot();
        const float top = plot.top + static_cast<float>(lane) * lane_height_;
        const float left = std::floor(std::max(chart.pixel_x(offset(start)), plot.left - 1));
        const float right = std::floor(std::min(chart.pixel_x(offset(start + time)), plot.right + 1));
        const Rect box{left, top + 1, std::max(right - 1, left + 1), top + lane_height_};
        canvas.fill(box, color);
        if (lane > 0 && session_.is_selected(target)) {
            canvas.outline(box, color::white);
        }
        if (box.width() > em(3) && box.height() >= em()) {
            const std::string text = name();
            const std::string timed = text + "  " + format_duration(time);
            const Rect inside = box.shrunk(em(0.25F), 0);
            canvas.text(inside, text_width(timed) <= inside.width() ? timed : text, color::ink_on(color));
        }
        if (canvas.hovered(box) && !canvas.held()) {
            tooltip(name() + ('\n' + format_duration(time)));
            if (canvas.clicked()) {
                session_.select(target);
            }
        }
    }

    Session& session_;
    const Model& model_;
    std::optional<FrameId> frame_;
    std::uint64_t count_ = 0;
    Timestamp origin_{};
    Interval view_;
    bool whole_frame_ = false;
    int lanes_ = 3; ///< As the last drawing needed.
    float lane_height_ = 0;
};

} // namespace

std::unique_ptr<PanelView> make_timeline(Session& session) {
    return std::make_unique<Timeline>(session);
}

} // namespace evscope::ui
