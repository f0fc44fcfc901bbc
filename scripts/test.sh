#!/usr/bin/env bash
# Installs what is missing, builds Retake and runs its tests. Arguments go to ctest.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages build test
install_npm
build_in "$build" all -DRETAKE_TESTS=ON ${CI:+-DRETAKE_WERROR=ON}
run_tests "$build" "$@"
