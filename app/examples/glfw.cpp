// The least that a GLFW and OpenGL game does to embed the overlay. The lines marked "evscope" are all that is new.
#include "tiny_game.hpp"

#include <evscope/overlay.hpp>

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <cstdio>

int main() {
    glfwSetErrorCallback([](int, const char* text) { std::fprintf(stderr, "GLFW: %s\n", text); });
    GLFWwindow* window = glfwInit() != 0 ? glfwCreateWindow(1280, 720, "evscope on GLFW", nullptr, nullptr) : nullptr;
    if (window == nullptr) {
        return 1;
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(window, true);
    ImGui_ImplOpenGL3_Init();

    evscope::Bus bus;
    evscope::Overlay overlay{bus}; // evscope
    TinyGame game{bus};

    while (glfwWindowShouldClose(window) == 0) {
        glfwPollEvents();
        if (!bus.held()) {
            game.update();
        }
        bus.drain();

        ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplGlfw_NewFrame();
        ImGui::NewFrame();
        overlay.draw(); // evscope
        ImGui::Render();

        glClearColor(game.flash(), 0.15F, 0.2F, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        glfwSwapBuffers(window);
    }

    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
}
