# retake.viewer_core: the window and the renderer. It takes Retake's functions from the command.

pkg_check_modules(viewer_libraries REQUIRED IMPORTED_TARGET sdl2 epoxy stb)

file(GLOB viewer_sources CONFIGURE_DEPENDS *.c)
add_library(retake_viewer MODULE ${viewer_sources})
retake_use_platform(retake_viewer desktop files processes)
target_include_directories(retake_viewer PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(retake_viewer SYSTEM PRIVATE ${lua_INCLUDE_DIRS})
target_link_libraries(retake_viewer PRIVATE retake_headers PkgConfig::viewer_libraries m)
# Graphics drivers leave threads and exit handlers behind, so they must never be unloaded.
target_link_options(retake_viewer PRIVATE LINKER:-z,nodelete)
set_target_properties(retake_viewer PROPERTIES
                      PREFIX "" OUTPUT_NAME viewer_core
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${RETAKE_LUA_MODULE_DIR}/retake)

set_target_properties(retake_command PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(retake_command retake_viewer)
