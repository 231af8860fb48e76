// The delivery rules written as plainly as can be, for the property test to hold the real bus to.
#pragma once

#include <evscope/types.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace evscope::test {

inline const std::array<std::string, 5> category_names{"a.x", "a.y", "a.y.z", "b", "c"};

struct Sent {
    int category = 0;
    int value = 0;
    bool untyped = false;
    std::optional<int> key;
};

class ReferenceBus {
public:
    using Handler = std::function<void(const Sent&)>;
    static constexpr std::size_t mailbox_count = 2;
    static constexpr std::size_t mailbox_capacity = 6;

    explicit ReferenceBus(std::size_t capacity) : capacity_{capacity} {}

    Duration now{};

    PostResult post(const Sent& event, bool merged = false) {
        Settings& category = categories_[event.category];
        for (auto& lane : lanes_) {
            for (Waiting& pending : lane) {
                if (event.key && pending.event.category == event.category && pending.event.key == event.key) {
                    pending.event.value = event.value + (merged ? pending.event.value : 0);
                    return PostResult::coalesced;
                }
            }
        }
        const auto waiting = waiting_in(event.category);
        const bool at_limit = category.limit != 0 && waiting.size() >= category.limit;
        if (at_limit && category.overflow == Overflow::drop_oldest) {
            const Rank oldest = std::ranges::min(waiting);
            remove_if([&](const Waiting& each) { return each.rank == oldest; });
        } else if (at_limit || depth() >= capacity_) {
            return PostResult::full;
        }
        lanes_[raw(category.priority)].push_back({event, {priority_count, ++posts_}});
        return PostResult::queued;
    }

    void send(const Sent& event) { deliver(event); }

    void post_after(int id, bool in_frames, int delay, const Sent& event) {
        timers_.push_back({id, in_frames, in_frames ? drains_ + delay + 1 : now.count() + delay, event});
    }

    bool cancel(int id) {
        return std::erase_if(timers_, [&](const Pending& timer) { return timer.id == id; }) != 0;
    }

    void subscribe(int id, const std::string& pattern, bool typed, bool once, int owner, Handler handler) {
        members_.push_back({id, pattern, typed, once, owner, std::move(handler)});
    }

    void unsubscribe(int id) {
        leave([&](const Member& member) { return member.mailbox < 0 && member.id == id; });
    }
    std::size_t unsubscribe_owner(int owner) {
        return leave([&](const Member& member) { return member.owner == owner; });
    }

    void subscribe_mailbox(int mailbox, const std::string& pattern) {
        if (std::ranges::none_of(
                members_, [&](const Member& m) { return m.active && m.mailbox == mailbox && m.pattern == pattern; })) {
            members_.push_back({.pattern = pattern, .mailbox = mailbox});
        }
    }

    void unsubscribe_mailbox(int mailbox, const std::string& pattern) {
        leave([&](const Member& member) { return member.mailbox == mailbox && member.pattern == pattern; });
    }

    void read(int mailbox, int most, const Handler& handler) {
        for (auto& mail = mailboxes_[mailbox]; most > 0 && !mail.empty(); --most, mail.pop_front()) {
            handler(mail.front());
        }
    }

    std::size_t clear(int category) {
        return remove_if([&](const Waiting& each) { return each.event.category == category; });
    }
    void set_cap(std::size_t cap) { cap_ = cap; }
    void set_budget(Duration budget) { budget_ = budget; }
    void set_priority(int category, Priority priority) { categories_[category].priority = priority; }

    void set_limit(int category, std::size_t limit, Overflow overflow) {
        // Events that wait when a limit is first set count as older the sooner they would be dispatched.
        for (std::size_t lane = 0; lane < priority_count && categories_[category].limit == 0; ++lane) {
            for (Waiting& each : lanes_[lane]) {
                each.rank.first = each.event.category == category ? lane : each.rank.first;
            }
        }
        categories_[category].limit = limit;
        categories_[category].overflow = overflow;
    }

    [[nodiscard]] std::size_t depth() const { return lanes_[0].size() + lanes_[1].size() + lanes_[2].size(); }

