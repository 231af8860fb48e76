#include <evscope/inspector.hpp>

#include "console.hpp"
#include "panels/panels.hpp"
#include "toolbar.hpp"
#include "widgets/text.hpp"

#include <utility>

namespace evscope {
namespace {

using namespace ui;

/// All that refers to one model's ids, and so must go when the model is replaced.
struct Workspace {
    Workspace(const Model& model, CommandSink* sink, Log& log, const HostSettings& host)
        : identity{model.identity()}, session{model, sink, log, host} {}

    std::unique_ptr<PanelView> make(Panel panel) {
        switch (panel) {
        case Panel::categories:
            return make_categories(session);
        case Panel::subscribers:
            return make_subscribers(session);
        case Panel::frames:
            return make_frames(session);
        case Panel::queue:
            return make_queue(session);
        case Panel::event_log:
            return make_event_log(session);
        case Panel::details:
            return make_details(session);
        case Panel::timeline:
            return make_timeline(session);
        case Panel::mailboxes:
            return make_mailboxes(session);
        case Panel::flow:
            return make_flow(session);
        case Panel::outliner:
            return make_outliner(session);
        case Panel::problems:
            return make_problems(session, problems);
        case Panel::cap_advisor:
            return make_cap_advisor(session);
        case Panel::output_log:
            break;
        }
        return make_output_log(session, console);
    }

    std::uint64_t identity;
    Session session;
    ProblemWatch problems{session};
    Console console{session, problems};
    TuningControls tuning{session};
    std::array<std::shared_ptr<PanelView>, all_panels.size()> panels;
};

} // namespace

struct Inspector::Parts {
    Parts(const Model& watched, CommandSink* commands) : model{watched}, sink{commands} {}

    /// Shared, because a host's console command may replace the model in the middle of drawing.
    std::shared_ptr<Workspace> current() {
        if (!workspace || workspace->identity != model.identity()) {
            workspace = std::make_shared<Workspace>(model, sink, log, host);
            updated_in.reset();
        }
        return workspace;
    }

    Session& session() { return current()->session; }

    void update() {
        session().update();
        workspace->console.update();
        updated_in = ImGui::GetCurrentContext() != nullptr ? std::optional{ImGui::GetFrameCount()} : std::nullopt;
    }

    std::shared_ptr<Workspace> for_drawing() {
        current();
        if (updated_in != ImGui::GetFrameCount()) {
            update();
        }
        return workspace;
    }

