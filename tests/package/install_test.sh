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

cat >camera_spec.lua <<'EOF'
local scenario = require "retake.scenario"
scenario("stands for an it", function(t) t:equal(t:world().tick, 0) end)
scenario("fails as an it", function(t) t:equal(1, 2) end)
describe("inside an it", function()
  it("runs at once", function()
    assert.has_error(function() scenario("fails", function(t) t:equal(1, 2) end) end)
  end)
end)
EOF
summary=$(LUA_PATH="$prefix/share/lua/5.4/?.lua;$prefix/share/lua/5.4/?/init.lua;;" \
  LUA_CPATH="$prefix/lib/lua/5.4/?.so;;" busted --lua=lua5.4 camera_spec.lua || true)
grep -E "^2 successes / (1 failure / 0 errors|0 failures / 1 error)" <<<"$summary"
