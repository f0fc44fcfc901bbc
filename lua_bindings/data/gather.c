/* From tables to their mirrors. The walk is in order of key, so its result does not depend on the
 * order that Lua gives, and a mirror is edited only if its table has changed. */
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/userdata.h"

#include <stdlib.h>
#include <string.h>

typedef struct walk {
    lua_State *L;
    rtkl_data *data;
    rtk_world *world;
    size_t values;     /* Under the present owner. */
    rtk_error refusal; /* The first. The walk goes on, so that all the rest is recorded. */
} walk;

static void refuse(walk *self, const rtkl_mirror *mirror, const rtkl_data_key *key,
                   rtk_status status, const char *format, ...) RTK_PRINTF(5);

static void refuse(walk *self, const rtkl_mirror *mirror, const rtkl_data_key *key,
                   rtk_status status, const char *format, ...) {
    if (self->refusal.status != RTK_OK)
        return;
    va_list arguments;
    va_start(arguments, format);
    rtk_error_set_list(&self->refusal, status, format, arguments);
    va_end(arguments);
    char path[300];
    const void *owner = rtkl_data_path(self->world, mirror, key, path, sizeof path);
    rtk_error_prepend(&self->refusal, "%s: %s: ", rtk_label_of(owner).text, path);
}

static void must(const walk *self, rtk_status status) {
    rtkl_try(self->L, self->world, status);
}

/* ---- Values ---- */

static rtk_stored store_userdata(lua_State *L, rtk_world *world, int index) {
    const rtkl_handle *handle = rtkl_to_handle(L, index);
    rtk_value value = rtk_asset_value(rtkl_to_asset(L, index));
    if (handle && handle->home->world == world)
        value = rtk_object_value(handle->id);
    rtk_stored stored = {.type = RTKL_DATA_REFUSED};
    if (value.type != RTK_TYPE_NIL || rtkl_to_vector(L, index, &value))
        rtkl_try(L, world, rtk_value_store(world, value, &stored));
    return stored;
}

rtk_stored rtkl_store_data_value(lua_State *L, rtk_world *world, int index) {
    rtk_stored stored = {.type = RTKL_DATA_REFUSED};
    switch (lua_type(L, index)) {
    case LUA_TBOOLEAN:
        return (rtk_stored){{(uint64_t)lua_toboolean(L, index)}, RTK_TYPE_BOOL};
    case LUA_TNUMBER: {
        if (lua_isinteger(L, index))
            return (rtk_stored){{(uint64_t)lua_tointeger(L, index)}, RTK_TYPE_INTEGER};
        double number = lua_tonumber(L, index);
        memcpy(stored.content, &number, sizeof number);
        stored.type = RTK_TYPE_NUMBER;
        return stored;
    }
    case LUA_TSTRING:
        rtkl_try(
            L, world,
            rtk_intern_bytes(world, lua_tostring(L, index), lua_rawlen(L, index), stored.content));
        stored.type = RTK_TYPE_TEXT;
        return stored;
    case LUA_TTABLE:
        return (rtk_stored){.type = RTKL_DATA_TABLE};
    case LUA_TUSERDATA:
        return store_userdata(L, world, index);
    default:
        return stored;
    }
}

/* A key must have an order that is the same in every run, which an address has not. */
static bool can_be_key(uint64_t type) {
    return type <= RTK_TYPE_NUMBER || type == RTK_TYPE_TEXT || type == RTK_TYPE_OBJECT ||
           type == RTK_TYPE_ASSET;
}

static const char *refused_type(const walk *self, int index) {
    return rtkl_to_handle(self->L, index) ? "an object of another world"
                                          : rtkl_type_name(self->L, index);
}

