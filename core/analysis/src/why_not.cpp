// Frames that have their events are judged event by event. For the others, exact counts tell most of the story.
#include "similar_names.hpp"
#include "why_not_text.hpp"
#include "words.hpp"

#include <evscope/payload.hpp>
#include <evscope/why_not.hpp>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace evscope {

using namespace analysis;

class WhyNot::Inquiry {
public:
    explicit Inquiry(FireQuery query) : query_{std::move(query)} {}

    bool advance(const Model& model, std::uint64_t slice) {
        if (!std::exchange(begun_, true)) {
            return !begin(model);
        }
        for (std::uint64_t work = 0; work < slice; ++work) {
            const FrameInfo* const frame = model.frame_from(frame_);
            if (frame == nullptr || frame->id >= report_.frames.end) {
                conclude(model);
                return true;
            }
            work += scan(model, *frame, slice - work);
        }
        return false;
    }

    [[nodiscard]] const FireReport& report() const noexcept { return report_; }
    [[nodiscard]] std::uint64_t frames_done() const noexcept { return raw(frame_) - raw(report_.frames.begin); }

private:
    bool begin(const Model& model) {
        report_.frames = query_.range.within({model.first_frame(), FrameId{raw(model.now()) + 1}});
        report_.subscriber = query_.subscriber;
        frame_ = report_.frames.begin;
        const SubscriberInfo* const subscriber = model.subscriber(query_.subscriber);
        const CategoryInfo* const category =
            subscriber != nullptr ? model.category(subscriber->category) : model.find_category(query_.category);
        if (query_.subscriber != SubscriberId::none && subscriber == nullptr) {
            return refuse("unknown: there is no such subscriber, or it left too long ago");
        }
        if (report_.frames.empty()) {
            return refuse("unknown: those frames were not observed");
        }
        if (subscriber != nullptr) {
            subscriber_ = Listener{*subscriber, subscriber->joined, subscriber->left};
        }
        if (category == nullptr) {
            name_ = printable(query_.category);
            conclude(model);
            return false;
        }
        report_.category = category->id;
        name_ = format_category(model, category->id);
        query_.category = category->name;
        find_nearest_subscribers(model);
        return true;
    }

    bool refuse(std::string sentence) {
        report_.findings.push_back({.sentence = sentence});
        report_.sentence = std::move(sentence);
        return false;
    }

    /// For a category: the first subscriber to join and the last to leave, to blame for what nobody heard.
    void find_nearest_subscribers(const Model& model) {
        for (const SubscriberInfo& it : model.subscribers()) {
            if (it.category != report_.category) {
                continue;
            }
            joins_.emplace(it.joined, it.id);
            if (it.left) {
                leaves_.insert_or_assign(*it.left, it.id);
            }
        }
    }

    FireFinding& note(FireVerdict verdict, std::uint64_t events, FrameId frame, EventId example = {}) {
        if (events == 0) {
            return unused_;
        }
        FireFinding& finding = findings_.try_emplace(verdict, FireFinding{.verdict = verdict}).first->second;
        finding.events += events;
        finding.example = finding.example == EventId::none ? example : finding.example;
        cover(finding.frames, frame);
        return finding;
    }

    /// For events that a category delivered to no one.
    void note_unheard(std::uint64_t events, FrameId frame, EventId example = {}) {
        const auto left = leaves_.upper_bound(frame);
        const auto joined = joins_.lower_bound(frame);
        const bool only_joined =
            joined != joins_.end() && joined == joins_.begin() && joined->first == frame && !any_heard_;
        if (left != leaves_.begin() && !only_joined) {
            note(FireVerdict::left_early, events, frame, example).subscriber = std::prev(left)->second;
        } else if (joined != joins_.end()) {
            note(FireVerdict::subscribed_late, events, frame, example).subscriber = joined->second;
        } else {
            note(FireVerdict::no_subscriber, events, frame, example);
        }
    }

