add_executable(bench_analysis analysis.cpp)
evscope_own_code(bench_analysis)
target_include_directories(bench_analysis PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench_analysis PRIVATE evscope::analysis evscope_simulation)
