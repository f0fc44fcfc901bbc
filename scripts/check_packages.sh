#!/usr/bin/env bash
# Checks each way of getting Retake that takes a build of its own. Run it before a release. The rock
# is built from the last commit, and the rest from the files as they are.
# usage: check_packages.sh [deb|rock|static|fetch_content|core_only]...
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
builds=$(realpath -m "$build-packages") build=$(realpath -m "$build")
# shellcheck source=tests/package/common.sh
source "$root/tests/package/common.sh"
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs
minimal=(-DRETAKE_LUA=OFF -DRETAKE_VIEWER=OFF -DRETAKE_ASSIMP=OFF -DRETAKE_DRACO=OFF -DRETAKE_WERROR=ON)

check_deb() {
  build_in "$builds/deb" all -DRETAKE_WERROR=ON
  quietly cpack --config "$builds/deb/CPackConfig.cmake" -B deb
  expect 'liblua5.4' dpkg-deb --field deb/retake_*.deb Depends
  dpkg-deb --extract deb/retake_*.deb unpacked
  check_installation "$scratch/unpacked/usr"
}

check_rock() {
  local luarocks=(luarocks --lua-version 5.4 --tree "$scratch/rocks")
  git clone -q "$root" retake
  sed "s|git+file://\.|git+file://$scratch/retake|" retake/retake-dev-1.rockspec >retake-dev-1.rockspec
  quietly "${luarocks[@]}" build retake-dev-1.rockspec
  rm -rf retake
  check_installation "$scratch/rocks" "$("${luarocks[@]}" show --rock-dir retake)/share/retake/examples"
}

check_static() {
  build_in "$builds/static" all -DBUILD_SHARED_LIBS=OFF -DRETAKE_VIEWER=OFF -DRETAKE_WERROR=ON
  for name in install hosts interface; do
    quietly "$root/tests/package/${name}_test.sh" "$builds/static"
  done
}

check_fetch_content() {
  local folder=$builds/fetch_content
  quietly cmake -S "$root/tests/package/fetch_content" -B "$folder" -G Ninja \
    -DRETAKE_CHECKOUT="$root" -DCMAKE_BUILD_TYPE=Release -DRETAKE_WERROR=ON
  quietly cmake --build "$folder"
  check_c_host "$folder/c_host/c_host"
  check_lua_host "$folder/lua_host/lua_host" "$root/examples/lua_host/scene.lua"
}

check_core_only() {
  build_in "$builds/core_only" all "${minimal[@]}"
  install_build "$builds/core_only"
  quietly cmake -S "$prefix/share/retake/examples/c_host" -B c_host -DCMAKE_PREFIX_PATH="$prefix"
  quietly cmake --build c_host
  check_c_host c_host/c_host
}

(($#)) || set -- deb rock static fetch_content core_only
install_packages build test packages
for way in "$@"; do
  echo "== $way (at $SECONDS s)"
  "check_$way"
done
echo "== Done (at $SECONDS s)"
