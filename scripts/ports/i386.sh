#!/usr/bin/env bash
# Linux on 32-bit x86 with SSE2 arithmetic, from Debian's cross compiler.
# shellcheck source=scripts/ports/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=scripts/ports/libraries.sh
source scripts/ports/libraries.sh
# shellcheck source=scripts/ports/suites.sh
source scripts/ports/suites.sh

install_packages build i386
libraries=(cglm lua5.4 liblz4 jansson zlib)
options=(-DRETAKE_TESTS=OFF -DRETAKE_MESHOPT=OFF)
if ! $golden_only; then
  install_packages test i386_tests
  install_npm
  libraries+=(meshoptimizer check)
  options=(-DRETAKE_TESTS=ON -DRETAKE_MESHOPT=ON)
fi

# Debian's own i386 build of Lua does its arithmetic on the x87 unit, so it would not do.
lua_flags=-DLUA_USE_POSIX check_forks=1 build_libraries "$ports/i386-libraries" \
  "i686-linux-gnu-gcc -O1 -msse2 -mfpmath=sse -D_FILE_OFFSET_BITS=64" i686-linux-gnu-ar \
  "${libraries[@]}"
build_in "$ports/i386" retake_command --toolchain "$root/cmake/i386.cmake" \
  -DRETAKE_SYSROOT="$ports/i386-libraries" -DBUILD_SHARED_LIBS=OFF -DRETAKE_INSTALL=OFF \
  -DRETAKE_VIEWER=OFF -DRETAKE_ASSIMP=OFF -DRETAKE_DRACO=OFF -DRETAKE_WERROR=ON \
  -DCMAKE_C_FLAGS_RELEASE="-O1 -DNDEBUG" "${options[@]}"

check_golden "$ports/i386/bin/retake"
$golden_only || check_suites "$ports/i386"
