// Post and drain, and send, against EnTT and a hand-written queue.
#include "common.hpp"

#include <entt/signal/dispatcher.hpp>

namespace evscope::bench {
namespace {

constexpr int distinct_handlers = 16;
constexpr Payload event{1, 2, 3};

template <int Number> void connect(entt::dispatcher& dispatcher, entt::id_type queue) {
    dispatcher.sink<Payload>(queue).connect<&handler<Number>>();
}

template <int Category> struct Typed : Payload {};

template <int Number> void typed_handler(const Typed<Number % distinct_handlers>& typed) {
    handler<Number>(typed);
}

template <int Number> void connect_typed(entt::dispatcher& dispatcher) {
    dispatcher.sink<Typed<Number % distinct_handlers>>().template connect<&typed_handler<Number>>();
}

/// EnTT as it is mostly used, with a type for each category. Choosing the type at run time costs it a branch.
EVSCOPE_ALWAYS_INLINE void enqueue_typed(entt::dispatcher& dispatcher, std::uint32_t category) {
    static constexpr auto enqueuers = []<int... Types>(std::integer_sequence<int, Types...>) {
        return std::array{+[](entt::dispatcher& into) { into.enqueue(Typed<Types>{event}); }...};
    }(std::make_integer_sequence<int, distinct_handlers>{});
    enqueuers[category](dispatcher);
}

/// Every contender, with the same handlers on the same categories. `dispatcher` has a named queue for each category,
/// which spares EnTT that branch and lets it have any number of them.
struct Arena {
    Arena(std::size_t category_count, int handlers_each, std::size_t cap)
        : bus{{.max_per_frame = cap, .capacity = 2'000'000}}, by_hand{category_count}, table(category_count) {
        static constexpr auto connectors = []<int... Numbers>(std::integer_sequence<int, Numbers...>) {
            return std::array{&connect<Numbers>...};
        }(std::make_integer_sequence<int, handler_count>{});
        [&]<int... Numbers>(std::integer_sequence<int, Numbers...>) {
            ((Numbers < distinct_handlers * handlers_each ? connect_typed<Numbers>(typed) : void()), ...);
        }(std::make_integer_sequence<int, handler_count>{});
        for (std::uint32_t index = 0; index < category_count; ++index) {
            categories.push_back(bus.category<Payload>("category." + std::to_string(index)));
            for (int nth = 0; nth < handlers_each; ++nth) {
                const int number = static_cast<int>(index % distinct_handlers) + distinct_handlers * nth;
                subscribe(categories.back(), number);
                connectors[number](dispatcher, category_count == 1 ? entt::type_hash<Payload>::value() : index);
                by_hand.subscribe(index, handlers[number]);
                table[index].push_back(handlers[number]);
            }
        }
    }

    Bus bus;
    std::vector<Category<Payload>> categories;
    ByHand by_hand;
    entt::dispatcher dispatcher;
    entt::dispatcher typed;
    std::vector<std::vector<HandlerFunction*>> table;
    std::vector<std::pair<std::uint32_t, Payload>> array{frame_events};

