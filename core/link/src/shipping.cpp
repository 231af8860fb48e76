// The server and recorders of a build with EVSCOPE_INSTRUMENT off: no thread, no socket, no file.
#include <evscope/link.hpp>

namespace evscope {

struct Server::State {};
Server::Server(const Source&, ServerOptions) {}
Server::~Server() = default;
void Server::add(const Source&) {}
std::optional<Endpoint> Server::endpoint() const {
    return std::nullopt;
}
std::size_t Server::debuggers() const {
    return 0;
}
std::string Server::error() const {
    return {};
}

struct Recorder::State {};
Recorder::Recorder(const Source&, const std::filesystem::path&, RecorderOptions) {}
Recorder::~Recorder() = default;
LinkResult<> Recorder::finish() {
    return {};
}
std::string Recorder::error() const {
    return {};
}

struct FlightRecorder::State {};
FlightRecorder::FlightRecorder(const Source&, FlightRecorderOptions) {}
FlightRecorder::~FlightRecorder() = default;
LinkResult<> FlightRecorder::save(const std::filesystem::path&) {
    return {};
}

} // namespace evscope
