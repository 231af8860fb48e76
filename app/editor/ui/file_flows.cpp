#include "ui/file_flows.hpp"

#include "run_tuning.hpp"
#include "source_editor.hpp"
#include "ui/file_dialog.hpp"
#include "ui/widgets.hpp"

#include <evscope/format.hpp>

#include <algorithm>
#include <ctime>

namespace evscope::editor {
namespace {

namespace fs = std::filesystem;

constexpr const char* capture_extension = ".evs";
constexpr const char* tuning_extension = ".toml";

void ask_for_file(Desk& desk, FileRequest request) {
    request.folder = desk.folder;
    request.use = [&desk, use = std::move(request.use)](const fs::path& file) {
        use(file);
        desk.folder = file.parent_path();
    };
    desk.dialogs.open(file_dialog(std::move(request)));
}

/// A dialog outlasts the frame, so the session that it is about may be gone when it is answered.
Session* find_session(const Desk& desk, const Session* wanted) {
    const std::vector<Session*> sessions = desk.workspace.sessions();
    const auto found = std::ranges::find(sessions, wanted);
    return found == sessions.end() ? nullptr : *found;
}

std::string dated_capture_name() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    std::array<char, 64> name{};
    std::strftime(name.data(), name.size(), "run-%Y%m%d-%H%M%S", localtime_r(&now, &local));
    return name.data() + std::string{capture_extension};
}

void ask_to_save(Desk& desk, const Session& session, std::function<void()> then) {
    const auto save = [&desk, wanted = &session, then = std::move(then)](const fs::path& file) {
        Session* found = find_session(desk, wanted);
        if (found == nullptr) {
            throw std::runtime_error{"That run is no longer open."};
        }
        found->save(file);
        desk.after_save = then;
    };
    ask_for_file(desk, {"Save capture", capture_extension, dated_capture_name(), {}, save});
}

/// Calls `then` once `only`, or with null every session, has nothing left to lose. The user may cancel.
void when_saved(Desk& desk, const Session* only, const std::function<void()>& then) {
    const auto again = [&desk, only, then] { when_saved(desk, only, then); };
    for (Session* session : desk.workspace.sessions()) {
        if (only != nullptr && session != only) {
            continue;
        }
        if (session->saving()) {
            desk.after_save = again;
            return;
        }
        // The workspace keeps a session for as long as it has an unsaved recording.
        if (auto* live = dynamic_cast<LiveSession*>(session); live != nullptr && live->has_unsaved_recording()) {
            const auto draw = [&desk, live, again](bool enter) {
                ImGui::TextWrapped("The recording of %s (%s) is not saved.", live->name().c_str(),
                                   format_quantity(live->recording()->frames(), "frame").c_str());
                align_dialog_buttons(3);
                const bool save = dialog_button("Save", true) || enter;
                const bool discard = dialog_button("Discard");
                const bool cancel = dialog_button("Cancel");
                if (save) {
                    ask_to_save(desk, *live, again);
                } else if (discard) {
                    live->discard_recording();
                    desk.attempt(again);
                }
                return save || discard || cancel;
            };
            desk.dialogs.open({.title = "Unsaved recording", .draw = draw});
            return;
        }
    }
    then();
}

void add_file_command(Desk& desk, Session& session, const char* name, const char* help,
                      void (*use)(Desk&, const fs::path&)) {
    const auto run = [&desk, name, use](std::string_view file) -> ConsoleReply {
        if (file.empty()) {
            return {std::string{name} + " needs a file name", LogLevel::error};
        }
        desk.attempt([&] { use(desk, file); });
        return {};
    };
    session.inspector().add_command({name, "FILE", help, run, {}});
}

} // namespace

void open_capture(Desk& desk, const fs::path& file) {
    desk.workspace.open_capture(file);
    desk.settings.remember(file);
}

void save_tuning_file(Desk& desk, const fs::path& file) {
    value_or_throw(save_tuning(tuning_of(desk.session().model()), file));
    desk.session().notify(LogLevel::info,
                          "Saved " + file.string() + ". Load it with evscope::apply_tuning(bus, file).");
}

void load_tuning_file(Desk& desk, const fs::path& file) {
    if (!desk.inspector().capabilities().cap) {
        throw std::runtime_error{desk.session().name() + " takes no commands, so it cannot be tuned."};
    }
    const TuningCommands tuning = commands_for(value_or_throw(load_tuning(file)), desk.session().model());
    const auto offered = [&](const Command& command) {
        return desk.inspector().capabilities().*capability_for(command);
    };
    if (!std::ranges::all_of(tuning.commands, offered)) {
        throw std::runtime_error{file.string() + " has settings that " + desk.session().name() +
                                 " does not offer, so nothing was changed."};
    }
    desk.inspector().submit_together(tuning.commands);
    desk.session().notify(LogLevel::info, "Applied " + file.string());
    for (const std::string& name : tuning.unknown_categories) {
        desk.session().notify(LogLevel::warning, "This game has no category " + name + ", so its tuning was left out.");
    }
}

