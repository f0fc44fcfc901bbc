# retake.viewer_core: the window and the renderer. It takes Retake's functions from the command.

file(GLOB viewer_sources CONFIGURE_DEPENDS *.c sdl/*.c)
add_library(retake_viewer MODULE ${viewer_sources})
retake_use_platform(retake_viewer desktop files program)
target_include_directories(retake_viewer PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(retake_viewer PRIVATE retake_headers RetakeDeps::lua_headers RetakeDeps::sdl2
                                            RetakeDeps::epoxy RetakeDeps::stb ${RETAKE_MATHS_LIBRARY})
if(NOT RETAKE_stb_LIBRARY)
  # Upstream, stb is only headers, and stb_vorbis is a .c file that serves as one.
  set(stb_folder ${CMAKE_CURRENT_BINARY_DIR}/stb)
  if(NOT EXISTS ${RETAKE_stb_INCLUDE_DIR}/stb_vorbis.h)
    file(CONFIGURE OUTPUT ${stb_folder}/stb_vorbis.h CONTENT "#include <stb_vorbis.c>\n")
    target_include_directories(retake_viewer SYSTEM PRIVATE ${stb_folder})
  endif()
  foreach(part image image_write truetype vorbis)
    string(TOUPPER ${part} upper)
    file(CONFIGURE OUTPUT ${stb_folder}/${part}.c
         CONTENT "#define STB_${upper}_IMPLEMENTATION\n#include <stb_${part}.h>\n")
    target_sources(retake_viewer PRIVATE ${stb_folder}/${part}.c)
    set_source_files_properties(${stb_folder}/${part}.c PROPERTIES COMPILE_OPTIONS -w)
  endforeach()
endif()
# Graphics drivers leave threads and exit handlers behind, so they must never be unloaded.
if(RETAKE_ELF)
  target_link_options(retake_viewer PRIVATE LINKER:-z,nodelete)
endif()
target_link_options(retake_viewer PRIVATE ${RETAKE_LINKED_BY_HOST})
set_target_properties(retake_viewer PROPERTIES
                      PREFIX "" OUTPUT_NAME viewer_core
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${RETAKE_LUA_MODULE_DIR}/retake)

set_target_properties(retake_command PROPERTIES ENABLE_EXPORTS ON)
# On Windows the viewer links with the command, so the command must come first.
if(NOT WIN32)
  add_dependencies(retake_command retake_viewer)
endif()

# Nothing builds this. It gives clang-tidy the flags for the page's sources, which are plain C.
file(GLOB web_sources CONFIGURE_DEPENDS web/*.c)
add_library(retake_web_lint OBJECT EXCLUDE_FROM_ALL ${web_sources})
target_include_directories(retake_web_lint PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(retake_web_lint PRIVATE retake_headers RetakeDeps::lua_headers RetakeDeps::epoxy)
