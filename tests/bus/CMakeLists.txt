evscope_test(bus
    SOURCES mailbox_test.cpp other_hit.cpp payload_test.cpp property_test.cpp queue_test.cpp subscription_test.cpp
            thread_test.cpp
    LIBRARIES evscope::trace)
# For an over-aligned payload, g++ notes that its calling convention changed in version 4.6.
target_compile_options(test_bus PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-psabi>)
# The thread sanitizer brings an allocator that can't be replaced.
if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
    evscope_test(allocation SOURCES allocation_test.cpp LIBRARIES evscope::bus)
endif()

if(NOT WIN32)
    add_library(bus_plugin MODULE plugin.cpp)
    evscope_own_code(bus_plugin)
    set_target_properties(bus_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    target_compile_options(bus_plugin PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
    target_link_libraries(bus_plugin PRIVATE evscope::bus)
    target_sources(test_bus PRIVATE plugin_test.cpp)
    target_compile_definitions(test_bus PRIVATE PLUGIN_PATH="$<TARGET_FILE:bus_plugin>")
    target_link_libraries(test_bus PRIVATE ${CMAKE_DL_LIBS})
    add_dependencies(test_bus bus_plugin)

    # Compiles mistakes.cpp with the given arguments, and expects `complaint` in the output.
    function(evscope_expect_complaint name complaint)
        add_test(NAME "bus: the build refuses ${name}" COMMAND ${CMAKE_CXX_COMPILER} -std=c++20
            -I${PROJECT_SOURCE_DIR}/core/bus/include ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp ${ARGN})
        set_tests_properties("bus: the build refuses ${name}" PROPERTIES LABELS bus PASS_REGULAR_EXPRESSION "${complaint}")
    endfunction()
    evscope_expect_complaint("a wrong handler" "this handler cannot be called" -fsyntax-only -DMISTAKE_handler)
    evscope_expect_complaint("a char pointer" "would dangle" -fsyntax-only -DMISTAKE_pointer)
    evscope_expect_complaint("a reference" "a payload is a plain value type" -fsyntax-only -DMISTAKE_reference)
    evscope_expect_complaint("a struct argument" "a message's argument is" -fsyntax-only -DMISTAKE_argument)
    evscope_expect_complaint("mixed instrumentation" "undefined[^\n]*built_with_EVSCOPE_INSTRUMENT_OFF"
        -DEVSCOPE_INSTRUMENT=0 $<TARGET_FILE:evscope_bus> -o mixed_instrumentation)
endif()

# The same file with no mistake, which the linters can then read too.
add_executable(no_mistake mistakes.cpp)
evscope_own_code(no_mistake)
target_link_libraries(no_mistake PRIVATE evscope::bus)
