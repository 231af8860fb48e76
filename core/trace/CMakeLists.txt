evscope_library(trace src/batch.cpp)
target_link_libraries(evscope_trace PUBLIC evscope::bus)
target_sources(evscope_trace PRIVATE src/payload.cpp src/payload_parse.cpp src/payload_text.cpp
    src/filter_complete.cpp src/filter_match.cpp src/filter_parse.cpp)
