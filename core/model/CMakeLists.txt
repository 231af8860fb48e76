evscope_library(model src/event_store.cpp src/format.cpp src/frame_store.cpp src/job.cpp src/model.cpp
    src/model_apply.cpp src/model_compare.cpp src/names.cpp src/search.cpp src/statistics.cpp src/waiting_list.cpp)
target_link_libraries(evscope_model PUBLIC evscope::trace)
