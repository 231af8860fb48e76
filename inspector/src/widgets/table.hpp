// A table that asks only for the cells on screen. It scrolls by row number, since a float cannot address the pixels of
// ten million rows, and by whole columns, so that none is ever half shown.
#pragma once

#include "widgets/canvas.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace evscope::ui {

struct Column {
    const char* title = "";
    float width = 5; ///< In ems: the least that it takes. Its title always fits.
    Align align = Align::right;
    const char* help = "";
    float stretch = 0; ///< Its share of any width left over.
    bool monospace = false;
    bool sortable = true;
    float preferred = 0; ///< In ems: the columns after it give way until it has this much.
};

struct Cell {
    std::string text;
    std::optional<double> number; ///< Sorts in place of the text.
    ImU32 color = 0;              ///< 0: the style's.
    ImU32 swatch = 0;
};

/// Zeros are dimmed; `alarm` colours anything else.
Cell count_cell(std::uint64_t count, ImU32 alarm = 0);
Cell time_cell(Duration time);
Cell rate_cell(double per_second);
Cell id_cell(std::uint64_t id);
Cell dim_cell(std::string text);

/// One frame's view of what a table lists. Only `cell` is required.
struct Rows {
    std::size_t count = 0;
    /// How many rows have ever been dropped from the front, so that the view can stay on the same ones.
    std::uint64_t forgotten = 0;
    ImFont* monospace = nullptr;
    std::function<Cell(std::size_t row, std::size_t column)> cell;
    std::function<bool(std::size_t row)> selected;
    std::function<void(std::size_t row)> select;
    /// Paints before the text, and may take room from `part`. Returns true if it used a click.
    std::function<bool(Canvas& canvas, Rect& part, std::size_t row, std::size_t column)> decorate;
    /// Adds items to the context menu, for the row that was just selected.
    std::function<void()> menu;
};

struct SortOrder {
    std::size_t column = 0;
    bool descending = false;
    friend bool operator==(const SortOrder&, const SortOrder&) = default;
};

class Table {
public:
    explicit Table(std::vector<Column> columns, bool follows_tail = false);

    /// A size of 0 takes what is left of the window.
    void draw(const Rows& rows, ImVec2 size = {});

    /// What the user asked for by clicking headers. The caller puts the rows in that order.
    [[nodiscard]] const std::optional<SortOrder>& sort() const { return sort_; }
    [[nodiscard]] bool following() const { return following_; }
    void follow(bool on) { following_ = on; }
    void reveal(std::size_t row);

private:
    struct Placed {
        std::size_t column;
        float left;
        float right;
    };

    [[nodiscard]] float least_width(std::size_t column) const;
    void place_columns(const Rect& body);
    void draw_header(Canvas& canvas, Rect header);
    void draw_column_pager(Canvas& canvas, Rect part);
    void cycle_sort(std::size_t column);
    void scroll(Canvas& canvas, const Rows& rows, const Rect& track);
    void drag_scrollbar(Canvas& canvas, const Rect& track, float thumb_height, std::size_t last_first_row);
    void handle_keys(const Rows& rows);
    void draw_row(Canvas& canvas, const Rows& rows, std::size_t row, const Rect& line);
    void draw_menu(const Rows& rows);
    [[nodiscard]] std::string row_as_text(const Rows& rows, std::size_t row) const;
    [[nodiscard]] std::string table_as_text(const Rows& rows) const;

    std::vector<Column> columns_;
    std::vector<float> dragged_widths_; ///< In ems; 0 until the user drags the edge.
    std::vector<Placed> placed_;
    std::optional<SortOrder> sort_;
    std::optional<std::size_t> resizing_;
    std::optional<float> thumb_grip_;
    std::size_t first_row_ = 0;
    std::size_t page_ = 1;
    std::size_t cursor_ = 0;
    std::size_t skipped_columns_ = 0;
    std::uint64_t forgotten_ = 0;
    float wheel_ = 0;
    bool follows_tail_;
    bool following_;
    bool revealing_ = false;
    bool focused_ = false;
    bool open_menu_ = false;
    std::string clicked_cell_;
    std::string clicked_row_;
};

/// Says when a list that is costly to rebuild is due: at once if it is short, and less often the longer it is, so
/// that its cost for each frame does not grow with it.
class Refresh {
public:
    [[nodiscard]] bool due(std::size_t items);

private:
    int last_frame_ = 0;
    int next_frame_ = 0;
};

/// The positions of `keys`, in order.
std::vector<std::size_t> sorted_positions(const std::vector<Cell>& keys, bool descending);

/// Puts `items` in `order`, keeping ties as they were. `cell(item, column)` is called once for each.
template <class Item, class CellOf>
void sort_items(std::vector<Item>& items, const std::optional<SortOrder>& order, const CellOf& cell) {
    if (!order) {
        return;
    }
    std::vector<Cell> keys;
    keys.reserve(items.size());
    for (const Item& item : items) {
        keys.push_back(cell(item, order->column));
    }
    std::vector<Item> sorted;
    sorted.reserve(items.size());
    for (const std::size_t position : sorted_positions(keys, order->descending)) {
        sorted.push_back(std::move(items[position]));
    }
    items = std::move(sorted);
}

} // namespace evscope::ui
