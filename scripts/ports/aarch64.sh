#!/usr/bin/env bash
# Linux on aarch64, from Debian's cross compiler, under qemu.
# shellcheck source=scripts/ports/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=scripts/ports/suites.sh
source scripts/ports/suites.sh

install_packages build aarch64
sysroot=$ports/aarch64-sysroot
scripts/aarch64_sysroot.sh "$sysroot"
# -O1 builds much faster than -O3, and the compiler is as free to fuse.
options=(--toolchain "$root/cmake/aarch64.cmake" -DRETAKE_SYSROOT="$sysroot" -DRETAKE_VIEWER=OFF
  -DRETAKE_ASSIMP=OFF -DRETAKE_DRACO=OFF -DRETAKE_WERROR=ON -DCMAKE_C_FLAGS_RELEASE="-O1 -DNDEBUG")
folder=$ports/aarch64
qemu=(qemu-aarch64 -L /usr/aarch64-linux-gnu
  -E LD_LIBRARY_PATH="$sysroot/usr/lib/aarch64-linux-gnu:$sysroot/lib/aarch64-linux-gnu")

build_in "$folder" retake_command "${options[@]}"
check_golden "${qemu[@]}" "$folder/bin/retake"
! $golden_only || exit 0

# The tests compare every set of kernels with the scalar one, which says nothing if NEON is left out.
has_neon_kernels() {
  aarch64-linux-gnu-nm "$folder/bin/retake" | grep ' rtk_neon_kernels$'
}
check "has the NEON kernels" has_neon_kernels

build_in "$folder" retake_command -DRETAKE_TESTS=ON
# The scenarios start the command again, which qemu-user cannot do without the kernel's help.
check_suites "$folder" '^(lua|examples)/'
