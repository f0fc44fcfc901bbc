#!/usr/bin/env bash
# Builds Retake for other platforms, and runs their tests. It installs what is missing.
# usage: check_ports.sh [--golden] [TARGET]...
# A target is a script in ports/. With --golden, each checks only the golden hashes, saves and takes.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

mode=()
if [[ ${1-} == --golden ]]; then
  mode=(--golden)
  shift
fi
# x86_64 comes last, so that it opens the saves and takes of all the others.
(($#)) || set -- aarch64 i386 windows wasm web macos engines x86_64

export RETAKE_PORT_RESULTS=$build-ports/results
rm -rf "$build-ports/exchange"
mkdir -p "$build-ports"
: >"$RETAKE_PORT_RESULTS"
for target in "$@"; do
  echo "== $target (at $SECONDS s)"
  "$root/scripts/ports/$target.sh" "${mode[@]}" ||
    echo "failed $target: it stopped before its end" >>"$RETAKE_PORT_RESULTS"
done

passed=$(grep -c ^passed "$RETAKE_PORT_RESULTS" || true)
failed=$(grep -c ^failed "$RETAKE_PORT_RESULTS" || true)
grep ^failed "$RETAKE_PORT_RESULTS" || true
echo "$passed passed, $failed failed"
((failed == 0))
