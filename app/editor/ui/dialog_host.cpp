#include "ui/dialog_host.hpp"

#include "window/theme.hpp"

#include <algorithm>
#include <utility>

namespace evscope::editor {

void DialogHost::draw(bool enter, bool escape) {
    using app::px;
    const bool fresh = next_.has_value();
    if (fresh) {
        shown_ = std::exchange(next_, std::nullopt);
    }
    if (!shown_) {
        return;
    }
    if (fresh) {
        ImGui::OpenPopup(shown_->title.c_str());
    }
    // ImGui may still be feeding a field what was typed before Enter, so Enter waits until that has stopped.
    constexpr int frames_of_quiet = 3;
    quiet_frames_ = ImGui::GetIO().InputQueueCharacters.empty() ? std::min(quiet_frames_ + 1, frames_of_quiet) : 0;
    enter_waiting_ = !fresh && (enter_waiting_ || enter);
    const bool accept = quiet_frames_ == frames_of_quiet && std::exchange(enter_waiting_, false);

    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float width = std::min(px(shown_->width), screen.x);
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(14), px(12)});
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(14), px(7)});
    ImGui::PushStyleColor(ImGuiCol_PopupBg, app::colour::panel);
    const bool open = ImGui::BeginPopupModal(shown_->title.c_str(), nullptr,
                                             ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar(2);
    const bool finished = !open || shown_->draw(accept) || (escape && !fresh);
    if (open) {
        if (finished) {
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }
    if (finished) {
        shown_.reset();
    }
}

} // namespace evscope::editor
