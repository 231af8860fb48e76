#include "listing.hpp"
#include "session.hpp"
#include "system/failures.hpp"

#include <list>

namespace evscope {
namespace {

using net::Tcp;

constexpr std::size_t max_debuggers = 16;
/// Past this many connections, the oldest that has not shown the token makes way.
constexpr std::size_t max_connections = 4 * max_debuggers;
constexpr std::chrono::milliseconds farewell_patience{500};
constexpr std::chrono::milliseconds accept_retry{25};

/// Everything that needs Asio, whose constructors can fail.
struct Network {
    asio::io_context io{1};
    Tcp::acceptor acceptor{io};
    Tcp protocol = Tcp::v4();
    asio::steady_timer timer{io};
    std::list<std::shared_ptr<net::Session>> sessions;
    bool leaving = false;
};

} // namespace

struct Server::State final : net::Host {
    explicit State(ServerOptions wanted) : options{std::move(wanted)}, failures{options.on_error} {}

    void listen() {
        const Tcp::endpoint wanted{asio::ip::make_address(options.address), options.port};
        network.emplace().protocol = wanted.protocol();
        Tcp::acceptor& acceptor = network->acceptor;
        net::open_private(acceptor, wanted.protocol());
#ifndef _WIN32 // There the option would let another program take the port over.
        acceptor.set_option(Tcp::acceptor::reuse_address{options.port != 0});
#endif
        acceptor.bind(wanted);
        acceptor.listen();
        acceptor.non_blocking(true);

        const std::string loopback = wanted.address().is_v6() ? "::1" : "127.0.0.1";
        game = {.name = options.name.empty() ? sys::program_name() : options.name,
                .process = sys::process_id(),
                .started = std::chrono::system_clock::now(),
                .read_only = options.read_only,
                .endpoint = {.host = wanted.address().is_unspecified() ? loopback : options.address,
                             .port = acceptor.local_endpoint().port(),
                             .token = sys::random_hex(net::token_digits / 2)}};
        accept();
        thread = sys::start_thread([this] { run(); });
    }

    void run() {
        // After a failure, such as running out of memory, every debugger is dropped and new ones are still served.
        while (!failures.check(sys::attempt("the server dropped its debuggers", [this] { network->io.run(); }))) {
            for_each_session(&net::Session::close);
        }
        for_each_session(&net::Session::close);
    }

    void accept() {
        net::accept_private(network->acceptor, network->protocol, [this](std::error_code error, Tcp::socket socket) {
            if (network->leaving) {
                return;
            }
            if (!error) {
                accept();
                return welcome(std::move(socket));
            }
            // No one is there, or descriptors have run out: trying again at once would spin.
            network->timer.expires_after(accept_retry);
            network->timer.async_wait([this](std::error_code cancelled) {
                if (!cancelled) {
                    accept();
                }
            });
        });
    }

    void welcome(Tcp::socket socket) {
        auto& sessions = network->sessions;
        if (sessions.size() >= max_connections) {
            const auto stranger = std::ranges::find_if(sessions, &net::Session::is_stranger);
            if (stranger == sessions.end()) {
                return;
            }
            (*stranger)->close();
        }
        sessions.emplace_back(std::make_shared<net::Session>(*this, std::move(socket)))->start();
    }

    void for_each_session(void (net::Session::*action)()) {
        for (const auto& session : std::list{network->sessions}) {
            (*session.*action)();
        }
    }

    void leave() {
        network->leaving = true;
        std::error_code ignored;
        network->acceptor.close(ignored);
        network->timer.expires_after(farewell_patience);
        network->timer.async_wait([this](std::error_code) { network->io.stop(); });
        for_each_session(&net::Session::finish);
        stop_if_done();
    }

    void stop_if_done() {
        if (network->leaving && network->sessions.empty()) {
            network->io.stop();
        }
    }

    [[nodiscard]] std::string_view token() const override { return game.endpoint.token; }

    std::shared_ptr<Probe> attach(const net::Greeting& greeting, std::function<void()> on_ready) override {
        const std::lock_guard lock{mutex};
        if (greeting.bus >= sources.size()) {
            throw std::runtime_error{"it has no bus " + std::to_string(greeting.bus)};
        }
        if (probes.size() >= max_debuggers) {
            throw std::runtime_error{"it already has " + std::to_string(max_debuggers) + " debuggers"};
        }
        return probes.emplace_back(std::make_shared<Probe>(
            sources[greeting.bus], ProbeOptions{.level = std::min(options.level, greeting.level),
                                                .buffer_bytes = options.buffer_bytes,
                                                .read_only = options.read_only,
                                                .on_ready = std::move(on_ready)}));
    }

    void forget(const net::Session& session, const Probe* probe) override {
        {
            const std::lock_guard lock{mutex};
            std::erase_if(probes, [&](const auto& known) { return known.get() == probe; });
        }
        network->sessions.remove_if([&](const auto& known) { return known.get() == &session; });
        stop_if_done();
    }

    ServerOptions options;
    sys::Failures failures;
    RunningGame game;
    std::optional<Network> network;
    std::vector<std::unique_ptr<sys::HeldFile>> listings;

    std::mutex mutex; ///< For the two lists below.
    std::vector<Source> sources;
    std::vector<std::shared_ptr<Probe>> probes;

    std::thread thread;
};

Server::Server(const Source& source, ServerOptions options) : state_{std::make_unique<State>(std::move(options))} {
    const std::string where = state_->options.address + " port " + std::to_string(state_->options.port);
    if (!state_->failures.check(sys::attempt("cannot listen on " + where, [this] { state_->listen(); }))) {
        state_->network.reset();
    }
    add(source);
}

Server::~Server() {
    if (!state_->network) {
        return;
    }
    state_->listings.clear();
    std::unique_lock lock{state_->mutex};
    const std::vector<std::shared_ptr<Probe>> probes = state_->probes;
    lock.unlock();
    // Closed here, on the bus's thread, they include the unfinished frame.
    for (const auto& probe : probes) {
        probe->close();
    }
    asio::post(state_->network->io, [this] { state_->leave(); });
    state_->thread.join();
}

void Server::add(const Source& source) {
    if (!state_->network) {
        return;
    }
    RunningGame game = state_->game;
    game.bus = source.name();
    {
        const std::lock_guard lock{state_->mutex};
        game.endpoint.bus = static_cast<std::uint32_t>(state_->sources.size());
        state_->sources.push_back(source);
    }
    state_->failures.check(sys::attempt("debuggers will not find this game; set EVSCOPE_GAMES_DIR",
                                        [&] { state_->listings.push_back(net::list_game(game)); }));
}

std::optional<Endpoint> Server::endpoint() const {
    return state_->network ? std::optional{state_->game.endpoint} : std::nullopt;
}

std::size_t Server::debuggers() const {
    const std::lock_guard lock{state_->mutex};
    return state_->probes.size();
}

std::string Server::error() const {
    return state_->failures.last();
}

} // namespace evscope
