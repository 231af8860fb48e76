// A real bus whose records go into a model.
#pragma once

#include <evscope/bus.hpp>
#include <evscope/model.hpp>
#include <evscope/probe.hpp>

#include <random>

namespace evscope::test {

inline BusOptions quiet_bus(std::size_t cap, std::size_t capacity = std::size_t{1} << 20U) {
    return {.max_per_frame = cap, .capacity = capacity, .on_error = [](const Error&) {}};
}

inline void pump(Probe& probe, Model& model) {
    while (const BatchPtr batch = probe.take()) {
        model.apply(*batch);
    }
}

struct Watched {
    explicit Watched(std::size_t cap = 20, ModelOptions kept = {}, ProbeOptions observed = {})
        : bus{quiet_bus(cap)}, probe{bus, std::move(observed)}, model{kept} {}

    /// Drains, and brings the model up to date after each.
    DrainStats drain(int times = 1) {
        DrainStats stats;
        for (int i = 0; i < times; ++i) {
            stats = bus.drain();
            pump(probe, model);
        }
        return stats;
    }

    /// Brings the model up to date in the middle of a frame.
    void poll() {
        probe.poll();
        pump(probe, model);
    }

    [[nodiscard]] const CategoryInfo& category(std::string_view name) const { return *model.find_category(name); }
    [[nodiscard]] EventInfo last_event() const { return model.event_at(Row{raw(model.rows().end) - 1}); }

    Bus bus;
    Probe probe;
    Model model;
};

template <class Payload> void post_many(const Category<Payload>& category, int count) {
    for (int i = 0; i < count; ++i) {
        category.post(i);
    }
}

inline int read_all(Mailbox& mailbox) {
    int count = 0;
    for ([[maybe_unused]] const Message& message : mailbox.get()) {
        ++count;
    }
    return count;
}

/// The same numbers on every platform, which the standard distributions do not give.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_{seed} {}
    std::uint64_t any() { return engine_(); }
    std::uint64_t below(std::uint64_t bound) { return engine_() % bound; }
    bool one_in(std::uint64_t odds) { return below(odds) == 0; }

private:
    std::mt19937_64 engine_;
};

} // namespace evscope::test
