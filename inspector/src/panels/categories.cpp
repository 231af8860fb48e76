// Categories: a tree by dotted name, with each branch's rate and counts.
#include "actions.hpp"
#include "event_list.hpp"
#include "panels/panels.hpp"
#include "task.hpp"
#include "widgets/chart.hpp"
#include "widgets/text.hpp"

#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace evscope::ui {
namespace {

enum class Field { name, rate, queued, posted, dispatched, coalesced, dropped, unheard, subscribers, wait, time, sent };

std::vector<Column> columns() {
    return {{"Category", 8.5F, Align::left, "", 3},
            {"Rate", 6.2F, Align::right, "Posts and sends each second, lately", 3},
            {"Queued", 3, Align::right, "Waiting for a drain"},
            {"Posted", 5.2F, Align::right, "Posted = dispatched + coalesced + dropped + queued"},
            {"Dispatched", 5.2F},
            {"Coalesced", 5.2F, Align::right, "Merged into an event that was already waiting"},
            {"Dropped", 4, Align::right, "Refused, evicted or cleared"},
            {"Unheard", 4, Align::right, "Delivered with no subscriber"},
            {"Subscribers", 4},
            {"Wait", 4, Align::right, "The mean, in frames"},
            {"Handler time", 5.5F, Align::right, "In all"},
            {"Sent", 4.5F, Align::right, "Delivered at once, past the queue"}};
}

class Categories final : public PanelView {
public:
    explicit Categories(Session& session) : session_{session}, model_{session.model} {}

    void draw() override {
        if (model_.categories().empty()) {
            empty_state("No categories yet.", "They appear when the game calls bus.category<T>(\"name\").");
            return;
        }
        const bool searched = search_box(search_);
        follow_frozen_frame();
        const bool resorted = std::exchange(sorted_by_, table_.sort()) != table_.sort();
        if (searched || resorted || std::exchange(folds_changed_, false) ||
            ((sorted_by_ || nodes_ != model_.tree().size()) && refresh_.due(model_.tree().size()))) {
            nodes_ = model_.tree().size();
            lines_.clear();
            list_children(NodeId::root);
        }
        reveal_selection();
        if (lines_.empty()) {
            empty_state("No category matches.", "Clear the search to see them all.");
            return;
        }
        Rows rows{.count = lines_.size()};
        rows.cell = [this](std::size_t row, std::size_t column) { return cell(lines_[row], Field(column)); };
        rows.selected = [this](std::size_t row) {
            return node(lines_[row]).category && session_.is_selected(*node(lines_[row]).category);
        };
        rows.select = [this](std::size_t row) {
            const std::optional<CategoryId>& category = node(lines_[row]).category;
            shown_selection_ = category ? Selection{*category} : Selection{};
            session_.select(shown_selection_);
        };
        rows.decorate = [this](Canvas& canvas, Rect& part, std::size_t row, std::size_t column) {
            return Field(column) == Field::name ? decorate_name(canvas, part, lines_[row])
                                                : decorate_rate(canvas, part, lines_[row], Field(column));
        };
        rows.menu = [this] { selection_menu(session_); };
        table_.draw(rows);
    }

private:
    [[nodiscard]] const CategoryNode& node(NodeId id) const { return model_.tree()[raw(id)]; }

    /// Adds the lines below `parent` that match the search, or lead to one that does. Returns whether there were any.
    bool list_children(NodeId parent) {
        const std::size_t before = lines_.size();
        std::vector<NodeId> children = node(parent).children;
        sort_items(children, sorted_by_, [this](NodeId id, std::size_t column) { return cell(id, Field(column)); });
        for (const NodeId child : children) {
            lines_.push_back(child);
            const bool open = !search_.empty() || !folded_.contains(child);
            const bool leads_to_match = open && !node(child).children.empty() && list_children(child);
            if (!leads_to_match && !contains_ignoring_case(node(child).path, search_)) {
                lines_.pop_back();
            }
        }
        return lines_.size() > before;
    }

    void reveal_selection() {
        const auto* id = session_.selected<CategoryId>();
        if (std::exchange(shown_selection_, session_.selection()) == session_.selection() || id == nullptr ||
            model_.category(*id) == nullptr) {
            return;
        }
        if (const auto line = std::ranges::find(lines_, model_.category(*id)->node); line != lines_.end()) {
            table_.reveal(static_cast<std::size_t>(line - lines_.begin()));
        }
    }

    /// A frozen view shows one frame's counts in place of the totals.
    void follow_frozen_frame() {
        const FrameInfo* frame = session_.frozen ? session_.shown_frame() : nullptr;
        if (frame == nullptr) {
            counted_frame_.reset();
            return;
        }
        if (counted_frame_ != frame->id) {
            counted_frame_ = frame->id;
            past_queue_.reset();
            past_queue_.start(queue_after(model_, *frame));
            count_frame();
        }
        if (past_queue_.step(session_)) {
            count_frame();
        }
        label("Counts of frame " + format_count(raw(frame->id)), color::link);
    }

