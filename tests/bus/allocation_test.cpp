// A program of its own, since it replaces the global allocator to count.
#include "fixture.hpp"

#include <cstdlib>
#include <thread>

using namespace evscope;

namespace {

std::atomic<std::size_t> allocations{0};
std::atomic<std::size_t> frees{0};

/// Over-allocates and keeps the true address just before the block, since aligned allocation is not portable.
void* allocate(std::size_t size, std::align_val_t alignment = std::align_val_t{alignof(std::max_align_t)}) {
    ++allocations;
    const auto align = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
    char* const whole = static_cast<char*>(std::malloc(size + 2 * align));
    char* const block = whole + 2 * align - reinterpret_cast<std::uintptr_t>(whole) % align;
    std::memcpy(block - sizeof whole, &whole, sizeof whole);
    return block;
}

EVSCOPE_NOINLINE void release(void* block) noexcept {
    if (block != nullptr) {
        ++frees;
        void* whole = nullptr;
        std::memcpy(&whole, static_cast<char*>(block) - sizeof whole, sizeof whole);
        std::free(whole);
    }
}

std::size_t live_blocks() {
    return allocations - frees;
}

} // namespace

// clang-format off
void* operator new(std::size_t size) { return allocate(size); }
void* operator new[](std::size_t size) { return allocate(size); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return allocate(size); }
void* operator new(std::size_t size, std::align_val_t alignment) { return allocate(size, alignment); }
void operator delete(void* block) noexcept { release(block); }
void operator delete[](void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { release(block); }
void operator delete[](void* block, std::size_t /*size*/) noexcept { release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { release(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept { release(block); }
// clang-format on

TEST_CASE("once warm a frame of posts and sends and mail and a drain allocates nothing") {
    Bus bus{{.max_per_frame = 100'000}};
    const auto numbers = bus.category<int>("numbers", {.priority = Priority::high});
    const auto lines = bus.category<std::string_view>("lines");
    const auto shared = bus.category<std::shared_ptr<int>>("shared", {.limit = 10'000});
    const auto pointer = std::make_shared<int>();
    std::size_t calls = 0;
    const Subscription all[] = {numbers.subscribe("a", [&] { ++calls; }), numbers.subscribe("b", [&] { ++calls; }),
                                bus.subscribe("shared", "c", [&](const Message&) { ++calls; })};
    Mailbox mailbox;
    bus.subscribe(mailbox, "lines");
    Producer producer{bus};
    const auto frame = [&] {
        for (int i = 0; i < 5000; ++i) {
            numbers.post(i);
            numbers.send(i);
            numbers.post_latest(i % 100, i);
            producer.post(numbers, i);
            lines.post("forty bytes of text, or thereabouts, here");
            shared.post(pointer);
            bus.publish("untyped", "lines", i, "argument");
        }
        producer.flush();
        bus.drain();
        for (const Message& message : mailbox.get()) {
            calls += message.text().empty() ? 0 : 1;
        }
    };
    frame();
    frame();
    const std::size_t before = allocations;
    calls = 0;
    frame();
    CHECK(allocations - before == 0);
    CHECK(calls == 2 * (3 * 5000 + 100) + 5000 + 10'000);
}

TEST_CASE("shrink gives back a burst's memory and threads leave nothing behind") {
    Bus bus{{.max_per_frame = 1'000'000}};
    const auto numbers = bus.category<int>("numbers");
    const std::size_t before = live_blocks();
    for (int i = 0; i < 200'000; ++i) {
        i % 10 == 0 ? numbers.post_latest(i, i) : numbers.post(i);
    }
    for (int i = 0; i < 200; ++i) {
        std::thread{[&] { numbers.post(i); }}.join();
    }
    bus.drain();
    bus.shrink();
    // A runtime may keep a few blocks for its first thread.
    CHECK(live_blocks() - before <= 4);
}

TEST_CASE("a held queue that drops its oldest or cancels its timers does not grow") {
    Bus bus{{.max_per_frame = 0, .on_error = [](const Error&) {}}};
    const auto spam = bus.category<int>("spam", {.limit = 10, .overflow = Overflow::drop_oldest});
    bus.category("stuck").post();
    const std::size_t before = live_blocks();
    for (int i = 0; i < 300'000; ++i) {
        spam.post(i);
        spam.post_after(Frames{1'000'000}, i).cancel();
        if (i % 3 == 0) {
            bus.drain();
        }
    }
    CHECK(live_blocks() - before < 30);
    CHECK(bus.depth() == 11);
}
