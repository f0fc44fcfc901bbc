# shellcheck shell=bash
# What the scripts share: where the project is, getting its packages, and building it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # for the scripts that source this
build=${RETAKE_BUILD_DIR:-$root/build}
jobs=$(getconf _NPROCESSORS_ONLN)

# Installs the packages that the named jobs of packages.txt need and the system lacks.
install_packages() {
  local job package wanted=() missing=() as_root=()
  for job in "$@"; do
    read -ra wanted <<<"${wanted[*]} $(sed -n "s/^$job //p" "$root/scripts/packages.txt" | xargs)"
  done
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. Retake needs your system's equivalents of: ${wanted[*]}" >&2
    return
  fi
  for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing missing packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  # One stale source must not stop us: if a package really is out of reach, the install says so.
  "${as_root[@]}" apt-get update -qq >&2 || true
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    printf '%s\n%s ended with status %d\n' "$output" "$1" "$?" >&2
    return 1
  }
}

# build_in FOLDER TARGET [CMAKE OPTIONS]
build_in() {
  local folder=$1 target=$2
  shift 2
  if [[ ! -f $folder/CMakeCache.txt ]]; then
    echo "Building Retake in $folder" >&2
    command -v ninja >/dev/null && set -- -G Ninja "$@"
  fi
  if (($#)) || [[ ! -f $folder/cmake_install.cmake ]]; then
    # A caller that tests the result has turned `set -e` off.
    quietly cmake -S "$root" -B "$folder" "$@" || return
  fi
  quietly cmake --build "$folder" --target "$target" --parallel "$jobs"
}

# The tests get the glTF validator from npm. Debian's npm conflicts with a Node.js from elsewhere,
# which brings its own, so it is installed only where there is none.
install_npm() {
  command -v npm >/dev/null || install_packages npm
}

# run_tests FOLDER [CTEST OPTIONS] runs the tests of a build, and then lists every skip.
run_tests() {
  local status=0
  ctest --test-dir "$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}" ||
    status=$?
  awk '
    /^[0-9]+\/[0-9]+ Test: / { test = $3 }
    is_skip && /^       / { print; next }
    { is_skip = /^  skip / }
    is_skip && !count++ { print "\nWhat was skipped, and why:" }
    is_skip { print "  " test ": " substr($0, 8) }
  ' "$1/Testing/Temporary/LastTest.log"
  return "$status"
}
