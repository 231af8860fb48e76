// One OpenGL 3.3 window with a Dear ImGui context, themed and at its monitor's scale.
#pragma once

#include "window/placement.hpp"
#include "window/theme.hpp"

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

struct GLFWwindow;

namespace evscope::app {

struct WindowOptions {
    std::string title;
    int width = 0; ///< 0: most of the monitor.
    int height = 0;
    std::optional<ScreenRect> saved; ///< Where it was last time; used if no size is given and it can be reached.
    bool maximised = false;
    float scale = 0; ///< 0: follow the monitor.
};

/// A key with its modifiers, in GLFW's codes.
struct KeyPress {
    int key = 0;
    int modifiers = 0;
    friend bool operator==(const KeyPress&, const KeyPress&) = default;
};

/// What happened to the window since it was last asked.
struct WindowEvents {
    bool any = false; ///< Something that may change the picture, mouse movement included.
    /// Keys, characters and clicks. From 1.87 on, ImGui may take only one of them a frame.
    int inputs = 0;
    bool close_requested = false;
    std::vector<KeyPress> keys;
    std::vector<std::filesystem::path> dropped;
};

/// At most one may exist, on the main thread.
class Window {
public:
    /// Throws std::runtime_error, with one line for the user, if there is no display or no OpenGL 3.3.
    explicit Window(const WindowOptions& options);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Sleeps until there is input, `wake` is called or `patience` has passed.
    WindowEvents wait(std::chrono::duration<double> patience);
    /// Ends a `wait`. Safe on any thread while a window exists.
    static void wake();

    void begin_frame();
    /// Draws and shows the frame, at most about 60 times a second. Throws if a screenshot cannot be written.
    void end_frame(const std::filesystem::path& screenshot = {});

    void set_title(const std::string& title);
    /// 0 follows the monitor.
    void set_scale(float scale) { chosen_scale_ = scale; }

    [[nodiscard]] const Fonts& fonts() const { return fonts_; }
    /// Where the window was when it was last not maximised.
    [[nodiscard]] ScreenRect placement() const { return placement_; }
    [[nodiscard]] bool maximised() const;
    [[nodiscard]] bool minimised() const;
    /// Whether `WindowOptions::saved` was off screen, and so not used.
    [[nodiscard]] bool ignored_saved_place() const { return ignored_saved_place_; }

private:
    struct Library {
        Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
        ~Library();
    };

    void create(const WindowOptions& options);
    void install_callbacks();
    void follow_scale();

    Library library_;
    GLFWwindow* handle_ = nullptr;
    WindowEvents events_;
    Fonts fonts_;
    std::string title_;
    ScreenRect placement_;
    float chosen_scale_ = 0;
    float scale_ = 0;
    float density_ = 0;
    bool ignored_saved_place_ = false;
    std::chrono::steady_clock::time_point last_shown_;
};

} // namespace evscope::app
