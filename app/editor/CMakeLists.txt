find_package(nlohmann_json 3 REQUIRED)
find_package(CLI11 2 REQUIRED)

# All of the editor that needs no window, so that it can be tested without one.
add_library(evscope_editor_core STATIC
    dock/geometry.cpp dock/layout.cpp settings.cpp source_editor.cpp tabs.cpp
    sources/capture_session.cpp sources/capture_tasks.cpp sources/game_session.cpp sources/sample_session.cpp
    sources/session.cpp sources/workspace.cpp)
evscope_own_code(evscope_editor_core)
target_include_directories(evscope_editor_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(evscope_editor_core
    PUBLIC evscope_run_tuning evscope_simulation evscope::inspector evscope::link evscope::model
    PRIVATE nlohmann_json::nlohmann_json)

add_executable(evscope_editor
    dock/dock_view.cpp editor.cpp main.cpp state_report.cpp
    ui/actions.cpp ui/dialog_host.cpp ui/file_dialog.cpp ui/file_flows.cpp ui/main_view.cpp ui/menus.cpp
    ui/tab_contents.cpp ui/toasts.cpp ui/widgets.cpp)
evscope_own_code(evscope_editor)
target_link_libraries(evscope_editor PRIVATE evscope_editor_core evscope_view CLI11::CLI11)
set_target_properties(evscope_editor PROPERTIES OUTPUT_NAME evscope-editor)
install(TARGETS evscope_editor)
