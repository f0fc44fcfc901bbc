# What Retake needs when Emscripten compiles it.

set(RETAKE_SYSTEM emscripten)
# Emscripten's C library has enough of POSIX for these parts of the platform.
set(RETAKE_POSIX_PARTS files libraries text)

# All is linked into one module, and position-independent code would be slower.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
add_compile_options(-Wno-unused-command-line-argument)
# The SSE2 kernels become WebAssembly's SIMD, with the same bits.
add_compile_options(-msimd128 -msse2)
# The stack is as large as a main thread's on Linux. Later versions of Emscripten default to 64 KB.
add_link_options(-msimd128 -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=8MB -sWASM_BIGINT)

# retake_run_under_node(target) makes a program that is run as any other is: it has the machine's
# files and environment, and an exit status.
function(retake_run_under_node target)
  set(folder ${PROJECT_SOURCE_DIR}/core/platform/emscripten)
  # Emscripten 3.1.6 would load the module with `fetch`, which in Node.js 18 and later takes no path.
  target_link_options(${target} PRIVATE -sENVIRONMENT=node -sNODERAWFS -sEXIT_RUNTIME
                      -sWASM_ASYNC_COMPILATION=0 "SHELL:--extern-pre-js ${folder}/shebang.txt"
                      "SHELL:--js-library ${folder}/node.js")
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${folder}/node.js)
  add_custom_command(TARGET ${target} POST_BUILD COMMAND chmod +x $<TARGET_FILE:${target}>)
endfunction()
