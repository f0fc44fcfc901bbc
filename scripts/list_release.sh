#!/usr/bin/env bash
# Writes the names, declarations, flags and sizes of a release, which every later build must keep.
# usage: list_release.sh NUMBER [SOURCE BUILD]
# It builds and lists this checkout, unless it is given another checkout and a build of that.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

if [[ ! ${1:-} =~ ^[0-9]+$ ]] || (($# != 1 && $# != 3)); then
  echo "usage: list_release.sh NUMBER [SOURCE BUILD]" >&2
  exit 2
fi
(($# == 3)) || build_in "$build" all
checkout=$(realpath "${2:-$root}")
build=$(realpath "${3:-$build}")

cd "$root"
list=$("$build/bin/retake" run tests/package/release/print.lua -- "$checkout" "$build")
echo "$list" >"tests/package/release/$1.txt"
