# libFuzzer targets; they need clang. Each is also a short test with the label `fuzz`. For a long run:
#   build/bin/fuzz_records -max_total_time=600 build/tests/fuzz/corpus/records
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
foreach(library bus trace model link)
    target_compile_options(evscope_${library} PRIVATE ${sanitizers} -fsanitize=fuzzer-no-link)
    target_link_options(evscope_${library} INTERFACE ${sanitizers})
endforeach()

function(evscope_fuzz_program name)
    add_executable(fuzz_${name} ${name}.cpp)
    evscope_own_code(fuzz_${name})
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/core/link/src ${PROJECT_SOURCE_DIR}/tests)
    target_compile_options(fuzz_${name} PRIVATE ${sanitizers} -fsanitize=fuzzer-no-link)
    target_link_libraries(fuzz_${name} PRIVATE evscope::link evscope::model)
endfunction()

set(corpus ${CMAKE_CURRENT_BINARY_DIR}/corpus)
evscope_fuzz_program(seeds)
add_custom_command(TARGET fuzz_seeds POST_BUILD COMMAND fuzz_seeds ${corpus})

add_custom_target(fuzzers)
foreach(name records commands filter)
    evscope_fuzz_program(${name})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_seeds fuzz_${name})
    add_test(NAME "fuzz: ${name}"
        COMMAND fuzz_${name} -max_total_time=10 -timeout=25 -malloc_limit_mb=256 -seed=1 ${corpus}/${name})
    set_tests_properties("fuzz: ${name}" PROPERTIES LABELS fuzz)
endforeach()
