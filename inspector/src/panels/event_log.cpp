// Event log: every event that matches a filter, following the tail until it is scrolled.
#include "actions.hpp"
#include "event_list.hpp"
#include "panels/panels.hpp"
#include "task.hpp"
#include "widgets/text.hpp"

#include <evscope/search.hpp>

#include <utility>

namespace evscope::ui {
namespace {

constexpr EventColumn columns[] = {EventColumn::id,   EventColumn::frame,   EventColumn::category, EventColumn::outcome,
                                   EventColumn::wait, EventColumn::payload, EventColumn::time,     EventColumn::owner,
                                   EventColumn::site, EventColumn::method};
constexpr std::uint64_t frames_between_sorts = 30;
/// A search that is caught up finishes within each frame; a bar for less than this would only flicker.
constexpr int frames_before_progress = 3;

class EventLog final : public PanelView {
public:
    explicit EventLog(Session& session) : session_{session}, model_{session.model} {}

    void draw() override {
        if (explain_if_untraced(session_)) {
            return;
        }
        if (auto request = std::exchange(session_.filter_request, std::nullopt)) {
            filter_.set(model_, std::move(*request));
        }
        const float room = ImGui::GetContentRegionAvail().x - em(26) - owner_chip_width(session_);
        if (filter_.draw(session_, std::clamp(room, em(14), em(40)))) {
            restart();
        }
        owner_chip(session_);
        search();
        sort();
        draw_buttons();
        filter_.draw_mistake();

        const Rows rows = table_.sort() ? sorted_rows() : log_rows();
        if (rows.count > 0 || table_.sort()) {
            table_.draw(rows);
        } else if (model_.rows().empty()) {
            empty_state("No events yet.", "They appear as soon as the game posts or sends one.");
        } else {
            empty_state(frames_searching_ > 0 ? "No match so far." : "No event matches.",
                        "Change the filter, or click a blue chip to lift it.");
        }
    }

    bool survive_reload() override {
        restart();
        shown_selection_ = {};
        return true;
    }

private:
    void restart() {
        search_ = EventSearch{filter_.filter()};
        sorted_.reset();
        cancelled_ = false;
        frames_searching_ = 0;
        table_.follow(!table_.sort());
    }

    void search() {
        // Asked before the search forgets them, so that the table can stay on the same rows.
        const std::uint64_t dropped = search_.rank(model_.rows().begin);
        if (cancelled_) {
            skipped_ = dropped;
            return;
        }
        forgotten_ += dropped;
        skipped_ = 0;
        const bool caught_up = search_.update(model_, session_.host.work_budget);
        frames_searching_ = caught_up ? 0 : frames_searching_ + 1;
        session_.busy |= !caught_up;
    }

    [[nodiscard]] RowRange rows_in_view() const {
        if (!session_.frozen) {
            return model_.rows();
        }
        return {model_.rows().begin,
                std::max(model_.rows().begin, model_.rows({FrameId{}, FrameRange::only(*session_.frozen).end}).end)};
    }

    void sort() {
        const bool changed = std::exchange(sorted_by_, table_.sort()) != table_.sort();
        if (std::exchange(frozen_, session_.frozen) != session_.frozen || changed) {
            sorted_.reset();
        }
        if (sorted_by_ && sorted_.wanted(session_, frames_between_sorts)) {
            sorted_.start(EventScan::Query{
                .rows = rows_in_view(),
                .keep = [filter = filter_.filter()](const Model& model,
                                                    const EventInfo& event) { return model.matches(event, filter); },
                .key = sort_key(model_, columns[sorted_by_->column], sorted_by_->descending)});
        }
        sorted_.step(session_);
    }

    [[nodiscard]] std::uint64_t matches() const {
        const std::uint64_t end = session_.frozen ? search_.rank(rows_in_view().end) : search_.size();
        return end - std::min(end, skipped_);
    }

    Rows log_rows() {
        reveal_selection();
        Rows rows = event_rows(session_, matches(), columns, [this](std::size_t row) {
            return std::optional{model_.event_at(search_[skipped_ + row])};
        });
        rows.forgotten = forgotten_ + skipped_;
        return rows;
    }

