#!/bin/sh
# Makes every picture in docs/images again, from the real programs on a virtual display.
# Usage: docs/screenshots.sh BIN_DIR        Needs xvfb-run, xdotool and pngquant.
set -eu

if [ $# -ne 1 ] || [ ! -x "$1/evscope-editor" ] || [ ! -x "$1/evscope-sample" ]; then
    echo "usage: $0 BIN_DIR, the folder with evscope-editor and evscope-sample" >&2
    exit 2
fi
for tool in xvfb-run xdotool pngquant; do
    command -v $tool >/dev/null || { echo "$0: $tool is not installed" >&2; exit 1; }
done

bin=$(cd "$1" && pwd)
images=$(cd "$(dirname "$0")" && pwd)/images
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p "$images"
export XDG_CONFIG_HOME="$scratch" XDG_RUNTIME_DIR="$scratch" XDG_CACHE_HOME="$scratch" EVSCOPE_GAMES_DIR="$scratch/games"
unset WAYLAND_DISPLAY

# shoot PICTURE PROGRAM SIZE ARGUMENTS...
shoot() {
    picture=$1 program=$2 size=$3
    shift 3
    # The pointer starts in the middle of the screen, where it would raise a tooltip.
    xvfb-run -a -s "-screen 0 ${size}x24 -noreset" sh -c 'xdotool mousemove 0 0 && "$@"' sh \
        "$bin/evscope-$program" --size "$size" --screenshot raw.png "$@" >/dev/null
    pngquant --force --strip --speed 1 --floyd=0.5 --output "$images/$picture.png" raw.png
    echo "$images/$picture.png"
}

# With this seed, a door is kept waiting by the explosion at frame 585, while the lasers are on.
run="--seed 17"
"$bin/evscope-sample" --headless $run --frames 900 --record before.evs >/dev/null
"$bin/evscope-sample" --headless $run --frames 900 --max-per-frame 99 --record after.evs >/dev/null

shoot editor editor 1600x900 $run --frames 597
shoot overlay sample 1280x720 $run --frames 597
shoot overlay-panels sample 1280x720 $run --frames 597 --expanded
shoot flow editor 1280x720 $run --frames 597 --panel flow --maximise
shoot breakpoint editor 1600x900 $run --frames 900 --panel queue --command 'break door.request wait>12'
shoot advisor editor 1280x720 $run --frames 900 --panel cap_advisor --maximise
shoot compare editor 1280x720 after.evs --compare before.evs --frames 900 --panel frames --maximise
