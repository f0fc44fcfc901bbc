# retake::retake   everything but files: base, world, physics, animation, camera, sequence, rewind
# retake::io       models and takes from files
# retake_internal  both as one archive with every name visible, for the bindings and the tests

find_package(Threads REQUIRED)

set(core_libraries ${RETAKE_MATHS_LIBRARY} Threads::Threads RetakeDeps::lz4)
set(io_libraries ${core_libraries} ${CMAKE_DL_LIBS})
if(RETAKE_JANSSON)
  list(APPEND io_libraries RetakeDeps::jansson)
endif()
if(RETAKE_ZLIB)
  list(APPEND io_libraries RetakeDeps::zlib)
endif()
if(RETAKE_MESHOPT AND RETAKE_meshoptimizer_IS_STATIC)
  list(APPEND io_libraries RetakeDeps::meshoptimizer)
endif()

add_library(retake_headers INTERFACE)
target_include_directories(retake_headers INTERFACE . include)
# cglm is used inline, so only its headers are needed.
target_link_libraries(retake_headers INTERFACE RetakeDeps::cglm_headers)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
     base/*.c world/*.c physics/*.c animation/*.c camera/*.c sequence/*.c rewind/*.c catalog/*.c
     save/*.c)
add_library(retake_core_objects OBJECT ${core_sources})
retake_use_platform(retake_core_objects threads)
target_link_libraries(retake_core_objects PRIVATE retake_headers ${core_libraries})
set_source_files_properties(base/version.c PROPERTIES
                            COMPILE_DEFINITIONS RTK_VERSION="${PROJECT_VERSION}")
if(RETAKE_FUZZ)
  set_source_files_properties(base/memory.c PROPERTIES COMPILE_DEFINITIONS RTK_FUZZING)
endif()

file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS io/*.c)
if(NOT RETAKE_ASSIMP)
  list(FILTER io_sources EXCLUDE REGEX "/io/assimp/[^/]*$")
endif()
if(NOT RETAKE_JANSSON)
  list(FILTER io_sources EXCLUDE REGEX "/io/(gltf|export)/[^/]*$")
  set_source_files_properties(io/without_jansson.c PROPERTIES COMPILE_DEFINITIONS RTK_NO_JANSSON)
endif()
if(NOT RETAKE_ZLIB)
  set_source_files_properties(io/fbx/binary.c PROPERTIES COMPILE_DEFINITIONS RTK_NO_ZLIB)
endif()
add_library(retake_io_objects OBJECT ${io_sources})
retake_use_platform(retake_io_objects files libraries text)
if(RETAKE_ASSIMP)
  retake_use_platform(retake_io_objects isolation)
endif()
retake_use_loaded_libraries(retake_io_objects)
target_link_libraries(retake_io_objects PRIVATE retake_headers ${io_libraries})

add_library(retake_internal STATIC $<TARGET_OBJECTS:retake_core_objects>
                                   $<TARGET_OBJECTS:retake_io_objects>)
target_link_libraries(retake_internal PUBLIC retake_headers ${core_libraries} ${io_libraries})

add_library(retake $<TARGET_OBJECTS:retake_core_objects>)
add_library(retake::retake ALIAS retake)
target_link_libraries(retake PRIVATE ${core_libraries})
target_include_directories(retake PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

add_library(retake_io $<TARGET_OBJECTS:retake_io_objects>)
add_library(retake::io ALIAS retake_io)
target_link_libraries(retake_io PUBLIC retake PRIVATE ${io_libraries})
set_target_properties(retake_io PROPERTIES EXPORT_NAME io INSTALL_RPATH "${RETAKE_ORIGIN}")
if(BUILD_SHARED_LIBS)
  # libretake hides its inner names, so io has its own copy of the stateless ones that it uses.
  set(helpers asset error key map maths memory suggest value)
  list(TRANSFORM helpers REPLACE "(.+)" "base/\\1.c")
  target_sources(retake_io PRIVATE ${helpers})
  retake_use_platform(retake_io threads)
  target_link_libraries(retake_io PRIVATE $<BUILD_INTERFACE:retake_headers>)
  target_compile_definitions(retake_io PRIVATE RTK_API=)
  if(RETAKE_ELF AND NOT RETAKE_SANITIZE)
    target_link_options(retake_io PRIVATE LINKER:--no-undefined)
  endif()
endif()

if(RETAKE_DRACO)
  retake_add_draco_module(io/gltf/draco.c io/gltf/draco_decoder.cpp)
  add_dependencies(retake_internal retake_draco)
  add_dependencies(retake_io retake_draco)
endif()

set_target_properties(retake retake_io PROPERTIES VERSION ${RETAKE_LIBRARY_VERSION}
                                                  SOVERSION ${RETAKE_SOVERSION})
