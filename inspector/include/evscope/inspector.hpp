// The panels and controls over one model, for a host that lays them out itself. A game wants overlay.hpp instead.
#pragma once

#include <evscope/commands.hpp>
#include <evscope/panel.hpp>

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct ImFont;

namespace evscope {

class Model;

enum class LogLevel : std::uint8_t { info, warning, error };

/// What a console command answers. Empty text prints nothing.
struct ConsoleReply {
    std::string text;
    LogLevel level = LogLevel::info;
};

struct ConsoleCommand {
    std::string name;      ///< Matched without regard to case.
    std::string arguments; ///< For help: "FILE", "[on|off]".
    std::string help;
    /// Gets the rest of the line, trimmed.
    std::function<ConsoleReply(std::string_view arguments)> run;
    /// Optional: every word that could follow `before`, the finished arguments. The console narrows the list.
    std::function<std::vector<std::string>(std::string_view before)> complete;
};

/// The frames that the Frames panel shows, both ends included.
struct FramesInView {
    FrameId first{};
    FrameId last{};
};

/// Packed as ImGui's ImU32. The palette suits colour-blind users, and repeats after twenty categories.
[[nodiscard]] std::uint32_t category_color(CategoryId category) noexcept;

/// Use it on the thread that runs ImGui and feeds the model. `draw_*` build into the current ImGui window, between
/// NewFrame and Render, in any order, each at most once a frame. They take colours and sizes from the current style.
class Inspector {
public:
    /// Both must outlive the inspector. With no sink, as for a capture, controls are shown as unavailable.
    explicit Inspector(const Model& model, CommandSink* sink = nullptr);
    Inspector(const Inspector&) = delete;
    Inspector& operator=(const Inspector&) = delete;
    ~Inspector();

    /// Logs new notices, follows breakpoints and advances long searches. Drawing does this once a frame anyway.
    void update();
    /// When another model is assigned to the one in use, the inspector starts afresh. If it is another reading of the
    /// same run, call this at once to keep the selection, the frozen frame, the zoom and the log's filter.
    void model_reloaded();
    /// Whether a search or analysis is under way, so that a host that sleeps when idle should keep drawing.
    [[nodiscard]] bool busy() const noexcept;

    /// Fills what is left of the current window.
    void draw_panel(Panel panel);
    /// One line for a toolbar: the MAX_PER_FRAME slider, then the time budget.
    void draw_tuning();
    /// The labelled slider alone; `width` is the slider's, in pixels.
    void draw_cap_slider(float width);
    /// Where the slider's track was last drawn, on screen: left, top, right, bottom.
    [[nodiscard]] std::array<float, 4> cap_slider_bounds() const noexcept;
    /// One line of text buttons: Hold, Step frame, Step event, Freeze view.
    void draw_debug_controls();
    /// Whether something changes delivery or stops the view. If so `draw_banner` takes one frame-height line.
    [[nodiscard]] bool has_banner() const;
    void draw_banner();
    /// A lamp and a word: Healthy, Backlog, Falling behind, Dropping, Held or Ended.
    void draw_health();
    /// One line: the queue's health, frame, depth, oldest wait, drain time.
    void draw_status();
    /// What `draw_status` takes, in pixels, for aligning it to the right.
    [[nodiscard]] float status_width() const;
    /// The "Cmd >" line; `width` is the whole line's, in pixels. Its completions open above it.
    void draw_console(float width);
    void focus_console();

    /// What can be asked of the source now: nothing without a sink, or once the source has ended.
    [[nodiscard]] Capabilities capabilities() const;
    [[nodiscard]] bool held() const;
    void hold(bool held);
    void step_frame();
    void step_event();
    /// Sends a command as the panels do: a tuning change can be undone, and one that the source lacks is logged.
    void submit(Command command);
    /// Sends several, which one undo takes back.
    void submit_together(std::span<const Command> commands);

    [[nodiscard]] bool can_undo() const noexcept;
    [[nodiscard]] bool can_redo() const noexcept;
    void undo();
    void redo();

    /// A frozen view stays on one frame, which can be scrubbed, while the game runs on.
    [[nodiscard]] bool frozen() const noexcept;
    void freeze(bool frozen);
    [[nodiscard]] FramesInView frames_in_view() const;
    /// Lays a second run over Frames, or with null removes it. It must outlive its use.
    void compare_with(const Model* other, std::string label = {});

    [[nodiscard]] const Selection& selection() const noexcept;
    void select(Selection selection);
    /// The owner that is selected, or that owns the selected event or subscriber; else `none`.
    [[nodiscard]] OwnerId selected_owner() const;
    [[nodiscard]] bool can_go_back() const noexcept;
    [[nodiscard]] bool can_go_forward() const noexcept;
    void go_back();
    void go_forward();

    /// The panel that the user's last action wants in front, once: Details after a breakpoint, say.
    [[nodiscard]] std::optional<Panel> take_panel_request() noexcept;
    /// How many problems stand and are not silenced, for a badge on a tab.
    [[nodiscard]] std::size_t problem_count();

    /// For payloads and logs; null uses the current font. Set it again after rebuilding the font atlas.
    void set_monospace_font(ImFont* font) noexcept;
    /// How long a search or analysis may run in each frame; 4 ms by default.
    void set_work_budget(Duration budget) noexcept;
    /// Adds "Open" wherever a file and line are shown. `file` is the game's text: never pass it to a shell.
    void set_source_opener(std::function<void(std::string_view file, std::uint32_t line)> open);
    /// Replaces any command of the same name. `run` must not destroy this inspector.
    void add_command(ConsoleCommand command);
    /// Runs a line as if it had been typed in the console.
    void execute(std::string_view line);
    /// Adds a line to the Output log.
    void log(LogLevel level, std::string text);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace evscope
