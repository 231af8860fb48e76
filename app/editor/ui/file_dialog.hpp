// A dialog for choosing a file to open or to save.
#pragma once

#include "ui/dialog_host.hpp"

#include <filesystem>

namespace evscope::editor {

struct FileRequest {
    std::string title;
    std::string extension;      ///< With its dot. Only such files are listed, and a bare name to save gets it.
    std::string suggested_name; ///< Empty asks for a file that exists; otherwise it is for saving.
    std::filesystem::path folder;
    /// If it throws std::runtime_error, the dialog shows why and stays open.
    std::function<void(const std::filesystem::path&)> use;
};

Dialog file_dialog(FileRequest request);

} // namespace evscope::editor
