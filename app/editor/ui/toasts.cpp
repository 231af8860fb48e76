#include "ui/toasts.hpp"

#include "ui/widgets.hpp"

namespace evscope::editor {

void Toasts::add(Notice notice) {
    constexpr std::size_t most_shown = 4;
    const std::chrono::seconds life{notice.level == LogLevel::info ? 4 : 10};
    toasts_.push_back({std::move(notice), Clock::now() + life});
    if (toasts_.size() > most_shown) {
        toasts_.pop_front();
    }
}

bool Toasts::expire() {
    return std::erase_if(toasts_, [now = Clock::now()](const Toast& toast) { return toast.until <= now; }) > 0;
}

void Toasts::draw(float bottom) {
    using app::px;
    const float padding = px(11);
    const float text_width = px(340);
    const float right = ImGui::GetIO().DisplaySize.x - padding;
    const float left = right - text_width - px(24) - 2 * padding;
    ImDrawList& canvas = *ImGui::GetForegroundDrawList();
    for (auto toast = toasts_.rbegin(); toast != toasts_.rend(); ++toast) {
        const Notice& notice = toast->notice;
        bottom -= px(8);
        const float top = bottom - ImGui::CalcTextSize(notice.text.c_str(), nullptr, false, text_width).y - 2 * padding;
        canvas.AddRectFilled({left, top}, {right, bottom}, app::colour::header, px(5));
        canvas.AddRect({left, top}, {right, bottom}, app::colour::hover, px(5));
        canvas.AddText({left + padding, top + padding}, ink_of(notice.level), icon_of(notice.level));
        canvas.AddText(ImGui::GetFont(), ImGui::GetFontSize(), {left + padding + px(24), top + padding},
                       app::colour::bright, notice.text.c_str(), nullptr, text_width);
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) &&
            ImGui::IsMouseHoveringRect({left, top}, {right, bottom}, false)) {
            toast->until = {};
        }
        bottom = top;
    }
}

} // namespace evscope::editor
