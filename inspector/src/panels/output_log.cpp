// Output log: the game's errors, tuning changes and the console's answers, above a console line.
#include "console.hpp"
#include "panels/panels.hpp"
#include "widgets/table.hpp"
#include "widgets/text.hpp"

#include <utility>

namespace evscope::ui {
namespace {

class OutputLog final : public PanelView {
public:
    OutputLog(Session& session, Console& console) : session_{session}, log_{session.log}, console_{console} {}

    void draw() override {
        bool changed = search_box(search_, std::min(ImGui::GetContentRegionAvail().x, em(16)));
        same_line_if_room(button_width("Errors and warnings"));
        if (toggle("Errors and warnings", only_trouble_, "Hide all other lines.")) {
            only_trouble_ = !only_trouble_;
            changed = true;
        }
        same_line_if_room(button_width("Clear"));
        if (button("Clear")) {
            log_.clear();
        }
        update(changed);

        // A host that draws the console line itself does not need a second one here.
        const bool with_console = !console_.drawn_by_host();
        if (begin_child("lines", {0, with_console ? -ImGui::GetFrameHeightWithSpacing() : 0})) {
            draw_lines();
        }
        ImGui::EndChild();
        if (with_console) {
            console_.draw(0, false);
        }
    }

private:
    [[nodiscard]] const Log::Line& line(std::size_t row) const { return log_.lines()[shown_[row] - log_.forgotten()]; }

    void update(bool changed) {
        if (changed) {
            shown_.clear();
            next_ = 0;
        }
        for (; !shown_.empty() && shown_.front() < log_.forgotten(); ++dropped_) {
            shown_.pop_front();
        }
        for (next_ = std::max(next_, log_.forgotten()); next_ < log_.written(); ++next_) {
            const Log::Line& entry = log_.lines()[next_ - log_.forgotten()];
            if ((!only_trouble_ || entry.level != LogLevel::info) && contains_ignoring_case(entry.text, search_)) {
                shown_.push_back(next_);
            }
        }
        if (std::exchange(commands_run_, console_.commands_run()) != console_.commands_run()) {
            table_.follow(true);
        }
    }

    void draw_lines() {
        if (shown_.empty()) {
            empty_state(log_.lines().empty() ? "Nothing has been logged." : "No line matches.",
                        "The bus's errors and tuning changes appear here. Type help in the console for its commands.");
            return;
        }
        Rows rows{.count = shown_.size(), .forgotten = dropped_, .monospace = session_.host.monospace};
        rows.cell = [this](std::size_t row, std::size_t column) {
            return column == 0 ? id_cell(raw(line(row).frame)) : Cell{line(row).text, {}, color::of(line(row).level)};
        };
        rows.selected = [this](std::size_t row) { return shown_[row] == chosen_; };
        rows.select = [this](std::size_t row) {
            chosen_ = shown_[row];
            if (line(row).event != EventId::none) {
                session_.select(line(row).event);
            }
        };
        table_.draw(rows);
    }

    Session& session_;
    Log& log_;
    Console& console_;
    Table table_{{{"Frame", 5, Align::right, "", 0, true, false}, {"Message", 8, Align::left, "", 1, true, false}},
                 true};
    std::string search_;
    bool only_trouble_ = false;
    std::deque<std::uint64_t> shown_; ///< Line numbers, counted from the first that was ever logged.
    std::uint64_t next_ = 0;
    std::uint64_t dropped_ = 0;
    std::uint64_t commands_run_ = 0;
    std::optional<std::uint64_t> chosen_;
};

} // namespace

std::unique_ptr<PanelView> make_output_log(Session& session, Console& console) {
    return std::make_unique<OutputLog>(session, console);
}

} // namespace evscope::ui
