// What the bus's benchmarks share: the payload, the handlers, the peers' queue, and the table's rows.
#pragma once

#include "../report.hpp"

#include <evscope/bus.hpp>

#include <deque>
#include <random>

namespace evscope::bench {

inline constexpr std::size_t frame_events = 1000;

struct Payload {
    std::uint64_t id;
    float x;
    float y;
};
EVSCOPE_FIELDS(Payload, id, x, y);

/// Defined in another file, so that no contender can inline them. Each counts its delivery.
using HandlerFunction = void(const Payload&);
template <int Number> void handler(const Payload& payload);
void text_handler(std::string_view text);
inline constexpr int handler_count = 128;
extern const std::array<HandlerFunction*, handler_count> handlers;
/// The deliveries since the last call.
std::uint64_t take_deliveries();

/// The queue that a game writes for itself.
class ByHand {
public:
    explicit ByHand(std::size_t categories) : handlers_(categories) {}
    void subscribe(std::size_t category, std::function<void(const Payload&)> call) {
        handlers_[category].push_back(std::move(call));
    }
    void post(std::uint32_t category, const Payload& payload) { queue_.push_back({category, payload}); }

    void drain(std::size_t cap) {
        for (; cap > 0 && !queue_.empty(); --cap) {
            const Event event = queue_.front();
            queue_.pop_front();
            for (const auto& call : handlers_[event.category]) {
                call(event.payload);
            }
        }
    }

private:
    struct Event {
        std::uint32_t category;
        Payload payload;
    };
    std::deque<Event> queue_;
    std::vector<std::vector<std::function<void(const Payload&)>>> handlers_;
};

/// Subscribes handler number `number` through a lambda of its own, as gameplay code would.
void subscribe(const Category<Payload>& category, int number);

struct Contender {
    std::string name;
    Round round;
    double target = 0; ///< How many times faster than it we mean to be; 0 for no target.
};

/// Races `ours` against the peers, checks that each made `deliveries` deliveries a round, and prints a row for each
/// peer. Times are divided by `events`. A peer named "floor" fills the floor's column instead.
void compare(const std::string& workload, double events, std::uint64_t deliveries, const Round& ours,
             const std::vector<Contender>& peers, int rounds = 201);
void table_heading(const std::string& title);

/// An order of categories too long for a branch predictor to learn.
class Order {
public:
    Order(std::size_t categories, std::size_t burst) : order_(length) {
        std::mt19937 random{1};
        for (std::size_t i = 0; i < length; ++i) {
            order_[i] = i % burst == 0 ? static_cast<std::uint32_t>(random() % categories) : order_[i - 1];
        }
    }

    /// The next `count` categories.
    std::span<const std::uint32_t> next(std::size_t count) {
        at_ = at_ + 2 * count > length ? 0 : at_ + count;
        return {order_.data() + at_, count};
    }

private:
    static constexpr std::size_t length = std::size_t{1} << 19U;
    std::vector<std::uint32_t> order_;
    std::size_t at_ = 0;
};

void run_queue_rows();
void run_size_rows();
void run_feature_rows();
void run_thread_rows();
void run_observed_rows();
void run_extra_rows();

} // namespace evscope::bench
