#include "widgets/table.hpp"

#include "widgets/controls.hpp"
#include "widgets/text.hpp"

#include <numeric>
#include <utility>

namespace evscope::ui {
namespace {

constexpr float rows_per_wheel_step = 3;
constexpr std::size_t most_rows_copied = 100'000;
constexpr std::size_t items_refreshed_per_frame = 100;
constexpr std::size_t longest_refresh_gap = 120;

std::size_t moved(std::size_t from, std::ptrdiff_t by, std::size_t last) {
    const auto distance = static_cast<std::size_t>(std::abs(by));
    return std::min(by < 0 ? from - std::min(from, distance) : from + distance, last);
}

/// Pasted into a spreadsheet, a game's text must not become a formula or open a quoted field.
std::string spreadsheet_cell(const Cell& cell) {
    const bool risky = !cell.number && cell.text.find_first_of("=+-@\"") == 0;
    return std::string{risky ? "'" : ""}.append(printable(cell.text));
}

/// A count that is cut short would mislead, so one that does not fit is rounded.
std::string text_for(const Cell& cell, float width) {
    const bool whole_number = cell.number && cell.text.find_first_not_of("0123456789,") == std::string::npos;
    return whole_number && text_width(cell.text) > width ? format_compact(*cell.number) : cell.text;
}

} // namespace

Cell count_cell(std::uint64_t count, ImU32 alarm) {
    constexpr std::uint64_t widest_in_full = 9'999'999;
    const auto number = static_cast<double>(count);
    return {count > widest_in_full ? format_compact(number) : format_count(count), number,
            count == 0 ? color::dim() : alarm};
}

Cell time_cell(Duration time) {
    const bool none = time == Duration::zero();
    return {none ? "-" : format_duration(time), static_cast<double>(time.count()), none ? color::dim() : 0};
}

Cell rate_cell(double per_second) {
    const bool rare = per_second > 0 && per_second < 0.95;
    return {(rare ? decimal(per_second, 1) : format_compact(std::round(per_second))) + "/s", per_second,
            per_second > 0 ? 0 : color::dim()};
}

Cell id_cell(std::uint64_t id) {
    return {std::to_string(id), static_cast<double>(id), color::dim()};
}

Cell dim_cell(std::string text) {
    return {.text = std::move(text), .color = color::dim()};
}

std::vector<std::size_t> sorted_positions(const std::vector<Cell>& keys, bool descending) {
    std::vector<std::size_t> positions(keys.size());
    std::iota(positions.begin(), positions.end(), 0);
    std::stable_sort(positions.begin(), positions.end(), [&](std::size_t first, std::size_t second) {
        const Cell& a = keys[descending ? second : first];
        const Cell& b = keys[descending ? first : second];
        return a.number || b.number ? a.number < b.number : a.text < b.text;
    });
    return positions;
}

bool Refresh::due(std::size_t items) {
    const int frame = ImGui::GetFrameCount();
    if (frame >= last_frame_ && frame < next_frame_) { // The count starts again with a new ImGui context.
        return false;
    }
    last_frame_ = frame;
    next_frame_ = frame + 1 + static_cast<int>(std::min(items / items_refreshed_per_frame, longest_refresh_gap));
    return true;
}

Table::Table(std::vector<Column> columns, bool follows_tail)
    : columns_{std::move(columns)}, dragged_widths_(columns_.size()), follows_tail_{follows_tail},
      following_{follows_tail} {}

void Table::reveal(std::size_t row) {
    cursor_ = row;
    following_ = false;
    revealing_ = true;
}

void Table::draw(const Rows& rows, ImVec2 size) {
    {
        Canvas canvas{"table", size};
        Rect body = canvas.area();
        canvas.fill(body, color::recessed);
        const Rect header = body.cut_top(row_height() + 2);
        page_ = std::max<std::size_t>(static_cast<std::size_t>(body.height() / row_height()), 1);
        const Rect track = body.cut_right(em(0.75F));
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
            focused_ = canvas.hovered();
        }
        handle_keys(rows);
        scroll(canvas, rows, track);
        place_columns(body);
        draw_header(canvas, header);
        for (std::size_t row = first_row_; row < std::min(rows.count, first_row_ + page_); ++row) {
            draw_row(canvas, rows, row, body.cut_top(row_height()));
        }
    }
    draw_menu(rows);
}

