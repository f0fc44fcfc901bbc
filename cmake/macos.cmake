# A toolchain file that builds for arm64 macOS on Linux, with zig's compiler and LLVM's tools.
# RETAKE_ZIG is the zig program.

set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_SYSTEM_VERSION 20.1.0) # It is the kernel of macOS 11, the first for arm64.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES RETAKE_ZIG)

set(CMAKE_C_COMPILER ${RETAKE_ZIG} cc -target aarch64-macos.11.0)
# zig ignores -bundle and would make a program. dlopen opens a library just as well.
set(CMAKE_MODULE_LINKER_FLAGS_INIT -dynamiclib)
# CMake learns this from a flag of the linker that zig refuses.
set(CMAKE_SIZEOF_VOID_P 8)

find_program(CMAKE_AR llvm-ar REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib REQUIRED)
find_program(CMAKE_INSTALL_NAME_TOOL NAMES llvm-install-name-tool llvm-install-name-tool-14 REQUIRED)
