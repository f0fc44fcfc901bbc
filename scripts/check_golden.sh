#!/usr/bin/env bash
# Checks the golden hashes on x86-64, with and without the C library's fused maths, and on aarch64.
# The random worlds must come out alike on all three too.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cd "$root"

install_packages build aarch64
sysroot=$(realpath -m "$build-sysroot")
scripts/aarch64_sysroot.sh "$sysroot"
build_in "$build" retake_command
# -O1 builds much faster than -O3, and the compiler is as free to fuse.
build_in "$build-aarch64" retake_command --toolchain "$root/cmake/aarch64.cmake" \
  -DRETAKE_SYSROOT="$sysroot" -DRETAKE_VIEWER=OFF -DRETAKE_ASSIMP=OFF -DRETAKE_DRACO=OFF \
  -DRETAKE_WERROR=ON -DCMAKE_C_FLAGS_RELEASE="-O1 -DNDEBUG"

random_worlds=(run tests/golden/main.lua -- 4)
expected=$("$build/bin/retake" "${random_worlds[@]}")

# check NAME COMMAND...
check() {
  echo "$1"
  "${@:2}" run tests/golden/main.lua | diff tests/golden/hashes.txt -
  "${@:2}" "${random_worlds[@]}" | diff <(echo "$expected") -
}

check "x86-64" "$build/bin/retake"
check "x86-64 with no fused maths" env GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2 \
  "$build/bin/retake"
check "aarch64" qemu-aarch64 -L /usr/aarch64-linux-gnu \
  -E LD_LIBRARY_PATH="$sysroot/usr/lib/aarch64-linux-gnu:$sysroot/lib/aarch64-linux-gnu" \
  "$build-aarch64/bin/retake"
