/* Which table is whose `data`, and the kind that mirrors them. */
#include "lua_bindings/data/data.h"

#include "base/value.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/userdata.h"

#include <string.h>

/* ---- The kind ---- */

static void append_key(const rtk_world *world, rtkl_data_key key, char *text, size_t size) {
    size_t used = strlen(text);
    char shown[64];
    rtk_value value = rtk_value_load(world, &(rtk_stored){{key.content}, key.type});
    if (value.type == RTK_TYPE_TEXT)
        snprintf(text + used, size - used, ".%s", value.text);
    else if (value.type != RTK_TYPE_NIL)
        snprintf(text + used, size - used, "[%s]", rtk_value_format(value, shown, sizeof shown));
}

const void *rtkl_data_path(const rtk_world *world, const rtkl_mirror *mirror,
                           const rtkl_data_key *key, char *text, size_t size) {
    const rtk_object *owner = rtk_lookup_any(world, mirror->object.owner);
    const void *root = owner ? (const void *)owner : mirror;
    if (owner && rtk_kind_of(owner) == &rtkl_mirror_kind)
        root = rtkl_data_path(world, (const rtkl_mirror *)owner, &mirror->key, text, size);
    else
        snprintf(text, size, "data");
    if (key)
        append_key(world, *key, text, size);
    return root;
}

static const void *locate(rtk_world *world, const void *object, size_t item, char *text,
                          size_t size) {
    const rtkl_data_entry *entries = rtk_items(object, RTKL_DATA_ENTRIES);
    bool exists = item < rtk_item_count(object, RTKL_DATA_ENTRIES);
    return rtkl_data_path(world, object, exists ? &entries[item].key : NULL, text, size);
}

static const rtk_field key_fields[] = {
    {"value", "", RTK_FIELD_SMALL_VALUE, offsetof(rtkl_data_key, content), .flags = RTK_HIDDEN},
    RTK_STATE(rtkl_data_key, order),
};

static const rtk_struct key_table = {RTK_STRUCT("key", rtkl_data_key, key_fields)};

static const rtk_field entry_fields[] = {
    RTK_STATE_STRUCT(rtkl_data_entry, key, &key_table),
    RTK_STATE(rtkl_data_entry, value),
};

static const rtk_field mirror_fields[] = {
    RTK_STATE_STRUCT(rtkl_mirror, key, &key_table),
    RTK_STATE_ASSET(rtkl_mirror, table),
};

const rtk_kind rtkl_mirror_kind = {
    .name = "data",
    .size = sizeof(rtkl_mirror),
    .fields = RTK_TABLE(rtkl_mirror, mirror_fields),
    .lists = {[RTKL_DATA_ENTRIES] = RTK_LIST("entries", rtkl_data_entry, entry_fields)},
    .derived_size = sizeof(rtkl_mirror_cache),
    .identity_size = sizeof(rtkl_data_key),
    .locate = locate,
};

bool rtkl_link_mirror(rtkl_data *data, const rtkl_mirror *mirror, const void *table) {
    rtk_map_entry *entry =
        rtk_map_insert(&data->world->allocator, &data->mirror_by_table, (uintptr_t)table);
    if (entry) {
        entry->number = mirror->object.id;
        ((rtkl_mirror_cache *)rtk_derived(mirror))->table = table;
    }
    return entry != NULL;
}

/* ---- Owners ---- */

static void forget_owner(rtkl_data *data, rtk_id owner) {
    rtk_map_remove(&data->owner_by_table, (uintptr_t)rtk_map_get(&data->table_by_owner, owner));
    rtk_map_remove(&data->table_by_owner, owner);
    data->owners_changed = true;
}

void rtkl_adopt_data(lua_State *L, rtkl_data *data, rtk_id owner) {
    const rtk_allocator *allocator = &data->world->allocator;
    void *table = (void *)lua_topointer(L, -1);
    if (!rtk_map_reserve(allocator, &data->table_by_owner, data->table_by_owner.count + 1) ||
        !rtk_map_reserve(allocator, &data->owner_by_table, data->owner_by_table.count + 1))
        rtkl_error(L, "out of memory");
    rtkl_push_world(L, data->world, RTKL_WORLD_DATA);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, (lua_Integer)owner);
    /* A restore can take a table back from whoever has been given it since. */
    const rtk_map_entry *other = rtk_map_find(&data->owner_by_table, (uintptr_t)table);
    if (other && other->number != owner) {
        lua_pushnil(L);
        lua_rawseti(L, -2, (lua_Integer)other->number);
        forget_owner(data, other->number);
    }
    lua_pop(L, 1);
    forget_owner(data, owner);
    rtk_map_put(allocator, &data->table_by_owner, owner, table);
    rtk_map_insert(allocator, &data->owner_by_table, (uintptr_t)table)->number = owner;
}

