// What a model is made of. model_apply.cpp changes it; model.cpp only reads it.
#pragma once

#include "frame_store.hpp"
#include "names.hpp"
#include "waiting_list.hpp"

namespace evscope {

struct Model::State {
    explicit State(const ModelOptions& wanted);

    void apply(const Batch& batch);
    /// Where the events of an entry of `frames` begin; for `frames.end()`, where all end.
    [[nodiscard]] modelling::Marks marks_at(std::uint64_t entry) const noexcept;

    ModelOptions options;
    std::uint64_t identity;
    std::uint64_t revision = 0;
    std::uint64_t ignored = 0;

    SourceRecord source;
    SettingsRecord settings;
    bool has_settings = false;
    bool ended = false;
    Histogram waits;
    Histogram drain_times;
    std::deque<TuningChange> changes;
    std::deque<FrameRange> gaps;
    std::deque<NoticeInfo> notices;
    EventId stopped_at{};

    FrameId first_frame{};
    FrameId now{};
    double frames_per_second = 60;
    std::uint64_t detail_begin = 0; ///< The first entry of `frames` that may have events in `events`.
    FrameRange kept;                ///< The frames that are to keep their events.

    /// Once `kept` has passed: where its events end. Those of the unfinished frame lie behind that, out of sight.
    std::optional<modelling::Marks> kept_end;

    modelling::Names names;
    modelling::EventStore events;
    modelling::WaitingList waiting;
    modelling::FrameStore frames;

private:
    void begin_frame(const Batch& batch);
    void mark_gap(FrameRange range);
    void apply_names(const Batch& batch);
    void note_change(Setting setting, std::uint64_t before, std::uint64_t after, CategoryId category = {},
                     SubscriberId subscriber = {});
    void apply_backlog(const Batch& batch, std::span<const std::byte>& payloads);
    void apply_events(const Batch& batch);
    void apply_dispatches(std::span<const DispatchRecord> dispatches, bool keep);
    modelling::StoredEvent* finish(EventId id, Outcome outcome, bool fits);
    void apply_counts(const Batch& batch);
    void end_frame(DrainRecord drain);
    void evict_first_detail();
    void enforce_limits(FrameId frame);
    void tally(bool accepted) noexcept { ignored += accepted ? 0 : 1; }
};

} // namespace evscope
