// Queue: what waits, in the order of dispatch; whose it is; and how long events have had to wait.
#include "actions.hpp"
#include "event_list.hpp"
#include "panels/panels.hpp"
#include "task.hpp"
#include "widgets/chart.hpp"
#include "widgets/text.hpp"

#include <utility>

namespace evscope::ui {
namespace {

/// The first is replaced by the event's place in the queue.
constexpr EventColumn columns[] = {EventColumn::id,      EventColumn::category, EventColumn::wait,
                                   EventColumn::payload, EventColumn::priority, EventColumn::owner,
                                   EventColumn::site};
constexpr std::size_t age_column = 2;
constexpr std::uint64_t frames_between_scans = 5;
constexpr std::size_t most_bars = 32;

std::vector<Column> queue_columns() {
    std::vector<Column> described = describe(columns);
    described.front() = {"Place", 6.5F, Align::right, "In the order of dispatch. Green: the next drain handles it."};
    described.front().sortable = false;
    described[age_column] = {"Age", 4, Align::right, "How many drains it has waited through"};
    return described;
}

class Queue final : public PanelView {
public:
    explicit Queue(Session& session) : session_{session}, model_{session.model} {}

    void draw() override {
        frame_ = session_.frozen ? session_.shown_frame() : nullptr;
        const ImVec2 room = ImGui::GetContentRegionAvail();
        const bool wide = room.x > em(54);
        const float charts = wide ? std::min(room.x * 0.42F, em(44)) : std::min(room.y * 0.4F, em(11));
        if (begin_child("list", wide ? ImVec2{-charts, 0} : ImVec2{0, -charts})) {
            draw_list();
        }
        ImGui::EndChild();
        if (wide) {
            ImGui::SameLine();
        }
        Canvas canvas{"charts"};
        Rect rest = canvas.area();
        draw_depths(canvas, rest.cut_left(std::floor(rest.width() * 0.48F)));
        draw_waits(canvas, rest);
    }

private:
    [[nodiscard]] std::uint64_t depth() const {
        return frame_ != nullptr ? frame_->drain->remaining : model_.queue().depth;
    }

    /// The model lists the live queue itself. A past one, or a filtered or sorted one, has to be searched for.
    [[nodiscard]] bool scanned() const { return frame_ != nullptr || !filter_.filter().empty() || sorted_by_; }

    void scan(bool refiltered) {
        const bool resorted = std::exchange(sorted_by_, table_.sort()) != table_.sort();
        if (std::exchange(frozen_, session_.frozen) != session_.frozen || refiltered || resorted) {
            found_.reset();
        }
        if (scanned() && (frame_ == nullptr || !found_.result()) && found_.wanted(session_, frames_between_scans)) {
            EventScan::Query query = frame_ != nullptr ? queue_after(model_, *frame_) : live_queue();
            query.keep = [waited = std::move(query.keep), filter = filter_.filter()](const Model& model,
                                                                                     const EventInfo& event) {
                return waited(model, event) && model.matches(event, filter);
            };
            if (sorted_by_) {
                // The oldest event has the lowest frame, whatever became of it later.
                const bool by_age = sorted_by_->column == age_column;
                query.key = sort_key(model_, by_age ? EventColumn::frame : columns[sorted_by_->column],
                                     sorted_by_->descending != by_age);
            }
            found_.start(std::move(query));
        }
        found_.step(session_);
    }

    [[nodiscard]] EventScan::Query live_queue() const {
        const std::uint64_t now = raw(model_.now());
        return {model_.rows({FrameId{now - std::min(now, model_.queue().oldest_wait.count)}}), true,
                [](const Model&, const EventInfo& event) { return event.waiting(); },
                [](const Model& model, const EventInfo& event) {
                    return static_cast<double>(model.queue_position(event.id).value_or(0));
                }};
    }

    [[nodiscard]] std::optional<EventInfo> event_at(std::size_t row) const {
        std::optional<EventInfo> event = model_.event(scanned() ? found_.result()->events[row] : model_.queued_at(row));
        if (event && frame_ != nullptr) {
            event->wait = {raw(frame_->id) + 1 - raw(event->posted)};
        }
        return event;
    }

