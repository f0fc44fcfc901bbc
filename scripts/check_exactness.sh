#!/usr/bin/env bash
# Runs the threaded paths under ThreadSanitizer, and checks that this build by clang and the usual
# one bring a busy scene to the same bits. Each build is of that one test program.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages build test exactness
build_in "$build" exactness_test -DRETAKE_TESTS=ON
build_in "$build-threads" exactness_test -DRETAKE_TESTS=ON -DRETAKE_LUA=OFF -DRETAKE_ASSIMP=OFF \
  -DRETAKE_DRACO=OFF -DCMAKE_C_COMPILER=clang -DRETAKE_SANITIZE=thread -DCMAKE_BUILD_TYPE=Debug

# ThreadSanitizer cannot start under the wide address randomisation of newer kernels.
launch=(env CK_TIMEOUT_MULTIPLIER=10)
if setarch -R true 2>/dev/null; then
  launch+=(setarch -R)
fi
"${launch[@]}" "$build-threads/tests/exactness_test"

expected=$("$build/tests/exactness_test" --digest)
digest=$("${launch[@]}" "$build-threads/tests/exactness_test" --digest)
if [[ $digest != "$expected" ]]; then
  echo "$build-threads comes to $digest, but $build to $expected" >&2
  exit 1
fi
echo "Both builds come to $expected"
