evscope_library(trace
    src/batch.cpp src/commands.cpp src/debugger.cpp src/foreign_bus.cpp src/names.cpp src/probe.cpp src/scribe.cpp src/tap.cpp
    src/tracer.cpp src/payload.cpp src/payload_parse.cpp src/payload_text.cpp
    src/filter_complete.cpp src/filter_match.cpp src/filter_parse.cpp)
target_link_libraries(evscope_trace PUBLIC evscope::bus)
