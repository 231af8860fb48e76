#include "arguments.hpp"
#include "game.hpp"

int main(int argc, char** argv) {
    using namespace evscope;
    CLI::App cli{"The sample arena as a game of its own. F1 shows and hides the evscope overlay.", "evscope-sample"};
    app::SharedArguments shared;
    sample::GameOptions game;
    app::add_game_arguments(cli, shared);
    app::add_window_arguments(cli, shared);
    auto* listen = cli.add_flag("--listen", game.listen, "Let evscope-editor and evscope attach");
    cli.add_flag("--read-only", game.read_only, "Let debuggers watch, and refuse their commands")->needs(listen);
    cli.add_option("--record", game.record, "Write a capture of the whole run")->type_name("FILE");
    cli.add_option("--tuning", game.tuning, "Apply a tuning file before the first frame")->type_name("FILE");
    cli.add_flag("--expanded", game.expanded, "Start with the overlay's panels open");
    cli.add_flag("--headless", game.headless, "Open no window. With --frames and without --listen, run at full speed")
        ->excludes("--screenshot");
    return app::parse_and_run(cli, argc, argv, [&] {
        game.simulation = shared.game;
        game.window = shared.window;
        game.frames = shared.frames;
        game.screenshot = shared.screenshot;
        sample::play(game);
        return 0;
    });
}
