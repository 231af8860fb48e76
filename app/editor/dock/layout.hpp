// Which tabs are open, and how they share the window. It knows nothing of ImGui or of what a tab shows.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace evscope::editor {

/// How a split arranges its two children.
enum class Split : std::uint8_t { columns, rows };

/// A group of tabs, or a split with exactly two children.
struct DockNode {
    std::vector<std::string> tabs;
    std::string active;
    Split split = Split::columns;
    float ratio = 0.5F; ///< The first child's share.
    std::vector<DockNode> children;

    static DockNode group(std::vector<std::string> names);
    static DockNode divide(Split how, float share, DockNode first, DockNode second);

    [[nodiscard]] bool is_group() const { return children.empty(); }
    /// The group under this node that has the tab, or null.
    [[nodiscard]] const DockNode* group_of(std::string_view tab) const;
    [[nodiscard]] DockNode* group_of(std::string_view tab);
    /// From left to right and top to bottom.
    [[nodiscard]] std::vector<std::string> all_tabs() const;
    friend bool operator==(const DockNode&, const DockNode&) = default;
};

enum class Side : std::uint8_t { centre, left, right, top, bottom };

/// The share that a tab takes when it is docked beside a group, and at the edge of the window.
inline constexpr float group_share = 0.5F;
inline constexpr float edge_share = 0.25F;

struct DropTarget {
    std::string anchor; ///< A tab of the group to drop on. Empty: the window as a whole.
    Side side = Side::centre;
    std::string before; ///< For `centre`: the tab to go in front of. Empty: last.
    friend bool operator==(const DropTarget&, const DropTarget&) = default;
};

/// No tab is open twice, and no group is empty unless it is the root. A call about a closed tab does nothing, except
/// for `show` and `move`, which open it.
class DockLayout {
public:
    DockLayout() = default;
    /// Leaves out second copies of a tab, and empty groups.
    explicit DockLayout(DockNode root);

    [[nodiscard]] bool is_open(std::string_view tab) const { return root_.group_of(tab) != nullptr; }
    /// Whether the tab's contents are on screen.
    [[nodiscard]] bool is_visible(std::string_view tab) const;

    /// Brings the tab to the front. A closed one reopens near where it is in `home`.
    void show(const std::string& tab, const DockNode& home);
    void close(const std::string& tab);
    void move(const std::string& tab, DropTarget target);
    /// Gives the tab's group the whole window, or gives it back.
    void toggle_maximised(const std::string& tab);
    [[nodiscard]] bool maximised() const { return !maximised_.empty(); }

    [[nodiscard]] const DockNode& root() const { return root_; }
    /// The maximised group, or else the root. Through it, change only ratios.
    [[nodiscard]] DockNode& on_screen() { return maximised() ? *root_.group_of(maximised_) : root_; }

    friend bool operator==(const DockLayout&, const DockLayout&) = default;

private:
    DockNode root_;
    std::string maximised_;
};

} // namespace evscope::editor