float Table::least_width(std::size_t column) const {
    if (dragged_widths_[column] > 0) {
        return em(dragged_widths_[column]);
    }
    const float sort_arrow = sort_ && sort_->column == column ? em(0.8F) : 0;
    return std::max(em(columns_[column].width), text_width(columns_[column].title) + 2 * inset() + sort_arrow);
}

void Table::place_columns(const Rect& body) {
    placed_.clear();
    float spare = body.width();
    float shares = 0;
    const auto share_of = [this](std::size_t column) {
        return dragged_widths_[column] > 0 ? 0 : columns_[column].stretch;
    };
    // The first column names the row, so it stays while the others scroll.
    for (std::size_t column = 0; column < columns_.size(); column += column == 0 ? 1 + skipped_columns_ : 1) {
        const float width = column == 0 ? std::min(least_width(0), spare) : least_width(column);
        if (width > spare) {
            break;
        }
        const float preferred = dragged_widths_[column] > 0 ? 0 : em(columns_[column].preferred);
        placed_.push_back({column, 0, std::clamp(preferred, width, spare)});
        spare -= placed_.back().right;
        shares += share_of(column);
    }
    float left = body.left;
    for (Placed& place : placed_) {
        const float extra = shares > 0 ? std::floor(spare * share_of(place.column) / shares) : 0;
        place = {place.column, left, left + place.right + extra};
        left = place.right;
    }
    // Columns scrolled off come back as soon as there is room for them.
    if (skipped_columns_ > 0 && placed_.back().column + 1 == columns_.size() &&
        least_width(skipped_columns_) <= spare) {
        --skipped_columns_;
    }
}

void Table::cycle_sort(std::size_t column) {
    const bool largest_first = columns_[column].align == Align::right;
    if (!sort_ || sort_->column != column) {
        sort_ = {column, largest_first};
    } else if (sort_->descending == largest_first) {
        sort_->descending = !largest_first;
    } else {
        sort_.reset();
    }
    first_row_ = 0;
    following_ = follows_tail_ && !sort_;
}

void Table::draw_header(Canvas& canvas, Rect header) {
    canvas.fill(header, color::header());
    if (!canvas.held()) {
        resizing_.reset();
    }
    const float grip = em(0.25F);
    for (const Placed& place : placed_) {
        const Column& column = columns_[place.column];
        const Rect whole{place.left, header.top, place.right, header.bottom};
        const Rect edge{place.right - grip, header.top, place.right + grip, header.bottom};
        if (canvas.pressed(edge)) {
            resizing_ = place.column;
        }
        if (canvas.hovered(edge) || resizing_ == place.column) {
            ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        }
        if (resizing_ == place.column && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
            const float right = std::min(ImGui::GetMousePos().x, header.right - em());
            dragged_widths_[place.column] = std::max((right - place.left) / em(), 2.0F);
        }

        Rect part = whole.shrunk(inset(), 0);
        if (&place == &placed_.front() && placed_.size() < columns_.size()) {
            draw_column_pager(canvas, part.cut_right(em(2)));
        }
        if (canvas.hovered(part) && !resizing_) {
            tooltip(column.help);
            if (column.sortable && canvas.pressed(part)) {
                cycle_sort(place.column);
            }
        }
        if (sort_ && sort_->column == place.column) {
            const Rect mark = column.align == Align::right ? part.cut_left(em(0.6F)) : part.cut_right(em(0.6F));
            canvas.arrow(mark.center(), sort_->descending ? Direction::down : Direction::up, color::link);
        }
        canvas.text(part, column.title, color::text(), column.align);
        canvas.vertical(place.right - 1, header.top, header.bottom, color::recessed);
    }
}

