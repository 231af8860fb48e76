// A worker posts while the bus's thread drains, against moodycamel's queue.
#include "common.hpp"

#include <concurrentqueue.h>

#include <thread>

namespace evscope::bench {
namespace {

constexpr std::size_t events = 200'000;
constexpr std::size_t batch = 256;
constexpr Payload event{1, 2, 3};

/// The consumer looks in every so often, as a game's frame does, and not in a tight loop.
template <class Produce, class Consume> Round across_threads(Produce produce, Consume consume) {
    return [=] {
        std::thread worker{produce};
        for (std::size_t handled = 0; handled < events; handled += consume()) {
            const auto next_look = std::chrono::steady_clock::now() + std::chrono::microseconds{20};
            while (std::chrono::steady_clock::now() < next_look) {
            }
        }
        worker.join();
    };
}

/// Posts take turns between the categories.
template <std::size_t Categories> void thread_rows() {
    Bus bus{{.max_per_frame = events}};
    std::array<Category<Payload>, Categories> categories;
    for (std::size_t index = 0; index < Categories; ++index) {
        categories[index] = bus.category<Payload>("jobs." + std::to_string(index));
        subscribe(categories[index], 0);
    }
    const std::string mix = Categories > 1 ? ", " + std::to_string(Categories) + " categories in turn" : "";
    const double targeted = Categories > 1 ? 0 : 1;
    const auto drain = [&] { return bus.drain().dispatched; };
    moodycamel::ConcurrentQueue<Payload> queue;
    moodycamel::ProducerToken producer_token{queue};
    moodycamel::ConsumerToken consumer_token{queue};

    const auto post_each = [&] {
        for (std::size_t index = 0; index < events; ++index) {
            categories[index % Categories].post(event);
        }
    };
    const auto enqueue_each = [&] {
        for (std::size_t index = 0; index < events; ++index) {
            queue.enqueue(event);
        }
    };
    const auto dequeue_each = [&] {
        std::size_t count = 0;
        for (Payload payload{}; queue.try_dequeue(payload); ++count) {
            handlers[0](payload);
        }
        return count;
    };
    compare("`post` from a worker thread" + mix, events, events, across_threads(post_each, drain),
            {{"moodycamel", across_threads(enqueue_each, dequeue_each), 1.5 * targeted}}, 21);

    const auto post_batches = [&] {
        Producer producer{bus, batch};
        for (std::size_t index = 0; index < events; ++index) {
            producer.post(categories[index % Categories], event);
        }
    };
    const auto enqueue_batches = [&] {
        std::array<Payload, batch> payloads{};
        for (std::size_t done = 0; done < events; done += batch) {
            payloads.fill(event);
            queue.enqueue_bulk(producer_token, payloads.begin(), std::min(batch, events - done));
        }
    };
    const auto dequeue_batches = [&] {
        std::array<Payload, batch> payloads{};
        std::size_t total = 0;
        while (const std::size_t count = queue.try_dequeue_bulk(consumer_token, payloads.begin(), batch)) {
            std::ranges::for_each(std::span{payloads}.first(count), handlers[0]);
            total += count;
        }
        return total;
    };
    compare("batching `Producer`" + mix, events, events, across_threads(post_batches, drain),
            {{"moodycamel with tokens and bulk", across_threads(enqueue_batches, dequeue_batches), targeted}}, 21);
}

} // namespace

void run_thread_rows() {
    thread_rows<1>();
    thread_rows<4>();
}

} // namespace evscope::bench
