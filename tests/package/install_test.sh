#!/usr/bin/env bash
# Installs the build in an empty folder, and uses each thing installed as its users would.
# usage: install_test.sh SOURCE BUILD
set -euo pipefail
source=$1 build=$2
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
cmake --install "$build" --prefix "$prefix" >/dev/null
cd "$prefix"

"$prefix/bin/retake" run "$source/examples/showcase.lua" | grep "hashes match"

LUA_PATH="$prefix/share/lua/5.4/?.lua;$prefix/share/lua/5.4/?/init.lua" \
  LUA_CPATH="$prefix/lib/lua/5.4/?.so" lua5.4 "$source/examples/showcase.lua" | grep "hashes match"

cat >host.c <<'EOF'
#include <retake/retake.h>
int main(void) {
    rtk_world *world;
    return rtk_world_create(NULL, &world, NULL) || rtk_world_run(world, 1) ||
           rtk_world_tick(world) != 60;
}
EOF
libraries=$(dirname "$(find "$prefix" -name 'libretake.*' -print -quit)")
cc host.c -I include -L "$libraries" -lretake -Wl,-rpath,"$libraries" -o host
./host
