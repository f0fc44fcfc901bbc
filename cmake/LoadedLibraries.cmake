# The libraries that retake::io opens at run time, when a file first needs them. Building takes
# only their headers and the names that they go by.

function(retake_find_soname result library)
  find_library(RETAKE_${library}_FILE ${library} REQUIRED)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${RETAKE_${library}_FILE} OUTPUT_VARIABLE headers)
  if(headers MATCHES "SONAME +([^\n]+)")
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
  else()
    set(${result} ${RETAKE_${library}_FILE} PARENT_SCOPE)
  endif()
endfunction()

function(retake_use_loaded_libraries target)
  find_path(RETAKE_MESHOPT_INCLUDE_DIR meshoptimizer.h REQUIRED)
  retake_find_soname(meshopt_soname meshoptimizer)
  target_include_directories(${target} SYSTEM PRIVATE ${RETAKE_MESHOPT_INCLUDE_DIR})
  target_compile_definitions(${target} PRIVATE RTK_MESHOPT_LIBRARY="${meshopt_soname}")

  if(RETAKE_ASSIMP)
    pkg_check_modules(assimp REQUIRED assimp>=5.2)
    retake_find_soname(assimp_soname assimp)
    string(REGEX MATCH "^([0-9]+)\\.([0-9]+)" matched ${assimp_VERSION})
    target_include_directories(${target} SYSTEM PRIVATE ${assimp_INCLUDE_DIRS})
    target_compile_definitions(${target} PRIVATE RTK_ASSIMP_LIBRARY="${assimp_soname}"
                               RTK_ASSIMP_MAJOR=${CMAKE_MATCH_1} RTK_ASSIMP_MINOR=${CMAKE_MATCH_2})
  endif()
endfunction()