    /// What the subscriber's life says of a delivery in `frame` that it did not get, if anything.
    [[nodiscard]] std::optional<FireVerdict> absence(FrameId frame, bool certainly_missed) const {
        const bool joined_now = frame == subscriber_->joined && certainly_missed && !any_heard_;
        if (frame < subscriber_->joined || joined_now) {
            return FireVerdict::subscribed_late;
        }
        if (subscriber_->left && (frame > *subscriber_->left || (frame == *subscriber_->left && certainly_missed))) {
            return FireVerdict::left_early;
        }
        return std::nullopt;
    }

    void judge_delivery(const Model& model, const EventInfo& event, FrameId frame) {
        FireVerdict verdict = event.outcome == Outcome::muted ? FireVerdict::muted : FireVerdict::fired;
        if (subscriber_ && verdict != FireVerdict::muted) {
            const std::vector<CallInfo> calls = model.calls(event.id);
            if (std::ranges::find(calls, subscriber_->id, &CallInfo::subscriber) == calls.end()) {
                const bool wrong_type = event.untyped && subscriber_->typed && subscriber_->mailbox == MailboxId::none;
                // A subscriber that is present, and could take the payload, is skipped only if it is muted.
                verdict = wrong_type ? FireVerdict::untyped : absence(frame, true).value_or(FireVerdict::muted);
            }
        } else if (event.outcome == Outcome::unheard) {
            const CategoryInfo& category = *model.category(event.category);
            if (!event.untyped || category.subscribers.empty() || joins_.empty() || joins_.begin()->first >= frame) {
                return note_unheard(1, frame, event.id);
            }
            verdict = FireVerdict::untyped;
        }
        any_heard_ |= verdict == FireVerdict::fired;
        note(verdict, 1, frame, event.id).subscriber = query_.subscriber;
    }

    void judge_counts(const Counts& counts, FrameId frame, bool spans_frames) {
        const std::uint64_t delivered = counts.dispatched + counts.sent;
        const std::uint64_t muted = std::min(counts.muted, delivered);
        const std::uint64_t unheard = std::min(counts.unheard, delivered - muted);
        note(FireVerdict::muted, muted, frame);
        if (subscriber_) {
            const std::optional<FireVerdict> absent = spans_frames ? std::nullopt : absence(frame, false);
            note(absent.value_or(FireVerdict::unknown), delivered - muted, frame).subscriber = query_.subscriber;
        } else {
            note_unheard(unheard, frame);
            note(FireVerdict::fired, delivered - muted - unheard, frame);
            any_heard_ |= delivered > muted + unheard;
        }
    }

    /// Remembers the first of the category's posts that met each end short of delivery.
    void find_example(const EventInfo& event) {
        if (event.category == report_.category && !event.delivered() && !event.lost) {
            examples_.try_emplace(is_dropped(event.outcome)             ? FireVerdict::dropped
                                  : event.outcome == Outcome::queued    ? FireVerdict::still_queued
                                  : event.outcome == Outcome::coalesced ? FireVerdict::coalesced
                                                                        : FireVerdict::cancelled,
                                  event.id);
        }
    }

