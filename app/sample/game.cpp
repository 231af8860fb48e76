#include "game.hpp"

#include "simulation/pacer.hpp"
#include "view/scene_view.hpp"

#include <evscope/link.hpp>
#include <evscope/overlay.hpp>

#include <atomic>
#include <csignal>
#include <iostream>
#include <thread>

namespace evscope::sample {
namespace {

std::atomic<bool> asked_to_stop = false;

/// The simulation, with a count of what its drains did.
class Run {
public:
    explicit Run(const GameOptions& options) : simulation{options.simulation}, last_frame_{options.frames} {}

    [[nodiscard]] bool over() const { return asked_to_stop || (last_frame_ != 0 && frames_ == last_frame_); }

    void play(int frames) {
        for (; frames > 0 && !over(); --frames, ++frames_) {
            const DrainStats stats = simulation.step();
            dispatched_ += stats.dispatched;
            deepest_ = std::max(deepest_, stats.remaining);
        }
    }

    void print_summary() {
        std::cout << "Drain summary: " << frames_ << " frames, MAX_PER_FRAME " << simulation.bus().max_per_frame()
                  << "; " << dispatched_ << " dispatched, " << simulation.bus().depth() << " queued, deepest "
                  << deepest_ << '\n';
    }

    Simulation simulation;

private:
    std::uint64_t last_frame_;
    std::uint64_t frames_ = 0;
    std::uint64_t dispatched_ = 0;
    std::size_t deepest_ = 0;
};

void play_headless(Run& run, bool in_real_time) {
    Pacer pacer;
    while (!run.over()) {
        run.play(in_real_time ? pacer.frames_due() : 1);
        std::this_thread::sleep_until(pacer.next());
    }
}

void draw_hud(const World& world, const app::Fonts& fonts) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float margin = app::px(14);
    const float y = screen.y - margin - ImGui::GetFontSize();
    const std::string score = "Score " + std::to_string(world.score) + "      " + world.announcement;
    const char* hint = "F1  evscope overlay      Drag  orbit      Wheel  zoom";
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddText(fonts.medium, ImGui::GetFontSize(), {margin, y}, app::colour::bright, score.c_str());
    canvas.AddText({screen.x - margin - ImGui::CalcTextSize(hint).x, y}, app::colour::dim, hint);
}

void draw_game(SceneView& view, const World& world, Inspector* inspector, const app::Fonts& fonts) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    app::begin_bare_window("game");
    const OwnerId selected = inspector != nullptr ? inspector->selected_owner() : OwnerId::none;
    if (const std::optional<OwnerId> clicked = view.draw(world, selected); clicked && inspector != nullptr) {
        inspector->select(*clicked == OwnerId::none ? Selection{} : Selection{*clicked});
    }
    draw_hud(world, fonts);
    ImGui::End();
}

void play_in_window(Run& run, const GameOptions& options) {
    app::WindowOptions window_options = options.window;
    window_options.title = "evscope sample";
    app::Window window{window_options};
    SceneView view;
    Overlay overlay{run.simulation.bus(), {.expanded = options.expanded}};
    const auto draw = [&](const std::string& screenshot) {
        window.begin_frame();
        if (Inspector* inspector = overlay.inspector()) {
            inspector->set_monospace_font(window.fonts().mono);
        }
        draw_game(view, run.simulation.world(), overlay.inspector(), window.fonts());
        overlay.draw();
        window.end_frame(screenshot);
    };

    Pacer pacer;
    while (!run.over() && !window.wait({}).close_requested) {
        run.play(pacer.frames_due());
        draw({});
    }
    if (!options.screenshot.empty()) {
        view.show.antialias = true;
        draw({});
        draw(options.screenshot);
    }
}

} // namespace

void play(const GameOptions& options) {
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, [](int) { asked_to_stop = true; });
    }
    Run run{options};
    Bus& bus = run.simulation.bus();
    if (!options.tuning.empty()) {
        if (const LinkResult<> applied = apply_tuning(bus, options.tuning); !applied) {
            throw std::invalid_argument{applied.error()};
        }
    }

    // Failures are thrown below, so that each is printed once.
    const auto keep_quiet = [](const LinkError&) {};
    std::optional<Recorder> recorder;
    std::optional<Server> server;
    if (!options.record.empty()) {
        if (recorder.emplace(bus, options.record, RecorderOptions{.on_error = keep_quiet});
            !recorder->error().empty()) {
            throw std::runtime_error{recorder->error()};
        }
    }
    if (options.listen) {
        server.emplace(bus, ServerOptions{.read_only = options.read_only, .on_error = keep_quiet});
        if (!server->error().empty()) {
            throw std::runtime_error{server->error()};
        }
        std::cout << "Listening. Attach with: evscope-editor --attach" << std::endl;
    }

    if (options.headless) {
        play_headless(run, options.listen || options.frames == 0);
    } else {
        play_in_window(run, options);
    }
    run.print_summary();
    if (const LinkResult<> finished = recorder ? recorder->finish() : LinkResult<>{}; !finished) {
        throw std::runtime_error{finished.error()};
    }
}

} // namespace evscope::sample