    void count_frame() {
        std::map<CategoryId, Counts> counts;
        if (past_queue_.result()) {
            // A category whose events only waited has no counts in the frame.
            for (const auto& [category, queued] : past_queue_.result()->by_category) {
                counts[category].queued = queued;
            }
        }
        for (const CategoryCounts& counted : model_.frame_counts(*counted_frame_)) {
            counts[counted.category] = counted.counts;
        }
        frame_counts_.clear();
        for (const auto& [id, own] : counts) {
            const CategoryInfo* category = model_.category(id);
            for (NodeId at = category != nullptr ? category->node : NodeId::root; at != NodeId::root;
                 at = node(at).parent) {
                Counts& sum = frame_counts_[at];
                const std::uint64_t queued = sum.queued + own.queued;
                sum.add(own);
                sum.queued = queued;
            }
        }
    }

    [[nodiscard]] Counts counts_of(NodeId id) const {
        if (!counted_frame_) {
            return node(id).totals;
        }
        const auto found = frame_counts_.find(id);
        return found != frame_counts_.end() ? found->second : Counts{};
    }

    [[nodiscard]] bool is_muted(NodeId id) const {
        const CategoryNode& branch = node(id);
        return !model_.muted_categories().empty() && (!branch.category || model_.category(*branch.category)->muted) &&
               std::ranges::all_of(branch.children, [this](NodeId child) { return is_muted(child); });
    }

    [[nodiscard]] Cell cell(NodeId id, Field field) const {
        const CategoryNode& branch = node(id);
        const Counts counts = counts_of(id);
        switch (field) {
        case Field::name:
            return {branch.label, {}, is_muted(id) ? color::dim() : 0, branch.category ? tint(id) : 0};
        case Field::rate:
            return rate_cell(model_.per_second(branch.rate));
        case Field::queued:
            return count_cell(counts.queued, color::warning);
        case Field::posted:
            return count_cell(counts.posted);
        case Field::dispatched:
            return count_cell(counts.dispatched);
        case Field::coalesced:
            return count_cell(counts.coalesced);
        case Field::dropped:
            return count_cell(counts.dropped, color::error);
        case Field::unheard:
            return count_cell(counts.unheard, color::warning);
        case Field::subscribers:
            return count_cell(branch.subscribers);
        case Field::wait:
            return {decimal(counts.mean_wait(), 1), counts.mean_wait(), counts.wait_total > 0 ? 0 : color::dim()};
        case Field::time:
            return time_cell(counts.handler_time);
        case Field::sent:
            return count_cell(counts.sent);
        }
        return {};
    }

    [[nodiscard]] ImU32 tint(NodeId id) const {
        return node(id).category ? category_color(*node(id).category) : color::other;
    }

    bool decorate_name(Canvas& canvas, Rect& part, NodeId id) {
        Debugger& debugger = session_.debugger;
        const std::string_view unavailable = debugger.lacks(&Capabilities::mute);
        const bool soloed = debugger.soloed() == id;
        const bool muted = is_muted(id);
        const bool solo = cell_switch(canvas, part, "S", soloed, "Solo: mute every other category", unavailable);
        const bool mute = cell_switch(canvas, part, "M", muted, "Mute: dispatch its events to no one", unavailable);
        if (solo) {
            debugger.solo(soloed ? std::nullopt : std::optional{id});
        } else if (mute) {
            debugger.mute_branch(id, !muted);
        }

        part.cut_left(em(0.6F) * static_cast<float>(node(id).depth - 1));
        if (node(id).children.empty()) {
            return solo || mute;
        }
        const Rect handle = part.cut_left(em(0.9F));
        const bool open = !search_.empty() || !folded_.contains(id);
        canvas.arrow({handle.left + em(0.3F), handle.center().y}, open ? Direction::down : Direction::right,
                     color::dim());
        const bool fold = canvas.pressed(handle) || (!node(id).category && canvas.pressed(part));
        if (fold && folded_.erase(id) == 0) {
            folded_.insert(id);
        }
        folds_changed_ |= fold;
        return solo || mute || fold;
    }

    bool decorate_rate(Canvas& canvas, Rect& part, NodeId id, Field field) const {
        if (field == Field::rate) {
            const Rect chart = part.cut_left(part.width() - em(3.2F)).shrunk(0, em(0.25F));
            sparkline(canvas, chart, node(id).sparkline.values(model_.now()), tint(id));
        }
        return false;
    }

    Session& session_;
    const Model& model_;
    Table table_{columns()};
    std::string search_;
    std::vector<NodeId> lines_;
    std::unordered_set<NodeId> folded_;
    bool folds_changed_ = false;
    std::optional<SortOrder> sorted_by_;
    std::size_t nodes_ = 0;
    Refresh refresh_;
    Selection shown_selection_;
    std::optional<FrameId> counted_frame_;
    std::unordered_map<NodeId, Counts> frame_counts_;
    Task<EventScan> past_queue_;
};

} // namespace

std::unique_ptr<PanelView> make_categories(Session& session) {
    return std::make_unique<Categories>(session);
}

} // namespace evscope::ui
