#!/usr/bin/env bash
# Linux on aarch64, from Debian's cross compiler, under qemu.
# shellcheck source=scripts/ports/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages build aarch64
sysroot=$ports/aarch64-sysroot
scripts/aarch64_sysroot.sh "$sysroot"
# -O1 builds much faster than -O3, and the compiler is as free to fuse.
build_in "$ports/aarch64" retake_command --toolchain "$root/cmake/aarch64.cmake" \
  -DRETAKE_SYSROOT="$sysroot" -DRETAKE_VIEWER=OFF -DRETAKE_ASSIMP=OFF -DRETAKE_DRACO=OFF \
  -DRETAKE_WERROR=ON -DCMAKE_C_FLAGS_RELEASE="-O1 -DNDEBUG"

check_golden qemu-aarch64 -L /usr/aarch64-linux-gnu \
  -E LD_LIBRARY_PATH="$sysroot/usr/lib/aarch64-linux-gnu:$sysroot/lib/aarch64-linux-gnu" \
  "$ports/aarch64/bin/retake"