/* Appends the entries of the table on top of the stack. */
static void collect_entries(walk *self, const rtkl_mirror *mirror) {
    lua_State *L = self->L;
    int table = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        rtk_stored key = rtkl_store_data_value(L, self->world, -2);
        const rtk_asset *asset = rtkl_to_asset(L, -2);
        rtkl_data_entry entry = {{key.content[0], (uint32_t)key.type,
                                  asset ? (uint32_t)(asset->digest % (1U << 30)) : 0},
                                 rtkl_store_data_value(L, self->world, -1)};
        if (!can_be_key(key.type)) {
            refuse(self, mirror, NULL, RTK_INVALID,
                   "a key must be a boolean, number, string, object or asset, not %s",
                   refused_type(self, -2));
            entry = (rtkl_data_entry){.key.type = RTKL_DATA_REFUSED};
        } else if (entry.value.type == RTKL_DATA_REFUSED) {
            refuse(self, mirror, &entry.key, RTK_INVALID,
                   "cannot be recorded: it is %s%s. Data holds booleans, numbers, strings, "
                   "vectors, objects, assets and tables",
                   rtkl_to_handle(L, -1) ? "" : "a ", refused_type(self, -1));
        }
        if (!rtk_array_push(&self->world->allocator, &self->data->entries, entry))
            must(self, rtk_out_of_memory(&self->world->error));
        if (++self->values > RTKL_MOST_DATA_VALUES) {
            refuse(self, mirror, NULL, RTK_LIMIT, "past the limit of %d values",
                   RTKL_MOST_DATA_VALUES);
            break;
        }
    }
    lua_settop(L, table);
}

