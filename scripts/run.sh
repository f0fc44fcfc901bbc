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
"$build/bin/retake" render "$root/examples/showcase.lua" --sheet --seconds 5.5 \
  -o "$build/showcase.png" >/dev/null
echo
echo "A contact sheet of those seconds is in $build/showcase.png"
echo "To play in a window (F1 shows the keys): scripts/run.sh view examples/third_person.lua"
