# shellcheck shell=bash
# What the tests of packages share. Each works in an empty folder, outside the checkout.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
unset LUA_PATH LUA_CPATH LUA_PATH_5_4 LUA_CPATH_5_4

# Installs a build, and moves it, so that nothing can rely on the prefix. Sets prefix and libraries.
install_build() {
  cmake --install "$1" --prefix "$scratch/before" >/dev/null
  prefix=$scratch/installed
  mv "$scratch/before" "$prefix"
  libraries=$(dirname "$(find "$prefix" -name 'libretake.*' -print -quit)")
  export PKG_CONFIG_PATH=$libraries/pkgconfig
}

# expect PATTERN COMMAND...: the command succeeds, and prints a match.
expect() {
  local output
  output=$("${@:2}" 2>&1) && grep -qE -- "$1" <<<"$output" && return
  printf 'expected /%s/ from: %s\n%s\n' "$1" "${*:2}" "$output" >&2
  return 1
}

# with_modules_of PREFIX COMMAND...
with_modules_of() {
  LUA_PATH="$1/share/lua/5.4/?.lua;$1/share/lua/5.4/?/init.lua;;" \
    LUA_CPATH="$1/lib/lua/5.4/?.so;;" "${@:2}"
}

# check_installation PREFIX [EXAMPLES]: what a new user tries first.
check_installation() {
  local retake=$1/bin/retake examples=${2:-$1/share/retake/examples} game
  game=$(mktemp -d -p "$scratch")/game
  expect "hashes match" "$retake" run "$examples/showcase.lua"
  expect "hashes match" with_modules_of "$1" lua5.4 "$examples/showcase.lua"
  expect "wrote" "$retake" new "$game"
  expect "^[1-9][0-9]* passed, 0 failed" "$retake" test "$game"
  # The editor is pointed at this installation's annotations.
  expect "$1/share/lua/5.4/retake" cat "$game/.luarc.json"
  test -s "$1/share/lua/5.4/retake/types/generated.lua"
}

# At 2 m/s for 3 s, at the foot of a bounce, and seen from the roadside.
check_c_host() {
  expect 'again: 3.00 s, walk, hips \(0.00, 1.0., 6.00\), camera \(4.00, 1.00, 6.00\)' "$1"
}

# check_lua_host PROGRAM SCENE. 60 degrees scale y by 1 / tan 30; 1.5 m/s for 2 s, less a tick.
check_lua_host() {
  expect '^2 s: .* scales y by 1.732' "$@"
  expect 'joints, the first moved by \(.*, (2\.9|3\.0).\)' "$@"
}
