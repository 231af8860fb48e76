#include "sources/capture_session.hpp"

#include <evscope/format.hpp>

namespace evscope::editor {
namespace {

/// How long the view must rest before its events are fetched.
constexpr std::chrono::milliseconds settling_time{400};

} // namespace

CaptureSession::CaptureSession(const SessionOptions& options, std::filesystem::path file)
    : Session{options, nullptr}, file_{std::move(file)}, loading_{file_} {}

bool CaptureSession::lacks_detail() const {
    const FrameRange all = model_.frames();
    return !cancelled_ && model_.source().level == Level::trace && all.within(model_.detailed_frames()) != all;
}

Notice CaptureSession::standing_notice() const {
    if (cancelled_) {
        return {LogLevel::warning, "Loading was cancelled: this is only the start of " + name() + '.'};
    }
    if (!damage_.empty()) {
        return {LogLevel::warning, damage_};
    }
    if (!loading_ && lacks_detail()) {
        return {LogLevel::info, "Larger than the memory limit: counts cover all of it, events " +
                                    format_frames(model_.frames().within(model_.detailed_frames())) +
                                    ". Zoom or click in Frames to load others."};
    }
    return {};
}

bool CaptureSession::busy(bool in_front) const {
    return Session::busy(in_front) || (in_front && view_settles_);
}

std::optional<Progress> CaptureSession::progress() const {
    if (loading_) {
        return Progress{(replacement_ ? "Loading the events in view from " : "Loading ") + name(),
                        loading_->progress()};
    }
    return Session::progress();
}

void CaptureSession::cancel() {
    if (!loading_) {
        Session::cancel();
        return;
    }
    cancelled_ = !replacement_;
    loading_.reset();
    replacement_.reset();
}

void CaptureSession::load_detail(FrameId first) {
    ModelOptions options = model_.options();
    options.detail = FrameRange{.begin = first};
    loading_ = Loading{file_};
    replacement_.emplace(options);
}

void CaptureSession::receive(Clock::time_point deadline, bool in_front) {
    if (loading_ && loading_->advance(replacement_ ? *replacement_ : model_, deadline)) {
        if (replacement_) {
            model_ = *std::exchange(replacement_, std::nullopt);
            inspector().model_reloaded();
        }
        mark_ended();
        damage_ = loading_->damage();
        loading_.reset();
    }
    if (in_front && (!loading_ || replacement_) && lacks_detail()) {
        follow_view();
    }
}

void CaptureSession::follow_view() {
    const FramesInView view = inspector().frames_in_view();
    const auto* selected = std::get_if<FrameId>(&inspector().selection());
    const Gaze gaze{view.first, view.last, selected != nullptr ? std::optional{*selected} : std::nullopt};
    // Only a change counts: the view that a capture opens with is no request.
    if (const Gaze before = std::exchange(gaze_, gaze).value_or(gaze); before != gaze) {
        const bool frame_chosen = gaze.selected && (gaze.selected != before.selected ||
                                                    (*gaze.selected >= view.first && *gaze.selected <= view.last));
        wanted_ = frame_chosen ? FrameRange::only(*gaze.selected) : FrameRange{view.first, FrameId{raw(view.last) + 1}};
        view_settles_ = Clock::now() + settling_time;
    }
    if (view_settles_ && Clock::now() >= *view_settles_) {
        view_settles_.reset();
        const FrameRange detailed = model_.detailed_frames();
        if (wanted_.within(detailed) != wanted_ && wanted_.begin != detailed.begin) {
            load_detail(wanted_.begin);
        }
    }
}

} // namespace evscope::editor
