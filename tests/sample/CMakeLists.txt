evscope_test(sample SOURCES simulation_test.cpp LIBRARIES evscope_simulation evscope::model)
