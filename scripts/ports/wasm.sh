#!/usr/bin/env bash
# WebAssembly with SIMD, from Debian's Emscripten, under Node.js.
# shellcheck source=scripts/ports/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=scripts/ports/emscripten.sh
source scripts/ports/emscripten.sh
# shellcheck source=scripts/ports/suites.sh
source scripts/ports/suites.sh

tests=OFF
if ! $golden_only; then
  tests=ON
  install_packages wasm test
  install_npm
  build_libraries "$wasm_libraries" "emcc -O2" emar check
fi
build_wasm "$ports/wasm" retake_command -DCMAKE_C_FLAGS_RELEASE="-O1 -DNDEBUG" -DRETAKE_TESTS=$tests

check_golden "$ports/wasm/bin/retake.js"
# Lua has no io.popen here, the file tests need pipes and limits on size, and a time-out has no
# signal with which to find its line.
needs_posix='/(audit|silent_failures|saves|rollback|pipe)_scenario$|^core/files_test$'
needs_posix+='|/(test_command|task/ownership)_scenario$'
$golden_only || check_suites "$ports/wasm" "$needs_posix"
