evscope_test(analysis
    SOURCES advisor_test.cpp explain_test.cpp gate_test.cpp hostile_test.cpp problems_test.cpp
    LIBRARIES evscope::analysis)
if(TARGET evscope_simulation)
    target_sources(test_analysis PRIVATE scenario_test.cpp)
    target_link_libraries(test_analysis PRIVATE evscope_simulation)
endif()
