#!/usr/bin/env bash
# Windows x64, from mingw-w64, under Wine.
# shellcheck source=scripts/ports/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=scripts/ports/windows/build.sh
source scripts/ports/windows/build.sh
# shellcheck source=scripts/ports/windows/wine.sh
source scripts/ports/windows/wine.sh

if $golden_only; then
  build_for_windows "$ports/windows" retake_command -DRETAKE_VIEWER=OFF -DRETAKE_MESHOPT=OFF \
    -DCMAKE_C_FLAGS_RELEASE="-O1 -DNDEBUG"
  trap stop_wine EXIT
  start_wine
  check_golden wine "$ports/windows/bin/retake.exe"
  exit
fi
