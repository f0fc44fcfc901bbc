#!/usr/bin/env bash
# Exported pages, in Debian's headless Chromium. wasm.sh has the golden hashes.
# shellcheck source=scripts/ports/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
! $golden_only || exit 0

# Debian 12 has Node.js 18, on which the newest driver refuses to start.
playwright=1.58.2
driver=$ports/playwright-$playwright

install_packages build browser
install_npm
scripts/build_web.sh
build_in "$build" retake_command
[[ -d $driver/node_modules/playwright-core ]] ||
  quietly npm install --no-save --no-package-lock --ignore-scripts --prefix "$driver" \
    "playwright-core@$playwright"

check "the runtime is under 1.5 MB gzipped" \
  test "$(gzip <"$build/share/retake/runtime.html" | wc -c)" -lt 1500000
for file in tests/web/*_test.js; do
  check "$(basename "$file" _test.js)" \
    env NODE_PATH="$driver/node_modules" RETAKE_BUILD_DIR="$build" timeout 900 node "$file"
done
