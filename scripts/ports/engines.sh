#!/usr/bin/env bash
# Retake in other engines: a C host with its own renderer, LuaJIT, and LÖVE. The examples run from an
# installation, under Xvfb.
# shellcheck source=scripts/ports/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
! $golden_only || exit 0

install_packages build test engines
work=$ports/engines
prefix=$work/installed examples=$work/installed/share/retake/examples
rm -rf "$work"
for part in retake retake_io retake_lua retake_module retake_command; do
  build_in "$build" "$part"
done
quietly cmake --install "$build" --prefix "$prefix"
quietly cmake -S "$examples/renderer_host" -B "$work/host" -DCMAKE_PREFIX_PATH="$prefix"
quietly cmake --build "$work/host"
quietly "$prefix/bin/retake" run "$examples/renderer_host/export_hero.lua" -- "$work/hero.glb"

# After an error LÖVE shows it and waits, so each run has a time limit.
renderer_host() {
  xvfb-run -a timeout 60 "$work/host/renderer_host" "$@"
}

in_love() {
  LUA_PATH="$prefix/share/lua/5.1/?.lua;;" \
    RETAKE_LIBRARIES=$(dirname "$(find "$prefix" -name libretake.so)") \
    xvfb-run -a timeout 60 love "$examples/love" "$@"
}

# draws HOST MODEL CLIP PICTURE
draws() {
  "$@" && "$prefix/bin/retake" run tests/package/engines/check_picture.lua -- "${@:2}"
}

check "the C host is under 300 lines" test "$(wc -l <"$examples/renderer_host/main.c")" -lt 300
check "the C host draws the hero" draws renderer_host "$work/hero.glb" take "$work/host.bmp"
check "the binding for LuaJIT" tests/package/luajit_test.sh "$build"
check "LÖVE draws the hero" draws in_love "$work/hero.glb" take "$work/love.png"
