#!/usr/bin/env bash
# Runs the tests and reports which lines of the core they miss, file by file. Arguments go to gcovr:
# `scripts/coverage.sh --html-details coverage.html`.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages build test coverage
folder=$build-coverage
# Threads would spoil plain counters, and gcovr refuses the negative counts that come of it.
build_in "$folder" all -DRETAKE_TESTS=ON -DCMAKE_BUILD_TYPE=Debug \
  -DCMAKE_C_FLAGS="--coverage -fprofile-update=atomic"

# Each test and scenario is a forked process, which adds its counts to these files as it exits.
find "$folder" -name '*.gcda' -delete
ctest --test-dir "$folder" --parallel "$jobs" --output-on-failure --exclude-regex '^package/'
gcovr --root "$root" --filter "$root/core/" --sort-uncovered --print-summary \
  --fail-under-line 90 "$@" "$folder/core"
