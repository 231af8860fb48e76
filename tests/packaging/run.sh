#!/bin/bash
# Packs a finished build, and takes evscope into a game in each of the usual ways, outside the checkout.
# Usage: tests/packaging/run.sh BUILD_FOLDER
# Needs dpkg-dev, file, desktop-file-utils and xvfb. FetchContent gets the last commit, not the working tree.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "${1:?give a build folder}" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export EVSCOPE_GAMES_DIR=$work/games XDG_CONFIG_HOME=$work/config

fail() {
    echo "packaging: $*" >&2
    exit 1
}

quietly() {
    "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2; fail "$* failed"; }
}

# play WAY PARTS EXPECTED_OUTPUT [CMAKE_OPTION...]
play() {
    local way=$1 parts=$2 expected=$3 output
    shift 3
    mkdir -p "$way"
    cp "$checkout"/tests/packaging/game/* "$way"
    echo "MAX_PER_FRAME = 30" >"$way/tuning.toml"
    quietly cmake -S "$way" -B "$way/build" -G Ninja -DWAY="$way" -DPARTS="$parts" "$@"
    quietly cmake --build "$way/build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
    output=$(cd "$way" && build/game) || fail "the $way game failed"
    [[ $output == "$expected" ]] || fail "the $way game printed '$output'"
    echo "ok: $way"
}

run_programs() {
    quietly xvfb-run -a "$1/bin/evscope-editor" --frames 5 --screenshot editor.png
    [[ -s editor.png ]] || fail "the editor drew nothing"
    quietly "$1/bin/evscope-sample" --headless --frames 60 --record sample.evs
    quietly "$1/bin/evscope" check sample.evs --max-drops 0
    rm editor.png sample.evs
}

quietly cpack --config "$build/CPackConfig.cmake" -B packages

dpkg-deb --extract packages/*.deb deb
depends=$(dpkg-deb --field packages/*.deb Depends)
for library in libzstd1 libglfw3 libgl1 libstdc++6; do
    [[ $depends == *$library* ]] || fail "the .deb does not depend on $library"
done
quietly apt-get install --simulate --no-install-recommends ./packages/*.deb
desktop-file-validate deb/usr/share/applications/evscope-editor.desktop
for file in icons/hicolor/scalable/apps/evscope.svg doc/evscope/{copyright,licenses/{libimgui-dev,fonts-jetbrains-mono}.txt}; do
    [[ -s deb/usr/share/$file ]] || fail "the .deb lacks $file"
done
run_programs deb/usr
echo "ok: .deb"

prefix="$work/a prefix"
mkdir "$prefix"
tar --extract --file packages/*.tar.gz --directory "$prefix" --strip-components 1
# Nothing may lead back to the checkout or the build, which a user does not have.
! grep --recursive --binary-files=without-match --fixed-strings -e "$checkout" -e "$build" "$prefix" || fail "a path leaked"
! readelf --dynamic "$prefix"/bin/* | grep -E 'RPATH|RUNPATH' || fail "a program has a search path"
! ldd "$prefix/bin/evscope" | grep -E 'libGL|libX11|glfw' || fail "the command line needs a display"
run_programs "$prefix"
echo "ok: .tar.gz"

play installed "link;inspector" "30 15 0 " -DCMAKE_PREFIX_PATH="$prefix"
[[ $("$prefix/bin/evscope" stats installed/run.evs --json) == *'"dispatched": 45'* ]] || fail "the game's capture is wrong"

# A shipping build, of a game that allows neither exceptions nor RTTI.
mkdir -p subdirectory/evscope
git -C "$checkout" ls-files -z | tar --create --directory "$checkout" --null --files-from - | tar --extract --directory subdirectory/evscope
play subdirectory link "30 15 0 " -DEVSCOPE_INSTRUMENT=OFF -DCMAKE_CXX_FLAGS="-fno-exceptions -fno-rtti"
[[ ! -e subdirectory/run.evs ]] || fail "a shipping build recorded"
! nm --dynamic --undefined-only subdirectory/build/game | grep -wE 'socket|listen' || fail "a shipping build can open a socket"

# With no dependency to be found, the bus alone.
play fetched "" "20 20 5 " -DURL="file://$checkout" -DTAG="$(git -C "$checkout" rev-parse HEAD)" \
    -DCMAKE_FIND_ROOT_PATH="$work/nothing" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY
