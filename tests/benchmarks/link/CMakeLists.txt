add_executable(bench_link link.cpp)
evscope_own_code(bench_link)
target_include_directories(bench_link PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench_link PRIVATE evscope::link evscope::model evscope_simulation)
