// The arrivals and costs of a run of frames, copied out of a model so that they can be replayed many times.
#pragma once

#include <evscope/model.hpp>

#include <unordered_map>

namespace evscope::analysis {

inline constexpr std::uint32_t no_arrival = UINT32_MAX;

/// One post. Those that a handler made hang from its event, and happen whenever a replay dispatches that.
struct Arrival {
    std::uint32_t cost = 0; ///< Of its handlers, in nanoseconds.
    /// The arrival whose cost and children stand for this one's: itself, if it was dispatched.
    std::uint32_t like = no_arrival;
    std::uint32_t first_child = no_arrival;
    std::uint32_t next_sibling = no_arrival;
    std::uint32_t key = 0;    ///< Numbered from 1 over all categories; 0: it does not coalesce.
    std::uint32_t owner = 0;  ///< A hash.
    std::uint32_t timing = 0; ///< A timer's delay; the age of an event already waiting; otherwise its phase.
    std::uint16_t category = 0;
    Priority priority = Priority::normal;
    bool child : 1 = false;
    bool timer : 1 = false;
};

/// From one arrival on, the neighbours that a replay can take together: the game's own plain posts to one category,
/// or posts of handlers, which it skips. This makes a replay cost by the burst and not by the event.
struct Stretch {
    std::uint32_t length = 1;
    std::uint32_t cost = 0;
};

struct Limit {
    std::uint64_t events = 0;
    Overflow overflow = Overflow::refuse;
};

struct RecordedCategory {
    Limit first_limit;
    Limit limit;                          ///< The present one.
    std::optional<Priority> new_priority; ///< The present one, if any arrival had another.
    std::uint32_t example = no_arrival;   ///< The latest that was dispatched.
    std::uint64_t arrivals = 0;
    std::uint64_t keyed = 0;
    bool has_owners = false;
    bool loses_waiting = false; ///< It is cleared, or drops its oldest, at some time.
};

struct RecordedFrame {
    std::uint32_t end = 0; ///< Its arrivals follow the last frame's, up to this one.
    DrainRecord drain;
};

struct LimitChange {
    std::uint64_t frame = 0; ///< Counted from the first of the recording, as in `Clear`.
    std::uint16_t category = 0;
    Limit limit;
};

/// The game dropped all that waited in a category.
struct Clear {
    std::uint64_t frame = 0;
    std::uint32_t after = 0; ///< The last arrival that it took.
    std::uint16_t category = 0;
    friend auto operator<=>(const Clear&, const Clear&) = default;
};

struct Recording {
    FrameRange range{FrameId{}, FrameId{}}; ///< Empty if no frame has all its events.
    std::vector<Arrival> arrivals;
    std::vector<Stretch> stretches; ///< One for each arrival, the last arrival's first.
    std::uint32_t waiting = 0;      ///< The first arrivals were in the queue when the range began.
    std::uint32_t inherited = 0;    ///< Of those, the ones that had already sat through a drain.
    std::vector<RecordedFrame> frames;
    std::vector<RecordedCategory> categories;
    std::vector<LimitChange> limit_changes;
    std::vector<Clear> clears;
    std::uint32_t keys = 0;
    std::array<std::uint8_t, priority_count> passed_over{};
    SettingsRecord settings;
    Duration overhead{}; ///< What a drain spends on each event beyond its handlers.

    [[nodiscard]] const Stretch& stretch_from(std::uint32_t arrival) const noexcept {
        return stretches[arrivals.size() - 1 - arrival];
    }

    /// The arrival whose cost and children an event has when it is dispatched, or null if its category never was.
    [[nodiscard]] const Arrival* behaviour_of(const Arrival& arrival) const noexcept {
        const std::uint32_t like = arrival.like != no_arrival ? arrival.like : categories[arrival.category].example;
        return like != no_arrival ? &arrivals[like] : nullptr;
    }
};

/// Fills a Recording in slices. If the history moves past what it has yet to read, it starts again further on.
class RecordingReader {
public:
    explicit RecordingReader(FrameRange wanted) : wanted_{wanted} {}

    /// Returns whether the recording is complete.
    bool advance(const Model& model, std::uint64_t slice);
    [[nodiscard]] float progress() const noexcept;
    [[nodiscard]] Recording take() noexcept { return std::move(out_); }

private:
    enum class Stage : std::uint8_t { start, choose, older, earlier, frames, stretches };

    struct KeyHash {
        std::size_t operator()(const std::pair<std::uint64_t, CategoryId>& key) const noexcept;
    };

    bool start_again(const Model& model);
    bool choose(const Model& model, std::uint64_t slice);
    void read_settings(const Model& model);
    void read_older(const Model& model, std::uint64_t slice);
    void read_earlier(const Model& model, std::uint64_t slice);
    bool read_frames(const Model& model, std::uint64_t slice);
    void read_waiting(const Model& model, const EventInfo& event);
    void read_post(const Model& model, const EventInfo& event);
    std::uint32_t add(const Model& model, const EventInfo& event);
    [[nodiscard]] std::uint32_t arrival_of(const Model& model, EventId id) const;
    void conclude();
    bool find_stretches(std::uint64_t slice);

    FrameRange wanted_;
    Recording out_;
    Stage stage_ = Stage::start;
    std::uint64_t attempts_ = 0;
    FrameRange searched_;
    FrameRange run_{FrameId{}, FrameId{}}; ///< While choosing: the run of frames being measured.
    bool queue_known_ = true;
    EventId older_{};
    Row row_{};
    RowRange rows_;
    std::vector<std::pair<EventId, std::uint32_t>> waiting_ids_; ///< Those before `rows_`, by id.
    std::vector<std::uint32_t> by_row_; ///< An event's arrival; for a send, that of the event it was nested in.
    std::unordered_map<std::pair<std::uint64_t, CategoryId>, std::uint32_t, KeyHash> keys_;
    std::uint32_t last_parent_ = no_arrival;
    std::uint32_t last_child_ = no_arrival;
    std::unordered_map<std::uint32_t, std::uint32_t>
        later_children_; ///< For an event whose posts did not all come together, the last so far.
    double handler_time_ = 0;
    bool next_is_plain_ = false;
};

} // namespace evscope::analysis
