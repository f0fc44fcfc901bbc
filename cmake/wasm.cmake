# A toolchain file for WebAssembly, over Emscripten's own. Programs run under Node.js.
# RETAKE_SYSROOT is a folder with the dependencies, which scripts/ports/wasm.sh fills.

find_program(RETAKE_EMCC emcc REQUIRED)
file(REAL_PATH ${RETAKE_EMCC} emscripten)
cmake_path(GET emscripten PARENT_PATH emscripten)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES RETAKE_SYSROOT RETAKE_EMCC)
list(APPEND CMAKE_FIND_ROOT_PATH ${RETAKE_SYSROOT})
