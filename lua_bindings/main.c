/* The retake command: a Lua state with retake.core built in, running `retake.cli`. */
#include "lua_bindings/command/system.h"
#include "lua_bindings/module.h"

#include <lualib.h>

#include <stdlib.h>
#include <string.h>

/* The folder above the one that holds this program. */
static void find_prefix(char prefix[RTK_PATH_SIZE]) {
    if (!rtk_os_executable_path(prefix))
        prefix[0] = '\0';
    for (int level = 0; level < 2 && rtk_os_path_name(prefix) != prefix; level++)
        prefix[rtk_os_path_name(prefix) - prefix - 1] = '\0';
}

/* Its own modules come first, so that another installation cannot get mixed in. */
static void use_own_modules(lua_State *L) {
    char prefix[RTK_PATH_SIZE];
    find_prefix(prefix);
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "path");
    lua_pushfstring(L, "%s/%s/?.lua;%s/%s/?/init.lua;%s", prefix, RETAKE_LUA_SCRIPT_DIR, prefix,
                    RETAKE_LUA_SCRIPT_DIR, lua_tostring(L, -1));
    lua_setfield(L, -3, "path");
    lua_getfield(L, -2, "cpath");
    lua_pushfstring(L, "%s/%s/?%s;%s", prefix, RETAKE_LUA_MODULE_DIR, RETAKE_MODULE_SUFFIX,
                    lua_tostring(L, -1));
    lua_setfield(L, -4, "cpath");

    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, luaopen_retake_core);
    lua_setfield(L, -2, "retake.core");
    lua_pushcfunction(L, rtkl_open_system);
    lua_setfield(L, -2, "retake.system");
    lua_pop(L, 4);
}

static int run_command(lua_State *L) {
    char **arguments = lua_touserdata(L, 1);
    luaL_openlibs(L);
    rtk_lua_replace_math(L);
    use_own_modules(L);
    /* Games make much short-lived garbage; this cuts the worst pause several times over. */
    lua_gc(L, LUA_GCGEN, 0, 0);

    FILE *result = arguments[0] && arguments[1] ? rtk_os_join_parent(arguments[1]) : NULL;
    if (result) {
        lua_pushinteger(L, rtkl_work_in_isolation(L, (const char *const *)arguments + 2, result));
        return 1;
    }
    lua_getglobal(L, "require");
    lua_pushliteral(L, "retake.cli");
    lua_call(L, 1, 1);
    lua_newtable(L);
    for (int i = 1; arguments[0] && arguments[i]; i++) {
        lua_pushstring(L, arguments[i]);
        lua_rawseti(L, -2, i);
    }
    lua_call(L, 1, 1);
    return 1;
}

int main(int argc, char **argv) {
    (void)argc;
    rtk_os_prepare_streams();
    lua_State *L = luaL_newstate();
    if (!L) {
        fputs("retake: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    lua_pushcfunction(L, run_command);
    lua_pushlightuserdata(L, argv);
    int status = EXIT_FAILURE;
    if (lua_pcall(L, 1, 1, 0) == LUA_OK)
        status = (int)lua_tointeger(L, -1);
    else
        fprintf(stderr, "retake: %s\n", lua_tostring(L, -1));
    lua_close(L);
    /* `print` ignores a failed write, but the stream remembers it. */
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("retake: cannot write to standard output: it is closed, or the disk is full\n",
              stderr);
        return status == EXIT_SUCCESS ? EXIT_FAILURE : status;
    }
    return status;
}
