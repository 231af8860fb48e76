#include "window/window.hpp"

#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <stb_image_write.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <thread>
#include <utility>

namespace evscope::app {
namespace {

// A little under a 60th of a second, so that vertical sync sets the pace wherever it works.
constexpr std::chrono::milliseconds shortest_frame{15};

std::string last_glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason given";
}

ScreenRect work_area(GLFWmonitor* monitor) {
    ScreenRect area{0, 0, 1280, 720};
    if (monitor != nullptr) {
        glfwGetMonitorWorkarea(monitor, &area.x, &area.y, &area.width, &area.height);
    }
    return area;
}

std::vector<ScreenRect> work_areas() {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    std::vector<ScreenRect> areas;
    for (GLFWmonitor* monitor : std::span{monitors, static_cast<std::size_t>(count)}) {
        areas.push_back(work_area(monitor));
    }
    return areas;
}

ScreenRect centred(int width, int height) {
    const ScreenRect area = work_area(glfwGetPrimaryMonitor());
    if (width == 0) {
        width = std::max(std::min(area.width, 1280), area.width * 7 / 8);
        height = std::max(std::min(area.height, 720), area.height * 7 / 8);
    }
    return {area.x + std::max(0, area.width - width) / 2, area.y + std::max(0, area.height - height) / 2, width,
            height};
}

void write_screenshot(const std::filesystem::path& path, int width, int height) {
    constexpr int channels = 3;
    std::vector<unsigned char> pixels(static_cast<std::size_t>(width) * height * channels);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());

    std::ofstream file{path, std::ios::binary};
    const auto append = [](void* stream, void* data, int size) {
        static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(data), size);
    };
    stbi_flip_vertically_on_write(1);
    if (!file || stbi_write_png_to_func(append, &file, width, height, channels, pixels.data(), 0) == 0 ||
        !file.flush()) {
        throw std::runtime_error{"cannot write the screenshot " + path.string() + ": " + std::strerror(errno)};
    }
}

/// GLFW names keys by their place on a US keyboard, but a shortcut's letter is the one printed on the key.
int as_labelled(int key) {
    const char* name = key >= GLFW_KEY_SPACE && key <= GLFW_KEY_Z ? glfwGetKeyName(key, 0) : nullptr;
    return name != nullptr && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + (name[0] - 'a') : key;
}

/// Notes that something happened, and gives the place to say what.
WindowEvents& note(GLFWwindow* handle) {
    auto& events = *static_cast<WindowEvents*>(glfwGetWindowUserPointer(handle));
    events.any = true;
    return events;
}

} // namespace

Window::Library::Library() {
    if (glfwInit() == GLFW_FALSE) {
        throw std::runtime_error{"there is no display to open a window on (" + last_glfw_error() +
                                 "); use a desktop session, or xvfb-run"};
    }
}

Window::Library::~Library() {
    glfwTerminate();
}

