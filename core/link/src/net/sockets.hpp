// Asio as the link uses it, and what a debugger says when it connects.
#pragma once

// A game may link another version of Asio, whose inline functions must not be merged with ours.
#define asio evscope_asio
#define ASIO_STANDALONE 1
#define ASIO_NO_DEPRECATED 1
#define ASIO_NO_TYPEID 1
#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>
#include <asio/read.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>

#include "format/stream.hpp"

namespace evscope::net {

using Tcp = asio::ip::tcp;

inline constexpr std::size_t read_bytes = std::size_t{64} << 10U;
inline constexpr std::size_t token_digits = 32;

/// A debugger opens one connection of each kind. The values are in the format.
enum class Role : std::uint8_t {
    records,
    /// Carries one byte, when the game quits. It cannot be full, so it arrives even at a debugger that is frozen.
    lifeline,
};
inline constexpr char goodbye = 'Q';

/// It has a fixed size and is not compressed, so that a game parses nothing more from a stranger.
struct Greeting {
    static constexpr std::size_t bytes = wire::magic.size() + token_digits + 3 * sizeof(std::uint32_t);

    std::string token;
    std::uint32_t bus = 0;
    Role role = Role::records;
    Level level = Level::trace;

    [[nodiscard]] std::string encode() const {
        wire::Buffer out;
        out.append(wire::magic);
        out.append((token + std::string(token_digits, ' ')).substr(0, token_digits));
        for (const std::uint32_t value : {bus, std::uint32_t{raw(role)}, std::uint32_t{raw(level)}}) {
            out.u32(value);
        }
        return std::string{out.view()};
    }

    /// Empty unless the token is `expected`. The comparison takes the same time wherever they differ.
    static std::optional<Greeting> admit(std::string_view received, std::string_view expected) {
        wire::Reader in{received};
        const bool ours = in.bytes(wire::magic.size()) == wire::magic;
        const std::string_view offered = in.bytes(token_digits);
        volatile int difference = 0;
        for (std::size_t i = 0; i < token_digits; ++i) {
            difference = difference | (offered[i] ^ expected[i]);
        }
        if (!ours || difference != 0) {
            return std::nullopt;
        }
        return Greeting{.bus = in.u32(),
                        .role = in.u32() == raw(Role::lifeline) ? Role::lifeline : Role::records,
                        .level = in.u32() == raw(Level::counters) ? Level::counters : Level::trace};
    }
};

// Asio's own calls make sockets that a child process inherits. These do not, even for a child started meanwhile.

/// Opens an acceptor or a socket. Throws std::system_error.
template <class Socket> void open_private(Socket& socket, const Tcp& protocol) {
#ifdef _WIN32
    const SOCKET handle = ::WSASocketW(protocol.family(), protocol.type(), protocol.protocol(), nullptr, 0,
                                       WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (handle == INVALID_SOCKET) {
        throw std::system_error{::WSAGetLastError(), std::system_category()};
    }
    socket.assign(protocol, handle);
#elif defined(SOCK_CLOEXEC)
    const int handle = ::socket(protocol.family(), protocol.type() | SOCK_CLOEXEC, protocol.protocol());
    if (handle < 0) {
        throw std::system_error{errno, std::generic_category()};
    }
    socket.assign(protocol, handle);
#else
    socket.open(protocol);
    ::fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
#endif
}

/// Calls `done(error, socket)` with the next connection. The acceptor must not block. After an error, try again soon.
template <class Done> void accept_private(Tcp::acceptor& acceptor, [[maybe_unused]] const Tcp& protocol, Done done) {
#ifdef _WIN32
    // Asio can wait here only by keeping an inheritable socket ready. So this just looks, and fails if no one is there.
    asio::post(acceptor.get_executor(), [&acceptor, done] {
        std::error_code error;
        Tcp::socket socket = acceptor.accept(error);
        if (!error) {
            const SOCKET handle = socket.native_handle();
            ::SetHandleInformation(reinterpret_cast<HANDLE>(handle), HANDLE_FLAG_INHERIT, 0);
        }
        done(error, std::move(socket));
    });
#else
    acceptor.async_wait(Tcp::acceptor::wait_read, [&acceptor, protocol, done](std::error_code error) {
        Tcp::socket socket{acceptor.get_executor()};
        if (!error) {
#ifdef SOCK_CLOEXEC
            if (const int handle = ::accept4(acceptor.native_handle(), nullptr, nullptr, SOCK_CLOEXEC); handle >= 0) {
                socket.assign(protocol, handle, error);
            } else {
                error.assign(errno, std::generic_category());
            }
#else
            acceptor.accept(socket, error);
            ::fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
#endif
        }
        done(error, std::move(socket));
    });
#endif
}

/// Small messages go out at once, and a peer whose machine vanished is noticed in the end.
inline void tune(Tcp::socket& socket) {
    std::error_code ignored;
    socket.set_option(Tcp::no_delay{true}, ignored);
    socket.set_option(Tcp::socket::keep_alive{true}, ignored);
}

inline void hang_up(Tcp::socket& socket) {
    std::error_code ignored;
    socket.shutdown(Tcp::socket::shutdown_send, ignored);
    socket.close(ignored);
}

} // namespace evscope::net
