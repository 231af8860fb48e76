// Details of one frame, and of the bus as a whole, which is what shows when nothing is selected.
#include "actions.hpp"
#include "panels/details.hpp"
#include "tuning_marks.hpp"
#include "widgets/text.hpp"

namespace evscope::ui {
namespace {

void draw_changes(Session& session, PropertyGrid& grid, FrameRange range) {
    constexpr std::size_t most_changes = 4;
    const std::vector<TuningMark> marks = tuning_marks(session.model, range);
    if (marks.empty() || !grid.section("Tuning changes")) {
        return;
    }
    for (std::size_t age = 1; age <= std::min(marks.size(), most_changes); ++age) {
        const TuningMark& mark = marks[marks.size() - age];
        const TuningEffect effect = effect_of(session.model, mark);
        grid.note(format_change(session.model, mark.change), color::good);
        link_row(session, grid, "Made in", mark.change.frame);
        grid.row("Mean wait", effect.mean_wait);
        grid.row("Mean drain", effect.mean_drain_time);
        if (const std::optional<Command> back = reversal(session.model, mark.change)) {
            grid.wide("Put back", [&] {
                if (button("Put back", "Return this setting to what it was.", session.debugger.lacks(*back))) {
                    session.debugger.submit(*back);
                }
            });
        }
    }
}

class BusPage final : public DetailsPage {
public:
    explicit BusPage(Session& session) : session_{session}, model_{session.model}, tuning_{session} {}

    [[nodiscard]] Heading heading() const override { return {"bus", printable(model_.source().name)}; }

    bool draw(PropertyGrid& grid) override {
        if (grid.section("Bus")) {
            const Health health = health_of(session_);
            grid.row("Health", health.word, health.color);
            grid.control("Cap", [this] { tuning_.draw_cap_field(ImGui::CalcItemWidth()); });
            grid.control("Time budget", [this] { tuning_.draw_budget_field(ImGui::CalcItemWidth()); });
            const std::uint64_t capacity = model_.settings().capacity;
            grid.row("Capacity", is_capped(capacity) ? format_count(capacity) : "no limit");
            wait_percentile_row(grid, model_.waits(), model_.totals());
            grid.row("p99 drain", format_duration(Duration{model_.drain_times().percentile(99)}));
        }
        draw_changes(session_, grid, {});
        if (grid.section("Counts")) {
            count_rows(grid, model_.totals());
        }
        if (grid.section("History")) {
            grid.row("Level", model_.source().level == Level::trace ? "trace" : "counters");
            grid.row("Events kept", format_count(model_.rows().size()));
            grid.row("From", format_frames(model_.detailed_frames()));
            grid.row("Memory",
                     format_bytes(model_.history_bytes()) + " of " + format_bytes(model_.options().history_bytes));
            grid.row("Gaps", format_count(model_.gaps().size()), model_.gaps().empty() ? 0 : color::warning);
            if (model_.ignored() > 0) {
                grid.row("Bad records", format_count(model_.ignored()), color::error);
            }
        }
        return true;
    }

private:
    Session& session_;
    const Model& model_;
    TuningControls tuning_;
};

class FramePage final : public DetailsPage {
public:
    FramePage(Session& session, FrameId id) : session_{session}, model_{session.model}, id_{id} {}

    [[nodiscard]] Heading heading() const override { return {"", "Frame " + format_count(raw(id_))}; }

    bool draw(PropertyGrid& grid) override {
        const FrameInfo* frame = model_.frame(id_);
        if (frame == nullptr) {
            return false;
        }
        if (frame->drain && grid.section("Drain")) {
            draw_drain(grid, *frame);
        }
        const std::uint64_t reach = TuningMark::drag_pause;
        draw_changes(session_, grid, {FrameId{raw(id_) - std::min(raw(id_), reach)}, FrameId{raw(id_) + reach}});
        if (frame->counts.dispatched > 0 && grid.section("Handled, by category")) {
            list_rows(grid, model_.frame_counts(id_), [&](const CategoryCounts& counted) {
                if (counted.counts.dispatched > 0) {
                    link_row(session_, grid, format_quantity(counted.counts.dispatched, "event"), counted.category);
                }
            });
        }
        if (grid.section("Counts")) {
            count_rows(grid, frame->counts);
        }
        return true;
    }

private:
    void draw_drain(PropertyGrid& grid, const FrameInfo& frame) {
        const DrainRecord& drain = *frame.drain;
        grid.row("Handled", format_count(drain.dispatched));
        grid.row("Cap", cap_text(drain.cap));
        grid.row("Left waiting", format_count(drain.remaining), drain.remaining > 0 ? color::warning : 0);
        grid.row("Oldest", format_quantity(drain.oldest_wait.count, "frame"));
        grid.row("Time", format_duration(drain.time));
        grid.row("Time budget", budget_text(drain.budget));
        grid.row("Stopped as", explanation_of(drain.stopped));
        if (frame.detail != Detail::full) {
            grid.note(explanation_of(frame.detail), color::warning);
        }
        grid.wide("Freeze here Timeline", [&] {
            if (button("Freeze here", "Show the queue, the log and the counts as they were after this drain.")) {
                session_.scrub_to(id_);
            }
            same_line_if_room(button_width("Timeline"));
            if (button("Timeline", "See its handlers in time.")) {
                session_.panel_request = Panel::timeline;
            }
        });
    }

    Session& session_;
    const Model& model_;
    FrameId id_;
};

} // namespace

std::unique_ptr<DetailsPage> make_page(Session& session, std::monostate) {
    return std::make_unique<BusPage>(session);
}

std::unique_ptr<DetailsPage> make_page(Session& session, FrameId id) {
    return std::make_unique<FramePage>(session, id);
}

} // namespace evscope::ui
