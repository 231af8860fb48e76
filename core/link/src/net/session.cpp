#include "session.hpp"

namespace evscope::net {
namespace {

constexpr std::chrono::seconds greeting_patience{10};
/// Small batches are sent together up to this size; then other sessions get their turn.
constexpr std::size_t turn_bytes = std::size_t{256} << 10U;
/// Commands wait in the game's memory until it drains. This bounds what a debugger can pile up between two batches.
constexpr std::size_t max_unanswered_bytes = std::size_t{16} << 20U;

} // namespace

Session::Session(Host& host, Tcp::socket socket)
    : host_{host}, socket_{std::move(socket)}, patience_{socket_.get_executor(), greeting_patience} {}

void Session::start() {
    tune(socket_);
    patience_.async_wait([self = shared_from_this()](std::error_code cancelled) {
        if (!cancelled && self->is_stranger()) {
            self->close();
        }
    });
    asio::async_read(socket_, asio::buffer(greeting_), [self = shared_from_this()](std::error_code error, std::size_t) {
        if (error || !self->socket_.is_open()) {
            self->close();
        } else {
            self->admit();
        }
    });
}

void Session::admit() {
    const std::optional<Greeting> greeting = Greeting::admit({greeting_.data(), greeting_.size()}, host_.token());
    if (!greeting) {
        return close();
    }
    patience_.cancel();
    role_ = greeting->role;
    if (role_ == Role::records) {
        encoder_.emplace(wire::Sender::game, wire::Effort::socket);
        decoder_.emplace(wire::Sender::debugger, wire::max_command_bytes);
        try {
            probe_ = host_.attach(*greeting, [session = weak_from_this(), executor = socket_.get_executor()] {
                asio::post(executor, [session] {
                    if (const auto self = session.lock()) {
                        self->send();
                    }
                });
            });
        } catch (const std::exception& refusal) {
            end_with(refusal.what());
        }
        send();
    }
    read();
}

void Session::read() {
    // A lifeline is read only to notice its end.
    const auto into =
        decoder_ ? asio::buffer(decoder_->input().reserve(read_bytes), read_bytes) : asio::buffer(greeting_);
    socket_.async_read_some(into, [self = shared_from_this()](std::error_code error, std::size_t count) {
        if (error || !self->socket_.is_open()) {
            return self->close();
        }
        if (self->probe_ && !self->end_) {
            self->decoder_->input().commit(count);
            self->submit_commands();
        }
        self->read();
    });
}

void Session::submit_commands() {
    try {
        while (std::optional<wire::Message> message = decoder_->next()) {
            unanswered_bytes_ += sizeof(Command) + decoder_->last_cost();
            if (unanswered_bytes_ > max_unanswered_bytes) {
                throw wire::FormatError{"more than 16 MiB came between two frames"};
            }
            probe_->submit(std::get<Command>(std::move(*message)));
        }
    } catch (const std::exception& error) {
        end_with(std::string{"it cannot read this debugger's commands: "} + error.what());
        send();
    }
}

void Session::end_with(std::string refusal) {
    end_ = {std::move(refusal)};
    if (probe_) {
        probe_->close();
    }
}

void Session::send() {
    if (sending_ || !socket_.is_open()) {
        return;
    }
    if (end_sent_) {
        // Closing with input unread would reset the connection, and could lose the end. The debugger hangs up next.
        std::error_code ignored;
        socket_.shutdown(Tcp::socket::shutdown_send, ignored);
        return finishing_ ? close() : void();
    }
    while (!end_ && encoder_->pending() < turn_bytes) {
        const BatchPtr batch = probe_->take();
        if (batch) {
            encoder_->write(*batch);
            unanswered_bytes_ = 0;
        }
        if (batch ? batch->last : finishing_) {
            end_with({});
        } else if (!batch) {
            break;
        }
    }
    if (end_) {
        encoder_->write(*end_);
        end_sent_ = true;
    }
    encoder_->flush();
    sending_ = !encoder_->output().empty();
    if (sending_) {
        asio::async_write(socket_, asio::buffer(encoder_->output().view()),
                          [self = shared_from_this()](std::error_code error, std::size_t) {
                              self->sending_ = false;
                              self->encoder_->output().clear();
                              error ? self->close() : self->send();
                          });
    }
}

void Session::finish() {
    finishing_ = true;
    if (role_ == Role::records) {
        return send();
    }
    if (is_lifeline()) {
        std::error_code ignored;
        socket_.send(asio::buffer(&goodbye, 1), 0, ignored);
    }
    close();
}

void Session::close() {
    if (!socket_.is_open()) {
        return;
    }
    const auto self = shared_from_this();
    patience_.cancel();
    hang_up(socket_);
    if (probe_) {
        probe_->close();
    }
    host_.forget(*this, probe_.get());
}

} // namespace evscope::net
