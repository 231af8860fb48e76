// Decides which replays the advice needs, and words it.
#include "replay.hpp"
#include "words.hpp"

#include <algorithm>

namespace evscope {
namespace {

using namespace analysis;

/// Replaying an event is many times cheaper than reading it from the model.
constexpr std::uint64_t replay_slice = 32'768;
/// Past this many events the curve has fewer points, to keep the answer quick.
constexpr std::size_t large_recording = 1'000'000;
constexpr std::size_t lever_candidates = 3;
constexpr std::uint64_t greatest_cap = 1'000'000'000;

AdvisorGoal sane(AdvisorGoal goal) {
    goal.percentile = goal.percentile > 0 ? std::min(goal.percentile, 100.0) : 100.0;
    goal.max_cap = std::clamp<std::uint64_t>(goal.max_cap, 1, greatest_cap);
    return goal;
}

/// Events that a cap drops, beyond the `unavoidable`, count as late: losing them is no way to shorten waits.
bool meets_wait(const Replayed& replayed, std::uint64_t unavoidable, const AdvisorGoal& goal) {
    const Estimate& estimate = replayed.estimate;
    const std::uint64_t lost = estimate.dropped - std::min(estimate.dropped, unavoidable);
    return estimate.keeps_up &&
           replayed.waited - estimate.late >= percentile_rank(replayed.waited + lost, goal.percentile);
}

} // namespace

/// `plan` is written as if every replay were at hand. It stops at the first that is not, and is run again once that
/// has been played.
class CapAdvisor::Search {
public:
    explicit Search(const AdvisorGoal& goal) : reader_{goal.range} { advice_.goal = sane(goal); }

    bool advance(const Model& model, std::uint64_t slice) {
        if (reader_) {
            if (reader_->advance(model, slice)) {
                recording_ = reader_->take();
                reader_.reset();
            }
            return false;
        }
        if (replay_) {
            if (replay_->advance(replay_slice)) {
                played_.emplace(replay_->what_if(), replay_->result());
                replay_.reset();
            }
            return false;
        }
        if (recording_.range.empty()) {
            advice_.sentence = model.source().level == Level::counters
                                   ? "unknown: this run has counts only, and advice needs its events"
                                   : "unknown: no finished frame has all its events recorded";
            return true;
        }
        if (!plan()) {
            return false;
        }
        describe(model);
        return true;
    }

    /// Reading counts as a third. The number of replays is not known ahead, so the rest only nears the end.
    [[nodiscard]] float progress() const noexcept {
        constexpr float usual_replays = 8;
        const auto played = static_cast<float>(played_.size());
        return (reader_ ? reader_->progress() : 1 + 2 * played / (played + usual_replays)) / 3;
    }

    [[nodiscard]] const Advice& advice() const noexcept { return advice_; }

private:
    [[nodiscard]] const AdvisorGoal& goal() const noexcept { return advice_.goal; }

    [[nodiscard]] WhatIf at_cap(std::uint64_t cap) const {
        return {.cap = cap, .budget = goal().time_budget.value_or(recording_.settings.time_budget)};
    }

    /// The replay, or null once it has been started.
    const Replayed* need(const WhatIf& what_if) {
        if (const auto place = played_.find(what_if); place != played_.end()) {
            return &place->second;
        }
        replay_.emplace(recording_, what_if, goal());
        return nullptr;
    }

    [[nodiscard]] Estimate judged(const Replayed& replayed) const {
        Estimate estimate = replayed.estimate;
        estimate.meets_wait = meets_wait(replayed, unavoidable_drops_, goal());
        return estimate;
    }

