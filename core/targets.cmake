# How every target of the project is declared. Nothing here touches a host project's flags.

# Applies the project's language level and warnings to one of its own targets.
function(evscope_own_code target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /utf-8 $<$<BOOL:${EVSCOPE_WARNINGS_AS_ERRORS}>:/WX>)
    else()
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
            $<$<BOOL:${EVSCOPE_WARNINGS_AS_ERRORS}>:-Werror>)
        # g++ 12 sees overlaps in std::string's concatenation that are not there (GCC bug 105651).
        if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
            target_compile_options(${target} PRIVATE -Wno-restrict)
        endif()
        # clang flags a deprecated call inside libstdc++ 12's own std::stable_sort.
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
    endif()
endfunction()

# Declares evscope::<name> from the given sources, with its public headers in ./include.
# Inside a game's build it is compiled only if something links it.
function(evscope_library name)
    add_library(evscope_${name} STATIC ${ARGN})
    add_library(evscope::${name} ALIAS evscope_${name})
    evscope_own_code(evscope_${name})
    target_include_directories(evscope_${name} PUBLIC
        $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    set_target_properties(evscope_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    if(NOT PROJECT_IS_TOP_LEVEL)
        set_target_properties(evscope_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endfunction()
