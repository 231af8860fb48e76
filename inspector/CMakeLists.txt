set(EVSCOPE_IMGUI_TARGET "" CACHE STRING "The game's own Dear ImGui target, if it is not imgui::imgui or imgui")

# A second ImGui in one program would have a context of its own, so the host's always comes first.
if(EVSCOPE_IMGUI_TARGET)
    set(evscope_imgui ${EVSCOPE_IMGUI_TARGET})
elseif(TARGET imgui::imgui)
    set(evscope_imgui imgui::imgui)
elseif(TARGET imgui)
    set(evscope_imgui imgui)
elseif(EVSCOPE_BUILD_GUI)
    find_package(ImGui 1.86 REQUIRED)
    set(evscope_imgui ImGui::ImGui)
else()
    find_package(ImGui 1.86 QUIET)
    if(NOT ImGui_FOUND)
        message(STATUS "evscope: no Dear ImGui, so no evscope::inspector. Name yours in EVSCOPE_IMGUI_TARGET.")
        return()
    endif()
    set(evscope_imgui ImGui::ImGui)
    if(NOT PROJECT_IS_TOP_LEVEL)
        # The game may yet declare its own, after adding us.
        set(evscope_imgui
            $<IF:$<TARGET_EXISTS:imgui::imgui>,imgui::imgui,$<IF:$<TARGET_EXISTS:imgui>,imgui,ImGui::ImGui>>)
    endif()
endif()

evscope_library(inspector
    src/panel.cpp)
target_include_directories(evscope_inspector PRIVATE src)
target_link_libraries(evscope_inspector PUBLIC evscope::trace ${evscope_imgui})

if(EVSCOPE_BUILD_GUI)
    include(imgui_backends)
endif()
