#include "editor.hpp"

#include "replace_file.hpp"
#include "sources/capture_session.hpp"
#include "state_report.hpp"
#include "summary.hpp"
#include "ui/file_flows.hpp"
#include "ui/main_view.hpp"

#include <iostream>

namespace evscope::editor {
namespace {

using namespace std::chrono_literals;

/// How long sources may work between two drawings.
constexpr Duration work_budget = 25ms;
/// After any change, drawing goes on for this many frames and this long, so that ImGui's layout and tooltips settle.
constexpr int settling_frames = 4;
constexpr auto settling_time = 700ms;
/// While nothing happens the editor wakes this often, to look for games. It does not draw then.
constexpr auto idle_wait = 1s;
constexpr auto minimised_wait = 15ms;

std::filesystem::path settings_file() {
    return config_folder() / "editor.json";
}

app::WindowOptions window_options(const EditorOptions& options, const Settings& settings) {
    app::WindowOptions window = options.window;
    window.title = "evscope";
    window.saved = settings.window;
    window.maximised = settings.maximised;
    window.scale = window.scale > 0 ? window.scale : settings.scale;
    return window;
}

class Editor {
public:
    Editor(const EditorOptions& options, LoadedSettings loaded, const std::optional<RunningGame>& game)
        : options_{options}, settings_{std::move(loaded.settings)}, saved_settings_{settings_},
          window_{window_options(options, settings_)}, workspace_{{options.model, cache_folder(), app::Window::wake}} {
        workspace_.on_opened = [this](Session& session) { equip(desk_, session); };
        desk_.scene.show.axes = true;
        open_first_source(game);
        if (window_.ignored_saved_place()) {
            loaded.ignored.emplace_back("the window's place, which is off screen");
        }
        for (const std::string& ignored : loaded.ignored) {
            warn("In " + settings_file().string() + ", ignored " + ignored);
        }
        follow_source();
        for (const std::string& tab : options.panels) {
            desk_.show(tab);
        }
        if (options.maximise) {
            settings_.layout.toggle_maximised(options.panels.back());
        }
    }

    void run() {
        while (!desk_.quitting && !reached_last_frame()) {
            const bool awake = frames_to_draw_ > 0 || Clock::now() < awake_until_ || workspace_.busy();
            const app::WindowEvents events = window_.wait(!awake                ? idle_wait
                                                          : window_.minimised() ? minimised_wait
                                                                                : 0ms);
            if (update(events)) {
                frames_to_draw_ = std::max(frames_to_draw_, settling_frames) + events.inputs;
                awake_until_ = Clock::now() + settling_time;
            }
            if (window_.minimised()) {
                frames_to_draw_ = 0;
            } else if (frames_to_draw_ > 0 || Clock::now() < awake_until_) {
                draw(events.keys);
            }
            if (Clock::now() >= next_settings_check_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
                next_settings_check_ = Clock::now() + idle_wait;
                keep_settings();
            }
        }
        keep_settings();
        if (!options_.screenshot.empty()) {
            take_screenshot();
        }
        if (options_.frames != 0) {
            std::cout << drain_summary(desk_.session().model());
        }
        if (!options_.screenshot.empty()) {
            std::cout << "Screenshot: " << options_.screenshot << '\n';
        }
    }

private:
    void warn(const std::string& text) {
        std::cerr << "evscope-editor: " << text << '\n';
        desk_.session().notify(LogLevel::warning, text);
    }

    void open_first_source(const std::optional<RunningGame>& game) {
        if (game) {
            workspace_.attach(*game);
        } else if (!options_.capture.empty()) {
            open_capture(desk_, options_.capture);
        } else {
            workspace_.run_sample(options_.sample,
                                  options_.frames != 0 ? std::optional{FrameId{options_.frames}} : std::nullopt);
        }
        if (!options_.compare.empty()) {
            desk_.session().compare_with(options_.compare);
        }
    }

    [[nodiscard]] bool reached_last_frame() const {
        const Session& session = desk_.session();
        const auto* game = workspace_.current_as<GameSession>();
        if (options_.frames == 0 || session.progress() || !commands_run_) {
            return false;
        }
        // A sample that is held at a breakpoint would never get there.
        const bool stands_still = workspace_.current_as<GameSession>() == nullptr && !session.busy(true);
        return session.model().frames().size() >= options_.frames || stands_still || (game != nullptr && game->ended());
    }

