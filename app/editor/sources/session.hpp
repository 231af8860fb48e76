// One run that the editor has open, wherever it comes from: its model, its inspector and the work under way on it.
#pragma once

#include "sources/capture_tasks.hpp"

#include <evscope/inspector.hpp>

namespace evscope::editor {

struct Notice {
    LogLevel level = LogLevel::info;
    std::string text;
};

struct Progress {
    std::string what;
    float fraction = 0;
};

struct SessionOptions {
    ModelOptions model;
    std::filesystem::path scratch_folder;
    /// Called on any thread when a game has sent something.
    std::function<void()> wake;
};

class Session {
public:
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    virtual ~Session() = default;

    /// Takes in what is new, and does long work until `deadline`. Returns whether anything that is shown changed.
    /// Failures become notices.
    bool advance(Clock::time_point deadline, bool in_front);
    /// Whether `advance` has more to do at once.
    [[nodiscard]] virtual bool busy(bool in_front) const;

    [[nodiscard]] virtual std::string name() const = 0;
    /// One word, such as "running" or "killed".
    [[nodiscard]] virtual std::string_view status() const = 0;
    /// What the user should know for as long as this session is in front, or empty text.
    [[nodiscard]] virtual Notice standing_notice() const { return {}; }
    /// What happened since the last call. Each is also in the Output log.
    [[nodiscard]] std::vector<Notice> take_notices() { return std::exchange(notices_, {}); }
    void notify(LogLevel level, const std::string& text);

    /// The long work under way, which `cancel` ends.
    [[nodiscard]] virtual std::optional<Progress> progress() const;
    virtual void cancel();

    /// Begins to write this run to a capture. Throws std::runtime_error if it cannot begin.
    void save(const std::filesystem::path& file);
    [[nodiscard]] bool saving() const { return saving_.has_value(); }
    /// The file of a save that has completed, once.
    [[nodiscard]] std::optional<std::filesystem::path> take_saved() { return std::exchange(saved_, {}); }
    [[nodiscard]] virtual bool has_unsaved_recording() const { return false; }

    /// Loads a capture and lays it over Frames. Throws std::runtime_error if it cannot be opened.
    void compare_with(const std::filesystem::path& file);
    void stop_comparing();
    [[nodiscard]] bool comparing() const { return comparison_ != nullptr; }

    [[nodiscard]] const Model& model() const { return model_; }
    [[nodiscard]] Inspector& inspector() { return inspector_; }
    [[nodiscard]] const Inspector& inspector() const { return inspector_; }

protected:
    /// `sink` is null for a source that takes no commands. It is not called before the session is whole.
    Session(const SessionOptions& options, CommandSink* sink) : model_{options.model}, inspector_{model_, sink} {}

    /// May throw std::runtime_error, which becomes a notice.
    virtual void receive(Clock::time_point deadline, bool in_front) = 0;
    virtual Saving begin_save(const std::filesystem::path& file) = 0;
    virtual void on_saved() {}
    /// A killed game sends no last batch, nor need a capture have one, and panels must show the run as over.
    void mark_ended() {
        if (!model_.ended() && model_.revision() > 0) {
            model_.apply({.frame = model_.now(), .last = true});
        }
    }

    Model model_;

private:
    struct Comparison {
        Model model;
        std::optional<Loading> loading;
        std::string name;
    };

    void advance_save(Clock::time_point deadline);
    void advance_comparison(Clock::time_point deadline);

    std::unique_ptr<Comparison> comparison_;
    Inspector inspector_;
    std::optional<Saving> saving_;
    std::optional<std::filesystem::path> saved_;
    std::vector<Notice> notices_;
};

/// A run that is, or was, going on: it takes commands, and can be recorded.
class LiveSession : private CommandSink, public Session {
public:
    /// Replaces any earlier recording. Throws std::runtime_error if it cannot begin.
    void start_recording();
    void stop_recording();
    void discard_recording();
    /// Running, or stopped and not yet saved; else null.
    [[nodiscard]] const Recording* recording() const { return recording_.get(); }
    [[nodiscard]] bool is_recording() const { return recording_ != nullptr && recording_->running(); }
    [[nodiscard]] bool has_unsaved_recording() const override { return recording_ != nullptr; }
    [[nodiscard]] bool busy(bool in_front) const override;

protected:
    explicit LiveSession(const SessionOptions& options)
        : Session{options, this}, scratch_folder_{options.scratch_folder} {}

    /// Gives `accept` what the source has, until `deadline`.
    virtual void pull(Clock::time_point deadline, bool in_front) = 0;
    void accept(BatchPtr batch);

private:
    void receive(Clock::time_point deadline, bool in_front) final;
    /// The recording if there is one, or else the recent past.
    Saving begin_save(const std::filesystem::path& file) final;
    void on_saved() final;

    std::filesystem::path scratch_folder_;
    RecentBatches recent_;
    std::unique_ptr<Recording> recording_;
    bool saving_recording_ = false;
};

} // namespace evscope::editor
