#include "source_editor.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <iomanip>
#include <sstream>
#include <thread>

namespace evscope::editor {
namespace {

namespace fs = std::filesystem;

bool is_on_path(std::string_view program) {
    const char* path = std::getenv("PATH");
    std::istringstream folders{path != nullptr ? path : ""};
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (access((fs::path{folder} / program).c_str(), X_OK) == 0) {
            return true;
        }
    }
    return false;
}

bool replace_once(std::string& text, std::string_view placeholder, const std::string& value) {
    const std::size_t place = text.find(placeholder);
    if (place != std::string::npos) {
        text.replace(place, placeholder.size(), value);
    }
    return place != std::string::npos;
}

} // namespace

std::string default_source_editor() {
    constexpr std::string_view commands[] = {
        "code --goto {file}:{line}",  "codium --goto {file}:{line}",
        "clion --line {line} {file}", "zed {file}:{line}",
        "subl {file}:{line}",         "qtcreator -client {file}:{line}",
        "kate --line {line} {file}",  "gnome-text-editor +{line} {file}",
        "gedit +{line} {file}",       "gvim +{line} {file}",
        "emacs +{line} {file}",
    };
    for (const std::string_view command : commands) {
        if (is_on_path(command.substr(0, command.find(' ')))) {
            return std::string{command};
        }
    }
    return {};
}

std::vector<std::string> source_editor_arguments(const std::string& command, const fs::path& file, std::uint32_t line) {
    const std::string whole = fs::absolute(file).string();
    std::vector<std::string> arguments;
    bool has_file = false;
    std::istringstream words{command};
    for (std::string word; words >> std::quoted(word);) {
        // The first word is the program, which the game must have no say in.
        if (!arguments.empty()) {
            replace_once(word, "{line}", std::to_string(line));
            has_file = replace_once(word, "{file}", whole) || has_file;
        }
        arguments.push_back(word);
    }
    if (!arguments.empty() && !has_file) {
        arguments.push_back(whole);
    }
    return arguments;
}

void open_in_source_editor(const std::string& command, const fs::path& file, std::uint32_t line) {
    if (std::error_code error; !fs::is_regular_file(file, error)) {
        throw std::runtime_error{"There is no file " + file.string() + (file.is_absolute() ? "" : " in this folder") +
                                 '.'};
    }
    std::vector<std::string> arguments =
        source_editor_arguments(command.empty() ? default_source_editor() : command, file, line);
    if (arguments.empty()) {
        throw std::runtime_error{"No source editor was found. Name yours under Edit, Source editor."};
    }
    std::vector<char*> pointers;
    for (std::string& argument : arguments) {
        pointers.push_back(argument.data());
    }
    pointers.push_back(nullptr);
    pid_t child = 0;
    if (const int error = posix_spawnp(&child, pointers[0], nullptr, nullptr, pointers.data(), environ); error != 0) {
        throw std::system_error{error, std::generic_category(), "Cannot start " + arguments[0]};
    }
    std::thread{[child] { waitpid(child, nullptr, 0); }}.detach();
}

} // namespace evscope::editor