static int compare_words(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_entries(const void *a, const void *b) {
    const rtkl_data_key *first = a, *second = b;
    if (first->type != second->type)
        return compare_words(first->type, second->type);
    return first->order != second->order ? compare_words(first->order, second->order)
                                         : compare_words(first->content, second->content);
}

/* Most tables are lists, which come in order, or have a handful of keys. */
static void sort_entries(rtkl_data_entry *entries, size_t count) {
    const size_t few = 16;
    for (size_t i = 1; i < count; i++) {
        rtkl_data_entry entry = entries[i];
        size_t place = i;
        for (; place && compare_entries(&entry, &entries[place - 1]) < 0; place--) {
            if (count > few) {
                qsort(entries, count, sizeof *entries, compare_entries);
                return;
            }
            entries[place] = entries[place - 1];
        }
        entries[place] = entry;
    }
}

/* ---- Tables ---- */

static rtkl_mirror_cache *cache_of(const rtkl_mirror *mirror) {
    return rtk_derived(mirror);
}

/* The mirror of the table on top of the stack, made if need be. */
static const rtkl_mirror *mirror_of(const walk *self) {
    const void *table = lua_topointer(self->L, -1);
    const rtk_map_entry *known = rtk_map_find(&self->data->mirror_by_table, (uintptr_t)table);
    if (known)
        return rtk_lookup(self->world, known->number, &rtkl_mirror_kind);
    rtk_asset_key key;
    must(self, rtk_hold(self->world, rtkl_push_host_value(self->L, -1), &key));
    lua_pop(self->L, 1);
    rtkl_mirror *mirror = rtk_create(self->world, &rtkl_mirror_kind, NULL, 0);
    if (!mirror || !rtkl_link_mirror(self->data, mirror, table))
        rtkl_error(self->L, "out of memory");
    mirror->table = key;
    return mirror;
}

static rtk_id visit(walk *self, rtk_id owner, rtkl_data_key key, int depth);

static rtk_stored visit_child(walk *self, const rtkl_mirror *parent, rtkl_data_key key, int depth) {
    lua_State *L = self->L;
    rtkl_push_data_value(L, self->world, &(rtk_stored){{key.content}, key.type});
    rtk_stored stored = {.type = RTKL_DATA_REFUSED};
    if (lua_rawget(L, -2) == LUA_TTABLE) {
        const rtk_map_entry *root =
            rtk_map_find(&self->data->owner_by_table, (uintptr_t)lua_topointer(L, -1));
        rtk_id id = root ? root->number : visit(self, parent->object.id, key, depth + 1);
        if (id)
            stored = (rtk_stored){{id}, root ? RTKL_DATA_ROOT : RTKL_DATA_TABLE};
        else
            refuse(self, parent, &key, RTK_LIMIT, "tables are nested past the limit of %d",
                   RTKL_DEEPEST_DATA);
    }
    lua_pop(L, 1);
    return stored;
}

static void update_entries(const walk *self, const rtkl_mirror *mirror,
                           const rtkl_data_entry *entries, size_t count) {
    size_t size = count * sizeof *entries;
    if (count == rtk_item_count(mirror, RTKL_DATA_ENTRIES) &&
        (!count || memcmp(entries, rtk_items(mirror, RTKL_DATA_ENTRIES), size) == 0))
        return;
    must(self, rtk_resize_items(mirror, RTKL_DATA_ENTRIES, count));
    if (count)
        memcpy(rtk_edit_items(mirror, RTKL_DATA_ENTRIES), entries, size);
}

/* Mirrors the table on top of the stack, and returns its mirror's id; or 0 if it is too deep. */
static rtk_id visit(walk *self, rtk_id owner, rtkl_data_key key, int depth) {
    rtkl_data *data = self->data;
    luaL_checkstack(self->L, LUA_MINSTACK, NULL);
    const rtkl_mirror *mirror = mirror_of(self);
    if (cache_of(mirror)->visit == data->visit)
        return mirror->object.id;
    if (depth > RTKL_DEEPEST_DATA)
        return 0;
    cache_of(mirror)->visit = data->visit;
    if (mirror->object.owner != owner)
        must(self, rtk_set_owner(mirror, owner));
    if (compare_entries(&mirror->key, &key) != 0)
        ((rtkl_mirror *)rtk_edit(mirror))->key = key;

    size_t first = data->entries.count;
    collect_entries(self, mirror);
    size_t count = data->entries.count - first;
    if (!count) {
        update_entries(self, mirror, NULL, 0);
        return mirror->object.id;
    }
    sort_entries(data->entries.items + first, count);
    for (size_t i = first; i < first + count; i++) {
        if (data->entries.items[i].value.type != RTKL_DATA_TABLE)
            continue;
        rtk_stored child = visit_child(self, mirror, data->entries.items[i].key, depth);
        data->entries.items[i].value = child;
    }
    update_entries(self, mirror, data->entries.items + first, count);
    data->entries.count = first;
    return mirror->object.id;
}

static int compare_ids(const void *a, const void *b) {
    return compare_words(*(const rtk_id *)a, *(const rtk_id *)b);
}

static void list_owners(const walk *self) {
    rtkl_data *data = self->data;
    const rtk_map *tables = &data->table_by_owner;
    if (!rtk_array_reserve(&self->world->allocator, &data->owners, tables->count + 1))
        rtkl_error(self->L, "out of memory");
    data->owners.count = 0;
    for (size_t i = 0; i < tables->capacity; i++) {
        if (tables->entries[i].key)
            data->owners.items[data->owners.count++] = tables->entries[i].key;
    }
    qsort(data->owners.items, data->owners.count, sizeof(rtk_id), compare_ids);
    data->owners_changed = false;
}

static int gather(lua_State *L) {
    walk *self = lua_touserdata(L, 1);
    rtkl_data *data = self->data;
    self->L = L;
    data->visit++;
    data->entries.count = 0;
    if (data->owners_changed)
        list_owners(self);
    rtkl_push_world(L, self->world, RTKL_WORLD_DATA);
    for (size_t i = 0; i < data->owners.count; i++) {
        self->values = 0;
        if (lua_rawgeti(L, 2, (lua_Integer)data->owners.items[i]) == LUA_TTABLE) {
            lua_pushnil(L);
            bool is_empty = !lua_next(L, 3);
            lua_settop(L, 3);
            if (!is_empty)
                visit(self, data->owners.items[i], (rtkl_data_key){0}, 1);
        }
        lua_settop(L, 2);
    }
    RTK_EACH (rtkl_mirror, mirror, self->world, &rtkl_mirror_kind) {
        if (cache_of(mirror)->visit != data->visit)
            rtk_withdraw(mirror);
    }
    data->revision = self->world->store.revision;
    return 0;
}

rtk_status rtkl_gather_data(rtk_observer *observer) {
    rtkl_data *data = (rtkl_data *)observer;
    walk self = {.data = data, .world = data->world};
    RTK_TRY(rtkl_protect(data->world, gather, &self));
    if (self.refusal.status != RTK_OK)
        data->world->error = self.refusal;
    return self.refusal.status;
}
