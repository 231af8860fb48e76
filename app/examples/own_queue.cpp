// A game that keeps its own std::deque and cap. The lines marked "evscope" are all that observing it takes.
// It runs for ten seconds, in which evscope-editor can attach and move the cap, and records to the file it is given.
#include <evscope/foreign_bus.hpp>
#include <evscope/link.hpp>

#include <cstdio>
#include <deque>
#include <thread>

namespace {

struct Hit {
    int target;
};
EVSCOPE_FIELDS(Hit, target); // evscope

struct Game {
    std::size_t MAX_PER_FRAME = 20;
    std::deque<Hit> queue;
    int handled = 0;
    evscope::ForeignBus mirror{{.name = "own queue", .max_per_frame = &MAX_PER_FRAME}}; // evscope
    evscope::CategoryId hits = mirror.category<Hit>("combat.hit");                      // evscope

    void post(Hit hit) {
        queue.push_back(hit);
        mirror.posted(hits, hit); // evscope
    }

    void drain() {
        const auto frame = mirror.drain(); // evscope
        for (std::size_t count = 0; count < MAX_PER_FRAME && !queue.empty(); ++count) {
            const auto delivery = mirror.dispatch(hits); // evscope
            ++handled;
            queue.pop_front();
        }
    }
};

} // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::puts("Usage: evscope-example-own-queue CAPTURE.evs");
        return 2;
    }
    Game game;
    const evscope::Server server{game.mirror};              // evscope
    const evscope::Recorder recorder{game.mirror, argv[1]}; // evscope

    constexpr int frames_per_second = 60;
    for (int frame = 0; frame < 10 * frames_per_second; ++frame) {
        const bool explosion = frame % frames_per_second == 0;
        for (int target = 0; target < (explosion ? 200 : 5); ++target) {
            game.post({target});
        }
        game.drain();
        std::this_thread::sleep_for(std::chrono::microseconds{1'000'000 / frames_per_second});
    }
    std::printf("%d hits handled\n", game.handled);
}
