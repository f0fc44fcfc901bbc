/* The values of Lua and of the core that every process has. A save is untrusted, so none of them
 * runs commands, loads code or writes files. Saves hold these names, so none may ever go. */
#include "lua_bindings/save/save.h"

static const char *const globals[] = {
    "assert",   "error",    "getmetatable", "ipairs", "next",   "pairs",  "pcall",
    "print",    "rawequal", "rawget",       "rawlen", "rawset", "select", "setmetatable",
    "tonumber", "tostring", "type",         "xpcall", NULL};
static const char *const libraries[] = {"math", "string", "table", "utf8", "coroutine", NULL};
static const char *const clocks[] = {"clock", "date", "difftime", "time", NULL};
static const char *const barred[] = {"dump", "internal", NULL};

/* Pops a value. */
static void add(lua_State *L, int values, const char *name) {
    if (lua_istable(L, -1) || lua_isfunction(L, -1))
        lua_setfield(L, values, name);
    else
        lua_pop(L, 1);
}

/* Pops a table, or nil. With no list of keys, it gives all that are not barred. */
static void add_members(lua_State *L, int values, const char *prefix, const char *const *keys,
                        int depth) {
    int table = lua_gettop(L);
    for (lua_pushnil(L); lua_istable(L, table) && lua_next(L, table); lua_settop(L, table + 1)) {
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : NULL;
        if (!key || (keys ? rtk_index_of(keys, key) < 0 : rtk_index_of(barred, key) >= 0))
            continue;
        const char *name = lua_pushfstring(L, *prefix ? "%s.%s" : "%s%s", prefix, key);
        lua_pushvalue(L, table + 2);
        add(L, values, name);
        if (depth > 1) {
            lua_pushvalue(L, table + 2);
            add_members(L, values, name, NULL, depth - 1);
        }
    }
    lua_settop(L, table - 1);
}

void rtkl_push_standard_values(lua_State *L) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_newtable(L);
    int values = lua_gettop(L), loaded = values + 1;
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_pushglobaltable(L);
    add_members(L, values, "", globals, 1);
    for (const char *const *name = libraries; *name; name++) {
        lua_getfield(L, loaded, *name);
        lua_pushvalue(L, -1);
        add(L, values, *name);
        add_members(L, values, *name, NULL, 1);
    }
    lua_getfield(L, loaded, "os");
    add_members(L, values, "os", clocks, 1);
    lua_getfield(L, loaded, "retake");
    add(L, values, "retake");
    lua_getfield(L, loaded, "retake.core");
    add_members(L, values, "retake", NULL, 2);
    lua_pop(L, 1);
}
