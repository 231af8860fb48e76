find_package(CLI11 2 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(fmt 8 REQUIRED)

add_executable(evscope_cli
    advise.cpp
    chrome_trace.cpp
    console.cpp
    events.cpp
    json.cpp
    live.cpp
    main.cpp
    reading.cpp
    settings.cpp
    stats.cpp
    verdicts.cpp
    why.cpp)
evscope_own_code(evscope_cli)
set_target_properties(evscope_cli PROPERTIES OUTPUT_NAME evscope)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS EVSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(evscope_cli PRIVATE
    evscope_run_tuning evscope::analysis evscope::link CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt)
