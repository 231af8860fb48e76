// Problems of the queue as a whole: a growing backlog, drops, and a starved priority.
#include "rules.hpp"

#include <evscope/scheduler.hpp>

#include <algorithm>
#include <map>

namespace evscope::analysis {
namespace {

/// Each category's counts over the last frames of `range`: as many as can be read in about a millisecond.
std::map<CategoryId, Counts> recent_counts(const Model& model, FrameRange range) {
    constexpr std::size_t most_read = 20'000;
    std::map<CategoryId, Counts> sums;
    std::size_t read = 0;
    for (std::uint64_t frame = raw(range.end); frame > raw(range.begin) && read < most_read; --frame, ++read) {
        for (const CategoryCounts& entry : model.frame_counts(FrameId{frame - 1})) {
            sums[entry.category].add(entry.counts);
            ++read;
        }
    }
    return sums;
}

/// The category with the greatest measure above 0.
template <class Measure> std::optional<CategoryId> greatest(const std::map<CategoryId, Counts>& sums, Measure measure) {
    const auto measured = [&](const auto& entry) { return measure(entry.first, entry.second); };
    const auto most = std::ranges::max_element(sums, {}, measured);
    return most != sums.end() && measured(*most) > 0 ? std::optional{most->first} : std::nullopt;
}

std::string per_frame(std::uint64_t count, std::uint64_t frames) {
    return format_compact(static_cast<double>(count) / static_cast<double>(std::max<std::uint64_t>(frames, 1)));
}

/// The queue has not emptied for a long time, and even its low points keep rising: a burst's would fall.
class Backlog final : public Detector {
public:
    std::size_t see_frame(const Model& model, const FrameInfo& frame) override {
        if (!frame.drain || frame.drain->remaining == 0 || frame.drain->stopped == StopReason::held ||
            frame.drain->stopped == StopReason::breakpoint) {
            end_stretch(model);
        } else {
            cover(stretch_, frame.id);
        }
        return 0;
    }

    void report(const Model& model, std::vector<Problem>& found) override {
        end_stretch(model);
        if (worst_.frames.empty()) {
            return;
        }
        const std::optional<CategoryId> culprit =
            greatest(recent_counts(model, worst_.frames), [](CategoryId, const Counts& it) {
                return static_cast<std::int64_t>(it.posted - it.dispatched - it.coalesced - it.dropped);
            });
        Problem problem =
            culprit ? blaming(model, *culprit, Severity::error) : Problem{.severity = Severity::error, .key = "queue"};
        problem.frames = worst_.frames;
        problem.count = worst_.max_depth;
        problem.title = "The backlog keeps growing";
        problem.sentence = "the queue grew to " + events_text(worst_.max_depth) + " over " +
                           format_frames(worst_.frames) + ", while drains handled " +
                           per_frame(worst_.dispatched, worst_.drains) + " a frame" +
                           (culprit ? "; " + problem.key + " grew most" : "");
        problem.fix = "raise MAX_PER_FRAME or the time budget (the cap advisor says how far), or post less" +
                      (culprit ? " of " + problem.key : "");
        found.push_back(std::move(problem));
    }

private:
    static constexpr std::uint64_t min_frames = 90;
    static constexpr std::uint64_t min_growth_in_drains = 2;

    void end_stretch(const Model& model) {
        FrameRange range = stretch_;
        stretch_.end = stretch_.begin;
        if (range.size() < min_frames) {
            return;
        }
        range.end = FrameId{raw(model.summarize(range).deepest) + 1};
        const auto least_depth = [&](std::uint64_t part) {
            const std::uint64_t third = range.size() / 3;
            return model
                .summarize({FrameId{raw(range.begin) + part * third}, FrameId{raw(range.begin) + (part + 1) * third}})
                .min_depth;
        };
        const FrameBin all = model.summarize(range);
        const std::uint64_t drain = std::max<std::uint64_t>(all.dispatched / std::max<std::uint64_t>(all.drains, 1), 1);
        if (range.size() >= min_frames && least_depth(0) < least_depth(1) && least_depth(1) < least_depth(2) &&
            least_depth(2) - least_depth(0) >= min_growth_in_drains * drain && all.max_depth >= worst_.max_depth) {
            worst_ = all;
        }
    }

    FrameRange stretch_{FrameId{}, FrameId{}};
    FrameBin worst_;
};

/// Events or mail were refused or evicted. What the game itself cleared does not count.
class Drops final : public Detector {
public:
    std::size_t see_frame(const Model& model, const FrameInfo& frame) override {
        const auto entries =
            frame.counts.dropped > 0 ? model.frame_counts(frame.id) : std::span<const CategoryCounts>{};
        for (const CategoryCounts& entry : entries) {
            if (entry.counts.dropped > 0) {
                cover(seen_[entry.category].frames, frame.id);
            }
        }
        return entries.size();
    }

    void see_events(const Model& /*model*/, std::span<const EventInfo> events) override {
        for (const EventInfo& event : events) {
            if (event.outcome == Outcome::removed) {
                ++seen_[event.category].cleared;
            } else if (is_dropped(event.outcome)) {
                seen_[event.category].example = event.id;
            }
        }
    }

