evscope_test(model
    SOURCES filter_test.cpp format_test.cpp history_test.cpp model_test.cpp payload_test.cpp search_test.cpp
    LIBRARIES evscope::model)
