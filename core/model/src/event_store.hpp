// The history of events, packed: 36 bytes for a post, 16 for a dispatch and 12 for a call.
#pragma once

#include "containers.hpp"
#include "sane.hpp"

#include <evscope/model.hpp>

#include <map>

namespace evscope::modelling {

/// Its id follows from its row. Frames and indices keep their low 32 bits, and are widened against a later one.
struct StoredEvent {
    // No field crosses a byte, since reading a word back that was just stored in parts stalls the processor.
    std::uint16_t category;
    std::uint8_t method : 3;
    std::uint8_t priority : 2;
    std::uint8_t has_owner : 1; ///< These three are rare, so they lie before the payload if they are there.
    std::uint8_t has_key : 1;
    std::uint8_t has_thread : 1;
    std::uint8_t untyped : 1;
    std::uint8_t from_backlog : 1;
    std::uint8_t outcome : 4;
    std::uint8_t listed : 1;       ///< It is in the queue. If it is not, and has no outcome either, it is lost.
    std::uint8_t has_dispatch : 1; ///< `link` is a dispatch's index; otherwise, how far back its survivor is.
    std::uint32_t cause;           ///< How far back; 0: none.
    SiteId site;
    std::uint32_t phase;
    std::uint32_t posted;
    std::uint32_t wait; ///< Not kept up while it is listed.
    std::uint32_t link;
    std::uint32_t blob_low;
    std::uint32_t blob_high : 14;
    std::uint32_t blob_size : 18;

    [[nodiscard]] bool unfinished() const noexcept { return outcome == raw(Outcome::queued); }
};
static_assert(sizeof(StoredEvent) == 36 && model_limits::categories <= 1U << 16U);

/// Where each part of the history ended at some moment.
struct Marks {
    std::uint64_t row = 0;
    std::uint64_t blob = 0;
    std::uint64_t dispatch = 0;
    std::uint64_t call = 0;
};

/// The greatest number, not above `latest`, that has these low bits.
constexpr std::uint64_t widened(std::uint32_t low, std::uint64_t latest) noexcept {
    return latest - (static_cast<std::uint32_t>(latest) - low);
}

/// How far `earlier` lies before `id`; 0 if it is `none`, is not earlier, or is too far back to store.
constexpr std::uint32_t distance_back(EventId id, EventId earlier) noexcept {
    const std::uint64_t distance = raw(id) - raw(earlier);
    return earlier != EventId::none && earlier < id && distance <= UINT32_MAX ? static_cast<std::uint32_t>(distance)
                                                                              : 0;
}

constexpr bool is_sound(const PostRecord& post, std::size_t categories) noexcept {
    return post.id != EventId::none && raw(post.id) < max_id && raw(post.category) < categories;
}

/// Takes the next payload off a batch's bytes, and returns as much of it as a model keeps.
constexpr std::span<const std::byte> take_payload(std::span<const std::byte>& bytes, const PostRecord& post) noexcept {
    const auto taken = bytes.first(std::min<std::size_t>(post.payload_size, bytes.size()));
    bytes = bytes.subspan(taken.size());
    return taken.first(std::min(taken.size(), model_limits::payload_bytes));
}

/// Events lie in rows, in order of id. One that is still needed when its row goes is kept apart, as an "older" one.
class EventStore {
public:
    [[nodiscard]] RowRange rows() const noexcept { return {Row{events_.begin()}, Row{events_.end()}}; }
    [[nodiscard]] Marks marks() const noexcept {
        return {events_.end(), blobs_.end(), dispatches_.end(), calls_.end()};
    }
    [[nodiscard]] EventId last_id() const noexcept { return last_id_; }
    /// Leaves out older events that still wait.
    [[nodiscard]] std::size_t bytes() const noexcept;

    /// For a snapshot. An id above `last_id` takes the next row; any other must be unknown, and becomes an older event.
    void add_waiting(const PostRecord& post, std::span<const std::byte> payload, FrameId posted);
    /// Adds those of a batch's posts that rise in id and have a known category, and returns how many did not.
    std::size_t add_posts(std::span<const PostRecord> posts, std::span<const std::byte> payloads, FrameId frame,
                          std::size_t categories);

    /// Sets its wait, and takes it off the list.
    void end_wait(EventId id, StoredEvent& event, FrameId frame) {
        event.wait = static_cast<std::uint32_t>(frame) - event.posted;
        event.listed = false;
        if (!older_.empty() && !in_newest_run(id) && !search_runs(id)) {
            retire_at(frame, id, older_.find(id)->second);
        }
    }

    void add_dispatch(StoredEvent& event, const DispatchRecord& dispatch) {
        constexpr std::uint64_t time_mask = (std::uint64_t{1} << time_bits) - 1;
        event.link = static_cast<std::uint32_t>(dispatches_.end());
        event.has_dispatch = true;
        *dispatches_.append() = {nanoseconds(dispatch.start) & time_mask, false, dispatch.depth,
                                 static_cast<std::uint32_t>(dispatch.event), 0};
    }

