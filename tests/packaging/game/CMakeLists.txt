# A game outside the checkout, which takes evscope in the way that WAY names.
cmake_minimum_required(VERSION 3.21)
project(game CXX)
set(CMAKE_CXX_STANDARD 14) # evscope's targets must raise it for what links them, and for nothing else.

if(WAY STREQUAL "installed")
    # The game's own ImGui target, with a configuration that the inspector's sources must be compiled with.
    add_library(imgui INTERFACE)
    target_include_directories(imgui SYSTEM INTERFACE /usr/include/imgui)
    target_compile_definitions(imgui INTERFACE IMGUI_USER_CONFIG="${PROJECT_SOURCE_DIR}/game_imconfig.h")
    target_link_libraries(imgui INTERFACE libimgui.a stb)
endif()

set(watched CMAKE_BUILD_TYPE CMAKE_CXX_FLAGS CMAKE_CXX_STANDARD CMAKE_MODULE_PATH CMAKE_RUNTIME_OUTPUT_DIRECTORY)
foreach(variable IN LISTS watched)
    set(${variable}_before "${${variable}}")
endforeach()

if(WAY STREQUAL "installed")
    find_package(evscope 0.1 REQUIRED COMPONENTS link inspector)
    find_package(evscope REQUIRED) # As a second part of the game would.
elseif(WAY STREQUAL "subdirectory")
    add_subdirectory(evscope)
else()
    include(FetchContent)
    FetchContent_Declare(evscope GIT_REPOSITORY ${URL} GIT_TAG ${TAG})
    FetchContent_MakeAvailable(evscope)
endif()

foreach(variable IN LISTS watched)
    if(NOT "${${variable}}" STREQUAL "${${variable}_before}")
        message(FATAL_ERROR "evscope changed the game's ${variable}")
    endif()
endforeach()
if(TARGET evscope_cli OR TARGET evscope_test_main)
    message(FATAL_ERROR "evscope added its own programs to the game's build")
endif()

add_executable(game game.cpp)
target_compile_options(game PRIVATE -Wall -Wextra -Werror)
target_link_libraries(game PRIVATE evscope::bus)
foreach(part IN LISTS PARTS)
    target_link_libraries(game PRIVATE evscope::${part})
    target_compile_definitions(game PRIVATE with_${part})
endforeach()
