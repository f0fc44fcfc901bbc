#!/usr/bin/env bash
# Windows x64, from mingw-w64, under Wine.
# shellcheck source=scripts/ports/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=scripts/ports/windows/build.sh
source scripts/ports/windows/build.sh
# shellcheck source=scripts/ports/windows/wine.sh
source scripts/ports/windows/wine.sh

if $golden_only; then
  build_for_windows "$ports/windows" retake_command -DRETAKE_VIEWER=OFF -DRETAKE_MESHOPT=OFF \
    -DCMAKE_C_FLAGS_RELEASE="-O1 -DNDEBUG"
  trap stop_wine EXIT
  start_wine
  check_golden wine "$ports/windows/bin/retake.exe"
  exit
fi

# The rest is done as a user would do it, with the zip unpacked where no old code page could reach.
install_packages windows_test
zip=$(scripts/package_windows.sh "$@")
unpacked="$WINEPREFIX/drive_c/Мои игры 映画"
rm -rf "$unpacked"
mkdir -p "$unpacked"
unzip -q "$zip" -d "$unpacked"
unpacked=$unpacked/$(basename "$zip" .zip)
retake=(wine "$unpacked/bin/retake.exe")

# expect PATTERN COMMAND...
expect() {
  local output status=0
  output=$("${@:2}" 2>&1) || status=$?
  echo "$output"
  ((status == 0)) && grep -qE -- "$1" <<<"$output"
}

in_zip() {
  (cd "$unpacked" && "$@")
}

# link_program NAME ARGUMENTS... Without auto-import, each variable of a DLL must be declared as one.
link_program() {
  "${mingw[@]}" -std=c11 -o "$unpacked/bin/$1.exe" -I"$unpacked/include" -L"$unpacked/lib" \
    -Wl,--disable-auto-import "${@:2}" "${runtime[@]}"
}

run_module() {
  link_program lua "$(debian_source lua5.4)/src/lua.c" -DLUA_BUILD_AS_DLL -llua54 &&
    in_zip expect "hashes match" env LUA_PATH='share/lua/5.4/?.lua;share/lua/5.4/?/init.lua;;' \
      LUA_CPATH='lib/lua/5.4/?.dll' wine bin/lua.exe examples/showcase.lua
}

# At 2 m/s for 3 s.
run_c_host() {
  link_program c_host "$unpacked/examples/c_host/main.c" -lretake_io -lretake &&
    in_zip expect 'again: 3.00 s, walk, hips \(0.00, 1.0., 6.00\)' wine bin/c_host.exe host.take &&
    in_zip expect hero "${retake[@]}" inspect host.take
}

# A field of view of 60 degrees scales y by 1 / tan 30.
run_lua_host() {
  link_program lua_host "$unpacked/examples/lua_host/main.c" -DRETAKE_SCRIPTS='"share/lua/5.4"' \
    -lretake_lua -llua54 &&
    in_zip expect 'scales y by 1.732' wine bin/lua_host.exe examples/lua_host/scene.lua
}

# run_scenarios PATH... also adds the totals and the skips to a log.
run_scenarios() {
  RETAKE_SHARED_DIR=Z:$(realpath -m "$root/../shared") \
    "${retake[@]}" test --timeout 300 "$@" 2>&1 | tee -a "$ports/windows-scenarios.log"
}

# drive FILE NAME has this machine's own runner test the command for Windows, so that ffmpeg can
# read its pictures back and xdotool can work its window.
drive() {
  printf '#!/bin/sh\nexec env -u SDL_VIDEODRIVER wine "%s" "$@"\n' "${retake[1]}" >"$ports/wine-retake"
  chmod +x "$ports/wine-retake"
  RETAKE_COMMAND=$ports/wine-retake expect "^1 passed, 0 failed$" "$build/bin/retake" test \
    "tests/lua/viewer/$1_scenario.lua" --filter "$2" --timeout 300
}

# clang-cl reads the sources and CMake's flags as MSVC would, and takes the plain C forms.
# SDL's installed headers are configured for mingw-w64, so it takes those of SDL's sources.
run_clang_cl() {
  build_in "$ports/windows-clang-cl" all --toolchain "$root/scripts/ports/windows/clang-cl.cmake" \
    -DCMAKE_PREFIX_PATH="$sysroot" -DRETAKE_VIEWER=ON -DRETAKE_WERROR=ON \
    -DCMAKE_DISABLE_FIND_PACKAGE_SDL2=ON -DRETAKE_sdl2_INCLUDE_DIR="$(debian_source libsdl2)/include" \
    -DCMAKE_C_FLAGS_RELEASE="/Od /DNDEBUG" &&
    cp -u "$sysroot"/bin/*.dll "$ports/windows-clang-cl/bin" &&
    prints tests/golden/hashes.txt wine "$ports/windows-clang-cl/bin/retake.exe" run \
      tests/golden/main.lua
}

# Even a picture that is never shown needs a window, and so an X server.
exec {display}< <(exec Xvfb -displayfd 1 -nolisten tcp -noreset 2>/dev/null)
x_server=$!
trap 'stop_wine; kill "$x_server"' EXIT
read -r -u "$display" DISPLAY
export DISPLAY=:$DISPLAY
start_wine
# This keeps Wine's desktop running. One that a scenario's command started would hold its pipe open.
wine start /min /wait notepad >/dev/null 2>&1 &

check_golden "${retake[@]}"
check "the module in Lua's own interpreter" run_module
check "a C host of the DLLs" run_c_host
check "a host that embeds Lua" run_lua_host
check "a web page" in_zip expect 'story.lua' \
  "${retake[@]}" export 'examples\arena\main.lua' -o arena.html --seconds 1
check "clang-cl gives the golden hashes" run_clang_cl
: >"$ports/windows-scenarios.log"
check "the examples' scenarios" in_zip run_scenarios examples
for scenarios in tests/ports/windows.lua tests/state tests/lua/*/; do
  check "$scenarios" run_scenarios "$scenarios"
done
awk '/^[0-9]+ passed, / { passed += $1; failed += $3; skipped += $5 }
  END { printf "Scenarios: %d passed, %d failed, %d skipped\n", passed, failed, skipped }' \
  "$ports/windows-scenarios.log"
check "a rendered picture" drive render "a picture is of the time asked for"
# This one starts an X server of its own, and Wine can use only one at a time.
stop_wine
check "the viewer's window" drive window "the window plays"
