// Shows one modal dialog at a time.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace evscope::editor {

struct Dialog {
    std::string title;
    float width = 440; ///< At 100% scale.
    /// Draws the contents, and returns whether the dialog is finished. `enter` is true once for that key.
    std::function<bool(bool enter)> draw;
};

class DialogHost {
public:
    /// It replaces the one that is open. A dialog may call this as it finishes.
    void open(Dialog dialog) { next_ = std::move(dialog); }
    /// Call it once a frame, outside any window. Escape dismisses every dialog.
    void draw(bool enter, bool escape);

    [[nodiscard]] bool is_open() const { return shown_ || next_; }
    /// Empty if none is open.
    [[nodiscard]] std::string title() const { return shown_ ? shown_->title : ""; }

private:
    std::optional<Dialog> shown_;
    std::optional<Dialog> next_;
    int quiet_frames_ = 0;
    bool enter_waiting_ = false;
};

} // namespace evscope::editor
