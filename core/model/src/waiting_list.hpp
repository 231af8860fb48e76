// The events that wait, by priority, and the order in which they will be dispatched.
#pragma once

#include "event_store.hpp"

namespace evscope::modelling {

class WaitingList {
public:
    /// Puts it at the back of its priority, unless the list is at its limit.
    void add(EventId id, StoredEvent& event);
    /// Notes that a listed event has ended. It stays in place until `sweep`.
    void ended(const StoredEvent& event) noexcept { ++ended_[event.priority]; }
    /// Takes out those that ended. Costs in proportion to how far from the front the last of them is.
    void sweep(const EventStore& events);
    /// Empties the list: what becomes of its events will not be told.
    void lose_all(EventStore& events, FrameId frame);

    /// Works out `info` and the order. `last` is the latest finished frame, if there is one.
    void plan(const SettingsRecord& settings, const FrameInfo* last, std::uint64_t depth);

    [[nodiscard]] const QueueInfo& info() const noexcept { return info_; }
    [[nodiscard]] EventId at(std::uint64_t index) const noexcept;
    [[nodiscard]] std::optional<std::uint64_t> position(EventId id, Priority priority) const noexcept;

private:
    /// Events of one priority that go one after another.
    struct Stretch {
        std::size_t lane = 0;
        std::uint64_t first = 0;
        std::uint64_t count = 0;
    };

    [[nodiscard]] std::size_t size() const noexcept { return lanes_[0].size() + lanes_[1].size() + lanes_[2].size(); }

    std::array<std::deque<EventId>, priority_count> lanes_;
    std::array<std::uint64_t, priority_count> ended_{};
    std::vector<Stretch> order_;
    QueueInfo info_;
};

} // namespace evscope::modelling
