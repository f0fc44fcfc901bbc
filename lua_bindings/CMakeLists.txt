# retake.core, as a module for any Lua 5.4 and built into the retake command.

pkg_search_module(lua REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)

set(RETAKE_LUA_MODULE_DIR lib/lua/5.4 CACHE STRING "Where retake/core.so is installed")
set(RETAKE_LUA_SCRIPT_DIR share/lua/5.4 CACHE STRING "Where retake/*.lua are installed")

file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS *.c)
list(FILTER binding_sources EXCLUDE REGEX "lua_bindings/(main\\.c|command/|viewer/)")
add_library(retake_binding_objects OBJECT ${binding_sources})
target_link_libraries(retake_binding_objects PUBLIC retake_headers)
target_include_directories(retake_binding_objects PUBLIC ..)
target_include_directories(retake_binding_objects SYSTEM PUBLIC ${lua_INCLUDE_DIRS})

# The module takes Lua's functions from whatever loads it: a second copy would corrupt the first.
add_library(retake_module MODULE)
target_link_libraries(retake_module PRIVATE retake_binding_objects retake_internal)
set_target_properties(retake_module PROPERTIES
                      PREFIX "" OUTPUT_NAME core
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${RETAKE_LUA_MODULE_DIR}/retake)

file(GLOB command_sources CONFIGURE_DEPENDS main.c command/*.c)
add_executable(retake_command ${command_sources})
target_link_libraries(retake_command PRIVATE retake_binding_objects retake_internal PkgConfig::lua)
target_compile_definitions(retake_command PRIVATE RETAKE_LUA_MODULE_DIR="${RETAKE_LUA_MODULE_DIR}"
                                                  RETAKE_LUA_SCRIPT_DIR="${RETAKE_LUA_SCRIPT_DIR}")
set_target_properties(retake_command PROPERTIES OUTPUT_NAME retake)

# A link, so that an edit to the Lua half needs no build.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${RETAKE_LUA_SCRIPT_DIR})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scripts/retake
     ${PROJECT_BINARY_DIR}/${RETAKE_LUA_SCRIPT_DIR}/retake SYMBOLIC)

install(TARGETS retake_command)
install(TARGETS retake_module DESTINATION ${RETAKE_LUA_MODULE_DIR}/retake)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scripts/retake DESTINATION ${RETAKE_LUA_SCRIPT_DIR})

if(RETAKE_VIEWER)
  add_subdirectory(viewer)
endif()