    const Model& model;
    CommandSink* sink;
    Log log;
    HostSettings host;
    std::shared_ptr<Workspace> workspace;
    std::optional<int> updated_in;
};

Inspector::Inspector(const Model& model, CommandSink* sink) : parts_{std::make_unique<Parts>(model, sink)} {
    parts_->current();
}

Inspector::~Inspector() = default;

void Inspector::update() {
    parts_->update();
}

void Inspector::model_reloaded() {
    Workspace& workspace = *parts_->workspace;
    workspace.identity = parts_->model.identity();
    workspace.problems.restart();
    workspace.console.forget_question();
    for (auto& view : workspace.panels) {
        if (view && !view->survive_reload()) {
            view.reset();
        }
    }
}

bool Inspector::busy() const noexcept {
    return parts_->workspace->session.busy;
}

void Inspector::draw_panel(Panel panel) {
    const auto workspace = parts_->for_drawing();
    std::shared_ptr<PanelView> view = workspace->panels[raw(panel)];
    if (!view) {
        view = workspace->panels[raw(panel)] = workspace->make(panel);
    }
    // A window that sizes itself to its contents has no room left to fill, so ask for some.
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const bool unsized = room.y < em(2);
    ImGui::PushID(this);
    if (begin_child(title(panel), unsized ? ImVec2{std::max(room.x, em(36)), em(18)} : ImVec2{})) {
        view->draw();
    }
    ImGui::EndChild();
    ImGui::PopID();
}

void Inspector::draw_tuning() {
    const float fixed = text_width("MAX_PER_FRAME Budget") + em(12);
    draw_cap_slider(std::clamp(ImGui::GetContentRegionAvail().x - fixed, em(5), em(14)));
    ImGui::SameLine(0, em());
    caption("Budget");
    ImGui::SameLine();
    ImGui::PushID(this);
    parts_->workspace->tuning.draw_budget_field(em(4.8F));
    ImGui::PopID();
}

void Inspector::draw_cap_slider(float width) {
    ImGui::PushID(this);
    parts_->for_drawing()->tuning.draw_cap(width);
    ImGui::PopID();
}

std::array<float, 4> Inspector::cap_slider_bounds() const noexcept {
    const Rect& track = parts_->workspace->tuning.track();
    return {track.left, track.top, track.right, track.bottom};
}

void Inspector::draw_debug_controls() {
    ImGui::PushID(this);
    ui::draw_debug_controls(parts_->for_drawing()->session);
    ImGui::PopID();
}

bool Inspector::has_banner() const {
    return ui::has_banner(parts_->session());
}

void Inspector::draw_banner() {
    ImGui::PushID(this);
    ui::draw_banner(parts_->for_drawing()->session);
    ImGui::PopID();
}

void Inspector::draw_health() {
    ImGui::PushID(this);
    ui::draw_health(parts_->for_drawing()->session);
    ImGui::PopID();
}

void Inspector::draw_status() {
    ImGui::PushID(this);
    ui::draw_status(parts_->for_drawing()->session);
    ImGui::PopID();
}

float Inspector::status_width() const {
    return ui::status_width();
}

void Inspector::draw_console(float width) {
    ImGui::PushID(this);
    parts_->for_drawing()->console.draw(width, true);
    ImGui::PopID();
}

void Inspector::focus_console() {
    parts_->current()->console.focus();
}

Capabilities Inspector::capabilities() const {
    return parts_->session().debugger.capabilities();
}

bool Inspector::held() const {
    return parts_->model.settings().held;
}

void Inspector::hold(bool held) {
    submit(command::Hold{held});
}

void Inspector::step_frame() {
    submit(command::StepFrame{});
}

void Inspector::step_event() {
    submit(command::StepEvent{});
}

void Inspector::submit(Command command) {
    parts_->session().debugger.submit(std::move(command));
}

void Inspector::submit_together(std::span<const Command> commands) {
    parts_->session().debugger.submit_together(commands);
}

bool Inspector::can_undo() const noexcept {
    return parts_->workspace->session.debugger.can_undo();
}

bool Inspector::can_redo() const noexcept {
    return parts_->workspace->session.debugger.can_redo();
}

void Inspector::undo() {
    parts_->session().debugger.undo();
}

void Inspector::redo() {
    parts_->session().debugger.redo();
}

bool Inspector::frozen() const noexcept {
    return parts_->workspace->session.frozen.has_value();
}

void Inspector::freeze(bool frozen) {
    parts_->session().freeze(frozen);
}

FramesInView Inspector::frames_in_view() const {
    const FrameRange range = parts_->session().frames_in_view.within(parts_->model.frames());
    return {range.begin, range.empty() ? range.begin : FrameId{raw(range.end) - 1}};
}

void Inspector::compare_with(const Model* other, std::string label) {
    parts_->host.comparison = other;
    parts_->host.comparison_label = std::move(label);
}

const Selection& Inspector::selection() const noexcept {
    return parts_->workspace->session.selection();
}

void Inspector::select(Selection selection) {
    parts_->session().select(selection);
}

OwnerId Inspector::selected_owner() const {
    return parts_->session().selected_owner();
}

bool Inspector::can_go_back() const noexcept {
    return parts_->workspace->session.can_go_back();
}

bool Inspector::can_go_forward() const noexcept {
    return parts_->workspace->session.can_go_forward();
}

void Inspector::go_back() {
    parts_->session().go_back();
}

void Inspector::go_forward() {
    parts_->session().go_forward();
}

std::optional<Panel> Inspector::take_panel_request() noexcept {
    return std::exchange(parts_->workspace->session.panel_request, std::nullopt);
}

std::size_t Inspector::problem_count() {
    ProblemWatch& problems = parts_->current()->problems;
    problems.keep_fresh(false);
    return problems.task.result() ? problems.task.result()->problems.size() : 0;
}

void Inspector::set_monospace_font(ImFont* font) noexcept {
    parts_->host.monospace = font;
}

void Inspector::set_work_budget(Duration budget) noexcept {
    parts_->host.work_budget = budget;
}

void Inspector::set_source_opener(std::function<void(std::string_view file, std::uint32_t line)> open) {
    parts_->host.open_source = std::move(open);
}

void Inspector::add_command(ConsoleCommand command) {
    std::erase_if(parts_->host.commands,
                  [&](const ConsoleCommand& other) { return equal_ignoring_case(other.name, command.name); });
    parts_->host.commands.push_back(std::move(command));
}

void Inspector::execute(std::string_view line) {
    parts_->current()->console.execute(line);
}

void Inspector::log(LogLevel level, std::string text) {
    parts_->log.add(level, text);
}

} // namespace evscope
