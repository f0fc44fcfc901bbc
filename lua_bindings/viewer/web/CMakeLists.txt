# The target retake_web: the command's own sources, with the viewer and a page in place of main.c.
# scripts/build_web.sh builds it, and puts it into a page.

retake_find(stb REQUIRED)

get_target_property(web_sources retake_command SOURCES)
list(FILTER web_sources EXCLUDE REGEX "lua_bindings/main\\.c$")
file(GLOB renderer_sources CONFIGURE_DEPENDS ../*.c *.c)

set(stb_source ${CMAKE_CURRENT_BINARY_DIR}/stb.c)
file(CONFIGURE OUTPUT ${stb_source} CONTENT [[
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_SIMD
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
]])
set_source_files_properties(${stb_source} PROPERTIES COMPILE_OPTIONS -w)

add_executable(retake_web EXCLUDE_FROM_ALL ${web_sources} ${renderer_sources} ${stb_source})
target_compile_definitions(retake_web PRIVATE RTKV_WEB ${RETAKE_SYSTEM_DEFINITIONS})
get_target_property(web_libraries retake_command LINK_LIBRARIES)
target_link_libraries(retake_web PRIVATE ${web_libraries} RetakeDeps::stb_headers)

# web/runtime.js calls these.
set(web_exports rtkw_new_state rtkw_run malloc free
    lua_checkstack lua_createtable lua_gettop lua_next lua_pushboolean lua_pushinteger
    lua_pushlstring lua_pushnil lua_pushnumber lua_rawset lua_settop lua_toboolean lua_tolstring
    lua_tonumberx lua_type)
list(TRANSFORM web_exports PREPEND _)
list(JOIN web_exports , web_exports)
set(web_library ${CMAKE_CURRENT_LIST_DIR}/library.js)
target_link_options(retake_web PRIVATE --no-entry -sENVIRONMENT=web -sMODULARIZE
                    -sEXPORT_NAME=createRuntime -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
                    -sDYNAMIC_EXECUTION=0 -sEXPORTED_FUNCTIONS=${web_exports}
                    -sEXPORTED_RUNTIME_METHODS=FS "SHELL:--js-library ${web_library}")
set_property(TARGET retake_web APPEND PROPERTY LINK_DEPENDS ${web_library})
