// The other process in the tests of tests/cli: a small game, or a debugger that holds one. It obeys lines on stdin,
// answers each with one line, and quits when stdin ends.
#include "world.hpp"

#include <evscope/client.hpp>
#include <evscope/link.hpp>

#include <cstdlib>
#include <iostream>
#include <sstream>

namespace {

class Game {
public:
    /// Returns the answer.
    std::string obey(const std::string& line) {
        std::istringstream words{line};
        std::string verb;
        std::string argument;
        std::getline(words >> verb >> std::ws, argument);
        const int number = std::atoi(argument.c_str());
        if (verb == "listen") {
            server_.emplace(bus_, evscope::ServerOptions{.name = "arena", .read_only = argument == "read-only"});
        } else if (verb == "record") {
            recorder_.emplace(bus_, evscope::path_from_utf8(argument));
        } else if (verb == "play") {
            world_.play(number);
        } else if (verb == "footsteps") {
            world_.post_footsteps(number);
        } else if (verb == "awkward") {
            world_.add_awkward_text();
        } else if (verb == "cap") {
            bus_.set_max_per_frame(number);
        } else if (verb == "low") {
            bus_.set_priority(argument, evscope::Priority::low);
        } else if (verb == "tuning") {
            return tune(argument);
        } else if (verb == "child") {
            return std::to_string(std::system(argument.c_str()));
        } else if (verb == "hold") {
            client_.emplace(evscope::find_game("")->endpoint).submit(evscope::command::Hold{});
        } else if (verb != "status") {
            return "unknown";
        }
        return status();
    }

private:
    std::string tune(const std::string& file) {
        const evscope::LinkResult<> applied = evscope::apply_tuning(bus_, evscope::path_from_utf8(file));
        return applied ? status() : applied.error();
    }

    [[nodiscard]] std::string status() const {
        std::ostringstream json;
        json << R"({"cap":)" << bus_.max_per_frame() << R"(,"budget":)" << bus_.time_budget().count() << R"(,"held":)"
             << bus_.held() << R"(,"depth":)" << bus_.depth() << R"(,"debuggers":)"
             << (server_ ? server_->debuggers() : 0) << R"(,"failed":)" << (recorder_ && !recorder_->error().empty())
             << "}";
        return json.str();
    }

    evscope::Bus bus_{{.name = "game"}};
    link_test::World world_{bus_, 1};
    std::optional<evscope::Server> server_;
    std::optional<evscope::Recorder> recorder_;
    std::optional<evscope::Client> client_;
};

} // namespace

int main() {
    Game game;
    for (std::string line; std::getline(std::cin, line);) {
        std::cout << game.obey(line) << std::endl;
    }
}
