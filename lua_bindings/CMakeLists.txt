# retake.core, as a module for any Lua 5.4, as retake::lua for hosts, and in the retake command.

file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS *.c)
list(FILTER binding_sources EXCLUDE REGEX "lua_bindings/(main\\.c|command/|viewer/)")
add_library(retake_binding_objects OBJECT ${binding_sources})
target_link_libraries(retake_binding_objects PUBLIC retake_headers RetakeDeps::lua_headers)
target_include_directories(retake_binding_objects PUBLIC ..)
# A binding makes many short calls into Lua, and each would jump once more through the PLT.
if(RETAKE_ELF AND NOT EMSCRIPTEN)
  target_compile_options(retake_binding_objects PRIVATE -fno-plt)
endif()

# The module takes Lua's functions from whatever loads it: a second copy would corrupt the first.
add_library(retake_module MODULE)
target_link_libraries(retake_module PRIVATE retake_binding_objects retake_internal)
target_link_options(retake_module PRIVATE ${RETAKE_LINKED_BY_HOST})
set_target_properties(retake_module PROPERTIES
                      PREFIX "" OUTPUT_NAME core
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${RETAKE_LUA_MODULE_DIR}/retake)
# A host that also links libretake must not lend the module half of another core.
if(RETAKE_ELF)
  target_link_options(retake_module PRIVATE LINKER:-Bsymbolic)
endif()

# Likewise, a host brings its own Lua.
add_library(retake_lua $<TARGET_OBJECTS:retake_binding_objects>)
add_library(retake::lua ALIAS retake_lua)
set_target_properties(retake_lua PROPERTIES EXPORT_NAME lua VERSION ${RETAKE_LIBRARY_VERSION}
                                            SOVERSION ${RETAKE_SOVERSION})
if(BUILD_SHARED_LIBS)
  # The bindings use names that libretake hides, so this library holds the core and stands in for it.
  target_sources(retake_lua PRIVATE $<TARGET_OBJECTS:retake_core_objects>
                                    $<TARGET_OBJECTS:retake_io_objects>)
  target_link_libraries(retake_lua PRIVATE $<BUILD_INTERFACE:retake_internal>)
  target_link_options(retake_lua PRIVATE ${RETAKE_LINKED_BY_HOST})
  target_include_directories(retake_lua INTERFACE
                             $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_property(TARGET retake_lua PROPERTY INTERFACE_LINK_LIBRARIES_DIRECT_EXCLUDE retake retake_io)
else()
  target_link_libraries(retake_lua PUBLIC retake_io)
endif()
# As find_package sets it, for FetchContent.
set(retake_LUA_SCRIPTS ${PROJECT_SOURCE_DIR}/scripts CACHE INTERNAL "")

file(GLOB command_sources CONFIGURE_DEPENDS main.c command/*.c)
if(WIN32)
  # There a program cannot replace a function that Lua's DLL calls.
  list(FILTER command_sources EXCLUDE REGEX "/power\\.c$")
endif()
add_executable(retake_command ${command_sources})
retake_use_platform(retake_command processes program)
target_link_libraries(retake_command PRIVATE retake_binding_objects retake_internal RetakeDeps::lua)
target_compile_definitions(retake_command PRIVATE RETAKE_LUA_MODULE_DIR="${RETAKE_LUA_MODULE_DIR}"
                                                  RETAKE_LUA_SCRIPT_DIR="${RETAKE_LUA_SCRIPT_DIR}"
                                                  RETAKE_MODULE_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}")
set_target_properties(retake_command PROPERTIES OUTPUT_NAME retake)
if(RETAKE_MIMALLOC)
  # Linking it replaces malloc. It keeps the small objects of a crowd's scripts side by side.
  target_link_libraries(retake_command PRIVATE RetakeDeps::mimalloc)
endif()

if(EMSCRIPTEN)
  retake_run_under_node(retake_command)
endif()

# A link, so that an edit to the Lua half needs no build.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${RETAKE_LUA_SCRIPT_DIR})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scripts/retake
     ${PROJECT_BINARY_DIR}/${RETAKE_LUA_SCRIPT_DIR}/retake SYMBOLIC RESULT link_failure)
if(link_failure)
  # Windows lets only an administrator or a developer make links.
  add_custom_target(retake_scripts ALL COMMAND ${CMAKE_COMMAND} -E copy_directory
                    ${PROJECT_SOURCE_DIR}/scripts/retake
                    ${PROJECT_BINARY_DIR}/${RETAKE_LUA_SCRIPT_DIR}/retake)
  add_dependencies(retake_command retake_scripts)
endif()

if(RETAKE_VIEWER)
  add_subdirectory(viewer)
endif()
