if(NOT EVSCOPE_INSTRUMENT)
    evscope_test(inspector SOURCES overlay_off_test.cpp LIBRARIES evscope::inspector)
    return()
endif()
evscope_test(inspector
    SOURCES screen.cpp answers_test.cpp charts_test.cpp debugging_test.cpp extremes_test.cpp overlay_test.cpp
        tables_test.cpp
    LIBRARIES evscope::inspector)
# Ten million rows are given straight to the table widget: a real log of that size takes too long to make.
target_include_directories(test_inspector PRIVATE ${PROJECT_SOURCE_DIR}/inspector/src)
