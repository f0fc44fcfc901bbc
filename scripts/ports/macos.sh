#!/usr/bin/env bash
# arm64 macOS, from zig's cross compiler. Nothing here can run the result, so it is only inspected.
# shellcheck source=scripts/ports/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=scripts/ports/libraries.sh
source scripts/ports/libraries.sh
! $golden_only || exit 0

install_packages build macos
# Debian 12 has no zig, so it comes from conda-forge.
zig=$(command -v zig || echo "$ports/zig/bin/zig")
if [[ ! -x $zig ]]; then
  if ! command -v micromamba >/dev/null; then
    echo "Install zig 0.13, or micromamba so that this script can." >&2
    exit 1
  fi
  quietly micromamba create -y -p "$ports/zig" -c conda-forge --override-channels zig=0.13
fi

folder=$ports/macos libraries=$ports/macos-libraries prefix=$ports/macos-installed
# Nothing runs, so nothing is optimised. zig would then add a sanitizer.
flags="-O0 -g0 -fno-sanitize=undefined"
zig_cc="$zig cc -target aarch64-macos.11.0 $flags"
lua_flags=-DLUA_USE_MACOSX build_libraries "$libraries" "$zig_cc" llvm-ar cglm lua5.4 liblz4 jansson
# zlib 1.2 mistakes macOS for classic Mac OS, and defines fdopen away unless it is a macro already.
build_libraries "$libraries" "$zig_cc -Dfdopen=fdopen" llvm-ar zlib
build_in "$folder" all --toolchain "$root/cmake/macos.cmake" -DRETAKE_ZIG="$zig" \
  -DCMAKE_PREFIX_PATH="$libraries" -DRETAKE_LUA=ON -DRETAKE_JANSSON=ON -DRETAKE_ZLIB=ON \
  -DRETAKE_WERROR=ON -DCMAKE_C_FLAGS_RELEASE="$flags -DNDEBUG"
rm -rf "$prefix"
quietly cmake --install "$folder" --prefix "$prefix"

# shows PATTERN COMMAND...
shows() {
  "${@:2}" | grep -E -- "$1"
}

# The loader must find all but Lua's functions in a library that the file names.
leaves_only_lua_open() {
  local symbols
  symbols=$(llvm-nm -m --undefined-only "$1") &&
    ! grep -vE '\(from lib| _luaL?_' <<<"$symbols"
}

module=lib/lua/5.4/retake/core.so
for file in lib/libretake{,_io,_lua}.dylib $module bin/retake; do
  [[ $file == bin/* ]] && kind=EXECUTE || kind=DYLIB
  check "$file is Mach-O for arm64" \
    shows "^MH_MAGIC_64 +ARM64 .* $kind " llvm-objdump --macho --private-header "$prefix/$file"
  check "$file is linked" leaves_only_lua_open "$prefix/$file"
done
check "the module has its entry" shows " T _luaopen_retake_core$" llvm-nm "$prefix/$module"
check "the core has the NEON kernels" \
  shows " _rtk_neon_kernels$" llvm-nm "$prefix/lib/libretake.dylib"
check "libretake_io looks beside itself" \
  shows "path @loader_path " llvm-objdump --macho --private-headers "$prefix/lib/libretake_io.dylib"
check "the command asks the system where it is" \
  shows " U __NSGetExecutablePath$" llvm-nm "$prefix/bin/retake"
