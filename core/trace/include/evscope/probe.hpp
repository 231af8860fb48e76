// One observer's connection to a bus: batches of records come out, and commands go in.
#pragma once

#include <evscope/batch.hpp>
#include <evscope/commands.hpp>

#include <functional>

namespace evscope {

class Bus;
class ForeignBus;

namespace detail {
class Tracer;
class Tap;
} // namespace detail

/// Something to observe: an evscope bus, or a game's own. It may be made on and copied to any thread, and
/// may outlive the bus. Until a probe is attached, it costs the bus one call a drain.
class Source {
public:
    Source(Bus& bus);
    Source(ForeignBus& bus);

    [[nodiscard]] const std::string& name() const noexcept { return name_; }

private:
    friend class Probe;
    std::shared_ptr<detail::Tracer> tracer_;
    std::string name_;
};

struct ProbeOptions {
    Level level = Level::trace;
    /// When batches not yet taken fill this much, further events are left out as a gap.
    std::size_t buffer_bytes = std::size_t{256} << 20U;
    bool read_only = false;
    /// Called on the bus's thread when a batch becomes ready and none was. It must not block or call the bus.
    std::function<void()> on_ready;
};

/// Every member is safe on any thread. Made on the bus's thread outside a handler, a probe attaches at once, and
/// otherwise at the next drain. Its first batch has `source`, all names and the backlog. When it is closed, its
/// holds, breakpoints and mutes are lifted. With EVSCOPE_INSTRUMENT off it yields nothing.
class Probe final : public CommandSink {
public:
    explicit Probe(const Source& source, ProbeOptions options = {});
    Probe(const Probe&) = delete;
    Probe& operator=(const Probe&) = delete;
    ~Probe() override;

    /// The oldest batch not yet taken, or null.
    [[nodiscard]] BatchPtr take();

    /// Queues a command for the start of the next drain, or the next `poll`. Past 65,536 waiting, it is rejected.
    void submit(Command command) override;

    /// Applies waiting commands and makes the unfinished frame's records ready, so that a game that is not draining
    /// still answers. Does nothing on another thread than the bus's, or inside a handler.
    void poll();

    /// Detaches. What is ready can still be taken, and ends with a batch marked `last`; on the bus's thread that
    /// includes the unfinished frame. `on_ready` is not called once this returns.
    void close();

private:
    std::shared_ptr<detail::Tracer> tracer_;
    std::shared_ptr<detail::Tap> tap_;
};

} // namespace evscope
