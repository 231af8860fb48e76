// From a capture file to a model, or to its events one at a time.
#pragma once

#include "console.hpp"

#include <evscope/capture.hpp>

#include <functional>

namespace evscope::cli {

/// A capture being read into a model, with progress. Damage is reported on stderr.
class Reading {
public:
    Reading(const Input& input, const ModelOptions& options);

    /// Applies the next batch and returns it; null at the end.
    BatchPtr advance();

    [[nodiscard]] const Model& model() const noexcept { return model_; }
    /// Empty if the capture was whole.
    [[nodiscard]] const std::string& damage() const { return reader_.damage(); }

private:
    std::string file_;
    CaptureReader reader_;
    Model model_;
    Progress progress_;
};

/// All of a capture, with the events of `input.frames` as far as they fit. Says on stderr if they do not.
class Run : public Reading {
public:
    explicit Run(const Input& input);
};

/// Fails with the place of the mistake.
Filter parse_filter(const std::string& text);
/// Says on stderr which payload fields of the filter no category has.
void warn_of_unknown_fields(const Model& model, const Filter& filter);
/// Says on stderr that `frames` has gaps, if it has.
void warn_of_gaps(const Model& model, FrameRange frames);

/// Shows `visit` each event posted in `input.frames` that `filter` matches, once it has ended or the capture has,
/// until `visit` returns false. The order is that of posting, but an event that waits for longer than the memory
/// allows comes when it ends. So memory does not grow with the capture.
void for_each_event(const Input& input, const Filter& filter,
                    const std::function<bool(const Model&, const EventInfo&)>& visit);

} // namespace evscope::cli
