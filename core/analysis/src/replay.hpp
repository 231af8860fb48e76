// Plays a recording through the bus's own Scheduler, with other settings.
#pragma once

#include "recording.hpp"

#include <evscope/advisor.hpp>
#include <evscope/scheduler.hpp>

#include <map>

namespace evscope::analysis {

struct WhatIf {
    /// None: every setting as recorded, and the inherited backlog too.
    std::optional<std::uint64_t> cap;
    Duration budget{};
    std::optional<CategoryId> coalesced; ///< It keeps one waiting event for each owner.
    std::optional<CategoryId> lowered;   ///< It has low priority.
    std::optional<CategoryId> unwatched; ///< Its waits are left out of the result.
    friend auto operator<=>(const WhatIf&, const WhatIf&) = default;
};

struct Replayed {
    Estimate estimate;        ///< `meets_wait` is unset, since it depends on what other caps drop.
    std::uint64_t waited = 0; ///< The events whose waits were counted.
    std::uint64_t mismatched_frames = 0;
    bool cap_bound = false; ///< Some drain stopped at the cap.
    bool runaway = false;   ///< It was cut short because handlers kept feeding the queue.
};

class Replay {
public:
    /// `recording` must outlive it.
    Replay(const Recording& recording, const WhatIf& what_if, const AdvisorGoal& goal);

    /// Plays whole frames, until about `slice` events have passed. Returns whether it has ended.
    bool advance(std::uint64_t slice);
    [[nodiscard]] const WhatIf& what_if() const noexcept { return what_if_; }
    [[nodiscard]] Replayed result() const;
    [[nodiscard]] const std::vector<std::uint64_t>& depths() const noexcept { return depths_; }

private:
    struct Entry {
        std::uint32_t arrival; ///< `no_arrival` once it has been dropped.
        std::uint32_t key;
        std::uint32_t posted;
        std::uint32_t count; ///< More than 1 for a stretch.
    };

    struct Lane {
        std::vector<Entry> entries;
        std::size_t head = 0;
        std::size_t erased = 0; ///< Entries that have been taken off the front; a Place counts them.
        std::uint64_t waiting = 0;
    };

    struct Place {
        std::size_t lane;
        std::size_t index;
        friend bool operator==(const Place&, const Place&) = default;
    };

    struct Category {
        std::uint64_t waiting = 0;
        Limit limit;
        std::optional<Priority> priority;
        bool coalesced = false;
        bool watched = true;
        std::unique_ptr<std::deque<Place>> places; ///< Only if waiting events may have to be found and dropped.
    };

    struct Timer {
        std::uint32_t arrival;
        std::uint64_t set; ///< The frame in which it was.
    };

    void play_frame();
    void post_before_drain(std::uint32_t end);
    void start_timers(std::uint32_t before);
    void clear_up_to(std::uint32_t arrival);
    void post_during_drain(std::uint32_t end, std::uint64_t begun);
    Duration drain(std::uint64_t cap, std::uint64_t most, Duration budget, std::uint32_t end);
    std::uint32_t dispatch(std::size_t lane_index, std::uint64_t most, Duration budget, Duration& spent);
    [[nodiscard]] Duration cost_of(std::uint32_t first, std::uint32_t count) const noexcept;
    void post_children(std::uint32_t first);
    void post(std::uint32_t index);
    std::uint32_t post_stretch(std::uint32_t index, std::uint32_t most);
    void enqueue(std::uint32_t index, std::uint32_t key, std::uint32_t age, std::uint32_t count = 1);
    void drop_oldest(Category& category);
    void count_wait(std::uint32_t wait, std::uint32_t events);
    void settle_waits();
    [[nodiscard]] Scheduler::Waiting waiting() const noexcept;
    [[nodiscard]] bool backlog_only_grows() const;

    const Recording& recording_;
    WhatIf what_if_;
    AdvisorGoal goal_;
    Scheduler scheduler_;
    std::array<Lane, priority_count> lanes_;
    std::vector<Category> categories_;
    std::vector<std::uint8_t> key_waits_; ///< By key; that of 0, which is no key, means nothing.
    std::unordered_map<std::uint32_t, std::uint32_t> owner_keys_;
    std::map<std::uint64_t, std::deque<Timer>> timers_; ///< By the frame in which they come due.
    std::deque<Timer> due_;
    std::uint64_t depth_ = 0;
    std::uint64_t capacity_ = 0;
    bool lanes_changed_ = false;

    std::uint64_t frame_ = 0;
    std::uint32_t clock_ = 0; ///< The drains that count towards a wait.
    std::uint32_t next_arrival_ = 0;
    std::size_t next_limit_change_ = 0;
    std::size_t next_clear_ = 0;
    std::uint64_t work_ = 0;
    std::uint64_t max_work_ = 0;

    Replayed result_;
    Histogram waits_;
    std::uint32_t run_wait_ = 0; ///< Neighbours mostly share a wait, so they are counted together.
    std::uint64_t run_length_ = 0;
    Histogram drain_times_;
    std::uint64_t in_slow_drains_ = 0;
    std::vector<std::uint64_t> depths_;
};

} // namespace evscope::analysis
