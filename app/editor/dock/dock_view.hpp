// Draws a DockLayout in ImGui, and lets the mouse rearrange it.
#pragma once

#include "dock/geometry.hpp"

#include <functional>
#include <optional>

namespace evscope::editor {

struct TabLook {
    const char* icon = "";
    const char* title = "";
    std::size_t badge = 0; ///< Shown after the title unless it is 0.
    bool padded = true;
};

/// What the tabs are.
class TabContents {
public:
    virtual TabLook look(const std::string& tab) = 0;
    /// Fills the current window. It must not change the layout.
    virtual void draw(const std::string& tab) = 0;

protected:
    ~TabContents() = default;
};

class DockView {
public:
    /// A tab as it was last drawn.
    struct PlacedTab {
        std::string name;
        Rect header;
        Rect group;
    };

    /// Call it inside a window that covers `area`.
    void draw(DockLayout& layout, const Rect& area, TabContents& contents);
    void cancel_drag() { dragged_.clear(); }

    /// The front tab of the group under the mouse, or else of the one last clicked. Empty if there is neither.
    [[nodiscard]] const std::string& current_tab() const { return hovered_.empty() ? focused_ : hovered_; }
    [[nodiscard]] const std::vector<PlacedTab>& placed_tabs() const { return placed_; }

private:
    struct Drop {
        DropTarget target;
        Rect preview;
    };

    void draw_group(const Arrangement::Group& group, TabContents& contents, bool maximised);
    void draw_tab(const std::string& tab, const TabLook& look, const Rect& header, bool active, bool maximised);
    void draw_tab_menu(const std::string& tab, bool maximised);
    [[nodiscard]] std::optional<Drop> drop_under_mouse(const Arrangement& arrangement, const Rect& area) const;
    void follow_drag(const Arrangement& arrangement, const Rect& area, TabContents& contents);

    /// Applied once the frame's groups are drawn, since they point into the layout.
    std::function<void(DockLayout&)> change_;
    std::vector<PlacedTab> placed_;
    std::string pressed_;
    std::string clicked_; ///< The last tab that was pressed and not dragged.
    std::string dragged_;
    std::string hovered_;
    std::string focused_;
};

} // namespace evscope::editor