    void report(const Model& model, std::vector<Problem>& found) override {
        for (const CategoryInfo& category : model.categories()) {
            if (category.totals.dropped > 0 && category.totals.dropped > seen_[category.id].cleared) {
                found.push_back(of_category(model, category, seen_[category.id]));
            }
        }
        for (const MailboxInfo& mailbox : model.mailboxes()) {
            if (mailbox.dropped > 0) {
                const std::string name = format_mailbox(model, mailbox.id);
                found.push_back({.severity = Severity::error,
                                 .key = name,
                                 .mailbox = mailbox.id,
                                 .frames = {mailbox.unread_since.value_or(mailbox.first_seen), model.now()},
                                 .count = mailbox.dropped,
                                 .title = "The mailbox " + name + " drops messages",
                                 .sentence = "it dropped " + format_quantity(mailbox.dropped, "message") +
                                             " at its capacity of " + format_count(mailbox.capacity),
                                 .fix = "read it more often, or raise its capacity"});
            }
        }
    }

private:
    struct Seen {
        FrameRange frames{FrameId{}, FrameId{}};
        std::uint64_t cleared = 0;
        EventId example{};
    };

    static Problem of_category(const Model& model, const CategoryInfo& category, const Seen& seen) {
        Problem problem = blaming(model, category.id, Severity::error);
        problem.example = seen.example;
        problem.frames = seen.frames.empty() ? category.active : seen.frames;
        problem.count = category.totals.dropped - seen.cleared;
        problem.title = problem.key + " drops events";
        problem.sentence =
            format_count(problem.count) + " of " + format_quantity(category.totals.posted, "post") + " dropped in " +
            format_frames(problem.frames) +
            (category.limit > 0 ? ", at its limit of " + format_count(category.limit)
                                : ", with the bus's capacity at " + format_count(model.settings().capacity));
        problem.fix = std::string{category.limit > 0 ? "raise its limit" : "raise the bus's capacity"} +
                      " or MAX_PER_FRAME, or coalesce it with post_latest";
        return problem;
    }

    std::map<CategoryId, Seen> seen_;
};

/// Time after time, a priority is served only because the scheduler steps in for it.
class Starvation final : public Detector {
public:
    std::size_t see_frame(const Model& /*model*/, const FrameInfo& frame) override {
        for (std::size_t lane = 0; frame.drain && lane < priority_count; ++lane) {
            if (frame.drain->passed_over[lane] != Scheduler::patience || frame.drain->dispatched == 0) {
                continue;
            }
            Spell& spell = spells_[lane];
            if (raw(frame.id) - raw(spell.frames.end) > max_respite) {
                spell = {};
            }
            cover(spell.frames, frame.id);
            worst_[lane] = ++spell.rescues >= worst_[lane].rescues ? spell : worst_[lane];
        }
        return 0;
    }

    void report(const Model& model, std::vector<Problem>& found) override {
        for (std::size_t lane = 0; lane < priority_count; ++lane) {
            const Spell& spell = worst_[lane];
            if (spell.rescues < min_rescues) {
                continue;
            }
            const std::map<CategoryId, Counts> sums = recent_counts(model, spell.frames);
            const auto lane_of = [&](CategoryId id) { return raw(model.category(id)->priority); };
            const auto victim = greatest(
                sums, [&](CategoryId id, const Counts& it) { return lane_of(id) == lane ? it.wait_total : 0; });
            const auto hog =
                greatest(sums, [&](CategoryId id, const Counts& it) { return lane_of(id) < lane ? it.dispatched : 0; });
            if (!victim) {
                continue;
            }
            Problem problem = blaming(model, *victim, Severity::warning);
            problem.related = hog;
            problem.frames = spell.frames;
            problem.count = spell.rescues;
            problem.title = problem.key + " is starved";
            problem.sentence = "in " + format_frames(spell.frames) + " its priority was passed over " +
                               std::to_string(Scheduler::patience) + " drains in a row, " +
                               format_quantity(spell.rescues, "time") + ", and it waited up to " +
                               frames_text({sums.at(*victim).wait_max}) +
                               (hog ? "; " + format_category(model, *hog) + " filled the drains" : "");
            problem.fix = "raise its priority or MAX_PER_FRAME" +
                          (hog ? ", or lower the priority of " + format_category(model, *hog) : "");
            found.push_back(std::move(problem));
        }
    }

private:
    static constexpr std::uint64_t min_rescues = 12;
    static constexpr std::uint64_t max_respite = 60;

    struct Spell {
        FrameRange frames{FrameId{}, FrameId{}};
        std::uint64_t rescues = 0;
    };

    std::array<Spell, priority_count> spells_{};
    std::array<Spell, priority_count> worst_{};
};

} // namespace

std::unique_ptr<Detector> backlog_detector() {
    return std::make_unique<Backlog>();
}

std::unique_ptr<Detector> drops_detector() {
    return std::make_unique<Drops>();
}

std::unique_ptr<Detector> starvation_detector() {
    return std::make_unique<Starvation>();
}

} // namespace evscope::analysis
