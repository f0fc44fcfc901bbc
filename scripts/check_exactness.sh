#!/usr/bin/env bash
# Runs the threaded paths under ThreadSanitizer, and checks that gcc and clang, Debug and Release,
# bring one busy scene to the same bits. Each build is of that one test program.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages build test exactness
core_only=(-DRETAKE_TESTS=ON -DRETAKE_LUA=OFF -DRETAKE_ASSIMP=OFF -DRETAKE_DRACO=OFF)
build_in "$build" exactness_test -DRETAKE_TESTS=ON
build_in "$build-clang" exactness_test "${core_only[@]}" -DCMAKE_C_COMPILER=clang
build_in "$build-threads" exactness_test "${core_only[@]}" -DCMAKE_C_COMPILER=gcc \
  -DCMAKE_BUILD_TYPE=Debug -DRETAKE_SANITIZE=thread

# gcc 12's ThreadSanitizer cannot start under the wide address randomisation of newer kernels.
launch=(env CK_TIMEOUT_MULTIPLIER=10)
if setarch -R true 2>/dev/null; then
  launch+=(setarch -R)
fi
"${launch[@]}" "$build-threads/tests/exactness_test"

expected=$("$build/tests/exactness_test" --digest)
for folder in "$build-clang" "$build-threads"; do
  digest=$("${launch[@]}" "$folder/tests/exactness_test" --digest)
  if [[ $digest != "$expected" ]]; then
    echo "$folder comes to $digest, but $build to $expected" >&2
    exit 1
  fi
done
echo "Every build comes to $expected"
