// What the editor remembers between runs, in a JSON file in the user's config folder.
#pragma once

#include "tabs.hpp"
#include "window/placement.hpp"

#include <filesystem>
#include <optional>

namespace evscope::editor {

inline constexpr int settings_version = 1;
inline constexpr std::size_t max_recent_files = 10;
inline constexpr float min_scale = 0.5F;
inline constexpr float max_scale = 4;

struct Settings {
    DockLayout layout{default_layout()};
    std::optional<app::ScreenRect> window;
    bool maximised = false;
    float scale = 0;                           ///< 0: the monitor's.
    std::vector<std::filesystem::path> recent; ///< Captures, the latest first.
    std::string source_editor;                 ///< See `source_editor_arguments`.

    void remember(const std::filesystem::path& capture);
    friend bool operator==(const Settings&, const Settings&) = default;
};

/// Always usable: whatever could not be understood has its default, and a sentence in `ignored`.
struct LoadedSettings {
    Settings settings;
    std::vector<std::string> ignored;
};

LoadedSettings parse_settings(std::string_view json);
std::string to_json(const Settings& settings);

/// A file that is not there gives the defaults. If anything is ignored, a copy is kept as `<file>.ignored`.
LoadedSettings load_settings(const std::filesystem::path& file);
/// Throws std::runtime_error on failure, and then leaves an existing file as it was.
void save_settings(const Settings& settings, const std::filesystem::path& file);

/// evscope's folders under XDG_CONFIG_HOME and XDG_CACHE_HOME, or their defaults. They may not exist yet.
std::filesystem::path config_folder();
std::filesystem::path cache_folder();

} // namespace evscope::editor
