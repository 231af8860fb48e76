// `list`, `record` and `set`: the commands that deal with a running game.
#include "json.hpp"
#include "settings.hpp"

#include <evscope/capture.hpp>
#include <evscope/client.hpp>
#include <evscope/format.hpp>
#include <evscope/payload.hpp>

#include <thread>

namespace evscope::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// How soon Ctrl-C, a deadline or a new game is noticed.
constexpr std::chrono::milliseconds glance{50};
constexpr std::chrono::milliseconds flush_period{400};

RunningGame await_game(const std::string& wanted) {
    Progress progress{"waiting for a game"};
    for (;; std::this_thread::sleep_for(glance)) {
        LinkResult<RunningGame> game = find_game(wanted);
        if (game || interrupted() || (wanted.empty() && !running_games().empty())) {
            return expect(std::move(game));
        }
        if (progress.due()) {
            progress.show("Ctrl-C gives up");
        }
    }
}

/// The next batch, from a game that must answer before `deadline`.
BatchPtr await_batch(Client& client, Clock::time_point deadline, std::string_view if_silent) {
    for (;;) {
        const bool ended = client.ended();
        if (BatchPtr batch = client.take(glance)) {
            return batch;
        }
        if (ended) {
            throw Failure{client.state() == LinkState::quit ? "the game has quit" : client.error()};
        }
        if (interrupted() || Clock::now() > deadline) {
            throw Failure{std::string{if_silent}};
        }
    }
}

constexpr std::string_view no_answer = "the game did not answer; it does so when it calls drain (see --timeout)";

class Recording {
public:
    explicit Recording(const RecordArguments& arguments)
        : arguments_{arguments},
          writer_{expect(CaptureWriter::create(path_from_utf8(arguments.file), WriteMode::record))},
          progress_{"recording to " + arguments.file} {}

    void add(const BatchPtr& batch) {
        if (batch) {
            expect(writer_.write(*batch));
            const std::uint64_t ended = batch->folded.count + (batch->drain ? 1 : 0);
            frames_ += ended;
            gap_frames_ += batch->gap ? ended : 0;
        }
        if (Clock::now() >= next_flush_) {
            expect(writer_.flush());
            next_flush_ = Clock::now() + flush_period;
        }
        if (progress_.due()) {
            progress_.show(
                fmt::format("{}, {}; Ctrl-C stops", format_quantity(frames_, "frame"), format_bytes(writer_.bytes())));
        }
    }

    [[nodiscard]] bool is_enough() const {
        return interrupted() || (arguments_.frames && frames_ >= *arguments_.frames) ||
               (arguments_.time && Clock::now() - started_ >= *arguments_.time);
    }

    void finish(std::string_view ending, bool json) {
        expect(writer_.finish());
        if (json) {
            return print_json({{"file", arguments_.file},
                               {"frames", frames_},
                               {"gap_frames", gap_frames_},
                               {"bytes", writer_.bytes()},
                               {"ended", ending}});
        }
        print_line("{}: {}, {}{}", printable(arguments_.file), format_quantity(frames_, "frame"),
                   format_bytes(writer_.bytes()),
                   gap_frames_ > 0 ? ", " + format_count(gap_frames_) + " of them without their events" : "");
    }

private:
    const RecordArguments& arguments_;
    CaptureWriter writer_;
    Progress progress_;
    Clock::time_point started_ = Clock::now();
    Clock::time_point next_flush_;
    std::uint64_t frames_ = 0;
    std::uint64_t gap_frames_ = 0;
};

Json settings_json(const Model& model) {
    Json categories = Json::array();
    for (const CategoryInfo& category : model.categories()) {
        categories.push_back({{"name", category.name},
                              {"priority", to_string(category.priority)},
                              {"limit", category.limit},
                              {"overflow", to_string(category.overflow)}});
    }
    return {{"bus", model.source().name},
            {"max_per_frame", model.settings().max_per_frame},
            {"time_budget_ns", model.settings().time_budget.count()},
            {"categories", categories}};
}

} // namespace

