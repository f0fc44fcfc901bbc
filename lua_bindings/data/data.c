/* Which table is whose `data`, and the observer that keeps a world's mirrors. */
#include "lua_bindings/data/constant.h"
#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/userdata.h"

#include <stdlib.h>

/* ---- Owners ---- */

static int compare_ids(const void *a, const void *b) {
    rtk_id first = *(const rtk_id *)a, second = *(const rtk_id *)b;
    return (first > second) - (first < second);
}

void rtkl_sort_ids(rtk_id *ids, size_t count) {
    if (count)
        qsort(ids, count, sizeof *ids, compare_ids);
}

rtk_id rtkl_data_owner(const rtkl_data *data, const void *address) {
    const rtk_map_entry *entry = rtk_map_find(&data->owner_by_table, (uintptr_t)address);
    return entry ? entry->number : 0;
}

void rtkl_list_owners(lua_State *L, rtkl_data *data) {
    if (!data->owners_changed)
        return;
    const rtk_map *tables = &data->table_by_owner;
    data->owners.count = 0;
    for (size_t i = 0; i < tables->capacity; i++) {
        if (tables->entries[i].key)
            RTKL_APPEND(L, data, &data->owners, tables->entries[i].key);
    }
    rtkl_sort_ids(data->owners.items, data->owners.count);
    data->owners_changed = false;
}

static void forget_owner(rtkl_data *data, rtk_id owner) {
    rtk_map_remove(&data->owner_by_table, (uintptr_t)rtk_map_get(&data->table_by_owner, owner));
    rtk_map_remove(&data->table_by_owner, owner);
    data->owners_changed = true;
}

void rtkl_disown_data(lua_State *L, rtkl_data *data, rtk_id owner) {
    rtkl_push_world(L, data->world, RTKL_WORLD_DATA);
    lua_pushnil(L);
    lua_rawseti(L, -2, (lua_Integer)owner);
    lua_pop(L, 1);
    forget_owner(data, owner);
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
    lua_pop(L, 1);
    /* A restore can take a table back from whoever has been given it since. */
    rtk_id other = rtkl_data_owner(data, table);
    if (other && other != owner)
        rtkl_disown_data(L, data, other);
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

/* ---- The observer ---- */

static int drop_anchors(lua_State *L) {
    const rtk_object *mirror = lua_touserdata(L, 1);
    rtkl_push_data_table(L, rtkl_home_of(rtk_record_of(mirror)->pool->world)->data, RTKL_ANCHORS);
    lua_pushnil(L);
    lua_rawseti(L, -2, (lua_Integer)mirror->id);
    return 0;
}

static void removed(rtk_observer *observer, const void *object) {
    rtkl_data *data = (rtkl_data *)observer;
    rtk_id id = ((const rtk_object *)object)->id;
    if (rtk_kind_of(object) == &rtkl_mirror_kind) {
        rtk_defer(data->world, rtkl_protect(data->world, drop_anchors, (void *)object));
    } else if (rtk_kind_of(object) == &rtkl_locals_kind) {
        data->callbacks_changed = true;
    } else if (rtk_map_find(&data->table_by_owner, id)) {
        forget_owner(data, id);
        rtk_defer(data->world, rtkl_protect(data->world, retire_table, (void *)object));
    }
}

static void tick_begins(rtk_observer *observer) {
    rtkl_data *data = (rtkl_data *)observer;
    data->rewind += !data->world->driver;
}

static void world_ends(rtk_observer *observer) {
    rtkl_data *data = (rtkl_data *)observer;
    const rtk_allocator *allocator = &data->world->allocator;
    rtk_map_free(allocator, &data->table_by_owner);
    rtk_map_free(allocator, &data->owner_by_table);
    rtk_array_free(allocator, &data->owners);
    rtk_array_free(allocator, &data->callback_owners);
    rtk_array_free(allocator, &data->reached);
    rtk_array_free(allocator, &data->postponed);
    rtk_array_free(allocator, &data->entries);
    rtk_array_free(allocator, &data->slices);
    rtk_array_free(allocator, &data->functions);
    rtk_free(allocator, data);
}

static void make_data_tables(lua_State *L, const rtk_world *world) {
    rtkl_push_world(L, world, 0);
    lua_createtable(L, RTKL_UPVALUE_MARKS, 0);
    rtkl_new_weak_table(L, "kv");
    lua_rawseti(L, -2, RTKL_IDS);
    lua_newtable(L);
    lua_rawseti(L, -2, RTKL_ANCHORS);
    rtkl_new_weak_table(L, "k");
    lua_rawseti(L, -2, RTKL_UPVALUE_MARKS);
    lua_setiuservalue(L, -2, RTKL_WORLD_MIRRORS);
    lua_pop(L, 1);
}

void rtkl_push_data_table(lua_State *L, const rtkl_data *data, rtkl_data_table which) {
    rtkl_push_world(L, data->world, RTKL_WORLD_MIRRORS);
    lua_rawgeti(L, -1, which);
    lua_remove(L, -2);
}

rtkl_data *rtkl_data_of(lua_State *L, rtk_world *world) {
    rtkl_world *home = rtkl_home_of(world);
    if (home->data)
        return home->data;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    make_data_tables(L, world);
    bool can_fingerprint = rtkl_can_fingerprint(L);
    home->data = rtk_allocate(&world->allocator, 1, sizeof *home->data);
    if (!home->data)
        rtkl_error(L, "out of memory");
    *home->data = (rtkl_data){.observer = {.tick_begins = tick_begins,
                                           .removed = removed,
                                           .gather = rtkl_gather_data,
                                           .restored = rtkl_restore_data,
                                           .world_ends = world_ends},
                              .world = world,
                              .rewind = 1,
                              .can_fingerprint = can_fingerprint};
    rtk_observe(world, &home->data->observer);
    return home->data;
}

void rtkl_set_task_hooks(lua_State *L, rtk_world *world, const rtkl_task_hooks *hooks) {
    rtkl_data_of(L, world)->tasks = hooks;
}

/* ---- The property ---- */

void rtkl_push_data(lua_State *L, rtk_world *world, rtk_id owner) {
    rtkl_push_world(L, world, RTKL_WORLD_DATA);
    if (lua_rawgeti(L, -1, (lua_Integer)owner) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        rtkl_adopt_data(L, rtkl_data_of(L, world), owner);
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
    rtkl_data *data = rtkl_data_of(L, world);
    rtk_id taken = rtkl_data_owner(data, lua_topointer(L, 3));
    bool is_constant = rtkl_push_constant_contents(L, 3);
    if (is_constant)
        lua_replace(L, 3);
    /* An object's `data` is its own to change, so another's, or a constant, is copied. */
    if (is_constant || (taken && taken != owner->id)) {
        lua_newtable(L);
        for (lua_pushnil(L); lua_next(L, 3); lua_rawset(L, 4)) {
            lua_pushvalue(L, -2);
            lua_insert(L, -2);
        }
        if (lua_getmetatable(L, 3))
            lua_setmetatable(L, 4);
    }
    rtkl_adopt_data(L, data, owner->id);
    return 0;
}
