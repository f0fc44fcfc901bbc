#!/usr/bin/env bash
# Makes the zip for Windows x64 on Debian 12, and prints its path. Arguments go to CMake.
# shellcheck source=scripts/ports/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/ports/common.sh"
# shellcheck source=scripts/ports/windows/build.sh
source scripts/ports/windows/build.sh

add_licences() {
  local to=$1/share/doc/retake/licences
  mkdir -p "$to"
  sed -n '/^\* Copyright (C)/,/^\*\*\*/p' "$sysroot/include/lua.h" >"$to/Lua.txt"
  cp "$(debian_source lz4)/lib/LICENSE" "$to/LZ4.txt"
  cp "$(debian_source jansson)/LICENSE" "$to/Jansson.txt"
  cp "$(debian_source zlib)/LICENSE" "$to/zlib.txt"
  cp "$(debian_source meshoptimizer)/LICENSE.md" "$to/meshoptimizer.txt"
  cp "$(debian_source libsdl2)/LICENSE.txt" "$to/SDL.txt"
  cp "$(debian_source libepoxy)/COPYING" "$to/libepoxy.txt"
  cp /usr/share/doc/libcglm-dev/copyright "$to/cglm.txt"
  cp /usr/share/doc/libstb-dev/copyright "$to/stb.txt"
  cp /usr/share/doc/fonts-dejavu-core/copyright "$to/DejaVu.txt"
  cat /usr/share/doc/fonts-droid-fallback/copyright /usr/share/common-licenses/Apache-2.0 \
    >"$to/Droid.txt"
  cp /usr/share/doc/mingw-w64-common/copyright "$to/mingw-w64.txt"
}

# The runtime of web pages is the same for every system, and Windows could not build it.
scripts/build_web.sh >&2
build_viewer_libraries
folder=$ports/windows-release
build_for_windows "$folder" all -DRETAKE_VIEWER=ON -DRETAKE_MESHOPT=ON -DRETAKE_TESTS=OFF "$@"

name=retake-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$folder/CMakeCache.txt")-windows-x64
staged=$folder/staged/$name
rm -rf "$folder/staged" "$ports/$name.zip"
quietly cmake --install "$folder" --prefix "$staged" --strip
cp "$sysroot"/bin/*.dll "$staged/bin"
# A host that embeds Lua must use the same DLL as retake::lua.
cp "$sysroot"/include/{lua,luaconf,lualib,lauxlib}.h "$staged/include"
cp "$sysroot/lib/liblua54.dll.a" "$staged/lib"
install -D -m 644 -t "$staged/share/retake/fonts" \
  /usr/share/fonts/truetype/{dejavu/DejaVuSans,droid/DroidSansFallbackFull}.ttf
cp "$build/share/retake/runtime.html" "$staged/share/retake"
mv "$staged/share/retake/examples" "$staged"
cp scripts/ports/windows/README.txt "$staged"
add_licences "$staged"
(cd "$folder/staged" && zip -q -r -9 "$ports/$name.zip" "$name")
echo "$ports/$name.zip"