Window::Window(const WindowOptions& options) : title_{options.title}, chosen_scale_{options.scale} {
    create(options);
    install_callbacks();
    IMGUI_CHECKVERSION();
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; // A blinking cursor would need frames while all else is still.
    io.ConfigWindowsMoveFromTitleBarOnly = true;
    ImGui_ImplGlfw_InitForOpenGL(handle_, true); // It passes each event on to the callbacks installed above.
    ImGui_ImplOpenGL3_Init("#version 330 core");
    follow_scale();
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void Window::create(const WindowOptions& options) {
    placement_ = centred(options.width, options.height);
    const bool restore = options.saved && options.width == 0;
    ignored_saved_place_ = restore && !is_reachable(*options.saved, work_areas());
    if (restore && !ignored_saved_place_) {
        placement_ = *options.saved;
    }

    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    handle_ = glfwCreateWindow(placement_.width, placement_.height, title_.c_str(), nullptr, nullptr);
    if (handle_ != nullptr) {
        glfwMakeContextCurrent(handle_);
    }
    if (handle_ == nullptr || gladLoadGL(glfwGetProcAddress) < GLAD_MAKE_VERSION(3, 3)) {
        throw std::runtime_error{"this display has no OpenGL 3.3 (" + last_glfw_error() +
                                 "); update the graphics driver, or install Mesa"};
    }
    glfwSwapInterval(1);
    glfwSetWindowSizeLimits(handle_, min_window_width, min_window_height, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetWindowPos(handle_, placement_.x, placement_.y);
    if (options.maximised && options.width == 0) {
        glfwMaximizeWindow(handle_);
    }
    glfwShowWindow(handle_);
}

void Window::install_callbacks() {
    glfwSetWindowUserPointer(handle_, &events_);
    const auto redraw = [](GLFWwindow* handle, auto...) { note(handle); };
    glfwSetCursorPosCallback(handle_, redraw);
    glfwSetCursorEnterCallback(handle_, redraw);
    const auto input = [](GLFWwindow* handle, auto...) { ++note(handle).inputs; };
    glfwSetMouseButtonCallback(handle_, input);
    glfwSetScrollCallback(handle_, redraw);
    glfwSetCharCallback(handle_, input);
    glfwSetWindowFocusCallback(handle_, redraw);
    glfwSetWindowRefreshCallback(handle_, redraw);
    glfwSetWindowIconifyCallback(handle_, redraw);
    glfwSetFramebufferSizeCallback(handle_, redraw);
    glfwSetWindowContentScaleCallback(handle_, redraw);
    glfwSetWindowCloseCallback(handle_, [](GLFWwindow* handle) { note(handle).close_requested = true; });
    glfwSetKeyCallback(handle_, [](GLFWwindow* handle, int key, int, int action, int modifiers) {
        WindowEvents& events = note(handle);
        ++events.inputs;
        if (action == GLFW_PRESS) {
            events.keys.push_back({as_labelled(key), modifiers & (GLFW_MOD_SHIFT | GLFW_MOD_CONTROL | GLFW_MOD_ALT)});
        }
    });
    glfwSetDropCallback(handle_, [](GLFWwindow* handle, int count, const char** paths) {
        note(handle).dropped.assign(paths, paths + count);
    });
}

void Window::follow_scale() {
    int width = 0;
    int pixels = 0;
    float content_scale = 1;
    glfwGetWindowSize(handle_, &width, nullptr);
    glfwGetFramebufferSize(handle_, &pixels, nullptr);
    glfwGetWindowContentScale(handle_, &content_scale, nullptr);
    // X11 and Windows count the window in pixels. Wayland and macOS count it in points, which are already scaled.
    const float density = width > 0 && pixels > 0 ? static_cast<float>(pixels) / static_cast<float>(width) : 1;
    const float scale = chosen_scale_ > 0 ? chosen_scale_ : std::clamp(content_scale / density, 1.F, 4.F);
    if (scale != scale_ || density != density_) {
        if (scale_ != 0) {
            ImGui_ImplOpenGL3_DestroyDeviceObjects(); // The next frame makes them again, with the new fonts.
        }
        scale_ = scale;
        density_ = density;
        fonts_ = apply_theme(scale, density);
    }
}

WindowEvents Window::wait(std::chrono::duration<double> patience) {
    if (patience.count() > 0) {
        glfwWaitEventsTimeout(patience.count());
    } else {
        glfwPollEvents();
    }
    if (!maximised() && !minimised()) {
        glfwGetWindowPos(handle_, &placement_.x, &placement_.y);
        glfwGetWindowSize(handle_, &placement_.width, &placement_.height);
    }
    return std::exchange(events_, {});
}

void Window::wake() {
    glfwPostEmptyEvent();
}

void Window::begin_frame() {
    follow_scale();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void Window::end_frame(const std::filesystem::path& screenshot) {
    ImGui::Render();
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(handle_, &width, &height);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, width, height);
    const ImVec4 gutter = ImGui::ColorConvertU32ToFloat4(colour::background);
    glClearColor(gutter.x, gutter.y, gutter.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    if (!screenshot.empty()) {
        write_screenshot(screenshot, width, height);
    }
    glfwSwapBuffers(handle_);
    std::this_thread::sleep_until(last_shown_ + shortest_frame);
    last_shown_ = std::chrono::steady_clock::now();
}

void Window::set_title(const std::string& title) {
    if (title != title_) {
        title_ = title;
        glfwSetWindowTitle(handle_, title_.c_str());
    }
}

bool Window::maximised() const {
    return glfwGetWindowAttrib(handle_, GLFW_MAXIMIZED) == GLFW_TRUE;
}

bool Window::minimised() const {
    return glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) == GLFW_TRUE;
}

} // namespace evscope::app
