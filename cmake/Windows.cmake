# What Windows asks of the targets, once they all exist. A DLL must be linked with all that it
# calls, and a program finds its DLLs beside it.

target_compile_definitions(retake_headers INTERFACE RTK_BUILDING)
if(NOT BUILD_SHARED_LIBS)
  target_compile_definitions(retake INTERFACE RTK_STATIC)
endif()
# gcc cannot align Windows' stack to 32 bytes, yet it may spill AVX registers as if it had. Debian
# and MSYS2 patch that, and other builds of gcc do not.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  file(GLOB kernels ${PROJECT_SOURCE_DIR}/core/animation/kernels/*.c)
  set_property(SOURCE ${kernels} TARGET_DIRECTORY retake APPEND PROPERTY
               COMPILE_OPTIONS -Wa,-muse-unaligned-vector-move)
endif()
if(NOT RETAKE_LUA)
  return()
endif()

target_link_libraries(retake_module PRIVATE RetakeDeps::lua)
if(BUILD_SHARED_LIBS)
  target_link_libraries(retake_lua PRIVATE RetakeDeps::lua)
endif()

# Scripts may nest calls as deeply as they can with Linux's 8 MiB of stack.
set(windows_folder ${PROJECT_SOURCE_DIR}/core/platform/windows)
if(MSVC)
  target_sources(retake_command PRIVATE ${windows_folder}/retake.manifest)
  target_link_options(retake_command PRIVATE /STACK:8388608)
else()
  target_sources(retake_command PRIVATE ${windows_folder}/manifest.rc)
  target_link_options(retake_command PRIVATE LINKER:--stack,8388608)
endif()
# These names would otherwise be the library's too.
set_target_properties(retake_command PROPERTIES ARCHIVE_OUTPUT_NAME retake_command
                                                PDB_NAME retake_command)

if(RETAKE_VIEWER)
  target_link_libraries(retake_viewer PRIVATE retake_command RetakeDeps::lua)
  # With mingw-w64, a thread's own variables would need the DLL of its POSIX threads.
  set_source_files_properties(${PROJECT_BINARY_DIR}/lua_bindings/viewer/stb/image.c
                              TARGET_DIRECTORY retake_viewer
                              PROPERTIES COMPILE_DEFINITIONS STBI_NO_THREAD_LOCALS)
endif()
