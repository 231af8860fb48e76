find_package(EnTT 3.16 REQUIRED)
find_package(Boost REQUIRED)
find_path(MOODYCAMEL_INCLUDE_DIR concurrentqueue.h PATH_SUFFIXES concurrentqueue concurrentqueue/moodycamel REQUIRED)

# A second copy of the bus with its hooks compiled out, in a namespace of its own.
get_target_property(bus_sources evscope_bus SOURCES)
list(TRANSFORM bus_sources PREPEND ${PROJECT_SOURCE_DIR}/core/bus/)
add_library(bus_without_hooks STATIC ${bus_sources} frame.cpp)
evscope_own_code(bus_without_hooks)
set_target_properties(bus_without_hooks PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden EXPORT_COMPILE_COMMANDS OFF)
# Both copies get the same alignment, since where so short a loop happens to lie changes its time by a fifth.
set_source_files_properties(frame.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -falign-functions=256)
target_include_directories(bus_without_hooks PRIVATE ${PROJECT_SOURCE_DIR}/core/bus/include)
target_compile_definitions(bus_without_hooks PRIVATE
    EVSCOPE_INSTRUMENT=0 evscope=evscope_without_hooks FRAME_FUNCTION=frame_without_hooks)

add_executable(bench_bus
    common.cpp feature_rows.cpp frame.cpp handlers.cpp main.cpp observed_rows.cpp queue_rows.cpp thread_rows.cpp)
evscope_own_code(bench_bus)
# g++ 12 raises these inside Boost's and moodycamel's own code, once it is inlined.
target_compile_options(bench_bus PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized -Wno-maybe-uninitialized -Wno-stringop-overflow>)
target_compile_definitions(bench_bus PRIVATE FRAME_FUNCTION=frame_with_hooks)
target_include_directories(bench_bus SYSTEM PRIVATE ${MOODYCAMEL_INCLUDE_DIR})
target_link_libraries(bench_bus PRIVATE evscope::trace bus_without_hooks EnTT::EnTT Boost::headers)
