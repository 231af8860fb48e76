#include <evscope/client.hpp>

#include "sockets.hpp"
#include "system/failures.hpp"
#include "system/system.hpp"

#include <evscope/capture.hpp>

#include <condition_variable>
#include <deque>

namespace evscope {
namespace {

using net::Tcp;

/// What the client's thread shares with its callers.
class Inbox {
public:
    explicit Inbox(const ClientOptions& options) : max_bytes_{options.buffer_bytes}, on_ready_{options.on_ready} {}

    /// Returns whether there is room for more. If not, a later `take` says when to go on.
    bool put(BatchPtr batch, std::size_t bytes) {
        std::unique_lock lock{mutex_};
        batches_.push_back({std::move(batch), bytes});
        bytes_ += bytes;
        const bool has_room = bytes_ < max_bytes_;
        paused_ = !has_room;
        if (batches_.size() == 1) {
            wake(lock);
        }
        return has_room;
    }

    BatchPtr take(Duration patience, bool& resume) {
        std::unique_lock lock{mutex_};
        if (patience > Duration::zero()) {
            changed_.wait_for(lock, patience, [this] { return !batches_.empty() || state_ > LinkState::attached; });
        }
        if (batches_.empty()) {
            return nullptr;
        }
        Held held = std::move(batches_.front());
        batches_.pop_front();
        bytes_ -= held.bytes;
        resume = paused_ && bytes_ <= max_bytes_ / 2;
        paused_ = paused_ && !resume;
        return std::move(held.batch);
    }

    /// The first final state stays.
    void set_state(LinkState state, std::string error = {}) {
        std::unique_lock lock{mutex_};
        if (state_ <= LinkState::attached && state_ != state) {
            state_ = state;
            error_ = std::move(error);
            wake(lock);
        }
    }

    [[nodiscard]] std::pair<LinkState, std::string> status() const {
        const std::lock_guard lock{mutex_};
        return {state_, error_};
    }

private:
    struct Held {
        BatchPtr batch;
        std::size_t bytes;
    };

    void wake(std::unique_lock<std::mutex>& lock) {
        lock.unlock();
        changed_.notify_all();
        if (on_ready_) {
            on_ready_();
        }
    }

    std::size_t max_bytes_;
    std::function<void()> on_ready_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Held> batches_;
    std::size_t bytes_ = 0;
    bool paused_ = false;
    LinkState state_ = LinkState::connecting;
    std::string error_;
};

/// Everything here runs on the client's thread, and fails by throwing out of `io.run()`.
class Connection {
public:
    Connection(const Endpoint& endpoint, Level level, Inbox& inbox)
        : inbox_{inbox}, greeting_{.token = endpoint.token, .bus = endpoint.bus, .level = level} {
        std::error_code error;
        address_ = {asio::ip::make_address(endpoint.host, error), endpoint.port};
        if (error) {
            throw std::runtime_error{"the host must be a numeric address"};
        }
        if (endpoint.token.size() > net::token_digits) {
            throw std::runtime_error{"the token is too long"};
        }
        connect(lifeline_, net::Role::lifeline, [this] {
            connect(records_, net::Role::records, [this] {
                sending_ = false;
                send();
                read();
            });
        });
    }

    void submit(Command command) {
        waiting_.push_back(std::move(command));
        send();
    }

    /// Hands on what has arrived, then reads more if there is room.
    void deliver() {
        if (decoder_.read_header()) {
            answered_ = true;
            inbox_.set_state(LinkState::attached);
        }
        while (std::optional<wire::Message> message = decoder_.next()) {
            if (const auto* end = std::get_if<wire::End>(&*message)) {
                if (!end->refusal.empty()) {
                    throw std::runtime_error{end->refusal};
                }
                return finish(LinkState::quit);
            }
            const std::size_t bytes = sizeof(Batch) + decoder_.last_cost();
            if (!inbox_.put(std::make_shared<const Batch>(std::get<Batch>(std::move(*message))), bytes)) {
                return;
            }
        }
        read();
    }

    void hang_up() {
        net::hang_up(records_);
        net::hang_up(lifeline_);
    }

    asio::io_context io{1};

private:
    template <class Done> void connect(Tcp::socket& socket, net::Role role, Done done) {
        net::open_private(socket, address_.protocol());
        socket.async_connect(address_, [this, &socket, role, done](std::error_code error) {
            if (error) {
                throw std::system_error{error};
            }
            net::tune(socket);
            greeting_.role = role;
            asio::write(socket, asio::buffer(greeting_.encode())); // A new socket has room for so little.
            done();
        });
    }

