// Whether two models tell the same, judged through what they let anyone ask.
#include <evscope/model.hpp>

#include <algorithm>

namespace evscope {
namespace {

using Difference = std::optional<std::string>;

template <class List> Difference compare_lists(const char* what, const List& a, const List& b) {
    const auto [in_a, in_b] = std::ranges::mismatch(a, b);
    if (in_a == a.end() && in_b == b.end()) {
        return std::nullopt;
    }
    return std::string{what} + " at index " + std::to_string(in_a - a.begin());
}

bool same_event(const Model& a, const Model& b, EventId id) {
    const std::optional<EventInfo> x = a.event(id);
    const std::optional<EventInfo> y = b.event(id);
    return x && y && static_cast<const PostRecord&>(*x) == *y && x->posted == y->posted && x->wait == y->wait &&
           x->outcome == y->outcome && x->lost == y->lost && x->from_backlog == y->from_backlog &&
           x->survivor == y->survivor && std::ranges::equal(x->payload, y->payload) &&
           a.dispatch_of(id) == b.dispatch_of(id) && a.calls(id) == b.calls(id) &&
           a.queue_position(id) == b.queue_position(id);
}

Difference compare_events(const Model& a, const Model& b) {
    for (std::uint64_t i = 0; i < a.rows().size(); ++i) {
        if (const EventId id = a.event_at(a.rows()[i]).id; !same_event(a, b, id)) {
            return "event " + std::to_string(raw(id));
        }
    }
    for (EventId id{}; a.next_older(id) != EventId::none || b.next_older(id) != EventId::none; id = a.next_older(id)) {
        if (a.next_older(id) != b.next_older(id) || !same_event(a, b, a.next_older(id))) {
            return "the older event after " + std::to_string(raw(id));
        }
    }
    return std::nullopt;
}

Difference compare_frames(const Model& a, const Model& b) {
    for (FrameId id{};; id = FrameId{raw(a.frame_from(id)->id) + 1}) {
        const FrameInfo* const x = a.frame_from(id);
        const FrameInfo* const y = b.frame_from(id);
        if (x == nullptr && y == nullptr) {
            return std::nullopt;
        }
        if (x == nullptr || y == nullptr || *x != *y ||
            !std::ranges::equal(a.frame_counts(x->id), b.frame_counts(x->id))) {
            return "frame " + std::to_string(raw((x != nullptr ? x : y)->id));
        }
    }
}

} // namespace

std::optional<std::string> first_difference(const Model& a, const Model& b) {
    const std::pair<const char*, bool> wholes[] = {
        {"the source", a.source().name == b.source().name && a.source().level == b.source().level},
        {"the settings", a.settings() == b.settings()},
        {"the range of frames", a.frames() == b.frames() && a.first_frame() == b.first_frame()},
        {"the totals", a.totals() == b.totals()},
        {"the number of events", a.rows().size() == b.rows().size()},
        {"the queue", a.queue() == b.queue()},
        {"the waits", a.waits() == b.waits()},
        {"whether the stream has ended", a.ended() == b.ended()}};
    for (const auto& [what, same] : wholes) {
        if (!same) {
            return what;
        }
    }
    for (const Difference& difference :
         {compare_lists("categories", a.categories(), b.categories()), compare_lists("sites", a.sites(), b.sites()),
          compare_lists("subscribers", a.subscribers(), b.subscribers()),
          compare_lists("mailboxes", a.mailboxes(), b.mailboxes()), compare_lists("owners", a.owners(), b.owners()),
          compare_lists("flows", a.flows(), b.flows()), compare_lists("changes", a.changes(), b.changes()),
          compare_lists("gaps", a.gaps(), b.gaps()), compare_lists("notices", a.notices(), b.notices()),
          compare_frames(a, b)}) {
        if (difference) {
            return difference;
        }
    }
    return compare_events(a, b);
}

} // namespace evscope
