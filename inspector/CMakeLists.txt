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
    src/actions.cpp
    src/console.cpp
    src/console_commands.cpp
    src/debugger.cpp
    src/event_list.cpp
    src/inspector.cpp
    src/panel.cpp
    src/session.cpp
    src/toolbar.cpp
    src/tuning_marks.cpp
    src/panels/cap_advisor.cpp
    src/panels/categories.cpp
    src/panels/details.cpp
    src/panels/details_event.cpp
    src/panels/details_names.cpp
    src/panels/details_run.cpp
    src/panels/event_log.cpp
    src/panels/flow.cpp
    src/panels/flow_graph.cpp
    src/panels/frames.cpp
    src/panels/mailboxes.cpp
    src/panels/outliner.cpp
    src/panels/output_log.cpp
    src/panels/problems.cpp
    src/panels/queue.cpp
    src/panels/subscribers.cpp
    src/panels/timeline.cpp
    src/widgets/canvas.cpp
    src/widgets/chart.cpp
    src/widgets/controls.cpp
    src/widgets/property_grid.cpp
    src/widgets/table.cpp
    src/widgets/text.cpp
    src/widgets/theme.cpp
    src/$<IF:$<BOOL:${EVSCOPE_INSTRUMENT}>,overlay,overlay_off>.cpp)
target_include_directories(evscope_inspector PRIVATE src)
target_link_libraries(evscope_inspector PUBLIC evscope::analysis ${evscope_imgui})

if(EVSCOPE_BUILD_GUI)
    include(imgui_backends)
endif()
