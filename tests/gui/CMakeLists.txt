# These drive the real programs with a mouse and keyboard, each on an X server of its own.
find_package(Python3 3.8 REQUIRED COMPONENTS Interpreter)
find_program(EVSCOPE_XVFB Xvfb REQUIRED)
find_program(EVSCOPE_XDOTOOL xdotool REQUIRED)

set(environment EDITOR_PROGRAM=$<TARGET_FILE:evscope_editor> SAMPLE_PROGRAM=$<TARGET_FILE:evscope_sample>
    XVFB=${EVSCOPE_XVFB} XDOTOOL=${EVSCOPE_XDOTOOL})
foreach(suite debugging docking sources startup)
    add_test(NAME "gui: ${suite}" COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.py)
    set_tests_properties("gui: ${suite}" PROPERTIES LABELS gui TIMEOUT 600 ENVIRONMENT "${environment}")
endforeach()
