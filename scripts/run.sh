#!/usr/bin/env bash
# Installs what is missing, builds Retake and runs the command. With no arguments: the showcase.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages build
build_in "$build" retake_command

if (($#)); then
  exec "$build/bin/retake" "$@"
fi
"$build/bin/retake" run "$root/examples/showcase.lua"