    /// `first_dispatch` is where the first call's is likely to be.
    void add_calls(std::span<const CallRecord> calls, std::uint64_t first_dispatch);

    /// Drops all before `marks`, but keeps the events that wait, or that end in `frame` or later.
    void drop_before(const Marks& marks, FrameId frame, FrameId now);
    /// Drops the rows from `marks` on and keeps the events that wait, but none posted from `frame` on that has ended.
    void drop_from(const Marks& marks, FrameId frame, FrameId now);

    [[nodiscard]] std::optional<Row> row_of(EventId id) const noexcept {
        return in_newest_run(id) ? std::optional{Row{newest_row_of(id)}} : search_runs(id);
    }

    [[nodiscard]] StoredEvent* find(EventId id) const noexcept {
        return in_newest_run(id) ? &events_[newest_row_of(id)] : find_earlier(id);
    }

    [[nodiscard]] StoredEvent& at(Row row) const noexcept { return events_[raw(row)]; }
    [[nodiscard]] EventId id_at(Row row) const noexcept {
        const Run& run =
            raw(row) >= newest_.row ? newest_ : *--std::ranges::upper_bound(runs_, raw(row), {}, &Run::row);
        return EventId{raw(run.id) + (raw(row) - run.row)};
    }

    [[nodiscard]] EventId next_older(EventId id) const noexcept;

    /// These two leave `schema` unset.
    [[nodiscard]] EventInfo info_at(Row row, FrameId now) const noexcept;
    [[nodiscard]] std::optional<EventInfo> info(EventId id, FrameId now) const noexcept;

    [[nodiscard]] std::optional<std::uint64_t> dispatch_index(EventId id) const noexcept;
    /// `last_id` is the store's as of the dispatch's frame. Leaves `index` unset.
    [[nodiscard]] DispatchInfo dispatch_at(std::uint64_t index, EventId last_id) const noexcept;
    [[nodiscard]] std::vector<CallInfo> calls_of(std::uint64_t dispatch) const;

private:
    static constexpr unsigned blob_block_bits = 18;

    struct StoredDispatch {
        std::uint64_t start : time_bits;
        std::uint64_t has_calls : 1;
        std::uint64_t depth : 8;
        std::uint32_t event;
        std::uint32_t last_call;
    };

    /// A dispatch's calls are chained backwards, since those of nested sends lie between them.
    struct StoredCall {
        std::uint32_t subscriber;
        std::uint32_t time;
        std::uint32_t previous; ///< How far back; 0: none.
    };

    /// Rows whose ids rise by one.
    struct Run {
        std::uint64_t row;
        EventId id;
    };

    struct Older {
        mutable StoredEvent event;
        std::vector<std::byte> blob;
        bool retiring = false;

        /// With the map's node and the allocator's share.
        [[nodiscard]] std::size_t bytes() const noexcept { return 2 * sizeof(Older) + blob.size(); }
    };

    void add_row(const PostRecord& post, std::span<const std::byte> payload, FrameId posted, bool from_backlog);
    [[nodiscard]] std::optional<Row> search_runs(EventId id) const noexcept;
    [[nodiscard]] std::uint64_t newest_row_of(EventId id) const noexcept {
        return newest_.row + (raw(id) - raw(newest_.id));
    }
    [[nodiscard]] bool in_newest_run(EventId id) const noexcept {
        return raw(id) - raw(newest_.id) < events_.end() - newest_.row && newest_row_of(id) >= events_.begin();
    }
    [[nodiscard]] StoredEvent* find_earlier(EventId id) const noexcept;
    [[nodiscard]] std::span<const std::byte> blob_of(const StoredEvent& event) const noexcept;
    void keep_older(EventId id, const StoredEvent& event, std::span<const std::byte> blob, FrameId now);
    void retire_at(FrameId frame, EventId id, Older& older);
    void release(EventId id, FrameRange posted, FrameId ended_before, FrameId now);
    template <class Visit> void for_each_call(std::uint64_t dispatch, Visit visit) const;

    Ring<StoredEvent> events_;
    Ring<std::byte, blob_block_bits> blobs_;
    Ring<StoredDispatch> dispatches_;
    Ring<StoredCall> calls_;
    std::deque<Run> runs_;
    /// A copy of the last run, in which nearly every lookup falls. With no run, it is one that no id continues.
    Run newest_{};
    EventId last_id_{};

    std::map<EventId, Older> older_;
    std::map<FrameId, std::vector<EventId>> retiring_; ///< Older events, by the frame in which they ended.
    std::size_t older_bytes_ = 0;
    std::size_t retiring_bytes_ = 0;
};

} // namespace evscope::modelling
