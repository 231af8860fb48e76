#include "why_not_text.hpp"

#include <evscope/format.hpp>

namespace evscope {

std::string analysis::finding_text(const Model& model, const FireReport& report, const std::string& name,
                                   const FireFinding& it) {
    const bool about_subscriber = report.subscriber != SubscriberId::none;
    const std::string these = format_quantity(it.events, name + " event");
    const std::string when = " in " + format_frames(it.frames);
    const std::string who = format_subscriber(model, it.subscriber);
    const SubscriberInfo* const subscriber = model.subscriber(it.subscriber);
    const auto in_frame = [](FrameId frame) { return " in " + format_frames(FrameRange::only(frame)); };
    switch (it.verdict) {
    case FireVerdict::fired:
        return "it did fire: " + these + (about_subscriber ? " reached " + who : " reached a subscriber") + when;
    case FireVerdict::never_posted:
        return name + " was never posted" + when + (report.category ? "" : "; no category has that name");
    case FireVerdict::similar_name:
        return name + " was never posted, but " + format_category(model, *it.category) + " was" + when;
    case FireVerdict::still_queued:
        return "still queued: " + these + " waited at the end of " +
               format_frames(FrameRange::only(FrameId{raw(it.frames.end) - 1}));
    case FireVerdict::coalesced:
        return "coalesced: " + these + " went into one already waiting" + when;
    case FireVerdict::dropped:
        return "dropped: " + these + when + ", by a limit, a full queue or a clear";
    case FireVerdict::cancelled:
        return "cancelled: " + format_quantity(it.events, name + " timer") + " never came due" + when;
    case FireVerdict::muted:
        return "muted: a debugger kept " + these + " from " + (about_subscriber ? who : "all subscribers") + when;
    case FireVerdict::no_subscriber:
        return "no subscriber: nobody heard " + these + when;
    case FireVerdict::subscribed_late:
        return "subscribed too late: " + who + " joined" + (subscriber ? in_frame(subscriber->joined) : " later") +
               ", after " + these + when;
    case FireVerdict::left_early:
        return "left too early: " + who + " left" +
               (subscriber && subscriber->left ? in_frame(*subscriber->left) : "") + ", before " + these + when;
    case FireVerdict::untyped:
        return "no payload: " + these + when + " came as untyped messages, which a typed handler does not hear";
    case FireVerdict::unread:
        return "unread: " + these + " delivered" + when + " still in the mailbox " + format_mailbox(model, it.mailbox);
    default:
        return "unknown: the records do not say who got " + (it.events > 0 ? these : name) + when;
    }
}

std::string_view to_string(FireVerdict verdict) noexcept {
    constexpr std::string_view names[] = {
        "unknown",   "fired", "never-posted",  "similar-name",    "still-queued", "coalesced", "dropped",
        "cancelled", "muted", "no-subscriber", "subscribed-late", "left-early",   "untyped",   "unread"};
    return names[raw(verdict)];
}

} // namespace evscope
