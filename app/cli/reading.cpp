#include "reading.hpp"

#include <evscope/format.hpp>
#include <evscope/search.hpp>

#include <set>

namespace evscope::cli {
namespace {

/// Follows the model's log while it is read, and hands on each event before the history forgets it.
class EventCursor {
public:
    using Visit = std::function<void(const EventInfo&)>;

    EventCursor(const Model& model, Visit visit) : model_{model}, visit_{std::move(visit)} {}

    void after(const Batch& batch) {
        settle_overtaken(batch);
        unvisited_.push_back({model_.rows().end, batch.bytes()});
        unvisited_bytes_ += batch.bytes();
        visit_ended();
        // Events take less room in the model than in a batch, so half the history leaves a margin for the next one.
        while (!unvisited_.empty() &&
               (unvisited_.front().end <= next_ || unvisited_bytes_ > model_.options().history_bytes / 2)) {
            visit_up_to(unvisited_.front().end);
            unvisited_bytes_ -= unvisited_.front().bytes;
            unvisited_.pop_front();
        }
    }

    void finish() {
        finished_ = true;
        settle_all();
        visit_up_to(model_.rows().end);
    }

    /// Events that one frame pushed out of the history before they could be visited.
    [[nodiscard]] std::uint64_t missed() const noexcept { return missed_; }

private:
    struct Stretch {
        Row end;
        std::size_t bytes;
    };

    void visit_ended() {
        visit_up_to(model_.rows().begin);
        for (; next_ < model_.rows().end; next_ = Row{raw(next_) + 1}) {
            const EventInfo event = model_.event_at(next_);
            if (event.waiting()) {
                return;
            }
            visit_(event);
        }
    }

    void visit_up_to(Row end) {
        if (const Row begin = model_.rows().begin; next_ < begin) {
            missed_ += raw(begin) - raw(next_);
            next_ = begin;
        }
        for (; next_ < end; next_ = Row{raw(next_) + 1}) {
            if (const EventInfo event = model_.event_at(next_); event.waiting() && !finished_) {
                overtaken_.insert(overtaken_.end(), event.id);
            } else {
                visit_(event);
            }
        }
    }

    void settle(EventId id) {
        if (!overtaken_.contains(id)) {
            return;
        }
        const std::optional<EventInfo> event = model_.event(id);
        if (event && event->waiting() && !finished_) {
            return;
        }
        overtaken_.erase(id);
        if (event) {
            visit_(*event);
        } else {
            ++missed_;
        }
    }

    void settle_all() {
        for (const EventId id : std::vector(overtaken_.begin(), overtaken_.end())) {
            settle(id);
        }
    }

    void settle_overtaken(const Batch& batch) {
        if (overtaken_.empty()) {
            return;
        }
        if (batch.gap || batch.snapshot) {
            return settle_all();
        }
        for (const FateRecord& fate : batch.fates) {
            settle(fate.event);
        }
        for (const DispatchRecord& dispatch : batch.dispatches) {
            settle(dispatch.event);
        }
    }

    const Model& model_;
    Visit visit_;
    Row next_{};
    std::deque<Stretch> unvisited_;
    std::size_t unvisited_bytes_ = 0;
    std::set<EventId> overtaken_; ///< Still waiting when later events had to be visited.
    std::uint64_t missed_ = 0;
    bool finished_ = false;
};

ModelOptions model_options(const Input& input) {
    return {.history_bytes = input.history_bytes,
            .detail = input.frames == FrameRange{} ? std::nullopt : std::optional{input.frames}};
}

} // namespace

Reading::Reading(const Input& input, const ModelOptions& options)
    : file_{input.file},
      reader_{expect(CaptureReader::open(path_from_utf8(file_), {.counts_only = input.counts_only}))}, model_{options},
      progress_{"reading " + file_} {}

BatchPtr Reading::advance() {
    if (interrupted()) {
        throw Failure{"interrupted; nothing was written"};
    }
    BatchPtr batch = reader_.take();
    if (batch) {
        model_.apply(*batch);
        progress_.show_fraction(reader_.progress());
    } else if (model_.revision() == 0) {
        throw Failure{damage().empty() ? file_ + " holds no records" : damage()};
    } else if (!damage().empty()) {
        warn(damage());
    }
    return batch;
}

Run::Run(const Input& input) : Reading{input, model_options(input)} {
    while (advance()) {
    }
    const FrameRange whole{model().first_frame(), FrameId{raw(model().now()) + 1}};
    const FrameRange wanted = whole.within(input.frames);
    if (wanted.empty()) {
        throw Failure{fmt::format("{} has only {}", input.file, format_frames({whole.begin, model().now()}))};
    }
    const FrameRange finished = wanted.within({whole.begin, model().now()});
    const FrameRange kept = finished.within(model().detailed_frames());
    if (input.history_bytes > 0 && kept.size() < finished.size()) {
        warn(fmt::format("only the events of {} fit in memory; raise --memory, or choose --frames",
                         format_frames(kept)));
    }
}

Filter parse_filter(const std::string& text) {
    Filter filter = Filter::parse(text);
    if (const auto& error = filter.error()) {
        throw Failure{fmt::format("bad filter at character {}: {}", error->position + 1, error->message)};
    }
    return filter;
}

void warn_of_unknown_fields(const Model& model, const Filter& filter) {
    for (const std::string& field : unknown_fields(model, filter)) {
        warn(fmt::format("no category has a payload field called '{}'", field));
    }
}

void warn_of_gaps(const Model& model, FrameRange frames) {
    if (model.source().level == Level::counters) {
        return warn("this capture has counts only, and no events");
    }
    std::uint64_t missing = 0;
    for (const FrameRange gap : model.gaps()) {
        missing += gap.within(frames).size();
    }
    if (missing > 0) {
        warn(fmt::format(
            "the recording fell behind, so the events of {} are missing from it; the game did not lose them",
            format_quantity(missing, "frame")));
    }
}

void for_each_event(const Input& input, const Filter& filter,
                    const std::function<bool(const Model&, const EventInfo&)>& visit) {
    Reading reading{input, {.history_bytes = input.history_bytes}};
    const Model& model = reading.model();
    bool wanted = true;
    EventCursor cursor{model, [&](const EventInfo& event) {
                           if (wanted && input.frames.contains(event.posted) && model.matches(event, filter)) {
                               wanted = visit(model, event);
                           }
                       }};
    for (BatchPtr batch; wanted && (batch = reading.advance());) {
        cursor.after(*batch);
    }
    cursor.finish();
    warn_of_unknown_fields(model, filter);
    warn_of_gaps(model, input.frames);
    if (wanted && cursor.missed() > 0) {
        throw Failure{
            fmt::format("{} did not fit in memory; raise --memory", format_quantity(cursor.missed(), "event"))};
    }
}

} // namespace evscope::cli