Exit list(const ListArguments& arguments, bool json) {
    const std::vector<RunningGame> games = running_games();
    Json entries = Json::array();
    Table table{{"process", "<game", "<bus", "<running", "<commands", arguments.endpoints ? "<endpoint" : "<address"}};
    for (const RunningGame& game : games) {
        const auto age =
            std::chrono::duration_cast<std::chrono::seconds>(std::chrono::system_clock::now() - game.started);
        const std::chrono::hh_mm_ss clock{std::max(age, std::chrono::seconds{})};
        entries.push_back({{"process", game.process},
                           {"name", game.name},
                           {"bus", game.bus},
                           {"running_s", age.count()},
                           {"read_only", game.read_only},
                           {"host", game.endpoint.host},
                           {"port", game.endpoint.port}});
        if (arguments.endpoints) {
            entries.back()["endpoint"] = to_string(game.endpoint);
        }
        table.add(
            {std::to_string(game.process), printable(game.name), printable(game.bus),
             fmt::format("{}:{:02}:{:02}", clock.hours().count(), clock.minutes().count(), clock.seconds().count()),
             game.read_only ? "refused" : "accepted",
             printable(arguments.endpoints ? to_string(game.endpoint)
                                           : fmt::format("{}:{}", game.endpoint.host, game.endpoint.port))});
    }
    if (json) {
        print_json(entries);
    } else if (games.empty()) {
        print("no game is running; a game is listed once it has an evscope::Server\n");
    } else {
        table.print();
    }
    return Exit::success;
}

Exit record(const Target& target, const RecordArguments& arguments, bool json) {
    catch_interrupts();
    const RunningGame game = arguments.wait ? await_game(target.game) : expect(find_game(target.game));
    Client client{game.endpoint, {.level = arguments.counters ? Level::counters : Level::trace}};
    // An existing file is replaced only once there is something to put in its place.
    const BatchPtr first =
        await_batch(client, arguments.wait ? Clock::time_point::max() : Clock::now() + target.patience, no_answer);
    Recording recording{arguments};
    recording.add(first);
    bool link_ended = false;
    while (!link_ended && !recording.is_enough()) {
        const bool ended = client.ended();
        const BatchPtr batch = client.take(glance);
        recording.add(batch);
        link_ended = ended && !batch;
    }
    recording.finish(link_ended ? to_string(client.state()) : "stopped", json);
    if (link_ended && client.state() != LinkState::quit) {
        warn(client.error() + "; the capture has all that arrived");
    }
    return link_ended && client.state() == LinkState::failed ? Exit::bad_input : Exit::success;
}

Exit set(const Target& target, const SetArguments& arguments, bool json) {
    const Tuning wanted = wanted_tuning(arguments);
    Client client{expect(find_game(target.game)).endpoint, {.level = Level::counters}};
    const Clock::time_point deadline = Clock::now() + target.patience;
    Model model;
    model.apply(*await_batch(client, deadline, no_answer));
    const Tuning before = tuning_of(model, wanted);

    for (Command& command : commands_or_failure(wanted, model)) {
        client.submit(std::move(command));
    }
    while (!commands_for(wanted, model).commands.empty()) {
        const BatchPtr batch =
            await_batch(client, deadline, "the game has not confirmed the change; it may yet apply it");
        for (const NoticeRecord& notice : batch->notices) {
            if (notice.kind == NoticeKind::rejected) {
                throw Failure{"the game refused: " + notice.text, Exit::no};
            }
        }
        model.apply(*batch);
    }

    if (!arguments.save.empty()) {
        expect(save_tuning(tuning_of(model, wanted), path_from_utf8(arguments.save)));
    }
    if (json) {
        print_json(settings_json(model));
    } else {
        print_changes(before, tuning_of(model, wanted));
    }
    return Exit::success;
}

} // namespace evscope::cli
