find_package(Threads REQUIRED)
evscope_library(bus
    src/bus.cpp src/channels.cpp src/controls.cpp src/counting.cpp src/delivery.cpp src/drain.cpp src/errors.cpp
    src/fields.cpp src/inbox.cpp src/lane.cpp src/lifetime.cpp src/mailbox.cpp src/message.cpp src/parcel.cpp
    src/posting.cpp src/subscribers.cpp src/timers.cpp)
# One translation unit lets the compiler inline along the paths that cross files, and builds several times faster.
set_target_properties(evscope_bus PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(evscope_bus PUBLIC EVSCOPE_INSTRUMENT=$<BOOL:${EVSCOPE_INSTRUMENT}>)
target_compile_options(evscope_bus PUBLIC $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
# g++'s unique symbols would keep a plugin that links this library from ever being unloaded.
target_compile_options(evscope_bus PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
target_link_libraries(evscope_bus PUBLIC Threads::Threads)
