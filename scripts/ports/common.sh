# shellcheck shell=bash
# What the scripts for each target share. It leaves the shell in the project's root.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"
cd "$root"

target=$(basename "$0" .sh)
ports=$(realpath -m "$build-ports")
mkdir -p "$ports"
golden_only=false
# shellcheck disable=SC2034 # for the scripts that source this
[[ ${1-} != --golden ]] || golden_only=true

# check NAME COMMAND... counts one check, and shows the command's output if it fails.
check() {
  local outcome=passed
  quietly "${@:2}" || outcome=failed
  echo "$outcome $target: $1" | tee -a "${RETAKE_PORT_RESULTS:-/dev/null}"
}

# debian_source NAME prints the folder that holds the upstream sources of a Debian package, without
# Debian's patches. It asks the system's mirrors, and leaves the system's own apt as it is.
debian_source() {
  local folder=$ports/sources/$1 state=$ports/sources/apt
  local apt=(apt-get -qq -o "Dir::State=$state" -o "Dir::Cache=$state/cache"
    -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "APT::Sandbox::User=$(id -un)")
  if [[ ! -d $state/cache ]]; then
    mkdir -p "$state/lists/partial"
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' \
      'Identifier: Packages' 'Component: main' "Release: $(debian_release)" |
      sort -u >"$state/sources.list"
    quietly "${apt[@]}" update || return
    mkdir -p "$state/cache"
  fi
  if [[ ! -d $folder ]]; then
    install_packages sources || return
    mkdir -p "$folder.download/unpacked"
    # Only the upstream tarball matters, and a mirror may lack the one with Debian's patches.
    (cd "$folder.download" &&
      { quietly "${apt[@]}" source --download-only --tar-only --only-source "$1" || true; } &&
      tar -xf ./*.orig.tar.*[z2] --strip-components=1 -C unpacked) || return
    mv "$folder.download/unpacked" "$folder"
  fi
  echo "$folder"
}

debian_release() {
  sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

# prints FILE COMMAND... compares the command's output with the file, whatever its line ends.
prints() {
  "${@:2}" | diff --strip-trailing-cr "$1" -
}

# check_golden COMMAND... checks a target's `retake` command against the pinned hashes, and against
# this machine's own build. It then opens the saves and takes of every target that has run so far.
check_golden() {
  local native=$build/bin/retake exchange random_worlds=(run tests/golden/main.lua -- 4) other
  # A relative path means the same to an emulated command.
  exchange=$(realpath -m --relative-to=. "$ports/exchange")
  install_packages build
  build_in "$build" retake_command
  if [[ ! -d $exchange/native ]]; then
    mkdir -p "$exchange/native"
    "$native" run tests/golden/exchange.lua -- write "$exchange/native"
    "$native" "${random_worlds[@]}" >"$exchange/native/random_worlds.txt"
  fi

  check "the golden hashes" prints tests/golden/hashes.txt "$@" run tests/golden/main.lua
  check "random worlds" prints "$exchange/native/random_worlds.txt" "$@" "${random_worlds[@]}"
  for other in "$exchange"/*; do
    check "opens the save and the take from ${other##*/}" \
      "$@" run tests/golden/exchange.lua -- read "$other"
  done
  mkdir -p "$exchange/$target"
  check "writes a save and a take" "$@" run tests/golden/exchange.lua -- write "$exchange/$target"
}
