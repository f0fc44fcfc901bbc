/* From mirrors back to their tables: the same tables, so that a script's aliases stay good. */
#include "lua_bindings/data/data.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/userdata.h"

void rtkl_push_data_value(lua_State *L, rtk_world *world, const rtk_stored *value) {
    uint64_t content = value->content[0];
    if (value->type == RTK_TYPE_TEXT) {
        lua_pushlstring(L, rtk_text(world, content), rtk_text_length(world, content));
    } else if (value->type == RTKL_DATA_TABLE) {
        const rtkl_mirror *mirror = rtk_lookup(world, content, &rtkl_mirror_kind);
        rtkl_push_asset(L, mirror ? rtk_held(world, mirror->table) : NULL);
    } else if (value->type == RTKL_DATA_ROOT && rtk_alive(world, content)) {
        rtkl_push_data(L, world, content);
    } else if (value->type <= RTK_TYPE_ASSET) {
        rtkl_push_value(L, world, rtk_value_load(world, value));
    } else {
        lua_pushnil(L);
    }
}

/* Both of these work on the table on top of the stack. */

static void empty(lua_State *L) {
    for (lua_pushnil(L); lua_next(L, -2); lua_rawset(L, -4)) {
        lua_copy(L, -2, -1);
        lua_pushnil(L);
    }
}

static void refill(lua_State *L, rtk_world *world, const rtkl_mirror *mirror) {
    empty(L);
    const rtkl_data_entry *entries = rtk_items(mirror, RTKL_DATA_ENTRIES);
    for (uint32_t i = 0; i < rtk_item_count(mirror, RTKL_DATA_ENTRIES); i++) {
        if (entries[i].key.type == RTKL_DATA_REFUSED)
            continue;
        rtkl_push_data_value(L, world,
                             &(rtk_stored){{entries[i].key.content}, entries[i].key.type});
        rtkl_push_data_value(L, world, &entries[i].value);
        lua_rawset(L, -3);
    }
}

static void readopt_returned(lua_State *L, rtkl_data *data) {
    rtkl_push_world(L, data->world, RTKL_WORLD_FORMER_DATA);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        lua_Integer owner = lua_tointeger(L, -2);
        if (!rtk_alive(data->world, (rtk_id)owner))
            continue;
        if (!rtk_map_find(&data->owner_by_table, (uintptr_t)lua_topointer(L, -1)))
            rtkl_adopt_data(L, data, (rtk_id)owner);
        lua_pushnil(L);
        lua_rawseti(L, -4, owner);
    }
    lua_pop(L, 1);
}

static void empty_unmirrored(lua_State *L, const rtk_world *world) {
    rtkl_push_world(L, world, RTKL_WORLD_DATA);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (!rtk_first_owned(world, (rtk_id)lua_tointeger(L, -2), &rtkl_mirror_kind))
            empty(L);
    }
    lua_pop(L, 1);
}

static int restore(lua_State *L) {
    rtkl_data *data = lua_touserdata(L, 1);
    rtk_world *world = data->world;
    const rtk_pool *pool = rtk_pool_of(world, &rtkl_mirror_kind);
    readopt_returned(L, data);
    RTK_EACH_CHANGED (rtkl_mirror, mirror, pool, data->revision) {
        rtkl_push_asset(L, rtk_held(world, mirror->table));
        if (!lua_istable(L, -1) || !rtkl_link_mirror(data, mirror, lua_topointer(L, -1)))
            rtkl_error(L, "out of memory");
        rtk_id owner = mirror->object.owner;
        if (mirror->key.type == RTK_TYPE_NIL && rtk_alive(world, owner) &&
            rtk_map_get(&data->table_by_owner, owner) != lua_topointer(L, -1))
            rtkl_adopt_data(L, data, owner);
        lua_pop(L, 1);
    }
    empty_unmirrored(L, world);
    RTK_EACH_CHANGED (rtkl_mirror, mirror, pool, data->revision) {
        rtkl_push_asset(L, rtk_held(world, mirror->table));
        refill(L, world, mirror);
        lua_pop(L, 1);
    }
    data->revision = world->store.revision;
    return 0;
}

void rtkl_restore_data(rtk_observer *observer) {
    rtkl_data *data = (rtkl_data *)observer;
    rtk_defer(data->world, rtkl_protect(data->world, restore, data));
}
