/* `retake.body.follow { ... }` and its like, made from the list of stock components. */
#include "lua_bindings/camera/camera.h"
#include "lua_bindings/module.h"

static int create_component(lua_State *L) {
    const rtk_component_type *type = lua_touserdata(L, lua_upvalueindex(1));
    uint64_t def[RTK_MAX_COMPONENT_SIZE / sizeof(uint64_t)];
    rtk_struct_defaults(type->settings, def);
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, type->name, 1);
    rtkl_read_struct(&reader, 1, type->settings, def, NULL);
    rtk_component *asset = NULL;
    rtk_error error;
    return rtkl_push_built(L, rtk_component_create(NULL, type, def, &asset, &error), &asset,
                           &error);
}

static int refuse_unknown(lua_State *L) {
    rtk_suggestion suggestion = {.wrong = luaL_tolstring(L, 2, NULL)};
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING)
            rtk_suggest(&suggestion, lua_tostring(L, -2));
    }
    rtk_error error;
    rtk_error_set_unknown(&error, lua_tostring(L, lua_upvalueindex(1)), &suggestion);
    rtkl_error(L, "retake: %s", error.message);
}

/* Pushes `retake.body`, or another slot's table. */
static void push_slot_table(lua_State *L, rtk_slot slot) {
    const char *name = rtk_component_asset_kinds[slot].name;
    rtkl_push_module(L);
    if (!luaL_getsubtable(L, -1, name)) {
        lua_createtable(L, 0, 1);
        lua_pushstring(L, name);
        lua_pushcclosure(L, refuse_unknown, 1);
        lua_setfield(L, -2, "__index");
        lua_setmetatable(L, -2);
        rtkl_extend_asset(L, &rtk_component_asset_kinds[slot], NULL);
    }
    lua_remove(L, -2);
}

void rtkl_open_components(lua_State *L) {
    for (const rtk_component_type *const *type = rtk_stock_components; *type; type++) {
        push_slot_table(L, (*type)->slot);
        lua_pushlightuserdata(L, (void *)*type);
        lua_pushcclosure(L, create_component, 1);
        lua_setfield(L, -2, (*type)->settings->name);
        lua_pop(L, 1);
        rtkl_extend(L, (*type)->internal, NULL);
    }
}