    [[nodiscard]] bool handled_next(std::size_t row) const {
        const std::optional<EventInfo> event = event_at(row);
        if (event && frame_ != nullptr) {
            const std::optional<EventInfo> later = model_.event(event->id);
            return later->delivered() && raw(later->ended()) == raw(frame_->id) + 1;
        }
        const std::optional<std::uint64_t> place = event ? model_.queue_position(event->id) : std::nullopt;
        return place && *place < model_.queue().next_drain;
    }

    [[nodiscard]] Cell place_cell(std::size_t row) const {
        if (frame_ != nullptr && (sorted_by_ || !filter_.filter().empty())) {
            return dim_cell("-");
        }
        const std::optional<std::uint64_t> place =
            frame_ == nullptr && scanned() ? model_.queue_position(found_.result()->events[row]) : row;
        return place ? count_cell(*place + 1) : dim_cell("gone");
    }

    void draw_list() {
        if (explain_if_untraced(session_)) {
            return;
        }
        const float room = ImGui::GetContentRegionAvail().x - em(24) - owner_chip_width(session_);
        scan(filter_.draw(session_, std::clamp(room, em(10), em(26))));
        owner_chip(session_);
        draw_summary();
        filter_.draw_mistake();

        if (frame_ == nullptr && !model_.queue().known && depth() > 0) {
            empty_state("What waits is not known just now.", explanation_of(Detail::gap));
            return;
        }
        if (depth() == 0) {
            empty_state("The queue is empty: the last drain handled everything.",
                        "Lower MAX_PER_FRAME, or hold the queue, to see events wait.");
            return;
        }
        const std::size_t count = !scanned()        ? model_.queue().listed
                                  : found_.result() ? found_.result()->events.size()
                                                    : 0;
        Rows rows = event_rows(session_, count, columns, [this](std::size_t row) { return event_at(row); });
        rows.cell = [this, of_event = std::move(rows.cell)](std::size_t row, std::size_t column) {
            return column == 0 ? place_cell(row) : of_event(row, column);
        };
        rows.decorate = [this, count](Canvas& canvas, Rect& part, std::size_t row, std::size_t column) {
            if (column == 0 && handled_next(row)) {
                canvas.fill({canvas.area().left, part.top, canvas.area().left + em(0.2F), part.bottom}, color::good);
                if (!sorted_by_ && row + 1 < count && !handled_next(row + 1)) {
                    canvas.horizontal(canvas.area().left, canvas.area().right, part.bottom - 1, color::good);
                }
            }
            return false;
        };
        table_.draw(rows);
    }

    void draw_summary() {
        std::string text = format_count(depth()) + " waiting";
        if (frame_ != nullptr) {
            text += " after frame " + format_count(raw(frame_->id));
            const bool whole = !found_.result() || !filter_.filter().empty() || found_.result()->matches == depth();
            text += whole ? "" : "; some were not recorded";
        } else if (depth() > 0) {
            text += "; the next drain takes " + format_count(model_.queue().next_drain);
        }
        same_line_if_room(text_width(text));
        if (found_.has_progress()) {
            found_.draw_progress("Listing");
        } else {
            caption(text, color::dim());
        }
    }

    void rank_depths() {
        depths_.clear();
        if (frame_ == nullptr) {
            for (const CategoryInfo& category : model_.categories()) {
                if (category.totals.queued > 0) {
                    depths_.emplace_back(category.totals.queued, category.id);
                }
            }
        } else if (found_.result()) {
            for (const auto& [category, queued] : found_.result()->by_category) {
                depths_.emplace_back(queued, category);
            }
        }
        const auto kept = static_cast<std::ptrdiff_t>(std::min(depths_.size(), most_bars));
        std::partial_sort(depths_.begin(), depths_.begin() + kept, depths_.end(), std::greater{});
        depths_.resize(static_cast<std::size_t>(kept));
    }

