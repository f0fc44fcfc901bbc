#include "lua_bindings/command/system.h"

#include <errno.h>
#include <string.h>

static int now(lua_State *L) {
    lua_pushnumber(L, rtk_os_now());
    return 1;
}

static int cores(lua_State *L) {
    lua_pushinteger(L, rtk_os_core_count());
    return 1;
}

static int executable(lua_State *L) {
    char path[RTK_PATH_SIZE];
    if (!rtk_os_executable_path(path))
        rtkl_error(L, "could not find the retake command itself: %s", strerror(errno));
    lua_pushstring(L, path);
    return 1;
}

/* "folder", "file" or nil, and whether the path itself is a link. */
static int kind_of(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    rtk_os_file_info info;
    if (rtk_os_path_describe(path, &info))
        lua_pushstring(L, info.type == RTK_OS_FOLDER ? "folder" : "file");
    else
        lua_pushnil(L);
    lua_pushboolean(L, rtk_os_path_is_link(path));
    return 2;
}

static void append_name(void *context, const char *name) {
    lua_State *L = context;
    lua_pushstring(L, name);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static int list(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lua_newtable(L);
    return rtk_os_folder_list(path, append_name, L) ? 1 : luaL_fileresult(L, false, path);
}

static int make_folder(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    return luaL_fileresult(L, rtk_os_folder_create(path) || errno == EEXIST, path);
}

static int enter_folder(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    return luaL_fileresult(L, rtk_os_folder_enter(path), path);
}

static int resolve(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    char resolved[RTK_PATH_SIZE];
    if (!rtk_os_path_resolve(path, resolved))
        return luaL_fileresult(L, false, path);
    lua_pushstring(L, resolved);
    return 1;
}

/* On Windows, os.rename replaces no file and os.remove takes no folder. */
static int replace(lua_State *L) {
    const char *from = luaL_checkstring(L, 1);
    return luaL_fileresult(L, rtk_os_path_replace(from, luaL_checkstring(L, 2)), NULL);
}

static int remove_path(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    return luaL_fileresult(L, rtk_os_path_remove(path), path);
}

static int set_variable(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    return luaL_fileresult(L, rtk_os_set_variable(name, luaL_optstring(L, 2, NULL)), name);
}

static int is_terminal(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    lua_pushboolean(L, stream->closef && rtk_os_is_terminal(stream->f));
    return 1;
}

int rtkl_open_system(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"now", now},
        {"cores", cores},
        {"executable", executable},
        {"kind_of", kind_of},
        {"list", list},
        {"make_folder", make_folder},
        {"enter_folder", enter_folder},
        {"resolve", resolve},
        {"replace", replace},
        {"remove", remove_path},
        {"set_variable", set_variable},
        {"is_terminal", is_terminal},
        {"spawn", rtkl_spawn},
        {"isolate", rtkl_isolate},
        {0},
    };
    luaL_newlib(L, functions);
    return 1;
}
