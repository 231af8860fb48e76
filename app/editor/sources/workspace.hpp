// All the runs that the editor has open, one of them in front, and the games that it could attach to.
#pragma once

#include "sources/game_session.hpp"
#include "sources/sample_session.hpp"

namespace evscope::editor {

/// Earlier runs of games that restarted are kept up to this number, besides any with an unsaved recording.
inline constexpr std::size_t max_earlier_runs = 4;

/// Open something before using `current`; from then on there is always a session. A session is destroyed only in
/// `advance`, so references to it last for the frame.
class Workspace {
public:
    explicit Workspace(SessionOptions options) : options_{std::move(options)} {}

    /// Called for each new session.
    std::function<void(Session&)> on_opened;

    /// Each of these brings its session to the front. Those that take a file throw std::runtime_error if it is no
    /// capture. Running the sample replaces its last run.
    void run_sample(const sample::SimulationOptions& game, std::optional<FrameId> last_frame = {});
    void attach(const RunningGame& game);
    void open_capture(const std::filesystem::path& file);
    void switch_to(Session& session) { current_ = &session; }
    /// Closing the last session starts the sample.
    void close(Session& session);

    /// Advances every session for about `budget` in all, and now and then looks for games. Returns whether anything
    /// that is shown changed.
    bool advance(Duration budget);
    /// Lists the running games now, and attaches to any that has restarted.
    void look_for_games();
    /// Whether `advance` has more to do at once.
    [[nodiscard]] bool busy() const;

    [[nodiscard]] Session& current() const { return *current_; }
    /// `current`, if it is of that kind; else null.
    template <class Kind> [[nodiscard]] Kind* current_as() const { return dynamic_cast<Kind*>(current_); }
    [[nodiscard]] std::vector<Session*> sessions() const;
    [[nodiscard]] SampleSession* sample() const;
    /// What the sample was last started with.
    [[nodiscard]] const sample::SimulationOptions& sample_options() const { return sample_options_; }
    /// Running games that the editor is not attached to.
    [[nodiscard]] std::vector<RunningGame> other_games() const;

private:
    Session& add(std::unique_ptr<Session> session);
    [[nodiscard]] GameSession* session_of(const RunningGame& game) const;
    void forget_oldest_runs();

    SessionOptions options_;
    sample::SimulationOptions sample_options_;
    std::vector<std::unique_ptr<Session>> sessions_;
    std::vector<std::unique_ptr<Session>> closed_;
    Session* current_ = nullptr;
    std::vector<RunningGame> games_;
    Clock::time_point next_look_;
};

} // namespace evscope::editor
