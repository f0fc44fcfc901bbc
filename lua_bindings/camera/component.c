/* `retake.body.follow { ... }` and its like, made from the list of stock components. */
#include "lua_bindings/camera/camera.h"
#include "lua_bindings/module.h"

int rtkl_push_component(lua_State *L, const rtk_component_type *type, const void *def) {
    rtk_component *asset = NULL;
    rtk_error error;
    return rtkl_push_built(L, rtk_component_create(NULL, type, def, &asset, &error), &asset,
                           &error);
}

static int create_component(lua_State *L) {
    const rtk_component_type *type = lua_touserdata(L, lua_upvalueindex(1));
    uint64_t def[RTK_MAX_COMPONENT_SIZE / sizeof(uint64_t)];
    rtk_struct_defaults(type->settings, def);
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, type->name, 1);
    rtkl_read_struct(&reader, 1, type->settings, def, NULL);
    return rtkl_push_component(L, type, def);
}

/* Pushes `retake.body`, or another slot's table, whose name its assets have too. */
static void push_slot_table(lua_State *L, const char *slot) {
    if (rtkl_push_group(L, slot))
        rtkl_extend_asset(L, rtk_stock_asset_kind(slot), NULL);
}

void rtkl_add_component_type(lua_State *L, const rtk_component_type *type, lua_CFunction create,
                             const rtkl_member *members) {
    const rtk_kind *kind = type->internal;
    push_slot_table(L, kind->family);
    lua_pushlightuserdata(L, (void *)type);
    lua_pushcclosure(L, create, 1);
    lua_setfield(L, -2, type->settings->name);
    lua_pop(L, 1);
    rtkl_extend(L, kind, members);
}

void rtkl_open_components(lua_State *L) {
    for (const rtk_component_type *const *type = rtk_stock_components(); *type; type++)
        rtkl_add_component_type(L, *type, create_component, NULL);
}
