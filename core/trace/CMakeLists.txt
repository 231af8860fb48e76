evscope_library(trace src/batch.cpp)
target_link_libraries(evscope_trace PUBLIC evscope::bus)
