include(link_dependencies)
if(evscope_link_missing)
    list(JOIN evscope_link_missing ", " missing)
    if(PROJECT_IS_TOP_LEVEL)
        message(FATAL_ERROR "evscope::link needs ${missing}.")
    endif()
    message(STATUS "evscope: no evscope::link, which needs ${missing}.")
    return()
endif()

evscope_library(link
    src/capture/baseline.cpp
    src/capture/capture.cpp
    src/format/columns.cpp
    src/format/sections.cpp
    src/format/stream.cpp
    src/format/tables.cpp
    src/net/client.cpp
    src/net/games.cpp
    src/system/files.cpp
    src/tuning/apply.cpp
    src/tuning/parse.cpp
    src/tuning/toml.cpp
    src/tuning/write.cpp)
if(EVSCOPE_INSTRUMENT)
    target_sources(evscope_link PRIVATE
        src/capture/flight_recorder.cpp src/capture/recorder.cpp src/net/server.cpp src/net/session.cpp)
else()
    target_sources(evscope_link PRIVATE src/shipping.cpp)
endif()
if(WIN32)
    target_sources(evscope_link PRIVATE src/system/windows.cpp)
    target_compile_definitions(evscope_link PRIVATE _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX=1)
    target_link_libraries(evscope_link PRIVATE ws2_32 mswsock bcrypt advapi32)
else()
    target_sources(evscope_link PRIVATE src/system/posix.cpp)
endif()

target_include_directories(evscope_link PRIVATE src)
target_link_libraries(evscope_link PUBLIC evscope::trace PRIVATE ${evscope_link_zstd})
foreach(headers IN LISTS evscope_link_headers)
    target_link_libraries(evscope_link PRIVATE $<BUILD_INTERFACE:${headers}>)
endforeach()
# Exceptions are used inside, and none leaves, so a game may turn them off for its whole build.
target_compile_options(evscope_link PRIVATE $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions>)
