#include "chrome_trace.hpp"

#include "json.hpp"
#include "reading.hpp"

#include <evscope/format.hpp>

#include <unordered_map>

namespace evscope::cli {
namespace {

/// DevTools ties an arrow to whatever has its `cat` and its start. So what merely starts at the same time has another.
constexpr std::string_view linked = "evscope";
constexpr std::string_view unlinked = "evscope.detail";

/// The format counts in microseconds. Three decimals keep every nanosecond.
std::string microseconds(Duration time) {
    constexpr Duration::rep per_microsecond = 1000;
    const Duration::rep count = std::max<Duration::rep>(time.count(), 0);
    return fmt::format("{}.{:03}", count / per_microsecond, count % per_microsecond);
}

class TraceWriter {
public:
    TraceWriter(const Model& model, const Input& input, const Filter& filter, Output& out)
        : model_{model}, frames_{input.frames}, filter_{filter}, out_{out} {}

    void begin() {
        out_.add(
            R"({{"displayTimeUnit":"ns","traceEvents":[)"
            "\n"
            R"({{"ph":"M","cat":"__metadata","name":"process_name","pid":1,"tid":1,"ts":0,"args":{{"name":{}}}}},)"
            "\n"
            R"({{"ph":"M","cat":"__metadata","name":"thread_name","pid":1,"tid":1,"ts":0,"args":{{"name":"events"}}}})",
            json_string(model_.source().name));
    }

    void end() { out_.add("\n]}}\n"); }

    void frame(FrameId id) {
        const FrameInfo* const frame = model_.frame(id);
        if (frame == nullptr || !frames_.contains(id)) {
            return;
        }
        if (frame->detail == Detail::evicted) {
            throw Failure{fmt::format("frame {} does not fit in memory; raise --memory", raw(id))};
        }
        if (frame->drain) {
            drain(*frame);
        }
        for (std::uint64_t index = 0, count = model_.dispatch_count(id); index < count; ++index) {
            const DispatchInfo dispatch = model_.dispatch_at(id, index);
            if (const std::optional<EventInfo> event = model_.event(dispatch.event);
                event && model_.matches(*event, filter_)) {
                delivery(*event, dispatch);
            }
        }
    }

private:
    void open_event(char phase, std::string_view group, std::string_view name, Timestamp time) {
        out_.add(",\n"
                 R"({{"ph":"{}","cat":"{}","name":{},"pid":1,"tid":1,"ts":{})",
                 phase, group, name, microseconds(time));
    }

    void slice(std::string_view group, std::string_view name, Timestamp start, Duration time,
               std::string_view arguments) {
        open_event('X', group, name, start);
        out_.add(R"(,"dur":{},"args":{{{}}}}})", microseconds(time), arguments);
    }

    /// When the game's own part of a frame began, if that frame is in the trace.
    [[nodiscard]] std::optional<Timestamp> logic_start(FrameId id) const {
        const FrameInfo* const frame = model_.frame(id);
        const FrameInfo* const before = raw(id) > 0 ? model_.frame(FrameId{raw(id) - 1}) : nullptr;
        if (frame == nullptr || !frame->drain || !frames_.contains(id)) {
            return std::nullopt;
        }
        if (before != nullptr && before->drain) {
            return std::min(before->drain->start + before->drain->time, frame->drain->start);
        }
        return frame->drain->start;
    }

    void drain(const FrameInfo& frame) {
        const DrainRecord& drain = *frame.drain;
        const Timestamp start = logic_start(frame.id).value_or(drain.start);
        slice(linked, frame.detail == Detail::gap ? R"("game, events not recorded")" : R"("game")", start,
              drain.start - start, fmt::format(R"("frame":{},"posted":{})", raw(frame.id), frame.counts.posted));
        slice(unlinked, R"("drain")", drain.start, drain.time,
              fmt::format(R"("frame":{},"max_per_frame":{},"dispatched":{},"stopped":"{}")", raw(frame.id), drain.cap,
                          drain.dispatched, to_string(drain.stopped)));
        open_event('C', unlinked, R"("queue")", drain.start + drain.time);
        out_.add(R"(,"args":{{"depth":{}}}}})", drain.remaining);
    }

    void delivery(const EventInfo& event, const DispatchInfo& dispatch) {
        const std::string& name =
            name_of(categories_, event.category, [&] { return category_json(model_, event.category); });
        slice(linked, name, dispatch.start, dispatch.time,
              fmt::format(R"("id":{},"method":"{}","outcome":"{}","wait":{},"site":{},"payload":{})", raw(event.id),
                          to_string(event.method), format_outcome(event), event.wait.count,
                          name_of(sites_, event.site, [&] { return site_json(model_, event.site); }),
                          dump(payload_json(event))));
        if (const std::optional<Timestamp> from = origin(event)) {
            open_event('s', linked, R"("post")", *from);
            out_.add(R"(,"id":{}}})", raw(event.id));
            open_event('f', linked, R"("post")", dispatch.start);
            out_.add(R"(,"id":{},"bp":"e"}})", raw(event.id));
        }
        for (const CallInfo& call : model_.calls(event.id)) {
            slice(unlinked,
                  name_of(subscribers_, call.subscriber, [&] { return subscriber_json(model_, call.subscriber); }),
                  call.start, call.time, {});
        }
    }

    /// Posts are not timed, so an arrow leaves from the start of the delivery or frame that posted.
    [[nodiscard]] std::optional<Timestamp> origin(const EventInfo& event) const {
        if (is_immediate(event.method)) {
            return std::nullopt;
        }
        const std::optional<EventInfo> cause = model_.event(event.cause);
        if (cause && frames_.contains(cause->ended()) && model_.matches(*cause, filter_)) {
            if (const std::optional<DispatchInfo> dispatch = model_.dispatch_of(cause->id)) {
                return dispatch->start;
            }
        }
        return logic_start(event.posted);
    }

    template <class Id, class Make>
    const std::string& name_of(std::unordered_map<Id, std::string>& known, Id id, Make make) {
        if (known.size() > model_limits::subscribers) {
            known.clear();
        }
        std::string& name = known[id];
        if (name.empty()) {
            const Json made = make();
            name = dump(made.is_null() ? Json("unknown") : made);
        }
        return name;
    }

    const Model& model_;
    FrameRange frames_;
    const Filter& filter_;
    Output& out_;
    std::unordered_map<CategoryId, std::string> categories_;
    std::unordered_map<SiteId, std::string> sites_;
    std::unordered_map<SubscriberId, std::string> subscribers_;
};

} // namespace

void write_chrome_trace(const Input& input, const Filter& filter, Output& out) {
    Reading reading{input, {.history_bytes = input.history_bytes}};
    const Model& model = reading.model();
    TraceWriter writer{model, input, filter, out};
    BatchPtr batch = reading.advance();
    writer.begin();
    for (; batch && batch->frame < input.frames.end; batch = reading.advance()) {
        if (batch->drain) {
            writer.frame(batch->frame);
        }
    }
    writer.frame(model.now());
    writer.end();
    warn_of_unknown_fields(model, filter);
    warn_of_gaps(model, input.frames);
}

} // namespace evscope::cli