    void send() {
        if (sending_ || waiting_.empty()) {
            return;
        }
        for (Command& command : waiting_) {
            encoder_.write(std::move(command));
        }
        waiting_.clear();
        encoder_.flush();
        sending_ = true;
        asio::async_write(records_, asio::buffer(encoder_.output().view()), [this](std::error_code error, std::size_t) {
            if (!error) { // Reading finds out what a failure means.
                sending_ = false;
                encoder_.output().clear();
                send();
            }
        });
    }

    void read() {
        const auto into = asio::buffer(decoder_.input().reserve(net::read_bytes), net::read_bytes);
        records_.async_read_some(into, [this](std::error_code error, std::size_t count) {
            if (error) {
                return ask_lifeline();
            }
            decoder_.input().commit(count);
            deliver();
        });
    }

    /// The stream broke off. The game may have quit all the same, while we were too slow to take the rest.
    void ask_lifeline() {
        if (!answered_) {
            throw std::runtime_error{"it hung up without an answer; the token is wrong, or the game has just left"};
        }
        patience_.expires_after(lifeline_patience);
        patience_.async_wait([this](std::error_code) { finish(LinkState::lost); });
        lifeline_.async_read_some(asio::buffer(&last_word_, 1), [this](std::error_code, std::size_t) {
            finish(last_word_ == net::goodbye ? LinkState::quit : LinkState::lost);
        });
    }

    void finish(LinkState state) {
        inbox_.set_state(
            state, state == LinkState::lost ? "the link broke with no goodbye: the game crashed or was killed" : "");
        io.stop();
    }

    static constexpr std::chrono::seconds lifeline_patience{2};

    Inbox& inbox_;
    net::Greeting greeting_;
    Tcp::endpoint address_;
    asio::executor_work_guard<asio::io_context::executor_type> stays_running_{io.get_executor()};
    Tcp::socket lifeline_{io};
    Tcp::socket records_{io};
    asio::steady_timer patience_{io};
    wire::Encoder encoder_{wire::Sender::debugger, wire::Effort::socket};
    wire::Decoder decoder_{wire::Sender::game, ReadOptions{}.max_batch_bytes};
    std::vector<Command> waiting_;
    bool sending_ = true; ///< Also while connecting.
    bool answered_ = false;
    char last_word_ = 0;
};

} // namespace

struct Client::State {
    State(const Endpoint& endpoint, const ClientOptions& options)
        : context{"cannot attach to " + endpoint.host + " port " + std::to_string(endpoint.port)}, inbox{options} {
        fail_if([&] {
            connection.emplace(endpoint, options.level, inbox);
            thread = sys::start_thread([this] {
                fail_if([this] { connection->io.run(); });
                connection->hang_up();
            });
        });
    }

    template <class Work> void fail_if(Work work) {
        if (const LinkResult<> result = sys::attempt(context, work); !result) {
            inbox.set_state(LinkState::failed, result.error());
        }
    }

    std::string context;
    Inbox inbox;
    std::optional<Connection> connection;
    std::thread thread;
};

Client::Client(const Endpoint& endpoint, ClientOptions options) : state_{std::make_unique<State>(endpoint, options)} {}

Client::~Client() {
    if (state_->thread.joinable()) {
        // Posted, so that commands submitted just before are still sent.
        asio::io_context& io = state_->connection->io;
        asio::post(io, [&io] { io.stop(); });
        state_->thread.join();
    }
}

BatchPtr Client::take() {
    return take(Duration::zero());
}

BatchPtr Client::take(Duration patience) {
    bool resume = false;
    BatchPtr batch = state_->inbox.take(patience, resume);
    if (resume) {
        asio::post(state_->connection->io, [connection = &*state_->connection] { connection->deliver(); });
    }
    return batch;
}

void Client::submit(Command command) {
    if (!ended()) {
        asio::post(state_->connection->io, [connection = &*state_->connection, command = std::move(command)]() mutable {
            connection->submit(std::move(command));
        });
    }
}

LinkState Client::state() const {
    return state_->inbox.status().first;
}

std::string Client::error() const {
    return state_->inbox.status().second;
}

} // namespace evscope
