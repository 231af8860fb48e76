add_executable(bench_model model.cpp)
evscope_own_code(bench_model)
target_include_directories(bench_model PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench_model PRIVATE evscope::model)
