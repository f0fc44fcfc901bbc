#!/usr/bin/env bash
# This machine's own build, with and without the fused maths that glibc picks by the processor.
# shellcheck source=scripts/ports/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

check_golden "$build/bin/retake"
check "the golden hashes with no fused maths" prints tests/golden/hashes.txt \
  env GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2 "$build/bin/retake" run tests/golden/main.lua