    /// Goes through a frame's dispatches and then its posts, for about `slice` of them. Returns how many it took.
    std::uint64_t scan(const Model& model, const FrameInfo& frame, std::uint64_t slice) {
        const std::span<const CategoryCounts> all = model.frame_counts(frame.id);
        const auto entry = std::ranges::find(all, *report_.category, &CategoryCounts::category);
        forgotten_ |= model.counted_frames().begin > frame_;
        const bool traced = frame.detail == Detail::full;
        const std::uint64_t dispatches = traced && entry != all.end() ? model.dispatch_count(frame.id) : 0;
        const RowRange rows = traced && entry != all.end() ? model.rows(FrameRange::only(frame.id)) : RowRange{};
        const std::uint64_t first = index_;
        for (; index_ < std::min(first + slice, dispatches + rows.size()); ++index_) {
            if (index_ >= dispatches) {
                find_example(model.event_at(rows[index_ - dispatches]));
            } else if (const auto event = model.event(model.dispatch_at(frame.id, index_).event);
                       event && event->category == report_.category) {
                judge_delivery(model, *event, frame.id);
            }
        }
        const std::uint64_t work = index_ - first + all.size();
        if (index_ < dispatches + rows.size()) {
            return work;
        }
        if (entry != all.end()) {
            report_.counts.add(entry->counts);
            note(FireVerdict::coalesced, entry->counts.coalesced, frame.id);
            note(FireVerdict::dropped, entry->counts.dropped, frame.id);
            note(FireVerdict::cancelled, entry->counts.cancelled, frame.id);
            last_counted_ = frame.id;
            if (!traced && first == 0) {
                judge_counts(entry->counts, frame.id, frame.folded.count > 0);
            }
            forgotten_ |= !traced && first > 0;
        }
        frame_ = FrameId{raw(frame.id) + 1};
        index_ = 0;
        return work;
    }

    /// A category with no counts in the range may still have had events waiting all through it.
    void note_queued(const Model& model) {
        const CategoryInfo& category = *model.category(*report_.category);
        if (!last_counted_ && category.active.begin < report_.frames.begin && !category.active.empty()) {
            report_.counts.queued = category.totals.queued;
            const FrameInfo* frame = report_.frames.end <= model.now() ? model.frame_from(report_.frames.end) : nullptr;
            for (; frame != nullptr; frame = model.frame_from(FrameId{raw(frame->id) + 1})) {
                const std::span<const CategoryCounts> all = model.frame_counts(frame->id);
                if (const auto it = std::ranges::find(all, category.id, &CategoryCounts::category); it != all.end()) {
                    const Counts& next = it->counts;
                    report_.counts.queued = next.queued + next.dispatched + next.coalesced + next.dropped - next.posted;
                    break;
                }
            }
        }
        FireFinding& finding =
            note(FireVerdict::still_queued, report_.counts.queued, last_counted_.value_or(report_.frames.begin));
        cover(finding.frames, FrameId{raw(report_.frames.end) - 1});
        if (const auto example = examples_.find(FireVerdict::still_queued); example != examples_.end()) {
            const std::optional<EventInfo> oldest = model.event(example->second);
            cover(finding.frames, oldest ? oldest->posted : finding.frames.begin);
        }
    }

    void note_unread(const Model& model) {
        std::uint64_t most = 0;
        for (const SubscriberInfo& it : model.subscribers()) {
            const MailboxInfo* const mailbox = model.mailbox(it.mailbox);
            if (mailbox == nullptr || it.category != report_.category || (subscriber_ && it.id != subscriber_->id)) {
                continue;
            }
            FireFinding unread{.verdict = FireVerdict::unread, .subscriber = it.id, .mailbox = mailbox->id};
            for (const EventId id : mailbox->contents) {
                const std::optional<EventInfo> event = model.event(id);
                if (event && event->category == it.category && report_.frames.contains(event->ended())) {
                    unread.example = unread.events++ == 0 ? id : unread.example;
                    cover(unread.frames, event->ended());
                }
            }
            // With none ever read, whatever was delivered is unread, traced or not.
            if (mailbox->read == 0 && mailbox->unread() > 0 && it.called == it.called.within(report_.frames) &&
                std::min(it.calls, mailbox->unread()) > unread.events) {
                unread.events = std::min(it.calls, mailbox->unread());
                unread.frames = it.called;
            }
            if (unread.events > most) {
                most = unread.events;
                findings_.insert_or_assign(FireVerdict::unread, unread);
            }
        }
    }