    void draw_depths(Canvas& canvas, Rect part) {
        if (frame_ != nullptr || refresh_.due(model_.categories().size())) {
            rank_depths();
        }
        canvas.fill(part, color::recessed);
        part = part.shrunk(inset(), 0);
        canvas.text(part.cut_top(row_height()), "Depth by category", color::text());
        if (depths_.empty()) {
            canvas.text(part.cut_top(row_height()), "Nothing waits.", color::dim());
        }
        for (const auto& [queued, category] : depths_) {
            if (part.height() < row_height()) {
                break;
            }
            Rect line = part.cut_top(row_height());
            const float share = static_cast<float>(queued) / static_cast<float>(depths_.front().first);
            canvas.fill({line.left, line.top + 1, line.left + std::max(line.width() * share, 1.0F), line.bottom - 1},
                        faded(category_color(category), canvas.hovered(line) ? 0.55F : 0.35F));
            if (canvas.pressed(line)) {
                session_.select(category);
            }
            line = line.shrunk(inset(), 0);
            const std::string count = format_count(queued);
            canvas.text(line.cut_right(text_width(count) + inset()), count, color::text(), Align::right);
            canvas.text(line, format_category(model_, category), color::text());
        }
    }

    void draw_waits(Canvas& canvas, const Rect& part) const {
        if (model_.source().level == Level::counters) {
            canvas.text(part, "Single waits are not recorded.", color::dim(), Align::center);
            return;
        }
        const auto* id = session_.selected<CategoryId>();
        const CategoryInfo* category = id != nullptr ? model_.category(*id) : nullptr;
        const Histogram& waits = category != nullptr ? category->waits : model_.waits();
        const std::vector<Histogram::Bucket> buckets = waits.buckets();
        // Wide buckets are drawn by their density, so that the shape does not jump where they widen.
        const auto height = [](const Histogram::Bucket& bucket) {
            return static_cast<double>(bucket.count) / static_cast<double>(bucket.high - bucket.low + 1);
        };
        double tallest = 0;
        for (const Histogram::Bucket& bucket : buckets) {
            tallest = std::max(tallest, height(bucket));
        }
        constexpr double fewest_frames = 8;
        constexpr double room_for_title = 1.15;
        std::string title =
            "Events by frames waited" + (category != nullptr ? ": " + format_category(model_, *id) : "");
        if (text_width(title) + em() > part.width() - Chart::y_label_width()) {
            title = "Frames waited";
        }
        Chart chart{canvas,
                    part,
                    {.title = title,
                     .x = {-0.5, std::max(static_cast<double>(waits.max()), fewest_frames) + 0.5},
                     .y_max = tallest * room_for_title,
                     .x_unit = Unit::counts}};
        for (const Histogram::Bucket& bucket : buckets) {
            const Interval x{static_cast<double>(bucket.low) - 0.5, static_cast<double>(bucket.high) + 0.5};
            chart.bar(x, {0, height(bucket)}, category != nullptr ? category_color(*id) : color::selection);
            if (chart.hovered() && chart.mouse_x() >= x.low && chart.mouse_x() < x.high) {
                const std::string from = bucket.low < bucket.high ? format_count(bucket.low) + " to " : "";
                tooltip(format_quantity(bucket.count, "event") + " (" + format_percent(bucket.count, waits.count()) +
                        ") waited " + from + format_quantity(bucket.high, "frame"));
            }
        }
    }

    Session& session_;
    const Model& model_;
    const FrameInfo* frame_ = nullptr; ///< While drawing a frozen view.
    Table table_{queue_columns()};
    FilterBox filter_;
    Task<EventScan> found_;
    std::optional<SortOrder> sorted_by_;
    std::optional<FrameId> frozen_;
    std::vector<std::pair<std::uint64_t, CategoryId>> depths_;
    Refresh refresh_;
};

} // namespace

std::unique_ptr<PanelView> make_queue(Session& session) {
    return std::make_unique<Queue>(session);
}

} // namespace evscope::ui
