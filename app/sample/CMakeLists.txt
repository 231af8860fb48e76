find_package(Threads REQUIRED)

# The game with no window, which tests and benchmarks share: #include "simulation/simulation.hpp".
add_library(evscope_simulation STATIC
    simulation/combat.cpp simulation/drones.cpp simulation/extras.cpp simulation/pathfinder.cpp
    simulation/presentation.cpp simulation/props.cpp simulation/scenario.cpp simulation/simulation.cpp
    simulation/stage.cpp simulation/world.cpp)
evscope_own_code(evscope_simulation)
target_include_directories(evscope_simulation PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(evscope_simulation PUBLIC evscope::bus Threads::Threads)

if(NOT EVSCOPE_BUILD_GUI)
    return()
endif()

include(fonts)
include(glad)
include(stb)
find_package(glm REQUIRED)

# The window and the 3D view, which the editor uses too.
add_library(evscope_view STATIC
    view/camera.cpp view/renderer.cpp view/scene_builder.cpp view/scene_view.cpp window/theme.cpp window/window.cpp)
evscope_own_code(evscope_view)
target_compile_definitions(evscope_view PUBLIC GLFW_INCLUDE_NONE EVSCOPE_APP_VERSION="${PROJECT_VERSION}")
target_link_libraries(evscope_view
    PUBLIC evscope_simulation evscope::inspector evscope::imgui_glfw_opengl3 glm::glm
    PRIVATE evscope_font_data evscope_glad evscope_stb)

find_package(CLI11 2 REQUIRED)
add_executable(evscope_sample game.cpp main.cpp)
evscope_own_code(evscope_sample)
target_link_libraries(evscope_sample PRIVATE evscope_view evscope::link CLI11::CLI11)
set_target_properties(evscope_sample PROPERTIES OUTPUT_NAME evscope-sample)
install(TARGETS evscope_sample)
