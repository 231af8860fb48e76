// What a game adds so that it can be debugged from outside: a server, a recorder, a flight recorder, a tuning file.
//
// Each class encodes and compresses on a thread of its own, which takes none of the game's signals. Make and destroy
// them on the bus's thread; they may outlive the bus. With EVSCOPE_INSTRUMENT off they do nothing.
#pragma once

#include <evscope/files.hpp>
#include <evscope/games.hpp>
#include <evscope/probe.hpp>
#include <evscope/tuning.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

namespace evscope {

/// Told of each failure, on any thread. It must not throw. When there is none, the message goes to stderr.
using LinkErrorHandler = std::function<void(const LinkError&)>;

struct ServerOptions {
    /// How the game is listed. When empty, the name of its program.
    std::string name;
    /// The numeric address of the interface to listen on. The link is not encrypted: prefer a tunnel to changing this.
    std::string address = "127.0.0.1";
    /// 0: a free one.
    std::uint16_t port = 0;
    /// Debuggers may watch, and their commands are rejected.
    bool read_only = false;
    /// The most detail that a debugger gets.
    Level level = Level::trace;
    /// How far each debugger may fall behind before it gets a gap.
    std::size_t buffer_bytes = ProbeOptions{}.buffer_bytes;
    LinkErrorHandler on_error;
};

/// Lets up to 16 debuggers attach. Until one does, the bus is not observed.
class Server {
public:
    explicit Server(const Source& source, ServerOptions options = {});
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    /// Gives debuggers half a second at most to take what is left.
    ~Server();

    /// Serves one more bus, on the same port.
    void add(const Source& source);

    /// Where the first bus is served, token included. Empty if the server could not listen.
    [[nodiscard]] std::optional<Endpoint> endpoint() const;
    /// How many debuggers are attached.
    [[nodiscard]] std::size_t debuggers() const;
    /// The last failure, or empty.
    [[nodiscard]] std::string error() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

struct RecorderOptions {
    Level level = Level::trace;
    /// How far the disk may fall behind before the capture gets a gap.
    std::size_t buffer_bytes = ProbeOptions{}.buffer_bytes;
    LinkErrorHandler on_error;
};

/// Writes a capture as the game runs, in place of any file of that name. A crash loses at most the last second.
/// After a failure, such as a full disk, it reports once and stops observing; what was written still opens.
class Recorder {
public:
    Recorder(const Source& source, const std::filesystem::path& file, RecorderOptions options = {});
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    /// Waits until the capture is complete.
    ~Recorder();

    /// As the destructor, but says whether the capture is whole.
    LinkResult<> finish();
    /// Why recording stopped, or empty. Safe on any thread.
    [[nodiscard]] std::string error() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Each fires when a drain exceeds it.
struct FlightTriggers {
    std::optional<std::uint64_t> depth; ///< Events left in the queue.
    std::optional<Frames> wait;         ///< The wait of an event that was dispatched, or is still queued.
    std::optional<Duration> drain_time;
};

struct FlightRecorderOptions {
    /// How much of the past is kept, unless `memory_bytes` runs out first.
    Duration keep = std::chrono::seconds{10};
    std::size_t memory_bytes = std::size_t{128} << 20U;
    FlightTriggers triggers;
    /// A trigger at frame 1204 saves to `flight-1204.evs`, and never over an existing file.
    std::filesystem::path file = "flight.evs";
    /// How long recording goes on after a trigger, before the save.
    Duration aftermath = std::chrono::seconds{1};
    /// Triggers fire again only after a drain that exceeds none, and this many times in all.
    std::size_t max_saves = 8;
    /// Told of each file that a trigger saved, on the recorder's thread.
    std::function<void(const std::filesystem::path&)> on_saved;
    LinkErrorHandler on_error;
};

/// Keeps the last seconds in memory, and saves them on request or when a trigger fires.
class FlightRecorder {
public:
    explicit FlightRecorder(const Source& source, FlightRecorderOptions options = {});
    FlightRecorder(const FlightRecorder&) = delete;
    FlightRecorder& operator=(const FlightRecorder&) = delete;
    /// Saves for a trigger whose aftermath has not yet run out.
    ~FlightRecorder();

    /// Writes what is kept, on the calling thread, which may be any. A failure leaves an existing file as it was.
    LinkResult<> save(const std::filesystem::path& file);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace evscope
