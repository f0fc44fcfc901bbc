#!/usr/bin/env bash
# Tests the binding for LuaJIT against the C compiler and the shared libraries.
# usage: luajit_test.sh BUILD
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$here/../.. build=$(realpath "$1")
# shellcheck source=tests/package/common.sh
source "$here/common.sh"
export LUA_PATH="$root/lua_bindings/luajit/?.lua;$root/examples/love/?.lua"

echo "Structs and constants are as the C compiler has them. If not, run scripts/generate.sh."
luajit "$here/luajit/layout.lua" c "$build/lib" >layout.c
cc -std=c11 -I "$root/core/include" layout.c -o layout
luajit "$here/luajit/layout.lua" ffi "$build/lib" >from_ffi
./layout | diff - from_ffi
# Two floats of a vector come before its z, and a matrix has sixteen.
expect '^offsetof\(struct rtk_vec3, z\) 8$' cat from_ffi
expect '^sizeof\(struct rtk_mat4\) 64$' cat from_ffi
echo "$(grep -c ^sizeof from_ffi) structs, $(grep -c ^offsetof from_ffi) members"

env -u LUA_PATH "$build/bin/retake" run "$root/examples/renderer_host/export_hero.lua" -- hero.glb
nm -D --defined-only "$build"/lib/libretake{,_io}.so |
  luajit "$here/luajit/behaviour.lua" "$build/lib" hero.glb
