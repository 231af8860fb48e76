evscope_library(analysis src/similar_names.cpp)
target_link_libraries(evscope_analysis PUBLIC evscope::model)
