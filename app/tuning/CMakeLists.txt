# Shared by the editor and the command line.
add_library(evscope_run_tuning STATIC run_tuning.cpp)
evscope_own_code(evscope_run_tuning)
target_include_directories(evscope_run_tuning PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(evscope_run_tuning PUBLIC evscope::model evscope::link)
