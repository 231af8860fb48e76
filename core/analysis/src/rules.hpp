// The rules that find problems. Each sees the run's events and its frames, and then says what it found.
#pragma once

#include "words.hpp"

#include <evscope/problems.hpp>

namespace evscope::analysis {

class Detector {
public:
    virtual ~Detector() = default;

    /// Returns about how many records it read.
    virtual std::size_t see_frame(const Model& /*model*/, const FrameInfo& /*frame*/) { return 0; }
    /// Events come in posting order, a slice at a time.
    virtual void see_events(const Model& /*model*/, std::span<const EventInfo> /*events*/) {}
    /// Sets every member of a problem but `rule`. In `key` it puts only the subject.
    virtual void report(const Model& model, std::vector<Problem>& found) = 0;
};

std::unique_ptr<Detector> backlog_detector();
std::unique_ptr<Detector> drops_detector();
std::unique_ptr<Detector> starvation_detector();
std::unique_ptr<Detector> feedback_detector();
std::unique_ptr<Detector> coalescing_detector();
std::unique_ptr<Detector> slow_handler_detector(Duration slow_call);
std::unique_ptr<Detector> unheard_detector();
std::unique_ptr<Detector> unread_mail_detector();
std::unique_ptr<Detector> leak_detector();

/// A problem whose subject is the category to blame.
inline Problem blaming(const Model& model, CategoryId category, Severity severity) {
    return {.severity = severity, .key = format_category(model, category), .category = category};
}

} // namespace evscope::analysis
