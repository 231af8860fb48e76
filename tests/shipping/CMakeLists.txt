# A game as it ships: no hooks, no exceptions and no RTTI, in its own code and in evscope's.
cmake_minimum_required(VERSION 3.21)
project(shipping_game CXX)

add_compile_options(-O2 -fno-exceptions -fno-rtti)
set(EVSCOPE_INSTRUMENT OFF CACHE BOOL "")
set(EVSCOPE_WARNINGS_AS_ERRORS ON CACHE BOOL "")
add_subdirectory(../.. evscope)

add_executable(shipping_game game.cpp)
target_link_libraries(shipping_game PRIVATE evscope::inspector evscope::link)

enable_testing()
add_test(NAME "shipping: events are delivered and tuned, and the observers do nothing" COMMAND shipping_game)
