# shellcheck shell=bash disable=SC2154 # common.sh sets root, ports and jobs
# Builds Retake and its dependencies for Windows, with mingw-w64. Source it after common.sh.
# shellcheck source=scripts/ports/libraries.sh
source "$root/scripts/ports/libraries.sh"

sysroot=$ports/windows-sysroot
# cmake/mingw.cmake says why these two differ from the compiler's defaults.
mingw=(x86_64-w64-mingw32-gcc-posix -O2 -D_UCRT -D__USE_MINGW_ANSI_STDIO=1)
runtime=(-nodefaultlibs '-Wl,--start-group' -lmingw32 -lgcc -lmingwex -lucrt '-Wl,--end-group'
  -lkernel32)

# link_dll NAME FLAGS_AND_SOURCES... makes bin/NAME.dll and its import library.
link_dll() {
  mkdir -p "$sysroot"/{bin,lib}
  quietly "${mingw[@]}" -w -s -shared -o "$sysroot/bin/$1.dll" -I"$sysroot/include" "${@:2}" \
    -Wl,--out-implib,"$sysroot/lib/lib$1.dll.a" "${runtime[@]}"
}

# Lua is a DLL, so that the command and C modules share it. A program cannot replace a function
# that a DLL calls, so this Lua has Retake's `pow` built in.
build_lua() {
  local from file sources=() power=$root/core/base/exponential.c
  [[ $power -nt $sysroot/bin/lua54.dll ]] || return 0
  from=$(debian_source lua5.4)/src
  for file in "$from"/*.c; do
    [[ $file == */lua.c || $file == */luac.c ]] || sources+=("$file")
  done
  cp "$from"/{lua,luaconf,lualib,lauxlib}.h "$sysroot/include"
  link_dll lua54 -DLUA_BUILD_AS_DLL -DLUA_COMPAT_5_3 -Dpow=rtk_pow -DRTK_STATIC -ffp-contract=off \
    -I"$root/core" -I"$root/core/include" "${sources[@]}" "$power"
}

build_sdl() {
  [[ ! -f $sysroot/bin/SDL2.dll ]] || return 0
  local from folder=$ports/windows-sdl
  from=$(debian_source libsdl2)
  quietly cmake -G Ninja -S "$from" -B "$folder" --toolchain "$root/cmake/mingw.cmake" \
    -DCMAKE_INSTALL_PREFIX="$sysroot" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_C_FLAGS_RELEASE="-O1 -DNDEBUG" -DSDL_STATIC=OFF -DSDL_TEST=OFF -DSDL_RENDER=OFF \
    -DSDL_VULKAN=OFF -DSDL_OPENGLES=OFF -DSDL2_DISABLE_SDL2MAIN=ON
  quietly cmake --build "$folder" --target install/strip --parallel "$jobs"
}

# Most of it is generated from the OpenGL registry.
build_epoxy() {
  [[ ! -f $sysroot/bin/epoxy.dll ]] || return 0
  local from folder=$ports/windows-epoxy
  from=$(debian_source libepoxy)
  mkdir -p "$folder" "$sysroot/include/epoxy"
  cp "$from"/include/epoxy/{common,gl,wgl}.h "$sysroot/include/epoxy"
  python3 "$from/src/gen_dispatch.py" --source --header --srcdir "$folder" \
    --includedir "$sysroot/include/epoxy" "$from"/registry/{gl,wgl}.xml
  printf '#define %s\n' "ENABLE_EGL 0" "ENABLE_GLX 0" "EPOXY_PUBLIC __declspec(dllexport) extern" \
    >"$folder/config.h"
  link_dll epoxy -O1 -I"$folder" -I"$from/src" "$from"/src/dispatch_{common,wgl}.c "$folder"/*.c \
    -lopengl32 -lgdi32
}

build_viewer_libraries() {
  install_packages windows_viewer
  build_libraries "$sysroot" "${mingw[*]}" x86_64-w64-mingw32-ar meshoptimizer
  build_sdl
  build_epoxy
  ln -sfn /usr/include/stb "$sysroot/include/stb"
}

# build_for_windows FOLDER TARGET [CMAKE OPTIONS] leaves the DLLs beside the command.
build_for_windows() {
  build_in "$1" "$2" --toolchain "$root/cmake/mingw.cmake" -DRETAKE_SYSROOT="$sysroot" \
    -DRETAKE_WERROR=ON "${@:3}"
  cp -u "$sysroot"/bin/*.dll "$1/bin"
}

install_packages build windows
build_libraries "$sysroot" "${mingw[*]}" x86_64-w64-mingw32-ar cglm liblz4 jansson zlib
build_lua
