/* <retake/lua.h> */
#include "base/curve.h"
#include "lua_bindings/userdata.h"

#include <retake/lua.h>

#include <string.h>

/* Kinds are told apart by address, so two copies of the core in one program cannot work
 * together. */
static bool has_one_core(void) {
    const rtk_asset *public_curve = (const void *)rtk_stock_curve("linear");
    return public_curve->kind == &rtk_curve_kind;
}

static void search_first_in(lua_State *L, const char *folder) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, "package") != LUA_TTABLE || lua_getfield(L, -1, "path") != LUA_TSTRING)
        luaL_error(L, "rtk_lua_open: the state has no package.path; call luaL_openlibs first");
    lua_pushfstring(L, "%s/?.lua;%s/?/init.lua;%s", folder, folder, lua_tostring(L, -1));
    lua_setfield(L, -3, "path");
    lua_pop(L, 3);
}

void rtk_lua_open(lua_State *L, const char *scripts) {
    if (!has_one_core())
        luaL_error(L, "rtk_lua_open: link libretake_lua in place of libretake, not after it");
    luaL_checkstack(L, 4, NULL);
    if (scripts)
        search_first_in(L, scripts);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, luaopen_retake_core);
    lua_setfield(L, -2, "retake.core");
    lua_pop(L, 1);
}

rtk_world *rtk_lua_to_world(lua_State *L, int index) {
    const rtkl_handle *handle = rtkl_to_handle(L, index);
    return handle ? handle->home->world : NULL;
}

rtk_id rtk_lua_to_object(lua_State *L, int index) {
    const rtkl_handle *handle = rtkl_to_handle(L, index);
    return handle ? handle->id : 0;
}

const void *rtk_lua_to_asset(lua_State *L, int index, const char *kind) {
    const rtk_asset *asset = rtkl_to_asset(L, index);
    return asset && (!kind || !strcmp(rtk_asset_kind_name(asset), kind)) ? asset : NULL;
}

void rtk_lua_push_object(lua_State *L, rtk_world *world, rtk_id object) {
    if (world && !rtkl_home_of(world))
        luaL_error(L, "rtk_lua_push_object: the world is not one that Lua made");
    rtkl_push_object(L, world, object);
}