    DrainStats drain() {
        const std::size_t cap = cap_;
        const Duration budget = budget_;
        ++drains_;
        fire_timers(true, drains_);
        fire_timers(false, now.count());
        const Duration start = now;
        std::array<std::size_t, priority_count> served{};
        DrainStats stats;
        std::exception_ptr thrown;
        while (depth() != 0 && !thrown && stats.stopped == StopReason::empty) {
            if (stats.dispatched == cap) {
                stats.stopped = StopReason::cap;
            } else if (budget.count() != 0 && stats.dispatched != 0 && now - start >= budget) {
                stats.stopped = StopReason::budget;
            } else {
                const std::size_t lane = next_lane(served, std::max<std::size_t>(cap / 4, 1));
                const Sent event = lanes_[lane].front().event;
                lanes_[lane].pop_front();
                ++served[lane];
                ++stats.dispatched;
                try {
                    stats.unheard += deliver(event) ? 0 : 1;
                } catch (...) {
                    thrown = std::current_exception();
                }
            }
        }
        for (std::size_t lane = 0; lane < priority_count; ++lane) {
            const bool passed = !lanes_[lane].empty() && served[lane] == 0;
            passed_over_[lane] = passed ? passed_over_[lane] + (stats.dispatched != 0 ? 1 : 0) : 0;
        }
        if (thrown) {
            std::rethrow_exception(thrown);
        }
        stats.remaining = depth();
        return stats;
    }

    /// These may change nothing that a game can see.
    static void disturb(int /*how*/) {}

private:
    using Rank = std::pair<std::size_t, std::size_t>;
    struct Waiting {
        Sent event;
        Rank rank;
    };
    struct Settings {
        Priority priority = Priority::normal;
        std::size_t limit = 0;
        Overflow overflow = Overflow::refuse;
    };
    struct Pending {
        int id;
        bool in_frames;
        std::int64_t due;
        Sent event;
    };
    struct Member {
        int id = -1;
        std::string pattern;
        bool typed = false;
        bool once = false;
        int owner = -1;
        Handler handler;
        int mailbox = -1;
        bool active = true;
    };

    template <class Picks> std::size_t remove_if(Picks picks) {
        return std::erase_if(lanes_[0], picks) + std::erase_if(lanes_[1], picks) + std::erase_if(lanes_[2], picks);
    }

    template <class Picks> std::size_t leave(Picks picks) {
        std::size_t count = 0;
        for (Member& member : members_) {
            count += picks(member) && std::exchange(member.active, false) ? 1 : 0;
        }
        return count;
    }

    [[nodiscard]] std::vector<Rank> waiting_in(int category) const {
        std::vector<Rank> ranks;
        for (const auto& lane : lanes_) {
            for (const Waiting& each : lane) {
                if (each.event.category == category) {
                    ranks.push_back(each.rank);
                }
            }
        }
        return ranks;
    }

    [[nodiscard]] std::size_t next_lane(const std::array<std::size_t, priority_count>& served,
                                        std::size_t relief) const {
        const auto claim = [&](std::size_t lane) {
            return lanes_[lane].empty()                               ? -1
                   : passed_over_[lane] >= 4 && served[lane] < relief ? passed_over_[lane]
                                                                      : 0;
        };
        return std::ranges::max({std::size_t{0}, std::size_t{1}, std::size_t{2}}, {}, claim);
    }

    void fire_timers(bool in_frames, std::int64_t time) {
        std::ranges::stable_sort(timers_, {}, &Pending::due);
        std::erase_if(timers_, [&](const Pending& timer) {
            const bool due = timer.in_frames == in_frames && timer.due <= time;
            if (due) {
                post(timer.event);
            }
            return due;
        });
    }

    bool deliver(const Sent& event) {
        const auto covers = [&](const Member& member) {
            return member.active && matches_pattern(member.pattern, category_names[event.category]) &&
                   !(member.typed && event.untyped);
        };
        std::array<bool, mailbox_count> mailed{};
        std::exception_ptr thrown;
        bool heard = false;
        const std::size_t count = members_.size();
        for (std::size_t index = 0; index < count; ++index) {
            Member& member = members_[index];
            if (!covers(member)) {
                continue;
            }
            heard = true;
            if (member.mailbox < 0) {
                member.active = !member.once;
                try {
                    member.handler(event);
                } catch (...) {
                    thrown = thrown ? thrown : std::current_exception();
                }
            } else if (!std::exchange(mailed[member.mailbox], true)) {
                mail(member.mailbox, event);
            }
        }
        if (thrown) {
            std::rethrow_exception(thrown);
        }
        return heard;
    }

    /// Mailbox 0 refuses, and mailbox 1 drops its oldest.
    void mail(int mailbox, const Sent& event) {
        auto& unread = mailboxes_[mailbox];
        unread.push_back(event);
        if (unread.size() > mailbox_capacity) {
            mailbox == 0 ? unread.pop_back() : unread.pop_front();
        }
    }

    std::size_t capacity_;
    std::size_t cap_ = 20;
    Duration budget_{};
    std::size_t posts_ = 0;
    std::int64_t drains_ = 0;
    std::array<std::deque<Waiting>, priority_count> lanes_;
    std::array<int, priority_count> passed_over_{};
    std::array<Settings, category_names.size()> categories_;
    std::vector<Pending> timers_;
    std::deque<Member> members_;
    std::array<std::deque<Sent>, mailbox_count> mailboxes_;
};

} // namespace evscope::test
