// What the user has asked of the game: commands on their way, the undo history, breakpoints and solo.
#pragma once

#include "log.hpp"

#include <evscope/commands.hpp>
#include <evscope/model.hpp>

namespace evscope::ui {

struct Breakpoint {
    BreakpointId id{};
    std::string filter;
};

class Debugger {
public:
    /// Whether a tuning change is an undo step of its own, replaces the last as a drag does, or is undone with it.
    enum class Step : std::uint8_t { separate, continued, joined };

    Debugger(const Model& model, CommandSink* sink, Log& log) : model_{model}, sink_{sink}, log_{log} {}

    /// Call once a frame, after the model has taken its batches.
    void update();

    [[nodiscard]] Capabilities capabilities() const;
    /// Why a control is unavailable; empty if it is available.
    [[nodiscard]] std::string_view lacks(bool Capabilities::* ability) const;
    [[nodiscard]] std::string_view lacks(const Command& command) const;

    /// Returns false, and logs why, if the source cannot do that.
    bool submit(Command command, Step step = Step::separate);
    /// As one undo step.
    void submit_together(std::span<const Command> commands);
    /// What was last asked for, until the game confirms it or has had time to; then what the game says.
    [[nodiscard]] std::uint64_t cap() const;
    [[nodiscard]] Duration budget() const;

    [[nodiscard]] bool can_undo() const { return done_ > 0; }
    [[nodiscard]] bool can_redo() const { return done_ < history_.size(); }
    void undo();
    void redo();

    /// Returns what is wrong, or nothing.
    std::string add_breakpoint(std::string_view filter);
    bool remove_breakpoint(BreakpointId id);
    [[nodiscard]] const std::vector<Breakpoint>& breakpoints() const { return breakpoints_; }

    /// Mutes every category outside `branch` of the tree, new ones too. Nothing ends the solo.
    void solo(std::optional<NodeId> branch);
    [[nodiscard]] const std::optional<NodeId>& soloed() const { return solo_; }
    void mute_branch(NodeId branch, bool muted);
    void unmute_all();

private:
    struct Change {
        Command before;
        Command after;
        bool joined;
    };
    struct Pending {
        Command command;
        int frames_left = 0;
    };

    [[nodiscard]] std::optional<Command> reported(const Command& like) const;
    [[nodiscard]] std::optional<Command> expected(const Command& like) const;
    bool send(Command command);
    void mute_outside_solo();

    const Model& model_;
    CommandSink* sink_;
    Log& log_;
    std::vector<Pending> pending_;
    std::vector<Change> history_;
    std::size_t done_ = 0;
    std::vector<Breakpoint> breakpoints_;
    std::uint32_t last_breakpoint_ = 0;
    std::optional<NodeId> solo_;
    std::vector<CategoryId> muted_by_solo_;
    std::size_t categories_soloed_ = 0;
};

/// Whether `node` is `branch` or lies below it.
bool in_branch(const Model& model, NodeId node, NodeId branch);

} // namespace evscope::ui
