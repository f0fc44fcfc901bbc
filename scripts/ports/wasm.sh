#!/usr/bin/env bash
# WebAssembly with SIMD, from Debian's Emscripten, under Node.js.
# shellcheck source=scripts/ports/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=scripts/ports/emscripten.sh
source scripts/ports/emscripten.sh

build_wasm "$ports/wasm" retake_command -DCMAKE_C_FLAGS_RELEASE="-O1 -DNDEBUG"
check_golden "$ports/wasm/bin/retake.js"