void Table::draw_column_pager(Canvas& canvas, Rect part) {
    const bool more_right = placed_.back().column + 1 < columns_.size() && skipped_columns_ + 2 < columns_.size();
    const ImGuiIO& io = ImGui::GetIO();
    const float wheel = !canvas.hovered() ? 0 : io.MouseWheelH + (io.KeyShift ? io.MouseWheel : 0);
    if (canvas.hovered(part)) {
        tooltip("More columns (or Shift and the wheel)");
    }
    const Rect back = part.cut_left(part.width() / 2);
    canvas.arrow(back.center(), Direction::left, skipped_columns_ > 0 ? color::text() : color::grid());
    canvas.arrow(part.center(), Direction::right, more_right ? color::text() : color::grid());
    if (skipped_columns_ > 0 && (canvas.pressed(back) || wheel > 0)) {
        --skipped_columns_;
    } else if (more_right && (canvas.pressed(part) || wheel < 0)) {
        ++skipped_columns_;
    }
}

void Table::handle_keys(const Rows& rows) {
    if (!focused_ || rows.count == 0 || !ImGui::IsWindowFocused() || ImGui::GetIO().WantTextInput) {
        return;
    }
    const std::size_t last = rows.count - 1;
    const auto page = static_cast<std::ptrdiff_t>(page_);
    const auto all = static_cast<std::ptrdiff_t>(rows.count);
    const std::pair<ImGuiKey, std::ptrdiff_t> moves[] = {{ImGuiKey_UpArrow, -1},   {ImGuiKey_DownArrow, 1},
                                                         {ImGuiKey_PageUp, -page}, {ImGuiKey_PageDown, page},
                                                         {ImGuiKey_Home, -all},    {ImGuiKey_End, all}};
    for (const auto& [key, distance] : moves) {
        if (key_pressed(key)) {
            reveal(moved(cursor_, distance, last));
            following_ = follows_tail_ && !sort_ && key == ImGuiKey_End;
            if (rows.select) {
                rows.select(cursor_);
            }
        }
    }
    if (ImGui::GetIO().KeyCtrl && key_pressed(ImGuiKey_C, false)) {
        ImGui::SetClipboardText(row_as_text(rows, std::min(cursor_, last)).c_str());
    }
}

void Table::scroll(Canvas& canvas, const Rows& rows, const Rect& track) {
    const std::size_t last_first_row = rows.count - std::min(rows.count, page_);
    const auto dropped = static_cast<std::size_t>(rows.forgotten - std::min(rows.forgotten, forgotten_));
    forgotten_ = rows.forgotten;
    const bool revealing = std::exchange(revealing_, false);
    cursor_ -= revealing ? 0 : std::min(cursor_, dropped);
    first_row_ -= std::min(first_row_, dropped);
    if (revealing) {
        first_row_ = std::clamp(first_row_, cursor_ + 1 - std::min(cursor_ + 1, page_), cursor_);
    }
    first_row_ = following_ ? last_first_row : std::min(first_row_, last_first_row);
    if (last_first_row == 0) {
        return;
    }

    const std::size_t before = first_row_;
    if (canvas.hovered() && !ImGui::GetIO().KeyShift) {
        wheel_ -= ImGui::GetIO().MouseWheel * rows_per_wheel_step;
        const float whole_rows = std::trunc(wheel_);
        wheel_ -= whole_rows;
        first_row_ = moved(first_row_, static_cast<std::ptrdiff_t>(whole_rows), last_first_row);
    }
    const float shown = static_cast<float>(page_) / static_cast<float>(rows.count);
    drag_scrollbar(canvas, track, std::min(std::max(track.height() * shown, em(1.5F)), track.height()), last_first_row);
    if (first_row_ != before) {
        following_ = follows_tail_ && !sort_ && first_row_ == last_first_row;
    }
}

