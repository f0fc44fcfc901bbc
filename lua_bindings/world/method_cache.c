#include "lua_bindings/world/method_cache.h"

/* The tables take a few hundred bytes, which a handle that is seldom used is spared. */
enum { LOOKUPS_BEFORE_CACHING = 32 };

static const char handle_key, cache_class_key;

void rtkl_swap_cache_for_handle(lua_State *L) {
    lua_rawgetp(L, 1, &handle_key);
    lua_replace(L, 1);
}

/* The handles of one class share the metatable of their caches. */
static void push_cache_class(lua_State *L, int class, lua_CFunction index_by_cache) {
    if (lua_rawgetp(L, class, &cache_class_key) == LUA_TTABLE)
        return;
    lua_pop(L, 1);
    lua_createtable(L, 0, 1);
    lua_rawgeti(L, class, RTKL_CLASS_MEMBERS);
    lua_pushcclosure(L, index_by_cache, 1);
    lua_setfield(L, -2, "__index");
    lua_pushvalue(L, -1);
    lua_rawsetp(L, class, &cache_class_key);
}

static void give_cache(lua_State *L, lua_CFunction index_by_cache) {
    lua_getmetatable(L, 1);
    lua_newtable(L);
    int own = lua_gettop(L), class = own - 1;
    for (lua_pushnil(L); lua_next(L, class); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING) {
            lua_pushvalue(L, -1);
            lua_setfield(L, own, lua_tostring(L, -3));
        }
    }
    lua_createtable(L, 0, 4);
    lua_pushvalue(L, 1);
    lua_rawsetp(L, -2, &handle_key);
    push_cache_class(L, class, index_by_cache);
    lua_setmetatable(L, -2);
    lua_setfield(L, own, "__index");
    lua_setmetatable(L, 1);
    lua_pop(L, 1);
}

void rtkl_cache_method(lua_State *L, rtkl_handle *handle, lua_CFunction index_by_cache) {
    if (!handle->has_cache && ++handle->lookups < LOOKUPS_BEFORE_CACHING)
        return;
    if (!handle->has_cache)
        give_cache(L, index_by_cache);
    handle->has_cache = true;
    luaL_getmetafield(L, 1, "__index");
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}
