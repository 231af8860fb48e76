#!/bin/bash
# Builds the fuzzers with clang, and runs each in turn. An input that fails is left in the build folder.
# Usage: tests/fuzz/run.sh BUILD_FOLDER SECONDS
set -euo pipefail

checkout=$(cd "$(dirname "$0")/../.." && pwd)
build=${1:?give a build folder}
seconds=${2:?give the seconds for each fuzzer}

cmake -S "$checkout" -B "$build" -G Ninja --preset fuzz --log-level=WARNING >/dev/null
cmake --build "$build" --target fuzzers --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
for name in records commands filter; do
    log=$build/$name.log
    if ! "$build/bin/fuzz_$name" -max_total_time="$seconds" -timeout=25 -malloc_limit_mb=256 -print_funcs=0 \
        -artifact_prefix="$build/$name-" "$build/tests/fuzz/corpus/$name" >"$log" 2>&1; then
        tail -n 80 "$log" >&2
        exit 1
    fi
    echo "$name: $(tail -n 1 "$log")"
done
