// Writing a small file that no reader ever sees half written.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>

namespace evscope::editor {

/// Throws std::runtime_error on failure, and then leaves an existing file as it was.
inline void replace_file(const std::filesystem::path& file, std::string_view text) {
    const std::filesystem::path draft = file.string() + '.' + std::to_string(getpid());
    std::error_code error;
    if (std::ofstream out{draft, std::ios::binary}; !(out << text << std::flush)) {
        error.assign(errno, std::generic_category());
    } else {
        std::filesystem::rename(draft, file, error);
    }
    if (error) {
        std::error_code ignored;
        std::filesystem::remove(draft, ignored);
        throw std::system_error{error, "cannot write " + file.string()};
    }
}

} // namespace evscope::editor