/* If a rewind brings the owner back while the script still has its table, it is the same table. */
static int retire_table(lua_State *L) {
    const rtk_object *owner = lua_touserdata(L, 1);
    const rtk_world *world = rtk_record_of(owner)->pool->world;
    rtkl_push_world(L, world, RTKL_WORLD_DATA);
    rtkl_push_world(L, world, RTKL_WORLD_FORMER_DATA);
    lua_rawgeti(L, 2, (lua_Integer)owner->id);
    lua_pushnil(L);
    lua_rawseti(L, 2, (lua_Integer)owner->id);
    lua_rawseti(L, 3, (lua_Integer)owner->id);
    return 0;
}

static void removed(rtk_observer *observer, const void *object) {
    rtkl_data *data = (rtkl_data *)observer;
    rtk_id id = ((const rtk_object *)object)->id;
    if (rtk_kind_of(object) == &rtkl_mirror_kind) {
        uintptr_t table = (uintptr_t)((const rtkl_mirror_cache *)rtk_derived(object))->table;
        const rtk_map_entry *entry = rtk_map_find(&data->mirror_by_table, table);
        if (entry && entry->number == id)
            rtk_map_remove(&data->mirror_by_table, table);
    } else if (rtk_map_find(&data->table_by_owner, id)) {
        forget_owner(data, id);
        rtk_defer(data->world, rtkl_protect(data->world, retire_table, (void *)object));
    }
}

static void world_ends(rtk_observer *observer) {
    rtkl_data *data = (rtkl_data *)observer;
    const rtk_allocator *allocator = &data->world->allocator;
    rtk_map_free(allocator, &data->table_by_owner);
    rtk_map_free(allocator, &data->owner_by_table);
    rtk_map_free(allocator, &data->mirror_by_table);
    rtk_array_free(allocator, &data->owners);
    rtk_array_free(allocator, &data->entries);
    rtk_free(allocator, data);
}

/* A world whose scripts use no `data` pays nothing for it. */
static rtkl_data *data_of(lua_State *L, rtk_world *world) {
    rtkl_world *home = rtkl_home_of(world);
    if (home->data)
        return home->data;
    home->data = rtk_allocate(&world->allocator, 1, sizeof *home->data);
    if (!home->data)
        rtkl_error(L, "out of memory");
    home->data->world = world;
    home->data->observer = (rtk_observer){.removed = removed,
                                          .gather = rtkl_gather_data,
                                          .restored = rtkl_restore_data,
                                          .world_ends = world_ends};
    rtk_observe(world, &home->data->observer);
    return home->data;
}

/* ---- The property ---- */

void rtkl_push_data(lua_State *L, rtk_world *world, rtk_id owner) {
    rtkl_push_world(L, world, RTKL_WORLD_DATA);
    if (lua_rawgeti(L, -1, (lua_Integer)owner) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        rtkl_adopt_data(L, data_of(L, world), owner);
    }
    lua_remove(L, -2);
}

int rtkl_get_data(lua_State *L) {
    rtk_world *world;
    const rtk_object *owner = rtkl_check_self(L, 1, NULL, &world);
    rtkl_push_data(L, world, owner->id);
    return 1;
}

int rtkl_set_data(lua_State *L) {
    rtk_world *world;
    const rtk_object *owner = rtkl_check_self(L, 1, NULL, &world);
    if (!lua_istable(L, 3))
        rtkl_error(L, "%s: data: expected a table, got %s", rtk_label_of(owner).text,
                   rtkl_type_name(L, 3));
    rtkl_data *data = data_of(L, world);
    const rtk_map_entry *taken =
        rtk_map_find(&data->owner_by_table, (uintptr_t)lua_topointer(L, 3));
    /* No two objects share one `data`: the second gets a copy. */
    if (taken && taken->number != owner->id) {
        lua_newtable(L);
        for (lua_pushnil(L); lua_next(L, 3); lua_rawset(L, 4)) {
            lua_pushvalue(L, -2);
            lua_insert(L, -2);
        }
    }
    rtkl_adopt_data(L, data, owner->id);
    return 0;
}
