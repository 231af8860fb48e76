// A windowless ImGui context with a mouse and a keyboard. It reads text back from the triangles that a renderer would
// get, so a test sees just what a user would.
#pragma once

#include <imgui.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace evscope::testing {

enum class Keystroke { enter, tab, escape, up, down, home, end, backspace, a, c, w, f1 };

/// A run of glyphs on one line.
struct Label {
    std::string text;
    ImVec2 at; ///< Its left edge, and the middle of its height.
    float advance = 0;
};

class Screen {
public:
    explicit Screen(ImVec2 size = {1280, 720});
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
    ~Screen();

    /// Builds each frame's interface.
    std::function<void()> draw;
    /// Benchmarks turn this off.
    bool reading = true;
    std::string clipboard;
    /// What ImGui complained of. Versions with live asserts abort instead.
    std::vector<std::string> errors;

    void frames(int count = 1);
    /// Draws `contents` in a window that covers the screen.
    static void fill_screen(const std::function<void()>& contents);

    /// All labels, from the top down; those of one row are joined by " | ".
    [[nodiscard]] std::string text() const;
    [[nodiscard]] bool shows(std::string_view part) const;
    /// The row of `text()` that has the label `part`, or failing that, contains it.
    [[nodiscard]] std::string row_with(std::string_view part) const;
    /// The middle of the topmost label that is `part`, or failing that, of where one contains it.
    [[nodiscard]] std::optional<ImVec2> find(std::string_view part) const;
    /// Throws, with all that is on screen, if it is not there.
    [[nodiscard]] ImVec2 place_of(std::string_view part) const;
    [[nodiscard]] int most_vertices_in_a_list() const { return most_vertices_; }
    [[nodiscard]] int vertices() const { return vertices_; }
    [[nodiscard]] bool all_vertices_finite() const { return finite_; }
    /// The bounds of all that is drawn in exactly this colour.
    [[nodiscard]] std::optional<ImVec4> bounds_of(ImU32 color) const;

    void move(ImVec2 to);
    void click(ImVec2 at, ImGuiMouseButton button = ImGuiMouseButton_Left);
    void click(std::string_view label, ImGuiMouseButton button = ImGuiMouseButton_Left);
    void drag(ImVec2 from, ImVec2 to);
    void wheel(float steps);
    void set_key(Keystroke key, bool down);
    void press(Keystroke key, bool with_control = false);
    void type(std::string_view text);
    /// Replaces the text of the field there, and presses Enter.
    void enter(ImVec2 field, std::string_view text);

private:
    void measure();
    static void set_button(ImGuiMouseButton button, bool down);
    static void set_control(bool down);

    ImGuiContext* context_;
    std::vector<Label> labels_;
    int most_vertices_ = 0;
    int vertices_ = 0;
    bool finite_ = true;
};

} // namespace evscope::testing