    /// Returns whether the picture may have changed.
    bool update(const app::WindowEvents& events) {
        for (const std::filesystem::path& file : events.dropped) {
            desk_.attempt([&] { open_dropped_file(desk_, file); });
        }
        if (events.close_requested) {
            quit(desk_);
        }
        run_first_commands();
        const bool changed = workspace_.advance(work_budget);
        follow_sessions(desk_);
        follow_source();
        const bool expired = desk_.toasts.expire();
        return events.any || changed || expired || desk_.inspector().busy();
    }

    /// They wait until the source's names are known, and a capture is loaded.
    void run_first_commands() {
        const Session& session = desk_.session();
        const auto* game = workspace_.current_as<GameSession>();
        const bool connecting = game != nullptr && !game->ended() && session.model().revision() == 0;
        if (!connecting && !session.progress() && !std::exchange(commands_run_, true)) {
            for (const std::string& line : options_.commands) {
                desk_.inspector().execute(line);
            }
        }
    }

    /// Only the sample has a scene, so for any other source Flow takes the viewport's place.
    void follow_source() {
        window_.set_title(desk_.session().name() + " - evscope");
        const bool has_scene = workspace_.current_as<SampleSession>() != nullptr;
        if (has_scene == std::exchange(had_scene_, has_scene)) {
            return;
        }
        const DockLayout& layout = settings_.layout;
        if (!has_scene && layout.is_visible(viewport_tab)) {
            desk_.show("flow");
            flow_stands_in_ = true;
        } else if (has_scene && std::exchange(flow_stands_in_, false) && layout.is_open(viewport_tab)) {
            desk_.show(viewport_tab);
        }
    }

    void draw(const std::vector<app::KeyPress>& keys, const std::string& screenshot = {}) {
        window_.begin_frame();
        draw_main_view(desk_, keys);
        const std::string state = options_.state_file.empty() ? "" : describe_state(desk_);
        window_.end_frame(screenshot);
        if (!state.empty()) {
            replace_file(options_.state_file, state);
        }
        frames_to_draw_ = std::max(frames_to_draw_ - 1, 0);
    }

    /// Lets searches finish first, so that the picture shows their results.
    void take_screenshot() {
        constexpr auto longest_wait = 20s;
        const Clock::time_point deadline = Clock::now() + longest_wait;
        const Clock::time_point settled = Clock::now() + settling_time;
        frames_to_draw_ = settling_frames;
        while ((frames_to_draw_ > 0 || Clock::now() < settled || desk_.inspector().busy()) && Clock::now() < deadline) {
            draw({});
        }
        desk_.scene.show.antialias = true;
        draw({}, options_.screenshot);
    }

    /// A scripted run, with `--frames`, leaves the user's settings alone.
    void keep_settings() {
        settings_.window = window_.placement();
        settings_.maximised = window_.maximised();
        Settings kept = settings_;
        if (flow_stands_in_ && kept.layout.is_open(viewport_tab)) {
            kept.layout.show(viewport_tab, default_layout());
        }
        if (options_.frames != 0 || kept == saved_settings_) {
            return;
        }
        saved_settings_ = kept;
        try {
            save_settings(kept, settings_file());
        } catch (const std::runtime_error& error) {
            warn(std::string{"Settings are not kept: "} + error.what());
        }
    }

    const EditorOptions& options_;
    Settings settings_;
    Settings saved_settings_;
    app::Window window_;
    Workspace workspace_;
    Desk desk_{settings_, window_, workspace_};
    int frames_to_draw_ = settling_frames;
    Clock::time_point awake_until_;
    Clock::time_point next_settings_check_;
    bool commands_run_ = false;
    bool had_scene_ = true;
    bool flow_stands_in_ = false;
};

template <class T> T require(LinkResult<T> result) {
    if (!result) {
        throw std::invalid_argument{result.error()};
    }
    return std::move(*result);
}

} // namespace

void run_editor(const EditorOptions& options) {
    // Bad input is refused before any window opens.
    for (const std::string& file : {options.capture, options.compare}) {
        if (!file.empty()) {
            require(CaptureReader::open(file));
        }
    }
    std::optional<RunningGame> game;
    if (options.attach) {
        game = require(find_game(*options.attach));
    }
    Editor{options, load_settings(settings_file()), game}.run();
}

} // namespace evscope::editor