void Table::drag_scrollbar(Canvas& canvas, const Rect& track, float thumb_height, std::size_t last_first_row) {
    const double travel = std::max(track.height() - thumb_height, 1.0F);
    const auto last = static_cast<double>(last_first_row);
    const auto thumb = [&] {
        const float top = track.top + static_cast<float>(travel * static_cast<double>(first_row_) / last);
        return Rect{track.left, top, track.right, top + thumb_height};
    };
    const ImVec2 mouse = ImGui::GetMousePos();
    if (canvas.pressed(track)) {
        thumb_grip_ = thumb().contains(mouse) ? mouse.y - thumb().top : thumb_height / 2;
    } else if (!canvas.held()) {
        thumb_grip_.reset();
    }
    if (thumb_grip_) {
        const double position = std::clamp((mouse.y - *thumb_grip_ - track.top) / travel, 0.0, 1.0);
        first_row_ = static_cast<std::size_t>(std::llround(position * last));
    }
    const bool lit = thumb_grip_ || canvas.hovered(track);
    canvas.fill(thumb().shrunk(2, 1), lit ? color::dim() : ImGui::GetColorU32(ImGuiCol_ScrollbarGrab), em(0.25F));
}

void Table::draw_row(Canvas& canvas, const Rows& rows, std::size_t row, const Rect& line) {
    const bool selected = rows.selected && rows.selected(row);
    const bool hovered = canvas.hovered(line) && !resizing_ && !thumb_grip_;
    const bool wants_menu = canvas.pressed(line, ImGuiMouseButton_Right);
    canvas.fill(line, selected ? color::selection : hovered ? color::grid() : row % 2 == 1 ? color::stripe() : 0);

    bool click_used = false;
    for (const Placed& place : placed_) {
        const Column& column = columns_[place.column];
        const Rect whole{place.left, line.top, place.right, line.bottom};
        Rect part = whole.shrunk(inset(), 0);
        click_used |= rows.decorate && rows.decorate(canvas, part, row, place.column);
        const Cell cell = rows.cell(row, place.column);
        if (cell.swatch != 0) {
            paint_swatch(canvas, part, cell.swatch);
        }
        std::optional<ScopedFont> font;
        if (column.monospace && rows.monospace != nullptr) {
            font.emplace(rows.monospace);
        }
        const ImU32 ink = selected ? color::white : cell.color != 0 ? cell.color : color::text();
        const std::string text = text_for(cell, part.width());
        const bool all_shown = canvas.text(part, text, ink, column.align) && text == cell.text;
        if (hovered && canvas.hovered(whole)) {
            if (!all_shown) {
                tooltip(printable(cell.text));
            }
            if (wants_menu) {
                clicked_cell_ = cell.text;
            }
        }
    }
    if (wants_menu) {
        clicked_row_ = row_as_text(rows, row);
        open_menu_ = true;
    }
    if (wants_menu || (canvas.pressed(line) && !click_used)) {
        cursor_ = row;
        following_ = false;
        if (rows.select) {
            rows.select(row);
        }
    }
}

void Table::draw_menu(const Rows& rows) {
    if (std::exchange(open_menu_, false)) {
        ImGui::OpenPopup("row menu");
    }
    if (!ImGui::BeginPopup("row menu")) {
        return;
    }
    if (rows.menu) {
        rows.menu();
        ImGui::Separator();
    }
    if (ImGui::MenuItem("Copy cell")) {
        ImGui::SetClipboardText(clicked_cell_.c_str());
    }
    if (ImGui::MenuItem("Copy row", "Ctrl+C")) {
        ImGui::SetClipboardText(clicked_row_.c_str());
    }
    if (ImGui::MenuItem(rows.count > most_rows_copied ? "Copy 100,000 rows from here" : "Copy table")) {
        ImGui::SetClipboardText(table_as_text(rows).c_str());
    }
    ImGui::EndPopup();
}

std::string Table::row_as_text(const Rows& rows, std::size_t row) const {
    std::string text;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        text.append(column > 0 ? "\t" : "").append(spreadsheet_cell(rows.cell(row, column)));
    }
    return text;
}

std::string Table::table_as_text(const Rows& rows) const {
    std::string text;
    for (const Column& column : columns_) {
        text.append(&column != columns_.data() ? "\t" : "").append(column.title);
    }
    const std::size_t first = rows.count > most_rows_copied ? cursor_ : 0;
    for (std::size_t row = first; row < std::min(rows.count, first + most_rows_copied); ++row) {
        text.append("\n").append(row_as_text(rows, row));
    }
    return text + '\n';
}

} // namespace evscope::ui
