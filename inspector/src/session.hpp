// What the panels of one inspector share.
#pragma once

#include "debugger.hpp"

#include <evscope/inspector.hpp>

namespace evscope::ui {

/// What the host supplies. It outlasts a change of model.
struct HostSettings {
    ImFont* monospace = nullptr;
    std::function<void(std::string_view file, std::uint32_t line)> open_source;
    const Model* comparison = nullptr;
    std::string comparison_label;
    std::vector<ConsoleCommand> commands;
    /// How long a search that the user is waiting for may run in one frame.
    Duration work_budget = std::chrono::milliseconds{4};
};

class Session {
public:
    Session(const Model& watched, CommandSink* sink, Log& lines, const HostSettings& settings)
        : model{watched}, log{lines}, host{settings}, debugger{watched, sink, lines} {}

    const Model& model;
    Log& log;
    const HostSettings& host;
    Debugger debugger;

    std::uint64_t ticks = 0; ///< Frames of the interface, not of the game.
    bool busy = false;       ///< Set by whatever needs another frame.

    /// The frame that the view is frozen on.
    std::optional<FrameId> frozen;
    /// Set by selecting an owner, and kept while the user looks through what it narrowed.
    OwnerId owner_scope = OwnerId::none;
    FrameRange frames_in_view;
    /// The evidence for a problem or an answer, tinted in Frames.
    std::optional<FrameRange> highlighted;

    /// Each is taken by whoever it is meant for.
    std::optional<Panel> panel_request;
    std::optional<std::string> filter_request;
    std::optional<FrameRange> frames_request;

    /// Call once a frame.
    void update();

    [[nodiscard]] const Selection& selection() const { return trail_[position_]; }
    template <class Id> [[nodiscard]] const Id* selected() const { return std::get_if<Id>(&selection()); }
    [[nodiscard]] bool is_selected(const Selection& candidate) const { return selection() == candidate; }
    /// The selected category, or that of the selected event or subscriber.
    [[nodiscard]] std::optional<CategoryId> selected_category() const;
    [[nodiscard]] OwnerId selected_owner() const;
    void select(const Selection& next);
    [[nodiscard]] bool can_go_back() const { return position_ > 0; }
    [[nodiscard]] bool can_go_forward() const { return position_ + 1 < trail_.size(); }
    void go_back();
    void go_forward();

    void freeze(bool on);
    /// Freezes on the nearest frame that is remembered.
    void scrub_to(FrameId frame);
    /// The frozen frame, or else the latest finished one. Null before the first.
    [[nodiscard]] const FrameInfo* shown_frame() const;

    /// Logs a mistake in what the user typed, and raises the log. Empty text does nothing.
    void complain(std::string_view text);
    void show_frames(FrameRange range);
    void show_in_log(std::string filter);

private:
    void on_selected();
    void log_notices();
    void log_changes();

    std::vector<Selection> trail_{Selection{}};
    std::size_t position_ = 0;
    std::uint64_t notices_seen_ = 0;
    FrameId changes_logged_before_{};
    EventId stopped_at_{};
    bool ended_ = false;
};

/// One panel's own state and drawing.
class PanelView {
public:
    virtual ~PanelView() = default;
    virtual void draw() = 0;
    /// The model now has other events of the same run. Returns false if the panel must be made anew.
    virtual bool survive_reload() { return false; }
};

} // namespace evscope::ui
