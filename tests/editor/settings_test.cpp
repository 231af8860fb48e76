#include "link/support.hpp"
#include "settings.hpp"
#include "source_editor.hpp"

#include <evscope/panel.hpp>

using namespace evscope::editor;
using namespace link_test;
using Names = std::vector<std::string>;

namespace {

const std::filesystem::path version_1 = EVSCOPE_TEST_DATA "/editor-v1.json";

/// What was ignored of a file that has only this part.
std::string complaint_about(const std::string& part) {
    const LoadedSettings loaded = parse_settings(R"({"version": 1, "source_editor": "kept", )" + part + '}');
    CHECK(loaded.settings == Settings{.source_editor = "kept"});
    REQUIRE(loaded.ignored.size() == 1);
    return loaded.ignored.front();
}

} // namespace

TEST_CASE("the default layout has the viewport and every panel") {
    CHECK(default_layout().all_tabs().size() == evscope::all_panels.size() + 1);
    for (const evscope::Panel panel : evscope::all_panels) {
        CHECK(is_known_tab(to_string(panel)));
    }
}

TEST_CASE("a version 1 settings file is read, and survives being saved") {
    const auto [settings, ignored] = parse_settings(read_file(version_1));
    CHECK(ignored.empty());
    CHECK(settings.layout.root().all_tabs() == Names{"categories", "subscribers", "viewport", "frames", "event_log"});
    CHECK(settings.layout.root().ratio == 0.25F);
    CHECK(settings.layout.is_visible("subscribers"));
    CHECK(settings.window == evscope::app::ScreenRect{40, 60, 1400, 900});
    CHECK(settings.maximised);
    CHECK(settings.scale == 1.5F);
    CHECK(settings.recent.at(0) == "/captures/late doors.evs");

    const Scratch scratch;
    save_settings(settings, scratch / "new folder/editor.json");
    CHECK(load_settings(scratch / "new folder/editor.json").settings == settings);
}

TEST_CASE("a file that cannot be used gives the defaults, says why, and is kept") {
    const Scratch scratch;
    CHECK(load_settings(scratch / "editor.json").ignored.empty());
    const std::pair<std::string, const char*> cases[] = {
        {"", "empty"},
        {"\xff\xfe garbage", "parse error"},
        {"[1, 2]", "whole file"},
        {R"({"version": 2})", "version 2, and this editor reads version 1"},
        {std::string(200'000, '[') + std::string(200'000, ']'), "whole file"},
        {std::string(2'000'000, ' '), "larger than 1 MiB"},
    };
    for (const auto& [text, cause] : cases) {
        write_file(scratch / "editor.json", text);
        const LoadedSettings loaded = load_settings(scratch / "editor.json");
        CHECK(loaded.settings == Settings{});
        CHECK(contains(loaded.ignored.at(0), cause));
        CHECK((read_file(scratch / "editor.json.ignored") == text));
    }
}

TEST_CASE("a file cut short anywhere still gives a usable layout") {
    const std::string whole = read_file(version_1);
    for (std::size_t length = 0; length < whole.rfind('}'); ++length) {
        const LoadedSettings loaded = parse_settings(whole.substr(0, length));
        REQUIRE(loaded.settings.layout.is_visible("viewport"));
        REQUIRE(loaded.ignored.size() == 1);
    }
}

TEST_CASE("one bad part is named, and does not cost the others") {
    CHECK(contains(complaint_about(R"("layout": 7)"), "layout"));
    CHECK(contains(complaint_about(R"("layout": {"tabs": []})"), "no panel"));
    CHECK(contains(complaint_about(R"("layout": {"split": "rows", "ratio": -3})"), "ratio"));
    CHECK(contains(complaint_about(R"("window": {"x": 0, "y": 0, "width": 1e30, "height": 5})"), "size"));
    CHECK(contains(complaint_about(R"("scale": 90)"), "scale"));
    CHECK(contains(complaint_about(R"("recent": [1])"), "recent"));
    std::string deep;
    for (int level = 0; level < 5000; ++level) {
        deep += R"({"split": "rows", "ratio": 0.5, "second": {"tabs": []}, "first": )";
    }
    CHECK(contains(complaint_about(R"("layout": )" + deep + "0" + std::string(5000, '}')), "nested too deeply"));
}

TEST_CASE("unknown and repeated panels are left out of a layout") {
    const auto [settings, ignored] = parse_settings(R"({"version": 1, "layout": {"split": "rows", "ratio": 0.5,
        "first": {"tabs": ["profiler"]}, "second": {"tabs": ["queue", "frames", "queue"], "active": "gone"}}})");
    CHECK(settings.layout.root() == DockNode::group({"queue", "frames"}));
    CHECK(ignored == Names{"the unknown panel \"profiler\""});
}

TEST_CASE("a window is reachable only if its top edge is on a monitor") {
    using evscope::app::is_reachable;
    const evscope::app::ScreenRect monitors[] = {{0, 0, 1920, 1080}, {-1280, 0, 1280, 1024}};
    CHECK(is_reachable({100, 100, 1280, 720}, monitors));
    CHECK(is_reachable({-1200, 50, 1000, 720}, monitors));
    CHECK_FALSE(is_reachable({1900, 100, 1280, 720}, monitors));
    CHECK_FALSE(is_reachable({100, -500, 1280, 720}, monitors));
    CHECK_FALSE(is_reachable({100, 4000, 1280, 720}, monitors));
}

TEST_CASE("recent files are the latest ten, each once") {
    Settings settings;
    for (int number = 0; number < 15; ++number) {
        settings.remember("/runs/" + std::to_string(number) + ".evs");
    }
    settings.remember("/runs/./12.evs");
    CHECK(settings.recent.size() == max_recent_files);
    CHECK(settings.recent[0] == "/runs/12.evs");
    CHECK(std::ranges::count(settings.recent, settings.recent[0]) == 1);
}

TEST_CASE("a source file's name stays one argument, whatever it holds") {
    const std::string name = "/src/a b; $(x) \"{line}\".cpp";
    CHECK(source_editor_arguments("code --goto {file}:{line}", name, 12) == Names{"code", "--goto", name + ":12"});
    CHECK(source_editor_arguments("\"/my tools/ed\" +{line}", name, 3) == Names{"/my tools/ed", "+3", name});
    CHECK(source_editor_arguments("ed", "--help", 1).at(1).front() == '/');
    CHECK(source_editor_arguments("{file}", name, 1).front() == "{file}");
}

TEST_CASE("the source editor is started on the file, or the reason is given") {
    const Scratch scratch;
    const auto source = scratch / "door; open.cpp";
    write_file(source, "int main();");
    open_in_source_editor("cp {file} {file}.{line}", source, 7);
    CHECK(eventually([&] { return std::filesystem::exists(scratch / "door; open.cpp.7"); }));
    CHECK_THROWS_AS(open_in_source_editor("cp", scratch / "gone.cpp", 1), std::runtime_error);
    CHECK_THROWS_AS(open_in_source_editor('"' + (scratch / "no editor").string() + '"', source, 1), std::runtime_error);
}
