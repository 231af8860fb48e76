evscope_test(link
    SOURCES capture_test.cpp format_test.cpp server_test.cpp support.cpp tuning_test.cpp
    LIBRARIES evscope::link evscope::model)
target_include_directories(test_link PRIVATE ${PROJECT_SOURCE_DIR}/core/link/src)
target_compile_definitions(test_link PRIVATE
    EVSCOPE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data" EVSCOPE_FORMAT_MANUAL="${PROJECT_SOURCE_DIR}/docs/format.md")

add_executable(link_test_game game.cpp)
evscope_own_code(link_test_game)
target_link_libraries(link_test_game PRIVATE evscope::link)
