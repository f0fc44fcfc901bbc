#!/usr/bin/env bash
# Builds Retake with only cglm and lz4, and then with more and more libraries. The build sees one
# folder and no pkg-config. lz4, Jansson and meshoptimizer come as the static CMake packages that
# their own builds install, which is what vcpkg gives.
# shellcheck source=scripts/ports/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/ports/common.sh"
install_packages build test
work=$ports/dependencies
folder=$work/build found=$work/found
rm -rf "$work"
mkdir -p "$found"/{include,lib} "$work/bin"
# shellcheck source=tests/package/common.sh
source tests/package/common.sh

# add_package SOURCE [CMAKE OPTIONS]
add_package() {
  local objects
  objects=$(mktemp -d -p "$work")
  quietly cmake -S "$1" -B "$objects" -G Ninja -DCMAKE_INSTALL_PREFIX="$found" \
    -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${@:2}"
  quietly cmake --build "$objects" --target install
}

# add_files LIBRARY HEADER... takes a library from the system, without its package.
add_files() {
  [[ ! $1 ]] || ln -s "$(realpath "$(cc -print-file-name="$1")")" "$found/lib/$1"
  (cd /usr/include && cp -rL "${@:2}" "$found/include")
}

configure() {
  cmake -S "$root" -B "$folder" -G Ninja -DCMAKE_BUILD_TYPE=None -DRETAKE_WERROR=ON \
    -DBUILD_SHARED_LIBS=OFF -DCMAKE_FIND_ROOT_PATH="$found" -DCMAKE_PREFIX_PATH="$found" \
    -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY "$@"
}

# fails PATTERN COMMAND...
fails() {
  local output
  if output=$("${@:2}" 2>&1); then
    echo "expected a failure from: ${*:2}" >&2
    return 1
  fi
  expect "$1" echo "$output"
}

check_installed_package() {
  rm -rf c_host installed
  install_build "$folder"
  quietly cmake -S "$root/examples/c_host" -B c_host -DCMAKE_PREFIX_PATH="$prefix;$found"
  quietly cmake --build c_host
  check_c_host c_host/c_host
  expect "^Requires: $1\$" cat "$PKG_CONFIG_PATH/retake-io.pc"
}

printf '#!/bin/sh\ntouch "%s"\nexit 1\n' "$work/asked" | tee "$work"/bin/pkg{-config,conf} >/dev/null
chmod +x "$work"/bin/*
models=/usr/share/assimp/models retake=$folder/bin/retake
skin=$models/glTF2/simple_skin/simple_skin.gltf
PATH=$work/bin:$PATH

echo "== Without lz4"
add_files "" cglm
fails "Retake needs lz4" configure

echo "== With cglm and lz4"
add_package "$(debian_source lz4)/build/cmake" -DBUILD_SHARED_LIBS=OFF -DLZ4_BUILD_CLI=OFF \
  -DLZ4_BUILD_LEGACY_LZ4C=OFF
fails "RETAKE_LUA is on" configure -DRETAKE_LUA=ON
configure -DRETAKE_LUA=AUTO >log
for library in jansson zlib assimp lua; do
  expect "Retake leaves out .*not found: $library" cat log
done
quietly cmake --build "$folder"
check_installed_package "retake"

echo "== With Lua"
add_files liblua5.4.so lua5.4 "$(cc -print-multiarch)/lua5.4-deb-multiarch.h"
expect "leaves out the viewer .not found: sdl2, epoxy, stb" configure
quietly cmake --build "$folder"
expect "hashes match" "$retake" run "$root/examples/showcase.lua"
expect "1 clip" "$retake" inspect "$models/BVH/01_01.bvh"
fails "skin.gltf: glTF needs Jansson" "$retake" inspect "$skin"
fails "export needs Jansson" "$retake" export "$root/examples/cutscene.lua" --seconds 1 -o a.glb
fails "needs zlib" "$retake" inspect "$models/FBX/spider.fbx"
fails "need Assimp" "$retake" inspect "$models/Collada/duck.dae"
fails "no viewer" "$retake" render "$root/examples/cutscene.lua" -o a.png

echo "== With Jansson and zlib"
add_package "$(debian_source jansson)" -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON
add_files libz.so zlib.h zconf.h
expect "leaves out meshopt" configure
quietly cmake --build "$folder"
expect "1 skin" "$retake" inspect "$skin"
expect "meshes" "$retake" inspect "$models/FBX/spider.fbx"
cat >packed.gltf <<'END'
{"asset": {"version": "2.0"}, "extensionsUsed": ["EXT_meshopt_compression"],
 "buffers": [{"byteLength": 3, "uri": "data:application/octet-stream;base64,AAAA"}],
 "bufferViews": [{"buffer": 0, "byteLength": 3, "extensions": {"EXT_meshopt_compression":
   {"buffer": 0, "byteLength": 3, "byteStride": 4, "count": 1, "mode": "ATTRIBUTES"}}}]}
END
fails "needs meshoptimizer" "$retake" inspect packed.gltf

echo "== With meshoptimizer, and the viewer on stb's headers alone"
add_package "$(debian_source meshoptimizer)"
add_files libSDL2.so SDL2
add_files libepoxy.so epoxy KHR EGL stb
mv "$found"/include/stb/stb_vorbis.{h,c}
quietly configure -DRETAKE_VIEWER=ON -DRETAKE_MESHOPT=ON
quietly cmake --build "$folder"
# Three zero bytes are no stream, and only the decoder can know that.
fails "its data is corrupt" "$retake" inspect packed.gltf
quietly "$retake" render "$root/examples/cutscene.lua" -o a.png
expect PNG head -c 4 a.png
check_installed_package "retake jansson zlib"

for package in lz4 jansson meshoptimizer; do
  expect "^${package}_DIR:PATH=$found" cat "$folder/CMakeCache.txt"
  fails "" grep "^RETAKE_${package}_INCLUDE_DIR:PATH=/" "$folder/CMakeCache.txt"
done
test ! -e "$work/asked"
echo "== Done (at $SECONDS s)"
