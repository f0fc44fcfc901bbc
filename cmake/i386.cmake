# A toolchain file for 32-bit x86 Linux, with Debian's cross compiler. The programs are static, so an
# x86-64 kernel runs them as they are. RETAKE_SYSROOT is a folder with the dependencies.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR i686)
set(CMAKE_C_COMPILER i686-linux-gnu-gcc)
# The x87 unit rounds twice, which gives other bits.
set(CMAKE_C_FLAGS_INIT "-msse2 -mfpmath=sse")
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES RETAKE_SYSROOT)
set(CMAKE_FIND_ROOT_PATH ${RETAKE_SYSROOT})
