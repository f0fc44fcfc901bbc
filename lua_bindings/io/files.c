/* The core's ways with files, for Retake's Lua half. */
#include "lua_bindings/io/path.h"
#include "lua_bindings/module.h"

#include <retake/io.h>

static int write_file(lua_State *L) {
    const char *path = rtkl_check_text(L, 1, "path");
    rtk_bytes contents;
    contents.data = (const uint8_t *)luaL_checklstring(L, 2, &contents.size);
    rtk_error error;
    if (rtk_file_write(path, &contents, 1, &error) != RTK_OK)
        rtkl_error(L, "%s", error.message);
    return 0;
}

static int input_path(lua_State *L) {
    lua_pushstring(L, rtkl_check_input_path(L, 1, luaL_checkstring(L, 2)));
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("write_file", write_file, "fun(path: string, contents: string)",
                  "Writes through a temporary file, so that a failure keeps the old one."),
    RTKL_FUNCTION("input_path", input_path, "fun(path: string, subject: string): string",
                  "Finds a file beside the calling script, or else from the working folder."),
    {0},
};

void rtkl_open_files(lua_State *L) {
    rtkl_add_functions(L, "internal", functions);
}
