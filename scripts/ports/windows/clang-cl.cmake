# A toolchain file that builds with clang-cl on Debian, as CMake would for MSVC. Microsoft's SDK is
# not there, so Wine's headers stand in for it, and mingw-w64's start-up code and import libraries.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER clang-cl-14)
set(CMAKE_AR llvm-lib)
set(CMAKE_LINKER lld-link)
set(CMAKE_MT llvm-mt)
set(CMAKE_RC_COMPILER llvm-rc)
set(CMAKE_TRY_COMPILE_CONFIGURATION Release)

set(wine /usr/include/wine/wine)
set(CMAKE_C_FLAGS_INIT "-D_UCRT -DSDL_DISABLE_ANALYZE_MACROS /GS- \
/imsvc${wine}/msvcrt /imsvc${wine}/windows")

set(mingw /usr/x86_64-w64-mingw32/lib)
file(GLOB libgcc /usr/lib/gcc/x86_64-w64-mingw32/*-posix/libgcc.a)
set(CMAKE_C_STANDARD_LIBRARIES "" CACHE STRING "")
set(linking "/lldmingw /nodefaultlib /auto-import:no /alternatename:__chkstk=___chkstk_ms \
/alternatename:__image_base__=__ImageBase /alternatename:_fltused=__ImageBase \
${mingw}/libmingw32.a ${libgcc} ${mingw}/libmingwex.a ${mingw}/libucrt.a ${mingw}/libkernel32.a")
# llvm-mt takes an absolute path for an option, so this build goes without the manifest.
set(CMAKE_EXE_LINKER_FLAGS_INIT "/MANIFEST:NO ${linking} ${mingw}/crt2.o")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "${linking} ${mingw}/dllcrt2.o /entry:DllMainCRTStartup")
set(CMAKE_MODULE_LINKER_FLAGS_INIT ${CMAKE_SHARED_LINKER_FLAGS_INIT})

# For this compiler, CMake would look only for files that end in .lib.
foreach(pair lz4:lz4 jansson:jansson zlib:z meshoptimizer:meshoptimizer lua:lua54.dll
             epoxy:epoxy.dll sdl2:SDL2.dll)
  string(REGEX MATCH "(.+):(.+)" pair ${pair})
  set(RETAKE_${CMAKE_MATCH_1}_LIBRARY ${CMAKE_PREFIX_PATH}/lib/lib${CMAKE_MATCH_2}.a CACHE FILEPATH "")
endforeach()
