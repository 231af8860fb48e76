#include "words.hpp"

#include <evscope/why_late.hpp>

#include <algorithm>

namespace evscope {
namespace {

using namespace analysis;

std::string wait_text(const Lateness& late, bool lost) {
    if (lost) {
        return "unknown: it had waited " + frames_text(late.wait) + " when a gap in the records began";
    }
    if (late.outcome == Outcome::queued) {
        return "has waited " + frames_text(late.wait) + " so far";
    }
    return late.wait.count == 0 ? "did not wait: it ended in the frame of its post"
                                : "waited " + frames_text(late.wait);
}

std::string ahead_text(const Model& model, const Lateness& late) {
    if (!late.known) {
        return "; what went first is unknown, since not all of " + format_frames(late.frames) + " is recorded";
    }
    if (late.blame.empty()) {
        return {};
    }
    const Blame& most = late.blame.front();
    return (late.wait.count == 0 ? ", behind " : " behind ") + events_text(late.ahead) + ", " +
           format_percent(most.events, late.ahead) + " of them " + format_category(model, most.category) + " from " +
           format_site(model, most.site);
}

std::string details_text(const Lateness& late) {
    std::string text;
    if (late.known && late.overtook > 0) {
        text += "; " + format_count(late.overtook) + " came later with a higher priority";
    }
    if (late.drains_held > 0) {
        text += "; the queue was held for " + format_quantity(late.drains_held, "drain");
    }
    if (late.drains_out_of_time > 0) {
        text += "; the time budget ended " + format_quantity(late.drains_out_of_time, "drain");
    }
    if (late.still_ahead > 0) {
        text += "; still ahead of it: " + events_text(late.still_ahead);
    }
    if (is_dropped(late.outcome)) {
        text += "; then it was " + std::string{to_string(late.outcome)};
    }
    return text;
}

} // namespace

/// Returns whether there is a wait to look into.
bool WhyLate::begin(const Model& model) {
    const std::optional<EventInfo> event = model.event(result_.event);
    if (!event) {
        result_.sentence = "unknown: event " + std::to_string(raw(result_.event)) + " is not in the history";
        return false;
    }
    result_.found = true;
    result_.outcome = event->outcome;
    result_.survivor = event->survivor;
    result_.frames = FrameRange::only(event->posted);
    const std::optional<EventInfo> carrier =
        event->outcome == Outcome::coalesced ? model.event(event->survivor) : event;
    if (!carrier) {
        result_.sentence = "unknown: it was coalesced into an event that is not in the history";
        return false;
    }
    result_.known = true;
    if (is_immediate(event->method) || event->outcome == Outcome::refused || event->outcome == Outcome::cancelled) {
        result_.sentence = event->delivered() ? "did not wait: it was delivered at once, past the queue"
                                              : "never joined the queue: it was " + std::string{format_outcome(*event)};
        return false;
    }
    const FrameId last = std::clamp(carrier->ended(), event->posted, model.now());
    carrier_ = carrier->id;
    carrier_outcome_ = carrier->outcome;
    lost_ = carrier->lost;
    skip_ = event->phase;
    frame_ = event->posted;
    result_.wait = {raw(last) - raw(event->posted)};
    result_.frames.end = FrameId{raw(last) + 1};
    result_.still_ahead = model.queue_position(carrier_).value_or(0);
    result_.known = !lost_ && event->posted >= model.first_frame();
    return true;
}

/// Returns whether the frame is done with.
bool WhyLate::scan_frame(const Model& model, const FrameInfo& frame) {
    result_.known = result_.known && frame.detail == Detail::full && frame.id == frame_;
    const bool last = raw(frame.id) + 1 == raw(result_.frames.end);
    // One that was dropped, or still waits, is behind nothing of its last frame that can be known to have gone first.
    const std::optional<DispatchInfo> own = last ? model.dispatch_of(carrier_) : std::nullopt;
    const std::uint64_t count = std::min(model.dispatch_count(frame.id), own ? own->index : last ? 0 : UINT64_MAX);
    for (const std::uint64_t end = std::min(count, index_ + slice); index_ < end; ++index_) {
        const DispatchInfo dispatch = model.dispatch_at(frame.id, index_);
        const std::optional<EventInfo> other = dispatch.depth == 0 ? model.event(dispatch.event) : std::nullopt;
        if (!other || is_immediate(other->method)) {
            continue;
        }
        if (skip_ > 0) {
            --skip_;
            continue;
        }
        Blame& blame =
            blame_.try_emplace({other->category, other->site}, Blame{other->category, other->site}).first->second;
        ++blame.events;
        blame.time += dispatch.time;
        ++result_.ahead;
        result_.time_ahead += dispatch.time;
        result_.overtook += other->id > result_.event ? 1 : 0;
    }
    if (index_ >= count && !last && frame.drain) {
        const StopReason stopped = frame.drain->stopped;
        const bool held = stopped == StopReason::held || stopped == StopReason::breakpoint || frame.drain->cap == 0;
        result_.drains_held += held ? 1 : 0;
        result_.drains_at_cap += stopped == StopReason::cap && !held ? 1 : 0;
        result_.drains_out_of_time += stopped == StopReason::budget ? 1 : 0;
    }
    return index_ >= count;
}

bool WhyLate::advance(const Model& model) {
    if (carrier_ == EventId::none) {
        return !begin(model);
    }
    const FrameInfo* const frame = model.frame_from(frame_);
    if (frame == nullptr || frame->id >= result_.frames.end) {
        result_.known = result_.known && (frame == nullptr || frame_ >= result_.frames.end);
        conclude(model);
        return true;
    }
    if (scan_frame(model, *frame)) {
        frame_ = FrameId{raw(frame->id) + 1};
        index_ = skip_ = 0;
    }
    set_progress(raw(frame_) - raw(result_.frames.begin), result_.frames.size());
    return false;
}

void WhyLate::conclude(const Model& model) {
    for (const auto& [key, blame] : blame_) {
        result_.blame.push_back(blame);
    }
    std::ranges::stable_sort(result_.blame, std::greater{}, &Blame::events);
    Lateness carried = result_;
    carried.outcome = carrier_outcome_;
    if (result_.survivor != EventId::none) {
        result_.sentence = "was coalesced into event " + std::to_string(raw(carrier_)) + "; its value ";
    }
    result_.sentence += wait_text(carried, lost_) + (lost_ ? "" : ahead_text(model, carried) + details_text(carried));
}

Lateness why_late(const Model& model, EventId event) {
    return result_of(WhyLate{event}, model);
}

} // namespace evscope
