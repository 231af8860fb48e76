#include "session.hpp"

#include "tuning_marks.hpp"

#include <evscope/format.hpp>
#include <evscope/payload.hpp>

#include <utility>

namespace evscope::ui {
namespace {

constexpr std::size_t selections_remembered = 200;

} // namespace

void Session::update() {
    ++ticks;
    busy = false;
    debugger.update();
    log_changes();
    log_notices();
    log.frame = model.now();
    if (frozen) {
        scrub_to(*frozen);
    }
    if (const EventId stopped = model.stopped_at();
        stopped != std::exchange(stopped_at_, stopped) && stopped != EventId::none) {
        select(stopped);
        panel_request = Panel::details;
    }
    if (model.ended() && !std::exchange(ended_, true)) {
        log.add(LogLevel::info, "The run ends after " + format_quantity(raw(model.now()), "frame") + ".");
    }
}

void Session::log_notices() {
    const auto& notices = model.notices();
    for (auto it = std::ranges::upper_bound(notices, notices_seen_, {}, &NoticeInfo::number); it != notices.end();
         ++it) {
        const LogLevel level = it->kind == NoticeKind::breakpoint ? LogLevel::warning : LogLevel::error;
        const char* prefix = it->kind == NoticeKind::breakpoint ? "Breakpoint: "
                             : it->kind == NoticeKind::rejected ? "Rejected: "
                                                                : "";
        log.frame = it->frame;
        log.add(level, prefix + printable(it->text), it->event);
        notices_seen_ = it->number;
    }
}

void Session::log_changes() {
    // A drag is logged once it has settled, as one change.
    const std::vector<TuningMark> marks = tuning_marks(model, {changes_logged_before_, FrameRange{}.end});
    if (marks.empty()) {
        changes_logged_before_ = model.now();
        return;
    }
    const FrameId last = std::ranges::max(marks, {}, &TuningMark::settled).settled;
    if (!model.ended() && raw(model.now()) <= raw(last) + TuningMark::drag_pause) {
        return;
    }
    for (const TuningMark& mark : marks) {
        log.frame = mark.change.frame;
        log.add(LogLevel::info, format_change(model, mark.change));
    }
    changes_logged_before_ = FrameId{raw(last) + 1};
}

std::optional<CategoryId> Session::selected_category() const {
    if (const auto* id = selected<CategoryId>()) {
        return *id;
    }
    if (const auto* id = selected<SubscriberId>(); id != nullptr && model.subscriber(*id) != nullptr) {
        return model.subscriber(*id)->category;
    }
    const auto* id = selected<EventId>();
    const std::optional<EventInfo> event = id != nullptr ? model.event(*id) : std::nullopt;
    return event ? std::optional{event->category} : std::nullopt;
}

OwnerId Session::selected_owner() const {
    if (const auto* id = selected<OwnerId>()) {
        return *id;
    }
    if (const auto* id = selected<SubscriberId>(); id != nullptr && model.subscriber(*id) != nullptr) {
        return model.subscriber(*id)->owner;
    }
    const auto* id = selected<EventId>();
    const std::optional<EventInfo> event = id != nullptr ? model.event(*id) : std::nullopt;
    return event ? event->owner : OwnerId::none;
}

void Session::select(const Selection& next) {
    const Selection wanted = next == Selection{OwnerId::none} ? Selection{} : next;
    if (wanted != selection()) {
        trail_.resize(position_ + 1);
        if (trail_.size() == selections_remembered) {
            trail_.erase(trail_.begin());
        }
        trail_.push_back(wanted);
        position_ = trail_.size() - 1;
    }
    on_selected();
}

void Session::go_back() {
    position_ -= can_go_back() ? 1 : 0;
    on_selected();
}

void Session::go_forward() {
    position_ += can_go_forward() ? 1 : 0;
    on_selected();
}

void Session::on_selected() {
    if (const auto* owner = selected<OwnerId>()) {
        owner_scope = *owner;
    } else if (selected<std::monostate>() != nullptr) {
        owner_scope = OwnerId::none;
        highlighted.reset();
    } else if (const auto* frame = selected<FrameId>(); frame != nullptr && frozen) {
        scrub_to(*frame);
    }
}

void Session::freeze(bool on) {
    if (on) {
        scrub_to(frozen.value_or(model.now()));
    } else {
        frozen.reset();
    }
}

void Session::scrub_to(FrameId frame) {
    const FrameRange known = model.frames();
    frozen = known.empty() ? model.now() : std::clamp(frame, known.begin, FrameId{raw(known.end) - 1});
}

const FrameInfo* Session::shown_frame() const {
    const FrameInfo* frame = frozen ? model.frame_from(*frozen) : nullptr;
    return frame != nullptr && frame->drain ? frame : model.last_frame();
}

void Session::complain(std::string_view text) {
    if (!text.empty()) {
        log.add(LogLevel::error, text);
        panel_request = Panel::output_log;
    }
}

void Session::show_frames(FrameRange range) {
    highlighted = frames_request = range;
    panel_request = Panel::frames;
}

void Session::show_in_log(std::string filter) {
    filter_request = std::move(filter);
    panel_request = Panel::event_log;
}

} // namespace evscope::ui