    /// Rising caps, from half of what the game needs on average up to the first that is never reached.
    bool climb() {
        const double demand =
            static_cast<double>(recording_.arrivals.size() - recording_.inherited -
                                std::min(coalesced_, recording_.arrivals.size() - recording_.inherited)) /
            static_cast<double>(recording_.frames.size());
        std::uint64_t cap = std::clamp<std::uint64_t>(static_cast<std::uint64_t>(demand / 2), 1, goal().max_cap);
        for (ladder_.clear();;) {
            const Replayed* const replayed = need(at_cap(cap));
            if (replayed == nullptr) {
                return false;
            }
            if (!replayed->runaway || ladder_.empty()) {
                ladder_.push_back(cap);
                unavoidable_drops_ = replayed->estimate.dropped;
            }
            if (!replayed->cap_bound || replayed->runaway || cap == goal().max_cap) {
                return true;
            }
            cap = std::min(cap + (recording_.arrivals.size() > large_recording ? cap : (cap + 1) / 2), goal().max_cap);
        }
    }

    /// The least cap for which `holds`, 0 if none on the ladder does, or nothing while a replay is missing.
    template <class Holds> std::optional<std::uint64_t> least_cap(Holds holds) {
        const auto rung =
            std::ranges::find_if(ladder_, [&](auto cap) { return holds(judged(played_.at(at_cap(cap)))); });
        if (rung == ladder_.end()) {
            return 0;
        }
        std::uint64_t fails = rung == ladder_.begin() ? 0 : *std::prev(rung);
        std::uint64_t passes = *rung;
        while (passes - fails > 1) {
            const std::uint64_t middle = fails + (passes - fails) / 2;
            const Replayed* const replayed = need(at_cap(middle));
            if (replayed == nullptr) {
                return std::nullopt;
            }
            (holds(judged(*replayed)) ? passes : fails) = middle;
        }
        return passes;
    }

    bool plan() {
        const Replayed* const recorded = need({});
        if (recorded == nullptr) {
            return false;
        }
        advice_.mismatched_frames = recorded->mismatched_frames;
        coalesced_ = recorded->estimate.coalesced;
        const Replayed* const current = climb() ? need(at_cap(recording_.settings.max_per_frame)) : nullptr;
        const auto enough = current ? least_cap([](const Estimate& it) { return it.meets_wait; }) : std::nullopt;
        if (!enough) {
            return false;
        }
        advice_.current = judged(*current);
        enough_ = *enough == 0 ? std::nullopt : std::optional{judged(played_.at(at_cap(*enough)))};
        if (enough_ && enough_->meets_time) {
            advice_.verdict = Advice::Verdict::recommended;
            advice_.recommended = enough_;
        } else if (!plan_without_recommendation()) {
            return false;
        }
        return plan_budgets();
    }

    bool plan_without_recommendation() {
        const auto too_slow = least_cap([](const Estimate& it) { return !it.meets_time; });
        if (!too_slow) {
            return false;
        }
        const std::uint64_t cap = *too_slow == 0 ? ladder_.back() : std::max<std::uint64_t>(*too_slow - 1, 1);
        advice_.verdict = enough_ ? Advice::Verdict::too_slow : Advice::Verdict::outrun;
        advice_.closest = judged(played_.at(at_cap(cap)));
        advice_.levers.clear();
        for (const CategoryId category : busiest_categories()) {
            if (!plan_levers(category, at_cap(cap))) {
                return false;
            }
        }
        std::ranges::stable_sort(advice_.levers, {},
                                 [](const Lever& it) { return std::pair{!it.meets_goal, it.after}; });
        return true;
    }

    [[nodiscard]] std::vector<CategoryId> busiest_categories() const {
        std::vector<CategoryId> ids;
        for (std::size_t i = 0; i < recording_.categories.size(); ++i) {
            if (recording_.categories[i].arrivals > 0) {
                ids.push_back(static_cast<CategoryId>(i));
            }
        }
        std::ranges::stable_sort(ids, std::greater{},
                                 [&](CategoryId id) { return recording_.categories[raw(id)].arrivals; });
        ids.resize(std::min(ids.size(), lever_candidates));
        return ids;
    }

