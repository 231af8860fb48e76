// Opens a file at a line in the user's own editor. The file's name comes from a game or a capture, so it is only ever
// one argument of a program that the user chose, and never seen by a shell.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace evscope::editor {

/// The command of the first well-known editor on PATH, or empty.
std::string default_source_editor();

/// Splits `command` at spaces, except within double quotes, and then puts in `{file}` and `{line}`. The file is made
/// absolute, so that it cannot pass for an option, and goes last if the command has no `{file}`.
std::vector<std::string> source_editor_arguments(const std::string& command, const std::filesystem::path& file,
                                                 std::uint32_t line);

/// Starts `command`, or the default if it is empty, and does not wait for it. Throws std::runtime_error, with a
/// sentence for the user, if there is no such file or no such program.
void open_in_source_editor(const std::string& command, const std::filesystem::path& file, std::uint32_t line);

} // namespace evscope::editor
