/* What the viewer needs of the system, and Lua's own library lacks. */
#include "lua_bindings/viewer/host.h"

/* Editors often save by renaming a new file, so its identity counts too. */
static int stamp(lua_State *L) {
    rtk_os_file_info file;
    if (!rtk_os_path_describe(luaL_checkstring(L, 1), &file))
        return 0;
    lua_pushfstring(L, "%I.%I %I %I", (lua_Integer)file.seconds, (lua_Integer)file.nanoseconds,
                    (lua_Integer)file.size, (lua_Integer)file.identity);
    return 1;
}

static int process_id(lua_State *L) {
    lua_pushinteger(L, rtk_os_process_id());
    return 1;
}

const luaL_Reg rtkv_system_functions[] = {
    {"stamp", stamp},
    {"process_id", process_id},
    {0},
};
