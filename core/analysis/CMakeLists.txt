evscope_library(analysis src/advisor.cpp src/causes.cpp src/check.cpp src/diff.cpp src/problems.cpp src/recording.cpp
    src/replay.cpp src/rules_events.cpp src/rules_listeners.cpp src/rules_queue.cpp src/similar_names.cpp
    src/why_late.cpp src/why_not.cpp src/why_not_text.cpp)
target_link_libraries(evscope_analysis PUBLIC evscope::model)
