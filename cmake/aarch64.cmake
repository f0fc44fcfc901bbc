# A toolchain file for Debian's cross compiler, with tests run under qemu-user.
# RETAKE_SYSROOT is a folder that scripts/aarch64_sysroot.sh has filled.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES RETAKE_SYSROOT)

set(CMAKE_FIND_ROOT_PATH ${RETAKE_SYSROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${RETAKE_SYSROOT}/usr/include
                                         ${RETAKE_SYSROOT}/usr/include/aarch64-linux-gnu)

set(target_libraries ${RETAKE_SYSROOT}/usr/lib/aarch64-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu
    -E LD_LIBRARY_PATH=${target_libraries}:${RETAKE_SYSROOT}/lib/aarch64-linux-gnu)
