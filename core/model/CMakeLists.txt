evscope_library(model src/job.cpp)
target_link_libraries(evscope_model PUBLIC evscope::trace)
