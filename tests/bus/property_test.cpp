// One seeded script, whose handlers go on scripting, plays on the real bus and on the reference. Their logs must agree.
#include "../trace/stream.hpp"
#include "reference_bus.hpp"

#include <evscope/bus.hpp>
#include <evscope/probe.hpp>

#include <doctest/doctest.h>

#include <map>
#include <random>

using namespace evscope;
using namespace evscope::test;

namespace {

struct Wide {
    int value;
    std::array<char, 900> padding{};
};

/// The real bus behind the reference's interface. Its categories use each kind of storage.
class RealBus {
public:
    using Handler = ReferenceBus::Handler;

    explicit RealBus(std::size_t capacity) : bus_{options(capacity)} {}

    Duration now{};

    void observe(Level level) { stream_.emplace(bus_, ProbeOptions{.level = level}); }

    /// What the observer has been told so far.
    std::pair<std::map<CategoryId, CountRecord>, std::map<SubscriberId, std::uint64_t>> books() {
        std::map<SubscriberId, std::uint64_t> calls;
        for (const CallCountRecord& count : stream_->read().call_counts) {
            calls[count.subscriber] += count.calls;
        }
        return {stream_->totals, calls};
    }

    PostResult post(const Sent& event, bool merged = false) {
        if (event.untyped) {
            return bus_.post("", category_names[event.category], event.value);
        }
        PostResult result{};
        with_payload(event, [&]<class T>(const Category<T>& category, T payload) {
            if (!event.key) {
                result = category.post(std::move(payload));
            } else if (!merged) {
                result = category.post_latest(*event.key, std::move(payload));
            } else if constexpr (!std::is_same_v<T, std::string_view>) {
                result = category.post_merged(*event.key, std::move(payload),
                                              [](T& pending, const T& next) { number(pending) += value_of(next); });
            }
        });
        return result;
    }

    void send(const Sent& event) {
        if (event.untyped) {
            bus_.publish("", category_names[event.category], event.value);
        } else {
            with_payload(event, [](const auto& category, auto payload) { category.send(std::move(payload)); });
        }
    }

    void post_after(int id, bool in_frames, int delay, const Sent& event) {
        with_payload(event, [&](const auto& category, auto payload) {
            timers_[id] = in_frames ? category.post_after(Frames{static_cast<std::uint64_t>(delay)}, std::move(payload))
                                    : category.post_after(Duration{delay}, std::move(payload));
        });
    }

    bool cancel(int id) { return timers_[id].cancel(); }

    void subscribe(int id, const std::string& pattern, bool typed, bool once, int owner, const Handler& handler) {
        const SubscribeOptions options{{static_cast<OwnerId>(owner)}, once};
        if (!typed) {
            subscriptions_[id] =
                bus_.subscribe(pattern, "any", [=](const Message& message) { handler(unpack(message)); }, options);
            return;
        }
        const int index = index_of(pattern);
        with_payload({index}, [&]<class T>(const Category<T>& category, T) {
            subscriptions_[id] =
                category.subscribe("typed", [=](const T& payload) { handler({index, value_of(payload)}); }, options);
        });
    }

    void unsubscribe(int id) { subscriptions_.erase(id); }
    std::size_t unsubscribe_owner(int owner) { return bus_.unsubscribe(static_cast<OwnerId>(owner)); }
    void subscribe_mailbox(int mailbox, const std::string& pattern) { bus_.subscribe(mailboxes_[mailbox], pattern); }
    void unsubscribe_mailbox(int mailbox, const std::string& pattern) {
        bus_.unsubscribe(mailboxes_[mailbox], pattern);
    }

    void read(int mailbox, int most, const Handler& handler) {
        for (const Message& message : mailboxes_[mailbox].get()) {
            handler(unpack(message));
            if (--most == 0) {
                break;
            }
        }
    }

    std::size_t clear(int index) {
        std::size_t count = 0;
        with_payload({index}, [&](const auto& category, auto) { count = category.clear(); });
        return count;
    }

    void set_cap(std::size_t cap) { bus_.set_max_per_frame(cap); }
    void set_budget(Duration budget) { bus_.set_time_budget(budget); }
    void set_priority(int category, Priority priority) { bus_.set_priority(category_names[category], priority); }
    void set_limit(int category, std::size_t limit, Overflow overflow) {
        bus_.set_limit(category_names[category], limit, overflow);
    }
    [[nodiscard]] std::size_t depth() const { return bus_.depth(); }
    DrainStats drain() { return bus_.drain(); }