    bool plan_levers(CategoryId category, const WhatIf& base) {
        WhatIf coalesced = base;
        coalesced.coalesced = category;
        WhatIf others = base;
        others.unwatched = category;
        WhatIf lowered = others;
        lowered.lowered = category;
        const RecordedCategory& recorded = recording_.categories[raw(category)];
        return (recorded.keyed == recorded.arrivals || plan_lever(Lever::Kind::coalesce, category, base, coalesced)) &&
               plan_lever(Lever::Kind::lower_priority, category, others, lowered);
    }

    bool plan_lever(Lever::Kind kind, CategoryId category, const WhatIf& without, const WhatIf& with) {
        const Replayed* const before = need(without);
        const Replayed* const after = before != nullptr ? need(with) : nullptr;
        if (after != nullptr && !after->runaway && after->estimate.wait < before->estimate.wait) {
            const Estimate estimate = judged(*after);
            const bool others_on_time = kind == Lever::Kind::lower_priority && estimate.wait <= goal().wait;
            advice_.levers.push_back({kind, category, before->estimate.wait, estimate.wait,
                                      estimate.coalesced - std::min(estimate.coalesced, before->estimate.coalesced),
                                      (estimate.meets_wait || others_on_time) && estimate.meets_time});
        }
        return after != nullptr;
    }

    bool plan_budgets() {
        const Duration longest = played_.at(at_cap(ladder_.back())).estimate.worst_drain_time;
        const int halvings = recording_.arrivals.size() > large_recording ? 2 : 5;
        advice_.budgets.clear();
        for (int halved = halvings; halved >= 0; --halved) {
            if (const Duration budget = longest / (1 << halved); budget > Duration::zero()) {
                const Replayed* const replayed = need({.cap = ladder_.back(), .budget = budget});
                if (replayed == nullptr) {
                    return false;
                }
                advice_.budgets.push_back(judged(*replayed));
            }
        }
        return true;
    }

    [[nodiscard]] std::string outcome_text(const Estimate& estimate) const {
        if (!estimate.keeps_up) {
            return "the backlog keeps growing, to " + events_text(estimate.max_depth);
        }
        return percentile_text(goal().percentile) + " of events wait at most " + frames_text(estimate.wait) +
               ", in drains of up to " + format_duration(estimate.drain_time) +
               (estimate.dropped > unavoidable_drops_ ? " and " + events_text(estimate.dropped) + " dropped" : "");
    }

    [[nodiscard]] std::string verdict_text() const {
        const auto at = [&](const Estimate& it) { return format_count(it.max_per_frame) + ", " + outcome_text(it); };
        if (advice_.recommended) {
            const bool same = advice_.recommended->max_per_frame == advice_.current.max_per_frame;
            return "MAX_PER_FRAME " + format_count(advice_.recommended->max_per_frame) +
                   " is the smallest cap that meets the goal: " + outcome_text(*advice_.recommended) +
                   (same ? "; it is the present cap" : "; at the present " + at(advice_.current));
        }
        const std::string opening =
            "no cap keeps " + percentile_text(goal().percentile) + " of waits within " + frames_text(goal().wait);
        if (enough_) {
            return opening + " and drains within " + format_duration(goal().drain_time) + ": that wait takes " +
                   format_count(enough_->max_per_frame) + " a frame and " + format_duration(enough_->drain_time) +
                   "; at " + at(*advice_.closest);
        }
        const Replayed& top = played_.at(at_cap(ladder_.back()));
        const char* const cause = ladder_.back() < goal().max_cap && top.cap_bound ? "handlers keep feeding the queue"
                                  : top.cap_bound || top.estimate.time_budget == Duration::zero()
                                      ? "arrivals outrun every allowed cap"
                                      : "the time budget ends the drains first";
        return opening + ": " + cause + "; at " + at(*advice_.closest);
    }

