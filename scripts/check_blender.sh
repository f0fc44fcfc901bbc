#!/usr/bin/env bash
# Exports a scene with --shots, imports it into Blender, and compares the cameras there with those of
# the running world on every tick. It needs Debian's blender and python3-numpy, so CI does not run it.
#
#     scripts/check_blender.sh [SCRIPT [SECONDS]]
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
retake=${RETAKE:-$root/scripts/run.sh}
scene=${1:-$root/examples/dialogue.lua}
seconds=${2:-20}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

"$retake" export "$scene" -o "$folder/scene.glb" --seconds "$seconds" --shots
"$retake" run "$root/tests/blender/expected.lua" -- "$scene" "$seconds" "$folder/expected.json"
blender --background --factory-startup --python-exit-code 1 \
  --python "$root/tests/blender/compare.py" -- "$folder/scene.glb" "$folder/expected.json"
