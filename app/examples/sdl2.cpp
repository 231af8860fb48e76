// The overlay on SDL2's own renderer, with no GLFW and no OpenGL. The lines marked "evscope" are all that is new.
#include "tiny_game.hpp"

#include <evscope/overlay.hpp>

#include <imgui.h>

#define SDL_MAIN_HANDLED
#include <SDL.h>

#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif
#if __has_include(<imgui_impl_sdlrenderer2.h>)
#include <imgui_impl_sdlrenderer2.h>
#define RENDERER_BACKEND(name) ImGui_ImplSDLRenderer2_##name
#else
#include <imgui_impl_sdlrenderer.h>
#define RENDERER_BACKEND(name) ImGui_ImplSDLRenderer_##name
#endif

namespace {

/// Newer backends take the renderer as a second argument.
template <class Function, class First> void call_backend(Function function, First first, SDL_Renderer* renderer) {
    if constexpr (std::is_invocable_v<Function, First>) {
        function(first);
    } else {
        function(first, renderer);
    }
}

bool pump_events() {
    bool running = true;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        ImGui_ImplSDL2_ProcessEvent(&event);
        running = running && event.type != SDL_QUIT;
    }
    return running;
}

} // namespace

int main() {
    SDL_Window* window = nullptr;
    SDL_Renderer* renderer = nullptr;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(1280, 720, SDL_WINDOW_RESIZABLE, &window, &renderer) != 0) {
        SDL_Log("SDL: %s", SDL_GetError());
        return 1;
    }
    SDL_SetWindowTitle(window, "evscope on SDL2");
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    call_backend(ImGui_ImplSDL2_InitForSDLRenderer, window, renderer);
    RENDERER_BACKEND(Init)(renderer);

    evscope::Bus bus;
    evscope::Overlay overlay{bus}; // evscope
    TinyGame game{bus};

    while (pump_events()) {
        if (!bus.held()) {
            game.update();
        }
        bus.drain();

        RENDERER_BACKEND(NewFrame)();
        ImGui_ImplSDL2_NewFrame();
        ImGui::NewFrame();
        overlay.draw(); // evscope
        ImGui::Render();

        SDL_SetRenderDrawColor(renderer, static_cast<Uint8>(game.flash() * 255), 38, 51, SDL_ALPHA_OPAQUE);
        SDL_RenderClear(renderer);
        call_backend(RENDERER_BACKEND(RenderDrawData), ImGui::GetDrawData(), renderer);
        SDL_RenderPresent(renderer);
    }

    RENDERER_BACKEND(Shutdown)();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
}
