#include "tuning_marks.hpp"

#include "widgets/text.hpp"

#include <algorithm>

namespace evscope::ui {
namespace {

constexpr std::uint64_t frames_compared = 120;

bool is_tuning(Setting setting) {
    return setting != Setting::held && setting != Setting::category_muted && setting != Setting::subscriber_muted;
}

bool continues(const TuningMark& mark, const TuningChange& change) {
    return mark.change.setting == change.setting && mark.change.category == change.category &&
           raw(change.frame) <= raw(mark.settled) + TuningMark::drag_pause;
}

std::string mean_wait(const FrameBin& bin) {
    return bin.dispatched == 0 ? "none"
                               : decimal(static_cast<double>(bin.wait_total) / static_cast<double>(bin.dispatched), 1);
}

std::string mean_time(const FrameBin& bin) {
    return bin.drains == 0 ? "none" : format_duration(bin.total_time / static_cast<Duration::rep>(bin.drains));
}

} // namespace

std::vector<TuningMark> tuning_marks(const Model& model, FrameRange range) {
    std::vector<TuningMark> marks;
    const auto& changes = model.changes();
    for (auto it = std::ranges::lower_bound(changes, range.begin, {}, &TuningChange::frame);
         it != changes.end() && it->frame < range.end; ++it) {
        if (!is_tuning(it->setting)) {
            continue;
        }
        if (!marks.empty() && continues(marks.back(), *it)) {
            marks.back().change.after = it->after;
            marks.back().settled = it->frame;
        } else {
            marks.push_back({*it, it->frame});
        }
    }
    return marks;
}

TuningEffect effect_of(const Model& model, const TuningMark& mark) {
    const std::uint64_t start = raw(mark.change.frame);
    const FrameBin before = model.summarize({FrameId{start - std::min(start, frames_compared)}, mark.change.frame});
    const FrameBin after = model.summarize({mark.settled, FrameId{raw(mark.settled) + frames_compared}});
    return {mean_wait(before) + " -> " + mean_wait(after) + " frames", mean_time(before) + " -> " + mean_time(after)};
}

std::optional<Command> reversal(const Model& model, const TuningChange& change) {
    const CategoryInfo* category = model.category(change.category);
    if (change.setting == Setting::max_per_frame) {
        return command::SetMaxPerFrame{change.before};
    }
    if (change.setting == Setting::time_budget) {
        return command::SetTimeBudget{Duration{change.before}};
    }
    if (category != nullptr && change.setting == Setting::priority) {
        return command::SetPriority{change.category, static_cast<Priority>(change.before)};
    }
    if (category != nullptr && change.setting == Setting::limit) {
        return command::SetLimit{change.category, change.before, category->overflow};
    }
    if (category != nullptr && change.setting == Setting::overflow) {
        return command::SetLimit{change.category, category->limit, static_cast<Overflow>(change.before)};
    }
    return std::nullopt;
}

} // namespace evscope::ui
