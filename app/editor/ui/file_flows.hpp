// What the user does with files, and the questions asked on the way. Nothing here loses a recording unasked.
#pragma once

#include "ui/desk.hpp"

namespace evscope::editor {

/// These throw std::runtime_error, with a sentence for the user.
void open_capture(Desk& desk, const std::filesystem::path& file);
void save_tuning_file(Desk& desk, const std::filesystem::path& file);
void load_tuning_file(Desk& desk, const std::filesystem::path& file);
/// A tuning file is applied, and anything else opened as a capture.
void open_dropped_file(Desk& desk, const std::filesystem::path& file);

void ask_to_open_capture(Desk& desk);
void ask_to_save_capture(Desk& desk);
void ask_to_compare(Desk& desk);
void ask_to_save_tuning(Desk& desk);
void ask_to_load_tuning(Desk& desk);

void toggle_recording(Desk& desk);
/// Starts the sample again with that scenario, keeping its seed.
void run_scenario(Desk& desk, const std::string& scenario);
void close_source(Desk& desk);
void quit(Desk& desk);

/// Passes on what sessions have to say, and carries on with what waited for a save.
void follow_sessions(Desk& desk);
/// Gives a session's console the commands that belong to the editor, and lets it open source files.
void equip(Desk& desk, Session& session);

} // namespace evscope::editor
