# shellcheck shell=bash disable=SC2154 # common.sh sets the variables
# Builds Retake for WebAssembly. Source it after common.sh.
# shellcheck source=scripts/ports/libraries.sh
source "$root/scripts/ports/libraries.sh"

wasm_libraries=$ports/wasm-libraries

# emcc is a Python program that takes longer to start than most files take to compile. This writes a
# launcher that drops it, and runs its clang with the flags that it would pass.
write_wasm_launcher() {
  local launcher=$ports/wasm-launcher clang flags
  [[ ! -x $launcher ]] || return 0
  clang=$(em-config LLVM_ROOT)/clang-$(em-config CLANG_ADD_VERSION)
  flags=$(emcc --cflags -msimd128 -msse2)
  printf '#!/bin/sh\nshift\nexec %s %s %s "$@"\n' "${CMAKE_C_COMPILER_LAUNCHER-}" "$clang" "$flags" \
    >"$launcher"
  chmod +x "$launcher"
}

# build_wasm FOLDER TARGET [CMAKE OPTIONS] installs Emscripten and builds the dependencies first.
build_wasm() {
  install_packages build wasm
  write_wasm_launcher
  build_libraries "$wasm_libraries" "emcc -O2" emar cglm lua5.4 liblz4 jansson zlib meshoptimizer
  build_in "$1" "$2" --toolchain "$root/cmake/wasm.cmake" -DRETAKE_SYSROOT="$wasm_libraries" \
    -DCMAKE_C_COMPILER_LAUNCHER="$ports/wasm-launcher" -DBUILD_SHARED_LIBS=OFF -DRETAKE_INSTALL=OFF \
    -DRETAKE_VIEWER=OFF -DRETAKE_ASSIMP=OFF -DRETAKE_DRACO=OFF -DRETAKE_WERROR=ON -Wno-dev "${@:3}"
}
