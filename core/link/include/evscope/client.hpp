// The debugger's end of the link: a Probe for a bus in another process.
#pragma once

#include <evscope/batch.hpp>
#include <evscope/commands.hpp>
#include <evscope/games.hpp>

#include <functional>

namespace evscope {

enum class LinkState : std::uint8_t {
    connecting,
    attached, ///< Batches come from the game's next drain on.
    quit,     ///< The game closed its server or its bus.
    lost,     ///< The link broke with no goodbye: the game crashed or was killed.
    failed,   ///< It could not connect, was refused, or was sent what it cannot read.
};

constexpr std::string_view to_string(LinkState state) noexcept {
    constexpr std::string_view names[] = {"connecting", "attached", "quit", "lost", "failed"};
    return names[raw(state)];
}

struct ClientOptions {
    Level level = Level::trace;
    /// When batches not yet taken fill this much, the client stops reading, and the game will in time send a gap.
    std::size_t buffer_bytes = std::size_t{128} << 20U;
    /// Called on the client's thread when a batch becomes ready and none was, and when the state changes.
    std::function<void()> on_ready;
};

/// Connects, reads and decodes on a thread of its own. Every member is safe on any thread, and none waits for the game.
class Client final : public CommandSink {
public:
    explicit Client(const Endpoint& endpoint, ClientOptions options = {});
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    /// Detaches, which lifts this debugger's holds, breakpoints and mutes.
    ~Client() override;

    /// The oldest batch not yet taken, or null. Batches outlast the link: read `state()` first, then take until null.
    [[nodiscard]] BatchPtr take();
    /// As `take`, but waits up to `patience` for a batch or the end of the link.
    [[nodiscard]] BatchPtr take(Duration patience);

    /// May be called while connecting. A command that fails comes back as a notice.
    void submit(Command command) override;

    [[nodiscard]] LinkState state() const;
    /// Whether the state is final.
    [[nodiscard]] bool ended() const { return state() > LinkState::attached; }
    /// For `lost` and `failed`, what happened.
    [[nodiscard]] std::string error() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace evscope
