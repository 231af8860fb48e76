#include "arguments.hpp"
#include "editor.hpp"
#include "tabs.hpp"

int main(int argc, char** argv) {
    using namespace evscope;
    CLI::App cli{"A debugger for a game's events. It shows a capture, a running game, or else the sample scene.",
                 "evscope-editor"};
    app::SharedArguments shared;
    editor::EditorOptions options;
    std::string game;
    std::size_t history_mib = options.model.history_bytes >> 20U;

    auto* capture = cli.add_option("capture", options.capture, "A capture to open")->type_name("FILE");
    auto* attach = cli.add_option("--attach", game, "Attach to a running game: its name or process id, if several run");
    attach->expected(0, 1)->type_name("[GAME]")->excludes(capture);
    cli.add_option("--compare", options.compare, "Lay a second capture over Frames")->type_name("FILE");
    app::add_game_arguments(cli, shared);
    for (const char* for_the_sample : {"--scenario", "--seed", "--max-per-frame"}) {
        cli.get_option(for_the_sample)->excludes(capture)->excludes(attach);
    }
    app::add_window_arguments(cli, shared);
    auto* panel = cli.add_option("--panel", options.panels, "Bring a panel to the front; may be repeated");
    panel->check(CLI::IsMember(editor::default_layout().all_tabs()))->allow_extra_args(false)->type_name("NAME");
    cli.add_flag("--maximise", options.maximise, "Give the last of those panels the whole window")->needs(panel);
    cli.add_option("--command", options.commands, "Run a console line at the start; may be repeated")
        ->allow_extra_args(false)
        ->type_name("LINE");
    cli.add_option("--history", history_mib, "Memory for each source's events, in MiB; by default 256")
        ->check(CLI::Range(1, 1 << 20).description(""))
        ->type_name("MIB");
    cli.add_option("--state-file", options.state_file, "After each drawing, write what is where to FILE, for scripts")
        ->type_name("FILE");

    return app::parse_and_run(cli, argc, argv, [&] {
        options.sample = shared.game;
        options.window = shared.window;
        options.frames = shared.frames;
        options.screenshot = shared.screenshot;
        options.model.history_bytes = history_mib << 20U;
        if (attach->count() > 0) {
            options.attach = game;
        }
        editor::run_editor(options);
        return 0;
    });
}
