// Cap advisor: what other caps and time budgets would have done, and the smallest cap that meets a goal.
#include "actions.hpp"
#include "panels/panels.hpp"
#include "task.hpp"
#include "toolbar.hpp"
#include "widgets/chart.hpp"
#include "widgets/table.hpp"
#include "widgets/text.hpp"

#include <evscope/advisor.hpp>

#include <utility>

namespace evscope::ui {
namespace {

constexpr std::uint64_t frames_between_runs = 120;
constexpr std::string_view percentile_names[] = {"50%", "90%", "95%", "99%", "99.9%", "100%"};
constexpr double percentiles[] = {50, 90, 95, 99, 99.9, 100};

enum class Field { setting, wait, drain_time, verdict, worst_wait, depth, dropped };

std::vector<Column> columns(const char* setting) {
    return {{setting, 4.8F},
            {"Wait", 3.7F, Align::right, "In frames, at the goal's percentile"},
            {"Drain time", 5, Align::right, "The goal's share of events is handled in drains no longer than this"},
            {"Goal", 6, Align::left, "", 1},
            {"Worst wait"},
            {"Deepest"},
            {"Dropped"}};
}

Point point_of(const Estimate& estimate) {
    return {static_cast<double>(estimate.drain_time.count()), static_cast<double>(estimate.wait.count)};
}

bool meets_goal(const Estimate& estimate) {
    return estimate.meets_wait && estimate.meets_time;
}

class CapAdvisorPanel final : public PanelView {
public:
    explicit CapAdvisorPanel(Session& session) : session_{session}, model_{session.model} {}

    void draw() override {
        if (explain_if_untraced(session_)) {
            return;
        }
        if (model_.frames().empty()) {
            empty_state("Nothing to replay yet.", "Let the game run for a few seconds, through its busiest moments.");
            return;
        }
        const AdvisorGoal before = goal_;
        draw_goal();
        // The recommendation must not change under a mouse that is about to apply it.
        const bool aiming = std::exchange(apply_hovered_, false);
        if (goal_ != before || (!aiming && task_.wanted(session_, frames_between_runs))) {
            AdvisorGoal asked = goal_;
            asked.range = frames_in_view_ ? session_.frames_in_view : FrameRange{};
            task_.start(asked);
        }
        if (!aiming) {
            task_.step(session_);
        }
        if (task_.has_progress()) {
            same_line_if_room(em(15));
            task_.draw_progress("Replaying");
        } else if (task_.result() && !frames_in_view_ &&
                   raw(task_.result()->frames.end) + frames_between_runs < raw(model_.now())) {
            same_line_if_room(button_width("Refresh"));
            if (button("Refresh", "Take in the latest frames now.")) {
                task_.reset();
                session_.busy = true;
            }
        }
        if (!task_.result()) {
            empty_state("No estimate yet.", "The recorded events are replayed under other caps.");
        } else if (task_.result()->verdict == Advice::Verdict::unknown) {
            empty_state(task_.result()->sentence, "Let the game run, or look at frames that have no gap.");
        } else {
            draw_advice(*task_.result());
        }
    }

private:
    void draw_goal() {
        const auto words = [](const char* text, float field_width) {
            same_line_if_room(text_width(text) + field_width + em());
            caption(text);
            ImGui::SameLine();
        };
        caption("Goal:");
        ImGui::SameLine();
        ImGui::SetNextItemWidth(em(5.6F));
        const auto current = static_cast<std::size_t>(std::ranges::find(percentiles, goal_.percentile) - percentiles);
        goal_.percentile = percentiles[choice("##percentile", percentile_names, current).value_or(current)];

        words("wait at most", em(7));
        if (const auto typed = fields_.draw("##wait", format_count(goal_.wait.count), em(3))) {
            const std::optional<std::uint64_t> frames = parse_event_count(*typed);
            goal_.wait.count = frames.value_or(goal_.wait.count);
            session_.complain(frames ? "" : "The wait is a whole number of frames, not " + quote(*typed) + '.');
        }
        ImGui::SameLine();
        caption("frames");

        words("Drain limit", em(5));
        if (const auto typed = fields_.draw("##time", budget_text(goal_.drain_time), em(5))) {
            const std::optional<Duration> time = parse_budget(*typed);
            goal_.drain_time = time.value_or(goal_.drain_time);
            session_.complain(time ? "" : "The drain limit is a time such as 2ms, or off, not " + quote(*typed) + '.');
        }
        hint("The same share of events should be handled in drains no longer than this.");

        same_line_if_room(button_width("Frames in view"));
        if (toggle("Frames in view", frames_in_view_, "Replay only what Frames shows now, not the whole history.")) {
            frames_in_view_ = !frames_in_view_;
            task_.reset();
        }
    }

