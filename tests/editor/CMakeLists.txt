evscope_test(editor
    SOURCES dock_test.cpp settings_test.cpp sources_test.cpp ../link/support.cpp
    LIBRARIES evscope_editor_core)
target_compile_definitions(test_editor PRIVATE EVSCOPE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
