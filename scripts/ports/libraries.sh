# shellcheck shell=bash
# Builds Retake's dependencies as static libraries for another target, from Debian's source packages.
# Source it after common.sh. Each library is a few C files, so none of their own builds is run: those
# spend most of their time on probing the compiler.

# build_libraries PREFIX COMPILER ARCHIVER NAME... fills PREFIX with include/, lib/ and
# lib/pkgconfig/. The compiler may come with flags, as one word. What is there is not built again.
build_libraries() {
  local prefix=$1 archiver=$3 compiler name from
  read -ra compiler <<<"$2"
  mkdir -p "$prefix"/{include,lib/pkgconfig}
  for name in "${@:4}"; do
    [[ -f $prefix/lib/pkgconfig/$name.pc ]] || "library_${name//./_}"
  done
}

# compile_library NAME FLAGS_AND_SOURCES... makes lib/libNAME.a.
compile_library() {
  local objects
  objects=$(mktemp -d)
  (cd "$objects" && quietly "${compiler[@]}" -c -w -I"$prefix/include" "${@:2}")
  rm -f "$prefix/lib/lib$1.a"
  "$archiver" rcs "$prefix/lib/lib$1.a" "$objects"/*.o
  rm -r "$objects"
}

# describe_library NAME VERSION [LINKER FLAGS] comes last, because its file marks the library done.
describe_library() {
  printf '%s\n' "Name: $1" "Description: $1" "Version: $2" "Cflags: -I$prefix/include" \
    "Libs: -L$prefix/lib ${3-}" >"$prefix/lib/pkgconfig/$1.pc"
}

# Only its headers are used, and they are the same for every target.
library_cglm() {
  ln -sfn "$(pkg-config --variable=includedir cglm)/cglm" "$prefix/include/cglm"
  describe_library cglm "$(pkg-config --modversion cglm)"
}

library_lua5_4() {
  local file sources=()
  from=$(debian_source lua5.4)/src
  for file in "$from"/*.c; do
    [[ $file == */lua.c || $file == */luac.c ]] || sources+=("$file")
  done
  cp "$from"/{lua,luaconf,lualib,lauxlib}.h "$prefix/include"
  compile_library lua5.4 -DLUA_COMPAT_5_3 -ffp-contract=off ${lua_flags:+"$lua_flags"} "${sources[@]}"
  describe_library lua5.4 5.4 "-llua5.4 -lm"
}

library_liblz4() {
  from=$(debian_source lz4)/lib
  cp "$from/lz4.h" "$prefix/include"
  compile_library lz4 "$from/lz4.c"
  describe_library liblz4 1.9 -llz4
}

library_jansson() {
  from=$(debian_source jansson)/src
  cp "$from/jansson.h" "$prefix/include"
  sed 's/@json_inline@/inline/; s/@json_have_[a-z_]*@/1/' "$from/jansson_config.h.in" \
    >"$prefix/include/jansson_config.h"
  printf '#define HAVE_%s 1\n' STDINT_H UNISTD_H ATOMIC_BUILTINS \
    >"$prefix/include/jansson_private_config.h"
  compile_library jansson -DHAVE_CONFIG_H -DINITIAL_HASHTABLE_ORDER=3 "$from"/*.c
  describe_library jansson 2.14 -ljansson
}

library_zlib() {
  from=$(debian_source zlib)
  cp "$from"/{zlib,zconf}.h "$prefix/include"
  compile_library z "$from"/{adler32,compress,crc32,deflate,inffast,inflate,inftrees}.c \
    "$from"/{trees,uncompr,zutil}.c
  describe_library zlib 1.2 -lz
}

# Retake only decodes, and the decoders need nothing of the C++ library.
library_meshoptimizer() {
  from=$(debian_source meshoptimizer)/src
  cp "$from/meshoptimizer.h" "$prefix/include"
  compile_library meshoptimizer -fno-exceptions "$from"/{indexcodec,vertexcodec,vertexfilter}.cpp
  describe_library meshoptimizer 0.18 -lmeshoptimizer
}

# Without `check_forks=1`, a program's tests run in one process, and have no time limit.
library_check() {
  local forks=${check_forks:-0} features=(STDINT_H STDARG_H UNISTD_H SYS_TIME_H MALLOC REALLOC GETPID
    GETTIMEOFDAY GETLINE MKSTEMP SNPRINTF VSNPRINTF DECL_{ALARM,LOCALTIME_R,SETENV,STRDUP,STRSIGNAL})
  ((!forks)) || features+=(FORK SIGACTION SYS_WAIT_H LIBRT)
  from=$(debian_source check)/src
  sed "s/@CHECK_MAJOR_VERSION@/0/; s/@CHECK_MINOR_VERSION@/15/; s/@CHECK_MICRO_VERSION@/2/
    s/@HAVE_FORK@/$forks/; s/@ENABLE_SUBUNIT@/0/" "$from/check.h.in" >"$prefix/include/check.h"
  echo '#include <stdint.h>' >"$prefix/include/check_stdint.h"
  : >"$from/config.h"
  compile_library check -D_GNU_SOURCE "${features[@]/#/-DHAVE_}" "$from"/*.c
  describe_library check 0.15.2 "-lcheck -lm"
}
