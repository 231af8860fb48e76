find_package(Threads REQUIRED)
evscope_library(bus src/schema.cpp)
target_compile_definitions(evscope_bus PUBLIC EVSCOPE_INSTRUMENT=$<BOOL:${EVSCOPE_INSTRUMENT}>)
target_link_libraries(evscope_bus PUBLIC Threads::Threads)