    void draw_apply(std::uint64_t cap) {
        const std::string text = "Apply " + format_count(cap) + "###apply";
        const std::string_view lacking = session_.debugger.lacks(&Capabilities::cap);
        const std::string_view unavailable =
            lacking.empty() && cap == session_.debugger.cap() ? "That is the cap now." : lacking;
        if (toggle(text.c_str(), unavailable.empty(), "Set MAX_PER_FRAME. It can be undone.", unavailable)) {
            session_.debugger.submit(command::SetMaxPerFrame{cap});
        }
        apply_hovered_ = unavailable.empty() && ImGui::IsItemHovered();
        ImGui::SameLine();
        ImGui::AlignTextToFramePadding();
    }

    void draw_advice(const Advice& advice) {
        if (const auto& best = advice.recommended ? advice.recommended : advice.closest) {
            draw_apply(best->max_per_frame);
        }
        paragraph(advice.sentence, advice.recommended ? color::good : color::warning);
        for (const Lever& lever : advice.levers) {
            ImGui::PushID(&lever);
            if (link("category", format_category(model_, lever.category), category_color(lever.category))) {
                session_.select(lever.category);
            }
            ImGui::PopID();
            ImGui::SameLine();
            paragraph(lever.sentence);
        }

        const float room = ImGui::GetContentRegionAvail().x;
        const float caveat = ImGui::CalcTextSize(advice.caveat.c_str(), nullptr, false, room).y;
        const float height =
            std::max(ImGui::GetContentRegionAvail().y - caveat - ImGui::GetStyle().ItemSpacing.y, em(8));
        const float table_width = std::clamp(room * 0.42F, std::min(em(15), room / 2), em(40));
        const std::vector<Estimate>& estimates = by_budget_ ? advice.budgets : advice.caps;
        draw_chart(advice, estimates, {room - table_width, height});
        ImGui::SameLine();
        if (begin_child("estimates", {0, height})) {
            draw_table(advice, estimates);
        }
        ImGui::EndChild();
        paragraph(advice.caveat, color::dim());
    }

    [[nodiscard]] std::string name_of(const Estimate& estimate) const {
        return by_budget_ ? "budget " + format_duration(estimate.time_budget)
                          : "cap " + format_count(estimate.max_per_frame);
    }

    [[nodiscard]] Command command_for(const Estimate& estimate) const {
        return by_budget_ ? Command{command::SetTimeBudget{estimate.time_budget}}
                          : Command{command::SetMaxPerFrame{estimate.max_per_frame}};
    }

    void draw_chart(const Advice& advice, const std::vector<Estimate>& estimates, ImVec2 size) {
        // Caps that never catch up wait for ever longer, and would flatten the part of the curve that matters.
        constexpr double least_waits_shown = 4;
        constexpr double margin = 1.15;
        const Point current = point_of(advice.current);
        Point far{std::max(current.x, 1.0), std::max(current.y, static_cast<double>(advice.goal.wait.count))};
        const double ceiling = std::max(far.y, least_waits_shown) * least_waits_shown;
        std::vector<Point> curve;
        for (const Estimate& estimate : estimates) {
            curve.push_back(point_of(estimate));
            far = {std::max(far.x, curve.back().x), std::max(far.y, std::min(curve.back().y, ceiling))};
        }
        std::erase_if(curve, [&](const Point& point) { return point.y > ceiling; });

        Canvas canvas{"curve", size};
        Chart chart{canvas,
                    canvas.area(),
                    {.title = "Wait in frames, against drain time",
                     .x = {0, far.x * margin},
                     .y_max = std::max(far.y, least_waits_shown) * margin,
                     .x_unit = Unit::nanoseconds}};
        const auto limit = static_cast<double>(advice.goal.drain_time.count());
        chart.bar({0, limit > 0 ? limit : far.x * margin},
                  {0, std::max(static_cast<double>(advice.goal.wait.count), 1e-9)}, faded(color::good, 0.14F));
        chart.line(curve, color::dim());

        const Estimate* nearest = nullptr;
        float nearest_distance = em();
        float labelled_to = chart.plot().top + em(1.5F);
        for (const Estimate& estimate : estimates) {
            const Point point = point_of(estimate);
            if (point.y > ceiling) {
                continue;
            }
            chart.dot(point, meets_goal(estimate) ? color::good : color::other, em(0.2F));
            if (const float y = chart.pixel_y(point.y); y > labelled_to && y < chart.plot().bottom - em()) {
                const float x = chart.pixel_x(point.x) - em(0.5F);
                if (const std::string name = name_of(estimate); text_width(name) <= x - chart.plot().left) {
                    canvas.text({chart.plot().left, y - em(0.5F), x, y + em(0.5F)}, name, color::dim(), Align::right);
                    labelled_to = y + em(1.2F);
                }
            }
            const ImVec2 mouse = ImGui::GetMousePos();
            const float distance = std::hypot(chart.pixel_x(point.x) - mouse.x, chart.pixel_y(point.y) - mouse.y);
            if (chart.hovered() && distance < nearest_distance) {
                nearest = &estimate;
                nearest_distance = distance;
            }
        }
        const auto flag = [&](const Estimate& estimate, const std::string& text, ImU32 color, float rise) {
            const Point point = point_of(estimate);
            chart.dot(point, color, em(0.36F));
            chart.tag({chart.pixel_x(point.x) + em(0.4F), chart.pixel_y(point.y) - rise}, text, color);
        };
        const bool recommending = advice.recommended && !by_budget_;
        const bool close = recommending && std::abs(chart.pixel_y(current.y) -
                                                    chart.pixel_y(point_of(*advice.recommended).y)) < em(1.3F);
        flag(advice.current, "now: " + format_count(advice.current.max_per_frame), color::link,
             em(close ? 2.9F : 1.6F));
        if (recommending) {
            flag(*advice.recommended, "recommended: " + format_count(advice.recommended->max_per_frame), color::good,
                 em(1.6F));
        }
        if (nearest != nullptr) {
            tooltip(name_of(*nearest) + "\nwait " + format_quantity(nearest->wait.count, "frame") + ", drain " +
                    format_duration(nearest->drain_time));
        }
    }