void open_dropped_file(Desk& desk, const fs::path& file) {
    (file.extension() == tuning_extension ? load_tuning_file : open_capture)(desk, file);
}

void ask_to_open_capture(Desk& desk) {
    ask_for_file(desk, {"Open capture", capture_extension, "", {}, std::bind_front(open_capture, std::ref(desk))});
}

void ask_to_save_capture(Desk& desk) {
    ask_to_save(desk, desk.session(), {});
}

void ask_to_compare(Desk& desk) {
    const auto compare = [&desk](const fs::path& file) {
        desk.session().compare_with(file);
        desk.show("frames");
    };
    ask_for_file(desk, {"Compare with a capture", capture_extension, "", {}, compare});
}

void ask_to_save_tuning(Desk& desk) {
    ask_for_file(
        desk, {"Save tuning", tuning_extension, "tuning.toml", {}, std::bind_front(save_tuning_file, std::ref(desk))});
}

void ask_to_load_tuning(Desk& desk) {
    ask_for_file(desk, {"Load tuning", tuning_extension, "", {}, std::bind_front(load_tuning_file, std::ref(desk))});
}

void toggle_recording(Desk& desk) {
    auto* live = desk.workspace.current_as<LiveSession>();
    if (live != nullptr && live->is_recording()) {
        live->stop_recording();
        ask_to_save_capture(desk);
    } else if (live != nullptr) {
        when_saved(desk, live, [&desk, live] {
            if (find_session(desk, live) != nullptr) {
                live->start_recording();
            }
        });
    }
}

void run_scenario(Desk& desk, const std::string& scenario) {
    sample::SimulationOptions options = desk.workspace.sample_options();
    if (options.scenario != scenario) {
        options.scenario = scenario;
        options.max_per_frame.reset();
    }
    const auto run = [&desk, options] { desk.workspace.run_sample(options); };
    if (const Session* earlier = desk.workspace.sample()) {
        when_saved(desk, earlier, run);
    } else {
        run();
    }
}

void close_source(Desk& desk) {
    when_saved(desk, &desk.session(), [&desk, wanted = &desk.session()] {
        if (Session* session = find_session(desk, wanted)) {
            desk.workspace.close(*session);
        }
    });
}

void quit(Desk& desk) {
    when_saved(desk, nullptr, [&desk] { desk.quitting = true; });
}

void follow_sessions(Desk& desk) {
    bool saved = false;
    bool saving = false;
    for (Session* session : desk.workspace.sessions()) {
        for (Notice& notice : session->take_notices()) {
            desk.toasts.add(std::move(notice));
        }
        if (const std::optional<fs::path> file = session->take_saved()) {
            desk.settings.remember(*file);
            saved = true;
        }
        saving = saving || session->saving();
    }
    // A save that failed or was cancelled also cancels what was to follow it.
    if (saved || !saving) {
        if (const std::function<void()> next = std::exchange(desk.after_save, nullptr); next && saved) {
            desk.attempt(next);
        }
    }
}

void equip(Desk& desk, Session& session) {
    Inspector& inspector = session.inspector();
    inspector.set_source_opener([&desk](std::string_view file, std::uint32_t line) {
        desk.attempt([&] { open_in_source_editor(desk.settings.source_editor, file, line); });
    });
    add_file_command(desk, session, "open", "Opens a capture", open_capture);
    add_file_command(desk, session, "save", "Saves the recording, or else the recent past, as a capture",
                     [](Desk& on, const fs::path& file) { on.session().save(file); });
    add_file_command(desk, session, "compare", "Lays a capture over Frames",
                     [](Desk& on, const fs::path& file) { on.session().compare_with(file); });
    add_file_command(desk, session, "save_tuning", "Saves cap, budget, priorities and limits as TOML",
                     save_tuning_file);
    add_file_command(desk, session, "load_tuning", "Applies a tuning file", load_tuning_file);

    const auto run = [&desk](std::string_view name) -> ConsoleReply {
        if (sample::find_scenario(name) == nullptr) {
            return {"There is no scenario named \"" + std::string{name} + '"', LogLevel::error};
        }
        run_scenario(desk, std::string{name});
        return {};
    };
    const auto complete = [](std::string_view before) {
        std::vector<std::string> names;
        for (const sample::Scenario& scenario : before.empty() ? sample::scenarios() : sample::scenarios().first(0)) {
            names.emplace_back(scenario.name);
        }
        return names;
    };
    inspector.add_command({"scenario", "NAME", "Runs the sample with that scenario", run, complete});
}

} // namespace evscope::editor
