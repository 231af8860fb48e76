// One connection to a game's server. Everything here runs on the server's thread.
#pragma once

#include "sockets.hpp"

#include <evscope/probe.hpp>

namespace evscope::net {

class Session;

/// What a session needs of its server.
class Host {
public:
    virtual ~Host() = default;
    [[nodiscard]] virtual std::string_view token() const = 0;
    /// Throws the reason if the debugger cannot be served.
    virtual std::shared_ptr<Probe> attach(const Greeting& greeting, std::function<void()> on_ready) = 0;
    virtual void forget(const Session& session, const Probe* probe) = 0;
};

class Session : public std::enable_shared_from_this<Session> {
public:
    Session(Host& host, Tcp::socket socket);

    void start();
    /// The game is leaving, and its probes are closed: sends what is left, then ends.
    void finish();
    /// Ends at once.
    void close();

    [[nodiscard]] bool is_stranger() const noexcept { return !role_; }
    [[nodiscard]] bool is_lifeline() const noexcept { return role_ == Role::lifeline; }

private:
    void admit();
    void read();
    void submit_commands();
    void send();
    void end_with(std::string refusal);

    Host& host_;
    Tcp::socket socket_;
    asio::steady_timer patience_;
    std::array<char, Greeting::bytes> greeting_{};
    std::optional<Role> role_;
    std::shared_ptr<Probe> probe_;
    std::optional<wire::Encoder> encoder_;
    std::optional<wire::Decoder> decoder_;
    std::optional<wire::End> end_; ///< Set once nothing but this is left to send.
    std::size_t unanswered_bytes_ = 0;
    bool sending_ = false;
    bool end_sent_ = false;
    bool finishing_ = false;
};

} // namespace evscope::net
