# The operating system's side of core/platform/platform.h.

set(RETAKE_SYSTEM posix)
# Only that side and the tests see more of the C library than the standard has.
set(RETAKE_SYSTEM_DEFINITIONS _XOPEN_SOURCE=700)

# retake_use_platform(target threads files ...) compiles those parts of it into the target.
function(retake_use_platform target)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/core/platform/${RETAKE_SYSTEM}/\\1.c"
       OUTPUT_VARIABLE sources)
  target_sources(${target} PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES
                              COMPILE_DEFINITIONS "${RETAKE_SYSTEM_DEFINITIONS}")
endfunction()
