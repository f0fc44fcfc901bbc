#!/usr/bin/env bash
# Runs the fuzz targets under libFuzzer, AddressSanitizer and UBSan. Each keeps its corpus in the
# build folder, and so goes on from where it stopped. Keep what one finds in tests/fuzz/found.
# usage: fuzz.sh [SECONDS [TARGET...]]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
seconds=${1:-600} targets=("${@:2}") folder=$build-fuzz
((${#targets[@]})) || targets=(bvh condition fbx gltf save take timecode)

install_packages build test fuzz
# Without Assimp and Draco, whose parsers are not ours to mend.
CC=clang build_in "$folder" fuzz_targets -DRETAKE_TESTS=ON -DRETAKE_FUZZ=ON -DRETAKE_LUA=OFF \
  -DRETAKE_ASSIMP=OFF -DRETAKE_DRACO=OFF -DRETAKE_SANITIZE=address,undefined,float-cast-overflow \
  -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="${RETAKE_FUZZ_FLAGS:--O1 -gline-tables-only}"

for name in "${targets[@]}"; do
  corpus=$folder/corpus/$name log=$folder/$name.log
  mkdir -p "$corpus"
  "$folder/tests/${name}_replay" --seeds "$corpus"
  if ! "$folder/tests/${name}_fuzz" "$corpus" -max_total_time="$seconds" -timeout=60 \
    -artifact_prefix="$folder/$name-" 2>"$log"; then
    tail -n 60 "$log" >&2
    exit 1
  fi
  echo "$name: $(grep '^Done' "$log")"
done
