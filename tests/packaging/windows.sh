#!/bin/bash
# Cross-compiles the libraries, the command line and their tests for Windows, and runs the tests under Wine.
# The inspector is compiled but not linked, since there is no ImGui library for MinGW to be had as a package.
# Usage: tests/packaging/windows.sh [BUILD_FOLDER]
# Needs g++-mingw-w64-x86-64-posix, wine, wine64, the usual -dev packages, and micromamba for a Windows zstd.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "${1:-$checkout/build-windows}"
build=$(cd "${1:-$checkout/build-windows}" && pwd)
root=$build/dependencies/Library

if [[ ! -e $root/bin/zstd.dll ]]; then
    command -v micromamba >/dev/null || { echo "Install micromamba, or put a Windows zstd in $root." >&2; exit 1; }
    micromamba create --yes --quiet --prefix "$build/dependencies" --platform win-64 --no-deps --channel conda-forge zstd
fi

# The other dependencies are headers. They are linked one by one, since the rest of /usr/include is for Linux.
ln -sf /usr/include/{asio,toml++,CLI,nlohmann,fmt,doctest,imgui,stb} "$root/include"
header_package() { # NAME TARGET VERSION [DEFINITION]
    mkdir -p "$root/lib/cmake/$1"
    echo "set(PACKAGE_VERSION $3)
set(PACKAGE_VERSION_COMPATIBLE ON)" >"$root/lib/cmake/$1/$1ConfigVersion.cmake"
    echo "if(NOT TARGET $2)
    add_library($2 INTERFACE IMPORTED)
    target_include_directories($2 INTERFACE \"$root/include\")
    target_compile_definitions($2 INTERFACE ${4:-})
endif()" >"$root/lib/cmake/$1/$1Config.cmake"
}
header_package CLI11 CLI11::CLI11 2
header_package nlohmann_json nlohmann_json::nlohmann_json 3.11
header_package fmt fmt::fmt 9 FMT_HEADER_ONLY
header_package doctest doctest::doctest 2.4
cp /usr/lib/cmake/doctest/doctest{,AddTests}.cmake "$root/lib/cmake/doctest"

export WINEPREFIX=$build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
mkdir -p "$WINEPREFIX" "$build/bin"
cp "$root/bin/zstd.dll" "$build/bin"
wineserver --persistent
trap 'wineserver --kill' EXIT
wineboot --init >/dev/null 2>&1

cmake -S "$checkout" -B "$build" -G Ninja --toolchain "$checkout/app/packaging/mingw.cmake" \
    -DCMAKE_FIND_ROOT_PATH="$root" -DCMAKE_PREFIX_PATH="$root" -DCMAKE_BUILD_TYPE=Dev \
    -DEVSCOPE_BUILD_GUI=OFF -DEVSCOPE_WARNINGS_AS_ERRORS=ON -DImGui_LIBRARY=never-linked
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

# One start of Wine for each program, where CTest would make one for each case.
for program in "$build"/bin/test_*.exe; do
    echo "${program##*/}"
    wine "$program" --no-intro
done
ctest --test-dir "$build" --label-regex '^cli$' --output-on-failure