    void note_silence(const Model& model) {
        const CategoryInfo* const category = report_.category ? model.category(*report_.category) : nullptr;
        if (forgotten_ && category != nullptr && !category->active.within(report_.frames).empty()) {
            findings_.try_emplace(FireVerdict::unknown, FireFinding{.frames = report_.frames});
        }
        if (!findings_.empty()) {
            return;
        }
        // A name that has listeners of its own, or is posted here too, is no slip for this one.
        const CategoryInfo* const similar = similar_category(model, query_.category, [&](const CategoryInfo& other) {
            return !other.active.within(report_.frames).empty() &&
                   (category == nullptr || category->active.empty() || other.totals.unheard > 0);
        });
        FireFinding finding{.verdict = FireVerdict::never_posted, .frames = report_.frames};
        if (similar != nullptr) {
            finding = {.verdict = FireVerdict::similar_name,
                       .events = similar->totals.posted + similar->totals.sent,
                       .frames = similar->active.within(report_.frames),
                       .category = similar->id};
        }
        findings_.emplace(finding.verdict, finding);
    }

    void conclude(const Model& model) {
        if (report_.category) {
            note_queued(model);
            note_unread(model);
        }
        note_silence(model);
        for (auto& [verdict, finding] : findings_) {
            if (const auto example = examples_.find(verdict); example != examples_.end()) {
                finding.example = example->second;
            }
            finding.sentence = finding_text(model, report_, name_, finding);
            report_.fired += verdict == FireVerdict::fired ? finding.events : 0;
            report_.findings.push_back(finding);
        }
        std::ranges::stable_sort(report_.findings, {}, [](const FireFinding& it) {
            return std::tuple{it.verdict == FireVerdict::fired, it.verdict == FireVerdict::unknown, ~it.events};
        });
        report_.verdict = report_.findings.front().verdict;
        report_.sentence = report_.findings.front().sentence;
        if (report_.verdict != FireVerdict::fired && report_.verdict != FireVerdict::unread && report_.fired > 0) {
            report_.sentence += "; " + format_count(report_.fired) + " did fire";
        }
    }

    struct Listener : SubscriberRecord {
        FrameId joined{};
        std::optional<FrameId> left;
    };

    FireQuery query_;
    FireReport report_;
    std::string name_;
    std::optional<Listener> subscriber_;
    std::map<FrameId, SubscriberId> joins_;
    std::map<FrameId, SubscriberId> leaves_;
    std::map<FireVerdict, FireFinding> findings_;
    std::map<FireVerdict, EventId> examples_;
    FireFinding unused_; ///< Takes what is noted of no events.
    FrameId frame_{};
    std::uint64_t index_ = 0;
    std::optional<FrameId> last_counted_;
    bool begun_ = false;
    bool any_heard_ = false;
    bool forgotten_ = false; ///< Some frames of the range have lost even their counts.
};

WhyNot::WhyNot(FireQuery query) : inquiry_{std::make_unique<Inquiry>(std::move(query))} {}
WhyNot::WhyNot(WhyNot&&) noexcept = default;
WhyNot& WhyNot::operator=(WhyNot&&) noexcept = default;
WhyNot::~WhyNot() = default;

const FireReport& WhyNot::result() const noexcept {
    return inquiry_->report();
}

bool WhyNot::advance(const Model& model) {
    const bool done = inquiry_->advance(model, slice);
    set_progress(inquiry_->frames_done(), result().frames.size());
    return done;
}

FireReport why_not(const Model& model, const FireQuery& query) {
    return result_of(WhyNot{query}, model);
}

std::vector<SubscriberId> find_subscribers(const Model& model, std::string_view name) {
    std::vector<SubscriberId> found;
    for (const SubscriberInfo& subscriber : model.subscribers()) {
        const MailboxInfo* const mailbox = model.mailbox(subscriber.mailbox);
        if (subscriber.name == name || (mailbox != nullptr && mailbox->name == name)) {
            found.push_back(subscriber.id);
        }
    }
    return found;
}

} // namespace evscope
