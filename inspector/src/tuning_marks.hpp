// Tuning changes as the user thinks of them, with what each did to waits and drain times.
#pragma once

#include <evscope/commands.hpp>
#include <evscope/model.hpp>

namespace evscope::ui {

/// One change, or all those of one drag of a slider.
struct TuningMark {
    /// Changes of one setting that are no more frames apart than this are one drag.
    static constexpr std::uint64_t drag_pause = 15;

    TuningChange change;
    FrameId settled{}; ///< The frame of the last.
};

/// Oldest first. Holds and mutes are not tuning.
std::vector<TuningMark> tuning_marks(const Model& model, FrameRange range);

/// Each is "before -> after".
struct TuningEffect {
    std::string mean_wait;
    std::string mean_drain_time;
};
TuningEffect effect_of(const Model& model, const TuningMark& mark);

/// The command that puts the setting back, if there is one.
std::optional<Command> reversal(const Model& model, const TuningChange& change);

} // namespace evscope::ui
