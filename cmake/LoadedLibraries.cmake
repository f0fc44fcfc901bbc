# The libraries that retake::io opens at run time, when a file first needs them. Building takes
# only their headers and the names that they go by.

function(retake_find_soname result library)
  set(file ${RETAKE_${library}_FILE})
  if(WIN32)
    cmake_path(GET file FILENAME file)
    string(REGEX REPLACE "\\.a$" "" file ${file})
  elseif(NOT APPLE)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${file} OUTPUT_VARIABLE headers)
    if(headers MATCHES "SONAME +([^\n]+)")
      set(file ${CMAKE_MATCH_1})
    endif()
  endif()
  set(${result} ${file} PARENT_SCOPE)
endfunction()

# Draco has no C interface, so `source` opens a small C++ module of ours, which links it.
function(retake_add_draco_module source)
  add_library(retake_draco MODULE ${ARGN})
  target_link_libraries(retake_draco PRIVATE retake_headers RetakeDeps::draco)
  target_compile_features(retake_draco PRIVATE cxx_std_17)
  set_target_properties(retake_draco PROPERTIES OUTPUT_NAME retake_draco-${RETAKE_SOVERSION}
                                                CXX_VISIBILITY_PRESET hidden)
  if(APPLE)
    set(search @rpath/)
  endif()
  set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS
                              RTK_DRACO_LIBRARY="${search}$<TARGET_FILE_NAME:retake_draco>")
endfunction()

# The module is opened by its name, so whatever holds the reader needs the libraries in its rpath.
macro(retake_find_draco_module_from_all_targets)
  list(APPEND CMAKE_BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  if(RETAKE_SANITIZE AND RETAKE_ELF)
    # A sanitizer opens libraries for its caller, and sees only the older kind of rpath.
    add_link_options(LINKER:--disable-new-dtags)
  endif()
endmacro()

function(retake_use_loaded_libraries target)
  if(NOT RETAKE_MESHOPT)
    target_compile_definitions(${target} PRIVATE RTK_NO_MESHOPT)
  elseif(NOT RETAKE_meshoptimizer_IS_STATIC)
    retake_find_soname(meshopt_soname meshoptimizer)
    target_link_libraries(${target} PRIVATE RetakeDeps::meshoptimizer_headers)
    target_compile_definitions(${target} PRIVATE RTK_MESHOPT_LIBRARY="${meshopt_soname}")
  endif()

  if(RETAKE_ASSIMP)
    retake_find_soname(assimp_soname assimp)
    string(REGEX MATCH "^([0-9]+)\\.([0-9]+)" matched ${RETAKE_assimp_VERSION})
    target_link_libraries(${target} PRIVATE RetakeDeps::assimp_headers)
    target_compile_definitions(${target} PRIVATE RTK_ASSIMP_LIBRARY="${assimp_soname}"
                               RTK_ASSIMP_MAJOR=${CMAKE_MATCH_1} RTK_ASSIMP_MINOR=${CMAKE_MATCH_2})
  endif()
endfunction()
