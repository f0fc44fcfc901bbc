#!/usr/bin/env bash
# Builds and runs the installed example hosts, through find_package and through pkg-config.
# usage: hosts_test.sh BUILD
set -euo pipefail
# shellcheck source=tests/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
install_build "$1"
examples=$prefix/share/retake/examples
scene=$examples/lua_host/scene.lua

# with_cmake SOURCE BUILD
with_cmake() {
  cmake -S "$1" -B "$2" -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
  cmake --build "$2" >/dev/null
}

# with_pkg_config HOST PACKAGE...
with_pkg_config() {
  local flags
  read -ra flags <<<"$(pkg-config --cflags --libs "${@:2}")"
  cc -std=c11 -Wall -Wextra -Wpedantic -Werror "$examples/$1/main.c" -o "$1" \
    -DRETAKE_SCRIPTS="\"$(pkg-config --variable=scripts retake-lua)\"" \
    -Wl,--no-as-needed,-rpath,"$libraries" "${flags[@]}"
}

with_cmake "$examples/c_host" c_build
check_c_host c_build/c_host
with_cmake "$examples/lua_host" lua_build
check_lua_host lua_build/lua_host "$scene"

with_pkg_config c_host retake-io
check_c_host ./c_host
./c_host scene.take >/dev/null
expect hero "$prefix/bin/retake" inspect scene.take
with_pkg_config lua_host retake-lua lua5.4
check_lua_host ./lua_host "$scene"

echo "A host that names all three libraries gets one core, or is told why not."
cp -r "$examples/lua_host" all_three
sed -i 's/PRIVATE retake::lua/PRIVATE retake::retake retake::io retake::lua/' all_three/CMakeLists.txt
with_cmake all_three all_three/build
check_lua_host all_three/build/lua_host "$scene"
if [[ -e $libraries/libretake.so ]]; then
  with_pkg_config lua_host retake retake-lua lua5.4
  expect "in place of libretake" cat <(./lua_host "$scene" 2>&1)
fi
