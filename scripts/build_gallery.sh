#!/usr/bin/env bash
# Writes every example into one web page, and builds what that needs.
# usage: build_gallery.sh [FILE.html]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

output=$(realpath -m "${1:-$build/gallery.html}")
"$root/scripts/build_web.sh"
build_in "$build" retake_command
command=$(realpath "$build/bin/retake")
cd "$root/examples"

# Those that are most fun to play come first. A scene is a script that ends by returning its world.
mapfile -t scenes < <({
  printf '%s\n' third_person.lua arena/main.lua cutscene.lua dialogue.lua
  grep -l '^return world' -- *.lua
} | awk '!seen[$0]++')
"$command" export "${scenes[@]}" -o "$output" >/dev/null
echo "Wrote $output, with ${#scenes[@]} scenes"
