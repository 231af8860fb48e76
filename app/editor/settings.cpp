#include "settings.hpp"

#include "replace_file.hpp"

#include <nlohmann/json.hpp>

#include <cstdlib>
#include <fstream>

namespace evscope::editor {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::size_t max_file_bytes = std::size_t{1} << 20U;
constexpr int max_layout_depth = 32;

void require(bool condition, const char* complaint) {
    if (!condition) {
        throw std::runtime_error{complaint};
    }
}

DockNode read_node(const Json& json, int depth, std::vector<std::string>& ignored) {
    require(depth <= max_layout_depth, "it is nested too deeply");
    if (json.contains("tabs")) {
        DockNode group{.active = json.value("active", "")};
        for (const std::string& tab : json.at("tabs").get<std::vector<std::string>>()) {
            if (is_known_tab(tab)) {
                group.tabs.push_back(tab);
            } else {
                ignored.push_back("the unknown panel " + Json(tab).dump());
            }
        }
        return group;
    }
    const auto split = json.at("split").get<std::string>();
    require(split == "rows" || split == "columns", "a split is neither rows nor columns");
    const auto ratio = json.at("ratio").get<double>();
    require(ratio >= 0 && ratio <= 1, "a ratio is not from 0 to 1");
    return DockNode::divide(split == "rows" ? Split::rows : Split::columns, static_cast<float>(ratio),
                            read_node(json.at("first"), depth + 1, ignored),
                            read_node(json.at("second"), depth + 1, ignored));
}

Json write_node(const DockNode& node) {
    if (node.is_group()) {
        return {{"tabs", node.tabs}, {"active", node.active}};
    }
    return {{"split", node.split == Split::rows ? "rows" : "columns"},
            {"ratio", node.ratio},
            {"first", write_node(node.children[0])},
            {"second", write_node(node.children[1])}};
}

void read_window(const Json& json, Settings& settings) {
    const auto coordinate = [&json](const char* key) {
        constexpr double farthest = 1'000'000;
        return static_cast<int>(std::clamp(json.at(key).get<double>(), -farthest, farthest));
    };
    const app::ScreenRect window{coordinate("x"), coordinate("y"), coordinate("width"), coordinate("height")};
    require(app::is_valid_window_size(window.width, window.height), "its size is out of range");
    settings.maximised = json.value("maximised", false);
    settings.window = window;
}

/// What a JSON error says, without the library's tag.
std::string cause(const std::exception& error) {
    const std::string text = error.what();
    return text.starts_with('[') ? text.substr(text.find(' ') + 1) : text;
}

fs::path user_folder(const char* variable, const char* under_home) {
    if (const char* folder = std::getenv(variable); folder != nullptr && fs::path{folder}.is_absolute()) {
        return fs::path{folder} / "evscope";
    }
    const char* home = std::getenv("HOME");
    return fs::path{home != nullptr ? home : "."} / under_home / "evscope";
}

} // namespace

void Settings::remember(const fs::path& capture) {
    std::error_code unknown_folder;
    const fs::path whole = fs::absolute(capture, unknown_folder).lexically_normal();
    std::erase(recent, whole);
    recent.insert(recent.begin(), whole);
    recent.resize(std::min(recent.size(), max_recent_files));
}

LoadedSettings parse_settings(std::string_view json) {
    LoadedSettings loaded;
    Settings& settings = loaded.settings;
    Json document;
    try {
        require(json.size() <= max_file_bytes, "it is larger than 1 MiB");
        require(!json.empty(), "it is empty");
        document = Json::parse(json);
        const auto version = document.at("version").get<std::int64_t>();
        if (version != settings_version) {
            throw std::runtime_error{"it has version " + std::to_string(version) + ", and this editor reads version " +
                                     std::to_string(settings_version)};
        }
    } catch (const std::exception& error) {
        loaded.ignored.push_back("the whole file: " + cause(error));
        return loaded;
    }

    // One bad part does not cost the others.
    const auto read = [&](const char* key, const auto& use) {
        try {
            if (document.contains(key)) {
                use(document.at(key));
            }
        } catch (const std::exception& error) {
            loaded.ignored.push_back('"' + std::string{key} + "\": " + cause(error));
        }
    };
    read("layout", [&](const Json& value) {
        DockLayout layout{read_node(value, 0, loaded.ignored)};
        require(!layout.root().all_tabs().empty(), "it has no panel");
        settings.layout = std::move(layout);
    });
    read("window", [&](const Json& value) { read_window(value, settings); });
    read("scale", [&](const Json& value) {
        const auto scale = value.get<double>();
        require(scale == 0 || (scale >= min_scale && scale <= max_scale), "it is neither 0 nor from 0.5 to 4");
        settings.scale = static_cast<float>(scale);
    });
    read("recent", [&](const Json& value) {
        const auto files = value.get<std::vector<std::string>>();
        settings.recent.assign(files.begin(), files.end());
        settings.recent.resize(std::min(files.size(), max_recent_files));
    });
    read("source_editor", [&](const Json& value) { settings.source_editor = value.get<std::string>(); });
    return loaded;
}

std::string to_json(const Settings& settings) {
    Json json{{"version", settings_version},
              {"layout", write_node(settings.layout.root())},
              {"scale", settings.scale},
              {"recent", std::vector<std::string>(settings.recent.begin(), settings.recent.end())},
              {"source_editor", settings.source_editor}};
    if (const auto& window = settings.window) {
        json["window"] = {{"x", window->x},
                          {"y", window->y},
                          {"width", window->width},
                          {"height", window->height},
                          {"maximised", settings.maximised}};
    }
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

LoadedSettings load_settings(const fs::path& file) {
    std::error_code error;
    if (!fs::exists(file, error)) {
        return {};
    }
    std::ifstream in{file, std::ios::binary};
    std::string text(max_file_bytes + 1, '\0');
    if (!in || in.read(text.data(), static_cast<std::streamsize>(text.size())).bad()) {
        return {.ignored = {"the whole file: it cannot be read"}};
    }
    text.resize(static_cast<std::size_t>(in.gcount()));
    LoadedSettings loaded = parse_settings(text);
    if (!loaded.ignored.empty()) {
        fs::copy_file(file, file.string() + ".ignored", fs::copy_options::overwrite_existing, error);
    }
    return loaded;
}

void save_settings(const Settings& settings, const fs::path& file) {
    fs::create_directories(file.parent_path());
    replace_file(file, to_json(settings));
}

fs::path config_folder() {
    return user_folder("XDG_CONFIG_HOME", ".config");
}

fs::path cache_folder() {
    return user_folder("XDG_CACHE_HOME", ".cache");
}

} // namespace evscope::editor
