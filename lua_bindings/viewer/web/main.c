/* The web runtime: a Lua state with the core and the viewer built in, which the page calls into. */
#include "lua_bindings/command/system.h"
#include "lua_bindings/module.h"
#include "lua_bindings/viewer/web/browser.h"

#include <lualib.h>

/* The page unpacks the Lua half here. */
#define LIBRARY "/lua/"
/* A script may replace the global. */
#define REQUIRE "retake.require"

int luaopen_retake_viewer_core(lua_State *L);
RTK_API lua_State *rtkw_new_state(void);
RTK_API bool rtkw_run(lua_State *L, int argument_count);

/* ---- Scripts that never end ---- */

/* The editor runs whatever is typed, and an endless loop would take the tab and the text with
 * it. */
enum { PATIENCE_SECONDS = 5, INSTRUCTIONS_BETWEEN_LOOKS = 10000 };

/* A longer gap between two looks was spent in one call into C, which does end. */
#define LONGEST_GAP 0.5

static double last_look, spent;

static int renew_patience(lua_State *L) {
    (void)L;
    last_look = rtk_os_now();
    spent = 0;
    return 0;
}

/* Only the script's own code is stopped, so that the viewer is left in order. */
static void look_at_clock(lua_State *L, lua_Debug *where) {
    double now = rtk_os_now(), gap = fmin(now - last_look, LONGEST_GAP);
    last_look = now;
    lua_getinfo(L, "Sl", where);
    if (strncmp(where->source, "@" LIBRARY, strlen("@" LIBRARY)) == 0)
        return;
    spent += gap;
    if (spent < PATIENCE_SECONDS)
        return;
    lua_pushfstring(L, "%s:%d: the script ran for %d seconds without finishing, and was stopped",
                    where->short_src, where->currentline, PATIENCE_SECONDS);
    lua_error(L);
}

/* ---- The state ---- */

static int call(lua_State *L) {
    return rtkw_call(L, luaL_checkstring(L, 1), 2);
}

static int open_browser(lua_State *L) {
    static const luaL_Reg functions[] = {{"call", call}, {"renew_patience", renew_patience}, {0}};
    luaL_newlib(L, functions);
    return 1;
}

lua_State *rtkw_new_state(void) {
    static const luaL_Reg modules[] = {
        {"retake.core", luaopen_retake_core},
        {"retake.system", rtkl_open_system},
        {"retake.viewer_core", luaopen_retake_viewer_core},
        {"retake.browser", open_browser},
        {0},
    };
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    rtk_lua_replace_math(L);
    lua_gc(L, LUA_GCGEN, 0, 0);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    luaL_setfuncs(L, modules, 0);
    lua_getglobal(L, "package");
    lua_pushliteral(L, LIBRARY "?.lua;" LIBRARY "?/init.lua;./?.lua;./?/init.lua");
    lua_setfield(L, -2, "path");
    lua_pushliteral(L, "");
    lua_setfield(L, -2, "cpath");
    lua_getglobal(L, "require");
    lua_setfield(L, LUA_REGISTRYINDEX, REQUIRE);
    lua_settop(L, 0);
    lua_sethook(L, look_at_clock, LUA_MASKCOUNT, INSTRUCTIONS_BETWEEN_LOOKS);
    return L;
}

static int run_player(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, REQUIRE);
    lua_pushliteral(L, "retake.page.player");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, lua_tostring(L, 1));
    lua_replace(L, 1);
    lua_pop(L, 1);
    lua_call(L, lua_gettop(L) - 1, 1);
    return 1;
}

/* The stack has the name of a function of retake.page.player, and then its arguments. They are
 * replaced by its result, or by an error. */
bool rtkw_run(lua_State *L, int argument_count) {
    renew_patience(L);
    lua_pushcfunction(L, run_player);
    lua_insert(L, -argument_count - 2);
    return lua_pcall(L, argument_count + 1, 1, 0) == LUA_OK;
}
