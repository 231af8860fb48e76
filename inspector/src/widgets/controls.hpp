// Small controls. A `string_view` may be a game's text; a `const char*` label is always ours.
#pragma once

#include "widgets/canvas.hpp"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace evscope::ui {

/// A colour of 0 is the style's.
void label(std::string_view text, ImU32 color = 0);
/// A label level with the framed controls on its line.
void caption(std::string_view text, ImU32 color = 0);
void paragraph(std::string_view text, ImU32 color = 0);
/// Clickable text, cut to the room left. `id` tells it from its siblings.
bool link(const char* id, std::string_view text, ImU32 swatch = 0);
/// Paints a category's colour at the left of `part`, and takes that room from it.
void paint_swatch(Canvas& canvas, Rect& part, ImU32 color);

/// Lines are split at newlines, so pass a game's text through `printable` first.
void tooltip(std::string_view text);
/// A tooltip for the last item, even a disabled one.
void hint(std::string_view text);

/// With a reason in `unavailable`, it is disabled and its tooltip gives that reason.
bool button(const char* text, std::string_view help = {}, std::string_view unavailable = {});
/// A button that is lit while `on`.
bool toggle(const char* text, bool on, std::string_view help = {}, std::string_view unavailable = {});
float button_width(const char* text);
/// Stays on the line if `width` more fits there.
void same_line_if_room(float width);

/// Disables the controls in its scope if there is a reason to, and gives it as the last one's tooltip.
class Unavailable {
public:
    explicit Unavailable(std::string_view reason);
    Unavailable(const Unavailable&) = delete;
    Unavailable& operator=(const Unavailable&) = delete;
    ~Unavailable();

private:
    std::string_view reason_;
};

/// Fills the window: why there is nothing to show, and what to do.
void empty_state(std::string_view why, std::string_view what_to_do);
/// Returns whether Cancel was pressed.
bool progress(std::string_view what, float fraction);

using InputCallback = std::function<void(ImGuiInputTextCallbackData&)>;
/// A width of 0 takes the rest of the line.
bool text_input(const char* id, const char* placeholder, std::string& text, float width = 0,
                ImGuiInputTextFlags flags = 0, const InputCallback& callback = {});
/// Returns whether the text changed.
bool search_box(std::string& text, float width = 0);

/// Fields that show a live value until the user types in them.
class ValueFields {
public:
    /// Returns the new text once the user has changed it and pressed Enter or left. Escape drops it.
    std::optional<std::string> draw(const char* id, std::string value, float width = 0);

private:
    struct Draft {
        std::string original;
        std::string text;
    };
    std::map<ImGuiID, Draft> drafts_;
};

/// A combo box of `names`, which may be a game's. Returns the index that was picked.
std::optional<std::size_t> choice(const char* id, std::span<const std::string_view> names, std::size_t current);
/// Names what narrows a panel. Returns whether it was clicked, to lift it.
bool chip(const char* id, std::string_view text);
float chip_width(std::string_view text);

/// What could replace the text from `start` up to the cursor.
struct Suggestions {
    struct Item {
        std::string text;
        std::string help;
    };
    std::size_t start = 0;
    std::vector<Item> items;
};

/// A line of input with completion: Tab accepts, and the arrows choose, or walk the history when there is no list.
class CompletingInput {
public:
    using Completer = std::function<Suggestions(std::string_view before_cursor)>;
    struct Result {
        bool edited = false;
        bool entered = false;
    };

    std::string text;
    const std::vector<std::string>* history = nullptr; ///< Oldest first.

    Result draw(const char* id, const char* placeholder, float width, const Completer& completer);

private:
    void on_event(ImGuiInputTextCallbackData& data, const Completer& completer);
    void recall(ImGuiInputTextCallbackData& data);
    void draw_suggestions() const;

    Suggestions suggestions_;
    std::size_t chosen_ = 0;
    std::size_t steps_back_ = 0;
    int suggested_at_ = 0;
};

} // namespace evscope::ui
