// A bus's one set of hooks. It writes each record once, however many observers there are, and shares the batches.
#pragma once

#include "debugger.hpp"
#include "scribe.hpp"

namespace evscope::detail {

class Tracer final : public Scribe {
public:
    Tracer(Controls& bus, std::string_view name) : bus_{&bus}, name_{name} {}

    /// These four are safe on any thread.
    void attach(const std::shared_ptr<Tap>& tap);
    void detach(Tap& tap);
    void poll();
    void note_commands() noexcept { attention_ = true; }

    bool drain_starting() override;
    std::optional<StopReason> objection(const Ticket& ticket, const EventView& event, Frames wait, std::size_t depth,
                                        bool again) override;
    void drain_ended(DrainRecord drain) override;
    void closing() override;

private:
    void flush() override;
    void publish(FrameId frame);
    [[nodiscard]] bool on_idle_bus_thread();
    /// Attaches, detaches and applies commands.
    void attend();
    void welcome(const std::vector<std::shared_ptr<Tap>>& arrivals);
    void apply_commands(Tap& tap);
    void update_level();
    void resume_after_gaps();

    std::mutex mutex_; ///< For `arrivals_`, and for `bus_` off the bus's thread.
    Controls* bus_;
    std::vector<std::shared_ptr<Tap>> arrivals_;
    std::atomic<bool> attention_{false};

    const std::string name_;
    std::vector<std::shared_ptr<Tap>> taps_;
    Debugger debugger_;
    ByteBuffer scratch_;
    Timestamp next_resume_{};
    bool attending_ = false;
};

} // namespace evscope::detail
