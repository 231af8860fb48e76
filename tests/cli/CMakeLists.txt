find_package(Python3 3.8 REQUIRED COMPONENTS Interpreter)

foreach(suite reading answers live)
    add_test(NAME "cli: ${suite}" COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.py)
    set(environment EVSCOPE=$<TARGET_FILE:evscope_cli> GAME=$<TARGET_FILE:link_test_game>
        "EMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}")
    if(TARGET evscope_sample)
        list(APPEND environment SAMPLE=$<TARGET_FILE:evscope_sample>)
    endif()
    if(TARGET evscope_example_own_queue)
        list(APPEND environment OWN_QUEUE=$<TARGET_FILE:evscope_example_own_queue>)
    endif()
    set_tests_properties("cli: ${suite}" PROPERTIES LABELS cli TIMEOUT 300 ENVIRONMENT "${environment}")
endforeach()
