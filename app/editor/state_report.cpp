#include "state_report.hpp"

#include "ui/landmarks.hpp"

#include <evscope/format.hpp>

#include <sstream>

namespace evscope::editor {
namespace {

std::ostream& operator<<(std::ostream& out, const Rect& rect) {
    return out << rect.left << ' ' << rect.top << ' ' << rect.right << ' ' << rect.bottom;
}

void describe_run(std::ostream& out, const Desk& desk) {
    const Model& model = desk.session().model();
    const std::optional<EventInfo> stopped = model.event(model.stopped_at());
    out << "sources " << desk.workspace.sessions().size() << "\nstatus " << desk.session().status() << "\nunsaved "
        << desk.session().has_unsaved_recording() << "\nframe " << raw(model.now()) << "\ncap "
        << model.settings().max_per_frame << "\nheld " << model.settings().held << "\ndepth " << model.queue().depth
        << "\ndispatched " << model.totals().dispatched << "\nstopped_at "
        << (stopped ? format_category(model, stopped->category) : "") << "\nselected_owner "
        << format_owner(model, desk.inspector().selected_owner()) << "\ndetail "
        << format_frames(model.frames().within(model.detailed_frames())) << '\n';
}

void describe_places(std::ostream& out, const Desk& desk) {
    const auto [left, top, right, bottom] = desk.inspector().cap_slider_bounds();
    out << "slider " << Rect{left, top, right, bottom} << '\n';
    for (const auto& [name, place] : landmarks) {
        out << name << ' ' << place << '\n';
    }
    for (const DockView::PlacedTab& tab : desk.dock.placed_tabs()) {
        out << "tab." << tab.name << ' ' << tab.header << "\ngroup." << tab.name << ' ' << tab.group << "\nvisible."
            << tab.name << ' ' << desk.settings.layout.is_visible(tab.name) << '\n';
    }
    if (const auto* session = desk.workspace.current_as<SampleSession>()) {
        for (const sample::Actor* actor : session->simulation().world().actors()) {
            if (const std::optional<glm::vec2> at = desk.scene.locate(*actor)) {
                out << "actor." << actor->id << ' ' << Rect{at->x, at->y, at->x, at->y} << '\n';
            }
        }
    }
}

} // namespace

std::string describe_state(const Desk& desk) {
    const ImGuiIO& io = ImGui::GetIO();
    std::ostringstream out;
    out << "drawn " << ImGui::GetFrameCount() << "\nmouse " << io.MousePos.x << ' ' << io.MousePos.y << "\nbutton "
        << ImGui::IsMouseDown(ImGuiMouseButton_Left) << "\ntyping " << io.WantTextInput << "\ndialog "
        << desk.dialogs.title() << '\n';
    describe_run(out, desk);
    describe_places(out, desk);
    return out.str();
}

} // namespace evscope::editor
