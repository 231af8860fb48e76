// The table of a panel that lists one kind of selectable thing, by id.
#pragma once

#include "actions.hpp"
#include "widgets/table.hpp"

#include <utility>

namespace evscope::ui {

template <class Id> class NamedList {
public:
    using CellOf = std::function<Cell(Id id, std::size_t column)>;

    NamedList(Session& session, std::vector<Column> columns, CellOf cell)
        : session_{session}, table_{std::move(columns)}, cell_{std::move(cell)} {}

    /// Calls `collect()` for the ids if `changed`, or if the names or the order may have. `candidates` is how many it
    /// has to look at.
    template <class Collect> void update(bool changed, std::size_t candidates, const Collect& collect) {
        changed |= std::exchange(sorted_by_, table_.sort()) != table_.sort();
        changed |= std::exchange(owner_, session_.owner_scope) != session_.owner_scope;
        const bool stale = sorted_by_ || names_revision_ != session_.model.names_revision();
        if (changed || (stale && refresh_.due(candidates))) {
            names_revision_ = session_.model.names_revision();
            ids_ = collect();
            sort_items(ids_, sorted_by_, cell_);
        }
    }

    [[nodiscard]] const std::vector<Id>& ids() const { return ids_; }

    void draw(ImVec2 size = {}, decltype(Rows::decorate) decorate = {}) {
        const Id* selected = session_.template selected<Id>();
        if (std::exchange(shown_selection_, session_.selection()) != session_.selection() && selected != nullptr) {
            if (const auto row = std::ranges::find(ids_, *selected); row != ids_.end()) {
                table_.reveal(static_cast<std::size_t>(row - ids_.begin()));
            }
        }
        Rows rows{.count = ids_.size(), .decorate = std::move(decorate)};
        rows.cell = [this](std::size_t row, std::size_t column) { return cell_(ids_[row], column); };
        rows.selected = [this](std::size_t row) { return session_.is_selected(ids_[row]); };
        rows.select = [this](std::size_t row) { session_.select(ids_[row]); };
        rows.menu = [this] { selection_menu(session_); };
        table_.draw(rows, size);
    }

private:
    Session& session_;
    Table table_;
    CellOf cell_;
    std::vector<Id> ids_;
    std::optional<SortOrder> sorted_by_;
    std::optional<std::uint64_t> names_revision_;
    OwnerId owner_ = OwnerId::none;
    Refresh refresh_;
    Selection shown_selection_;
};

} // namespace evscope::ui
