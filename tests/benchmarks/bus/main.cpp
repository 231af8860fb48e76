// Runs the groups named on the command line, or all but the soak.
#include "common.hpp"

#include <sys/resource.h>

using namespace evscope;
using namespace evscope::bench;

namespace {

/// 100 million events through every feature, in tenths, to show that memory and cost stay flat.
void soak() {
    constexpr std::size_t frames = 10'000;
    Bus bus{{.max_per_frame = frame_events + frame_events / 10}};
    const auto plain = bus.category<Payload>("soak.plain");
    const auto urgent = bus.category<Payload>("urgent", {.priority = Priority::high, .limit = frame_events});
    const auto owned = bus.category<std::string>("soak.owned");
    Mailbox mailbox;
    bus.subscribe(mailbox, "soak.*");
    std::uint64_t key = 0;
    const auto frame = [&] {
        const Subscription brief = plain.subscribe("brief", handlers[0], {.owner = {key, "entity"}});
        for (std::size_t index = 0; index < frame_events; index += 5) {
            plain.post({});
            urgent.post({});
            plain.post_latest(++key, {});
            plain.post_after(Frames{key % 100}, {});
            owned.post("a text that is too long to be stored in place");
        }
        bus.drain();
        for (const Message& message : mailbox.get()) {
            text_handler(message.category());
        }
    };
    for (int tenth = 1; tenth <= 10; ++tenth) {
        const double time = nanoseconds_of([&] {
            for (std::size_t count = 0; count < frames; ++count) {
                frame();
            }
        });
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        row(std::to_string(tenth * 10) + " million events, peak memory " + std::to_string(usage.ru_maxrss) + " KiB",
            time / (frames * frame_events), "ns/event");
    }
}

} // namespace

int main(int argc, char** argv) {
    const std::vector<std::string_view> asked(argv + 1, argv + argc);
    const auto wanted = [&](std::string_view group) { return asked.empty() || std::ranges::count(asked, group) != 0; };
    if (wanted("queue") || wanted("features") || wanted("threads")) {
        table_heading("The bus against its peers");
    }
    for (const auto& [group, run] :
         {std::pair{"queue", &run_queue_rows}, {"features", &run_feature_rows}, {"threads", &run_thread_rows}}) {
        if (wanted(group)) {
            run();
        }
    }
    if (wanted("sizes")) {
        table_heading("Other sizes");
        run_size_rows();
    }
    if (wanted("extras")) {
        heading("Features with no peer, and the worst frames");
        run_extra_rows();
    }
    if (wanted("observed")) {
        heading("The cost of being observed");
        run_observed_rows();
    }
    if (!asked.empty() && wanted("soak")) {
        soak();
    }
}
