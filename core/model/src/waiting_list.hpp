// The events that wait, by priority, and the order in which they will be dispatched.
#pragma once

#include "event_store.hpp"

namespace evscope::modelling {

class WaitingList {
public:
    /// Puts it at the back of its priority, unless the list is at its limit.
    void add(EventId id, StoredEvent& event) {
        if (size_ < model_limits::queued) {
            event.listed = true;
            lanes_[event.priority].push_back(id);
            ++size_;
        }
    }

    /// Notes that a listed event has ended. Unless it is at the front, it stays in place until `sweep`.
    void ended(EventId id, const StoredEvent& event) noexcept {
        if (std::deque<EventId>& ids = lanes_[event.priority]; ids.front() == id) {
            ids.pop_front();
            --size_;
        } else {
            ++ended_[event.priority];
        }
    }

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

    std::array<std::deque<EventId>, priority_count> lanes_;
    std::array<std::uint64_t, priority_count> ended_{};
    std::size_t size_ = 0;
    std::vector<Stretch> order_;
    QueueInfo info_;
};

} // namespace evscope::modelling