    void describe(const Model& model) {
        advice_.frames = recording_.range;
        advice_.events = recording_.arrivals.size();
        for (const auto& [what_if, replayed] : played_) {
            if (what_if.cap && what_if == at_cap(*what_if.cap) &&
                (!replayed.runaway || *what_if.cap <= ladder_.back() ||
                 *what_if.cap == advice_.current.max_per_frame)) {
                advice_.caps.push_back(judged(replayed));
            }
        }
        for (Lever& lever : advice_.levers) {
            const std::string name = format_category(model, lever.category);
            const char* const how = recording_.categories[raw(lever.category)].has_owners ? " by owner" : " into one";
            const std::string change = " from " + format_count(lever.before.count) + " to " + frames_text(lever.after);
            lever.sentence = lever.kind == Lever::Kind::coalesce
                                 ? "coalescing " + name + how + " would save " + events_text(lever.events_saved) +
                                       " and cut the wait" + change
                                 : "low priority for " + name + " would cut the wait of all other categories" + change;
        }
        advice_.sentence = verdict_text();
        advice_.caveat = "an estimate from " + events_text(advice_.events) + " in " + format_frames(advice_.frames) +
                         ": the game may react differently to another cap";
        if (recording_.inherited > 0) {
            advice_.caveat += "; it leaves out an earlier backlog of " + events_text(recording_.inherited);
        }
        if (advice_.mismatched_frames > 0) {
            advice_.caveat +=
                "; replayed as recorded, the depth was wrong in " + frames_text({advice_.mismatched_frames});
        }
    }

    Advice advice_;
    std::optional<RecordingReader> reader_;
    Recording recording_;
    std::optional<Replay> replay_;
    std::map<WhatIf, Replayed> played_;
    std::vector<std::uint64_t> ladder_;
    std::optional<Estimate> enough_; ///< At the least cap that meets the wait.
    std::uint64_t unavoidable_drops_ = 0;
    std::size_t coalesced_ = 0;
};

CapAdvisor::CapAdvisor(AdvisorGoal goal) : search_{std::make_unique<Search>(goal)} {}
CapAdvisor::CapAdvisor(CapAdvisor&&) noexcept = default;
CapAdvisor& CapAdvisor::operator=(CapAdvisor&&) noexcept = default;
CapAdvisor::~CapAdvisor() = default;

const Advice& CapAdvisor::result() const noexcept {
    return search_->advice();
}

bool CapAdvisor::advance(const Model& model) {
    constexpr float steps = 1000;
    const bool done = search_->advance(model, slice);
    set_progress(static_cast<std::uint64_t>(search_->progress() * steps), static_cast<std::uint64_t>(steps));
    return done;
}

Advice advise(const Model& model, const AdvisorGoal& goal) {
    return result_of(CapAdvisor{goal}, model);
}

std::optional<Prediction> predict(const Model& model, std::optional<std::uint64_t> max_per_frame,
                                  const AdvisorGoal& goal) {
    RecordingReader reader{goal.range};
    while (!reader.advance(model, replay_slice)) {
    }
    const Recording recording = reader.take();
    if (recording.range.empty()) {
        return std::nullopt;
    }
    const Duration budget = max_per_frame ? goal.time_budget.value_or(recording.settings.time_budget) : Duration{};
    Replay replay{recording, {max_per_frame, budget}, sane(goal)};
    while (!replay.advance(replay_slice)) {
    }
    const Replayed replayed = replay.result();
    Prediction prediction{recording.range, replayed.estimate, replay.depths()};
    prediction.estimate.meets_wait = meets_wait(replayed, 0, sane(goal));
    return prediction;
}

std::string_view to_string(Advice::Verdict verdict) noexcept {
    constexpr std::string_view names[] = {"unknown", "recommended", "too-slow", "outrun"};
    return names[raw(verdict)];
}

std::string_view to_string(Lever::Kind kind) noexcept {
    return kind == Lever::Kind::coalesce ? "coalesce" : "lower-priority";
}

} // namespace evscope
