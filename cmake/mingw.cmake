# A toolchain file for Debian's mingw-w64, with tests run under Wine.
# RETAKE_SYSROOT is the folder in which scripts/ports/libraries is installed.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES RETAKE_SYSROOT)

# This compiler would link msvcrt.dll, which puts temporary files in the root of the drive. The
# Universal C Runtime is part of Windows 10, and is the one that MSVC uses.
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_INIT "-D_UCRT -D__USE_MINGW_ANSI_STDIO=1")
  set(CMAKE_${language}_STANDARD_LIBRARIES "-nodefaultlibs -Wl,--start-group -lmingw32 -lgcc \
-lmingwex -lucrt -Wl,--end-group -lkernel32 -luser32 -lgdi32 -ladvapi32 -lshell32" CACHE STRING "")
endforeach()

set(CMAKE_FIND_ROOT_PATH ${RETAKE_SYSROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(ENV{PKG_CONFIG_LIBDIR} ${RETAKE_SYSROOT}/lib/pkgconfig)

set(CMAKE_CROSSCOMPILING_EMULATOR wine)