    Rows sorted_rows() {
        const auto& found = sorted_.result();
        return event_rows(session_, found ? found->events.size() : 0, columns,
                          [&](std::size_t row) { return model_.event(found->events[row]); });
    }

    /// Scrolls to an event or a frame that was selected elsewhere.
    void reveal_selection() {
        if (std::exchange(shown_selection_, session_.selection()) == session_.selection()) {
            return;
        }
        std::optional<Row> row;
        if (const auto* event = session_.selected<EventId>()) {
            row = model_.row_of(*event);
        } else if (const auto* frame = session_.selected<FrameId>(); frame != nullptr && !session_.frozen) {
            const RowRange posted = model_.rows(FrameRange::only(*frame));
            row = posted.empty() ? std::nullopt : std::optional{posted.begin};
        }
        if (const std::uint64_t index = row ? search_.rank(*row) - skipped_ : matches(); index < matches()) {
            table_.reveal(index);
        }
    }

    void draw_buttons() {
        same_line_if_room(button_width("Follow"));
        if (toggle("Follow", table_.following(), "Keep the newest event in view.",
                   table_.sort() ? "Click the sorted column's header until it is unsorted." : "")) {
            table_.follow(!table_.following());
        }
        draw_breakpoints();
        same_line_if_room(em(14));
        if (cancelled_) {
            cancelled_ = !button("Cancelled: go on");
        } else if (frames_searching_ > frames_before_progress) {
            cancelled_ = progress("Filtering", search_.progress());
        } else if (sorted_.has_progress()) {
            sorted_.draw_progress("Sorting");
        } else {
            draw_count();
        }
    }

    void draw_count() {
        std::string text = format_quantity(rows_in_view().size(), "event");
        if (!filter_.filter().empty()) {
            text = format_count(matches()) + " of " + text;
        }
        if (sorted_.result() && sorted_.result()->matches > EventScan::capacity) {
            text = "the first " + format_count(EventScan::capacity) + " of " + format_count(sorted_.result()->matches);
        }
        caption(text, color::dim());
        if (!model_.gaps().empty() && model_.gaps().back().end > model_.detailed_frames().begin) {
            same_line_if_room(em(5));
            caption("with gaps", color::warning);
            hint(explanation_of(Detail::gap));
        }
    }

    void draw_breakpoints() {
        Debugger& debugger = session_.debugger;
        const std::string_view unavailable = debugger.lacks(&Capabilities::hold);
        same_line_if_room(button_width("Break"));
        if (button("Break", "Hold the queue before the handlers of the next event that matches this filter.",
                   unavailable.empty() && !filter_.valid() ? "Correct the filter first." : unavailable)) {
            break_on(session_, filter_.filter().text());
        }
        if (debugger.breakpoints().empty()) {
            return;
        }
        const std::string text = format_quantity(debugger.breakpoints().size(), "breakpoint") + "###breakpoints";
        same_line_if_room(button_width(text.c_str()));
        if (toggle(text.c_str(), true, "List them, or remove one.")) {
            ImGui::OpenPopup("breakpoints");
        }
        if (!ImGui::BeginPopup("breakpoints")) {
            return;
        }
        std::optional<BreakpointId> removed;
        for (const Breakpoint& point : debugger.breakpoints()) {
            ImGui::PushID(static_cast<int>(point.id));
            removed = button("Remove") ? point.id : removed;
            ImGui::SameLine();
            caption(point.filter.empty() ? "any event" : fitted(point.filter, em(40)));
            ImGui::PopID();
        }
        if (removed) {
            debugger.remove_breakpoint(*removed);
        }
        ImGui::EndPopup();
    }

    Session& session_;
    const Model& model_;
    Table table_{describe(columns), true};
    FilterBox filter_;
    EventSearch search_;
    std::uint64_t forgotten_ = 0;
    std::uint64_t skipped_ = 0; ///< Matches of a cancelled search that have since left the history.
    int frames_searching_ = 0;
    bool cancelled_ = false;
    Task<EventScan> sorted_;
    std::optional<SortOrder> sorted_by_;
    std::optional<FrameId> frozen_;
    Selection shown_selection_;
};

} // namespace

std::unique_ptr<PanelView> make_event_log(Session& session) {
    return std::make_unique<EventLog>(session);
}

} // namespace evscope::ui