    /// The floor's drain: a bare array and loop.
    void call_array(std::size_t count) {
        for (const auto& [category, payload] : std::span{array}.first(count)) {
            for (HandlerFunction* const call : table[category]) {
                call(payload);
            }
        }
    }
};

template <class Work> Round repeat(std::size_t times, Work work) {
    return [times, work]() mutable {
        for (std::size_t time = 0; time < times; ++time) {
            work();
        }
    };
}

template <class Post, class Drain> Round frames_of(std::size_t frames, std::size_t events, Post post, Drain drain) {
    return repeat(frames, [=] {
        for (std::size_t index = 0; index < events; ++index) {
            post(index);
        }
        drain();
    });
}

void one_category() {
    constexpr std::size_t frames = 10;
    Arena arena{1, 1, frame_events};
    const Category<Payload> category = arena.categories[0];
    compare("one category, one handler", frames * frame_events, frames * frame_events,
            frames_of(
                frames, frame_events, [&](std::size_t) { category.post(event); }, [&] { arena.bus.drain(); }),
            {{"EnTT",
              frames_of(
                  frames, frame_events, [&](std::size_t) { arena.dispatcher.enqueue(event); },
                  [&] { arena.dispatcher.update(); }),
              2},
             {"by hand", frames_of(
                             frames, frame_events, [&](std::size_t) { arena.by_hand.post(0, event); },
                             [&] { arena.by_hand.drain(frame_events); })},
             {"floor", frames_of(
                           frames, frame_events, [&](std::size_t index) { arena.array[index] = {0, event}; },
                           [&] { arena.call_array(frame_events); })}});
}

struct Mix {
    std::string name;
    std::size_t categories;
    std::size_t burst = 1;
    int handlers_each = 1;
    std::size_t events = frame_events;
    double against_entt = 0;
    double against_hand = 0;
};

void mixed(const Mix& mix) {
    const std::size_t frames = std::max<std::size_t>(2000 / mix.events, 1);
    Arena arena{mix.categories, mix.handlers_each, mix.events};
    Order order{mix.categories, mix.burst};
    const auto frame = [&](auto post, auto drain) {
        return repeat(frames, [&order, &mix, post, drain] {
            std::size_t index = 0;
            for (const std::uint32_t category : order.next(mix.events)) {
                post(category, index++);
            }
            drain();
        });
    };
    std::vector<Contender> peers{
        {"EnTT, named queues",
         frame([&](std::uint32_t category, std::size_t) { arena.dispatcher.enqueue_hint(category, event); },
               [&] { arena.dispatcher.update(); })},
        {"by hand",
         frame([&](std::uint32_t category, std::size_t) { arena.by_hand.post(category, event); },
               [&] { arena.by_hand.drain(mix.events); }),
         mix.against_hand},
        {"floor", frame([&](std::uint32_t category, std::size_t index) { arena.array[index] = {category, event}; },
                        [&] { arena.call_array(mix.events); })}};
    if (mix.categories == distinct_handlers) {
        peers.insert(peers.begin(),
                     {"EnTT, a type each",
                      frame([&](std::uint32_t category, std::size_t) { enqueue_typed(arena.typed, category); },
                            [&] { arena.typed.update(); }),
                      mix.against_entt});
    }
    compare(mix.name, static_cast<double>(frames * mix.events), frames * mix.events * mix.handlers_each,
            frame([&](std::uint32_t category, std::size_t) { arena.categories[category].post(event); },
                  [&] { arena.bus.drain(); }),
            peers);
}

void backlog() {
    constexpr std::size_t frames = 10;
    Arena arena{1, 1, frame_events};
    const Category<Payload> category = arena.categories[0];
    for (int i = 0; i < 1'000'000; ++i) {
        category.post(event);
        arena.by_hand.post(0, event);
    }
    compare("a backlog of a million, 1,000 a drain", frames * frame_events, frames * frame_events,
            frames_of(
                frames, frame_events, [&](std::size_t) { category.post(event); }, [&] { arena.bus.drain(); }),
            {{"by hand",
              frames_of(
                  frames, frame_events, [&](std::size_t) { arena.by_hand.post(0, event); },
                  [&] { arena.by_hand.drain(frame_events); }),
              2.5}});
}

void send(int handlers_each, double target) {
    constexpr std::size_t sends = 5000;
    Arena arena{1, handlers_each, 1};
    const Category<Payload> category = arena.categories[0];
    arena.array[0] = {0, event};
    compare("`send`, " + std::to_string(handlers_each) + (handlers_each == 1 ? " handler" : " handlers"), sends,
            sends * handlers_each, repeat(sends, [&] { category.send(event); }),
            {{"EnTT `trigger`", repeat(sends, [&] { arena.dispatcher.trigger(Payload{event}); }), target},
             {"floor", repeat(sends, [&] { arena.call_array(1); })}});
}

void entt_text_handler(const std::string& text) {
    text_handler(text);
}

void text() {
    const std::string line(40, 't');
    Bus bus{{.max_per_frame = frame_events}};
    const auto lines = bus.category<std::string_view>("lines");
    const Subscription subscription = lines.subscribe("text", [](std::string_view each) { text_handler(each); });
    entt::dispatcher dispatcher;
    dispatcher.sink<std::string>().connect<&entt_text_handler>();
    compare("40 bytes of text", frame_events, frame_events,
            frames_of(
                1, frame_events, [&](std::size_t) { lines.post(line); }, [&] { bus.drain(); }),
            {{"EnTT with `std::string`",
              frames_of(
                  1, frame_events, [&](std::size_t) { dispatcher.enqueue<std::string>(line); },
                  [&] { dispatcher.update(); }),
              3.5}});
}

template <std::size_t Bytes> struct Sized {
    Payload head;
    std::array<char, Bytes - sizeof(Payload)> rest;
};

template <std::size_t Bytes> void sized_handler(const Sized<Bytes>& sized) {
    handler<0>(sized.head);
}

template <std::size_t Bytes> void payload_size() {
    const Sized<Bytes> sized{event, {}};
    Bus bus{{.max_per_frame = frame_events}};
    const auto category = bus.category<Sized<Bytes>>("sized");
    const Subscription subscription =
        category.subscribe("sized", [](const Sized<Bytes>& each) { sized_handler(each); });
    entt::dispatcher dispatcher;
    dispatcher.sink<Sized<Bytes>>().template connect<&sized_handler<Bytes>>();
    compare(
        "a payload of " + std::to_string(Bytes) + " bytes", frame_events, frame_events,
        frames_of(
            1, frame_events, [&](std::size_t) { category.post(sized); }, [&] { bus.drain(); }),
        {{"EnTT",
          frames_of(1, frame_events, [&](std::size_t) { dispatcher.enqueue(sized); }, [&] { dispatcher.update(); })}});
}

} // namespace

void run_queue_rows() {
    one_category();
    mixed({.name = "16 categories in random order", .categories = 16, .against_entt = 1.15, .against_hand = 2});
    mixed({.name = "16 categories in bursts of 16", .categories = 16, .burst = 16, .against_entt = 2.5});
    mixed({.name = "16 in random order, 8 handlers each", .categories = 16, .handlers_each = 8, .against_entt = 1.5});
    mixed({.name = "1,024 categories, 20 events a frame", .categories = 1024, .events = 20, .against_hand = 2});
    backlog();
    send(1, 2);
    send(8, 1.5);
    text();
}

void run_size_rows() {
    payload_size<64>();
    payload_size<256>();
    payload_size<2048>();
    mixed({.name = "3 categories, 5 events a frame", .categories = 3, .events = 5});
    mixed(
        {.name = "100 categories in bursts of 5, 3 handlers each", .categories = 100, .burst = 5, .handlers_each = 3});
    mixed({.name = "10,000 categories", .categories = 10'000});
}

} // namespace evscope::bench