    void disturb(int how) {
        if (how == 0) {
            bus_.shrink();
        } else if (how == 1) {
            probe_.emplace(bus_, ProbeOptions{.buffer_bytes = 20'000});
        } else {
            probe_.reset();
        }
    }

private:
    BusOptions options(std::size_t capacity) {
        BusOptions chosen{.capacity = capacity};
        chosen.on_error = [](const Error& error) { CHECK(error.kind == ErrorKind::full); };
        chosen.timer_clock = chosen.budget_clock = [this] { return now; };
        return chosen;
    }

    static Mailbox small_mailbox(Overflow overflow) {
        return Mailbox{"small", {ReferenceBus::mailbox_capacity, overflow}};
    }

    static int& number(int& payload) { return payload; }
    static int& number(Wide& payload) { return payload.value; }
    static int& number(std::unique_ptr<int>& payload) { return *payload; }
    static int value_of(std::string_view payload) { return std::stoi(std::string{payload}); }
    static int value_of(int payload) { return payload; }
    static int value_of(const Wide& payload) { return payload.value; }
    static int value_of(const std::unique_ptr<int>& payload) { return *payload; }

    static int index_of(std::string_view name) {
        return static_cast<int>(std::ranges::find(category_names, name) - category_names.begin());
    }

    static Sent unpack(const Message& message) {
        const int index = index_of(message.category());
        if (!message.args().empty()) {
            return {index, static_cast<int>(message.args()[0].as_int()), true};
        }
        return {index, index < 2    ? *message.payload<int>()
                       : index == 2 ? value_of(*message.payload<Wide>())
                       : index == 3 ? value_of(*message.payload<std::unique_ptr<int>>())
                                    : value_of(message.text())};
    }

    template <class Use> void with_payload(const Sent& event, Use use) {
        const std::string& name = category_names[event.category];
        if (event.category < 2) {
            use(bus_.category<int>(name), event.value);
        } else if (event.category == 2) {
            use(bus_.category<Wide>(name), Wide{event.value});
        } else if (event.category == 3) {
            use(bus_.category<std::unique_ptr<int>>(name), std::make_unique<int>(event.value));
        } else {
            const std::string text = std::to_string(event.value) + std::string(event.value % 1300, ' ');
            use(bus_.category<std::string_view>(name), std::string_view{text});
        }
    }

    Bus bus_;
    std::optional<Stream> stream_;
    std::optional<Probe> probe_;
    std::map<int, Subscription> subscriptions_;
    std::map<int, Timer> timers_;
    std::array<Mailbox, 2> mailboxes_{small_mailbox(Overflow::refuse), small_mailbox(Overflow::drop_oldest)};
};

template <class AnyBus> class Script {
public:
    explicit Script(unsigned seed)
        : random_{seed}, bus_{seed % 3 == 0 ? 12U : 5000U}, switched_off_{random_() & random_()} {}

    AnyBus& bus() { return bus_; }

    /// Returns the log of all frames so far.
    const std::vector<std::string>& play(int frames = 60) {
        for (int frame = 0; frame < frames; ++frame) {
            for (int actions = pick(4) == 0 ? pick(120) : pick(15); actions > 0; --actions) {
                guarded([&] { act(); });
            }
            guarded([&] {
                const DrainStats stats = bus_.drain();
                note("drain", stats.dispatched, stats.remaining, stats.unheard, raw(stats.stopped));
            });
        }
        return log_;
    }

private:
    int pick(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }

    template <class... Numbers> void note(std::string line, Numbers... numbers) {
        ((line += ' ' + std::to_string(numbers)), ...);
        log_.push_back(std::move(line));
    }

    template <class Work> void guarded(Work work) {
        try {
            work();
        } catch (const int thrower) {
            note("threw", thrower);
        }
    }

    void handle(int id, const Sent& event) {
        note("call", id, event.category, event.value, int{event.untyped}, bus_.depth());
        bus_.now += Duration{pick(4)};
        if (nesting_ < 3 && pick(4) == 0) {
            ++nesting_;
            guarded([&] { act(); });
            --nesting_;
        }
        if (pick(150) == 0) {
            throw id;
        }
    }

    std::string pattern() {
        const std::array<std::string, 3> wildcards{"*", "a.*", "a.y.*"};
        return pick(3) == 0 ? wildcards[pick(3)] : category_names[pick(5)];
    }

    void subscribe(bool typed, bool once) {
        const int id = ++last_subscription_;
        const std::string name = typed ? category_names[pick(5)] : pattern();
        bus_.subscribe(id, name, typed, once, pick(8), [this, id](const Sent& event) { handle(id, event); });
    }

    /// Each seed leaves out some features, so that the paths that only a plain bus takes are played too.
    void act() {
        Sent event{pick(5), pick(100'000)};
        const int action = pick(64);
        const int small = pick(4);
        if (action >= 24 || (switched_off_ >> action & 1U) != 0) {
            for (int copies = action == 63 ? 12 : 1; copies > 0; --copies, ++event.value) {
                note("post", raw(bus_.post(event)));
            }
            return;
        }
        switch (action) {
        case 0:
        case 1:
        case 2:
            event.key = pick(12);
            return note("keyed", raw(bus_.post(event, action == 0 && event.category != 4)));
        case 3:
            event.untyped = true;
            return small < 2 ? bus_.send(event) : note("untyped", raw(bus_.post(event)));
        case 4:
            return bus_.send(event);
        case 5:
        case 6:
            return bus_.post_after(++last_timer_, action == 5, small * (action == 5 ? 1 : 20), event);
        case 7:
            return note("cancel", int{bus_.cancel(last_timer_ - small)});
        case 8:
        case 9:
            return subscribe(true, false);
        case 10:
            return small == 0 ? subscribe(pick(2) == 0, true) : void();
        case 11:
            return small == 0 ? subscribe(false, false) : void();
        case 12:
        case 13:
            return bus_.unsubscribe(last_subscription_ - pick(12));
        case 14:
            return note("owner", bus_.unsubscribe_owner(pick(8)));
        case 15:
            return change_mailbox(small);
        case 16:
            return bus_.read(small % 2, 1 + pick(8),
                             [&](const Sent& mail) { note("mail", mail.category, mail.value); });
        case 17:
            return small == 0 ? note("clear", bus_.clear(event.category)) : void();
        case 18:
            return bus_.set_cap(static_cast<std::size_t>(pick(1 << (2 * small + 1))));
        case 19:
            return bus_.set_budget(Duration{small == 0 ? pick(30) : 0});
        case 20:
            return bus_.set_priority(event.category, static_cast<Priority>(small % 3));
        case 21:
            return bus_.set_limit(event.category, pick(2) == 0 ? 0 : static_cast<std::size_t>(pick(6)),
                                  static_cast<Overflow>(small % 2));
        default:
            return bus_.disturb(small);
        }
    }

    /// Only between deliveries: which of two overlapping patterns serves an event that is under way is not specified.
    void change_mailbox(int how) {
        if (nesting_ == 0) {
            how == 0 ? bus_.subscribe_mailbox(event_parity(), pattern())
                     : bus_.unsubscribe_mailbox(event_parity(), pattern());
        }
    }

    [[nodiscard]] int event_parity() const { return static_cast<int>(log_.size() % 2); }

    std::mt19937 random_;
    AnyBus bus_;
    std::mt19937::result_type switched_off_;
    std::vector<std::string> log_;
    int nesting_ = 0;
    int last_subscription_ = 0;
    int last_timer_ = 0;
};

} // namespace

TEST_CASE("the bus agrees with a plain reference model over every feature") {
    for (unsigned seed = 0; seed < 250; ++seed) {
        const std::vector<std::string> expected = Script<ReferenceBus>{seed}.play();
        const std::vector<std::string> actual = Script<RealBus>{seed}.play();
        const auto [wanted, got] = std::ranges::mismatch(expected, actual);
        INFO("seed ", seed, ", line ", wanted - expected.begin());
        REQUIRE((got == actual.end() ? "the end" : *got) == (wanted == expected.end() ? "the end" : *wanted));
    }
}

TEST_CASE("the counters level delivers and counts just as a trace does") {
    for (unsigned seed = 1000; seed < 1120; ++seed) {
        Script<RealBus> traced{seed};
        Script<RealBus> counted{seed};
        traced.play(5);
        counted.play(5);
        traced.bus().observe(Level::trace);
        counted.bus().observe(Level::counters);
        for (int stretch = 0; stretch < 12; ++stretch) {
            INFO("seed ", seed, ", stretch ", stretch);
            REQUIRE(traced.play(5) == counted.play(5));
            REQUIRE(traced.bus().books() == counted.bus().books());
        }
    }
}