    [[nodiscard]] Cell cell(const Advice& advice, const Estimate& estimate, Field field) const {
        const bool is_current = !by_budget_ && estimate.max_per_frame == advice.current.max_per_frame;
        switch (field) {
        case Field::setting:
            return by_budget_ ? time_cell(estimate.time_budget)
                              : count_cell(estimate.max_per_frame, is_current ? color::link : 0);
        case Field::wait:
            return count_cell(estimate.wait.count);
        case Field::drain_time:
            return time_cell(estimate.drain_time);
        case Field::verdict:
            return meets_goal(estimate) ? Cell{"met", {}, color::good}
                   : !estimate.keeps_up ? Cell{"outrun", {}, color::error}
                                        : Cell{estimate.meets_wait ? "too slow" : "late", {}, color::warning};
        case Field::worst_wait:
            return count_cell(estimate.worst_wait.count);
        case Field::depth:
            return count_cell(estimate.max_depth);
        case Field::dropped:
            return count_cell(estimate.dropped, color::error);
        }
        return {};
    }

    void draw_table(const Advice& advice, std::vector<Estimate> estimates) {
        Table& table = by_budget_ ? budgets_ : caps_;
        const bool show_caps = toggle("Caps", !by_budget_);
        ImGui::SameLine();
        const bool show_budgets = toggle("Budgets", by_budget_, "Time budgets, with a cap that is never reached.");
        if (chosen_) {
            same_line_if_room(button_width("Try row"));
            if (button("Try row", "Apply the selected row's setting.", session_.debugger.lacks(*chosen_))) {
                session_.debugger.submit(*chosen_);
            }
        }
        sort_items(estimates, table.sort(),
                   [&](const Estimate& estimate, std::size_t column) { return cell(advice, estimate, Field(column)); });
        if (advice.recommended && !by_budget_ &&
            std::exchange(revealed_, advice.recommended->max_per_frame) != advice.recommended->max_per_frame) {
            table.reveal(static_cast<std::size_t>(std::ranges::find(estimates, revealed_, &Estimate::max_per_frame) -
                                                  estimates.begin()));
        }
        Rows rows{.count = estimates.size()};
        rows.cell = [&](std::size_t row, std::size_t column) { return cell(advice, estimates[row], Field(column)); };
        rows.selected = [&](std::size_t row) { return chosen_ == command_for(estimates[row]); };
        rows.select = [&](std::size_t row) { chosen_ = command_for(estimates[row]); };
        table.draw(rows);
        if (show_caps || show_budgets) {
            by_budget_ = show_budgets;
            chosen_.reset();
        }
    }

    Session& session_;
    const Model& model_;
    AdvisorGoal goal_;
    bool frames_in_view_ = false;
    bool by_budget_ = false;
    bool apply_hovered_ = false;
    Task<CapAdvisor> task_;
    ValueFields fields_;
    Table caps_{columns("Cap")};
    Table budgets_{columns("Budget")};
    std::optional<Command> chosen_;
    std::uint64_t revealed_ = 0; ///< The recommended cap that the table was last scrolled to.
};

} // namespace

std::unique_ptr<PanelView> make_cap_advisor(Session& session) {
    return std::make_unique<CapAdvisorPanel>(session);
}

} // namespace evscope::ui
