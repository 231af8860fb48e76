evscope_test(trace SOURCES debugger_test.cpp foreign_bus_test.cpp probe_test.cpp LIBRARIES evscope::trace)

# EnTT has no Debian package, so its adapter is tested where it has been put on CMAKE_PREFIX_PATH, as in CI.
find_package(EnTT QUIET)
if(EnTT_FOUND)
    evscope_test(entt SOURCES entt_test.cpp LIBRARIES evscope::trace EnTT::EnTT)
endif()
