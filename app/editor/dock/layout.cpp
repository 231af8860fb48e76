#include "dock/layout.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

namespace evscope::editor {
namespace {

constexpr float least_ratio = 0.05F;

bool is_empty(const DockNode& node) {
    return node.is_group() && node.tabs.empty();
}

void tidy(DockNode& node, std::set<std::string>& seen) {
    if (node.is_group()) {
        std::erase_if(node.tabs, [&seen](const std::string& tab) { return !seen.insert(tab).second; });
        if (node.group_of(node.active) == nullptr) {
            node.active = node.tabs.empty() ? "" : node.tabs.front();
        }
        return;
    }
    node.ratio = std::clamp(node.ratio, least_ratio, 1 - least_ratio);
    for (DockNode& child : node.children) {
        tidy(child, seen);
    }
    if (is_empty(node.children[0]) || is_empty(node.children[1])) {
        DockNode survivor = std::move(node.children[is_empty(node.children[0]) ? 1 : 0]);
        node = std::move(survivor);
    }
}

void tidy(DockNode& root) {
    std::set<std::string> seen;
    tidy(root, seen);
}

void split_off(DockNode& node, const std::string& tab, Side side, float share) {
    const Split how = side == Side::left || side == Side::right ? Split::columns : Split::rows;
    DockNode rest = std::move(node);
    node = side == Side::left || side == Side::top
               ? DockNode::divide(how, share, DockNode::group({tab}), std::move(rest))
               : DockNode::divide(how, 1 - share, std::move(rest), DockNode::group({tab}));
}

/// Where a closed tab goes: among its companions in `home`, or else beside its nearest open neighbour there.
std::optional<DropTarget> way_home(const std::string& tab, const DockNode& home, const DockLayout& layout) {
    const auto is_open = [&layout](const std::string& other) { return layout.is_open(other); };
    if (home.is_group()) {
        const auto companion = std::ranges::find_if(home.tabs, is_open);
        const auto follower = std::find_if(std::ranges::find(home.tabs, tab), home.tabs.end(), is_open);
        if (companion == home.tabs.end()) {
            return std::nullopt;
        }
        return DropTarget{*companion, Side::centre, follower == home.tabs.end() ? "" : *follower};
    }
    const bool first = home.children[0].group_of(tab) != nullptr;
    if (std::optional<DropTarget> nearer = way_home(tab, home.children[first ? 0 : 1], layout)) {
        return nearer;
    }
    const std::vector<std::string> others = home.children[first ? 1 : 0].all_tabs();
    const auto neighbour = std::ranges::find_if(others, is_open);
    if (neighbour == others.end()) {
        return std::nullopt;
    }
    const Side side = home.split == Split::columns ? (first ? Side::left : Side::right) //
                                                   : (first ? Side::top : Side::bottom);
    return DropTarget{home.children[first ? 1 : 0].is_group() ? *neighbour : "", side};
}

} // namespace

DockNode DockNode::group(std::vector<std::string> names) {
    DockNode node;
    node.active = names.empty() ? "" : names.front();
    node.tabs = std::move(names);
    return node;
}

DockNode DockNode::divide(Split how, float share, DockNode first, DockNode second) {
    DockNode node{.split = how, .ratio = share};
    node.children.push_back(std::move(first));
    node.children.push_back(std::move(second));
    return node;
}

const DockNode* DockNode::group_of(std::string_view tab) const {
    for (const DockNode& child : children) {
        if (const DockNode* found = child.group_of(tab)) {
            return found;
        }
    }
    return std::ranges::find(tabs, tab) != tabs.end() ? this : nullptr;
}

DockNode* DockNode::group_of(std::string_view tab) {
    return const_cast<DockNode*>(std::as_const(*this).group_of(tab));
}

std::vector<std::string> DockNode::all_tabs() const {
    std::vector<std::string> all = tabs;
    for (const DockNode& child : children) {
        std::ranges::move(child.all_tabs(), std::back_inserter(all));
    }
    return all;
}

DockLayout::DockLayout(DockNode root) : root_{std::move(root)} {
    tidy(root_);
}

bool DockLayout::is_visible(std::string_view tab) const {
    const DockNode* group = root_.group_of(tab);
    return group != nullptr && group->active == tab && (!maximised() || group == root_.group_of(maximised_));
}

void DockLayout::show(const std::string& tab, const DockNode& home) {
    if (!is_open(tab)) {
        move(tab, way_home(tab, home, *this).value_or(DropTarget{.side = Side::right}));
    }
    root_.group_of(tab)->active = tab;
    if (!is_visible(tab)) {
        maximised_.clear();
    }
}

void DockLayout::close(const std::string& tab) {
    DockNode* group = root_.group_of(tab);
    if (group == nullptr) {
        return;
    }
    const std::string closing = tab; // `tab` may be the very string that is erased.
    const auto next = group->tabs.erase(std::ranges::find(group->tabs, closing));
    if (group->active == closing) {
        group->active = next != group->tabs.end() ? *next : group->tabs.empty() ? "" : group->tabs.back();
    }
    if (maximised_ == closing) {
        maximised_ = group->active;
    }
    tidy(root_);
}

void DockLayout::move(const std::string& tab, DropTarget target) {
    const std::string moving = tab;
    if (const DockNode* own = root_.group_of(moving); own != nullptr && target.anchor == moving) {
        const auto other = std::ranges::find_if(own->tabs, [&](const std::string& name) { return name != moving; });
        if (other == own->tabs.end()) {
            return;
        }
        target.anchor = *other;
    }
    if (target.before == moving && is_open(moving)) {
        return;
    }
    close(moving);
    DockNode* group = root_.group_of(target.anchor);
    if (group != nullptr && target.side == Side::centre) {
        group->tabs.insert(std::ranges::find(group->tabs, target.before), moving);
        group->active = moving;
        return;
    }
    maximised_.clear();
    split_off(group != nullptr ? *group : root_, moving, target.side, group != nullptr ? group_share : edge_share);
    tidy(root_);
}

void DockLayout::toggle_maximised(const std::string& tab) {
    maximised_ = maximised() || !is_open(tab) ? "" : tab;
}

} // namespace evscope::editor
