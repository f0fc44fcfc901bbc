/* From one table or function to its mirror. The entries are sorted, so they do not depend on the
 * order that Lua gives. */
#include "lua_bindings/data/digest.h"
#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/userdata.h"

#include <stdlib.h>
#include <string.h>

typedef struct reading {
    lua_State *L;
    rtkl_data *data;
    rtkl_mirror_cache *cache;
    int value, anchors; /* Stack slots. */
    lua_Integer anchor_count;
} reading;

/* ---- Keys and values ---- */

/* If a string or a vector were freed, another could take its address and fool the fingerprint. */
static rtk_stored store(reading *self, int index) {
    lua_State *L = self->L;
    rtk_stored stored = rtkl_mirror_value(L, self->data->world, index);
    if (stored.type == RTKL_DATA_MIRROR) {
        self->cache->is_leaf = false;
    } else if (stored.type > RTK_TYPE_NUMBER) {
        lua_pushvalue(L, index);
        if (lua_isnil(L, self->anchors)) {
            lua_createtable(L, 2, 0);
            lua_replace(L, self->anchors);
        }
        lua_rawseti(L, self->anchors, ++self->anchor_count);
    }
    return stored;
}

static rtkl_data_key store_key(reading *self, int index) {
    rtk_value vector;
    rtk_stored key;
    /* As a key, a vector goes by its identity and not by its numbers. */
    if (rtkl_to_vector(self->L, index, &vector)) {
        key =
            (rtk_stored){{rtkl_mirror_of(self->L, self->data, index)->object.id}, RTKL_DATA_MIRROR};
        self->cache->is_leaf = false;
    } else {
        key = store(self, index);
    }
    self->cache->has_mirrored_keys |= key.type == RTKL_DATA_MIRROR;
    /* An asset's key depends on when the world met it, so its digest sorts it. */
    uint64_t digest = key.type == RTK_TYPE_ASSET ? rtkl_to_asset(self->L, index)->digest : 0;
    return (rtkl_data_key){key.content[0], (uint32_t)key.type, (uint32_t)(digest % (1U << 30))};
}

/* Takes the value from the top of the stack. */
static void add_entry(reading *self, rtkl_data_key key) {
    rtkl_data_entry entry = {key, store(self, -1)};
    RTKL_APPEND(self->L, self->data, &self->data->entries, entry);
    lua_pop(self->L, 1);
}

/* ---- Order ---- */

/* Most tables are lists, which come in order, or have a handful of keys. */
static void sort_entries(rtkl_data_entry *entries, size_t count) {
    const size_t few = 16;
    for (size_t i = 1; i < count; i++) {
        rtkl_data_entry entry = entries[i];
        size_t place = i;
        for (; place && rtkl_compare_keys(&entry, &entries[place - 1]) < 0; place--) {
            if (count > few) {
                qsort(entries, count, sizeof *entries, rtkl_compare_keys);
                return;
            }
            entries[place] = entries[place - 1];
        }
        entries[place] = entry;
    }
}

/* A key that is a table or a function has only an address, so it is sorted by these in turn. */
typedef struct ranked_entry {
    uint64_t rank;   /* When the walk reached it by another way, if it did. */
    uint64_t digest; /* What it and its value hold. */
    rtk_id oldest;   /* The oldest object that they name. */
    rtkl_data_entry entry;
} ranked_entry;

static int compare_ranked(const void *a, const void *b) {
    const ranked_entry *first = a, *second = b;
    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    if (first->digest != second->digest)
        return first->digest < second->digest ? -1 : 1;
    if (first->oldest != second->oldest)
        return first->oldest < second->oldest ? -1 : 1;
    return rtkl_compare_keys(&first->entry, &second->entry);
}

/* Looks at the value on top of the stack, and at its fields if it is a table. */
static rtk_id oldest_object(lua_State *L, rtk_id oldest, bool opens) {
    const rtkl_handle *handle = rtkl_to_handle(L, -1);
    if (opens && lua_istable(L, -1)) {
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
            oldest = oldest_object(L, oldest, false);
    }
    return handle && handle->id < oldest ? handle->id : oldest;
}

static ranked_entry rank_entry(const reading *self, rtkl_data_entry entry) {
    enum { LEVELS = 3 };
    lua_State *L = self->L;
    const rtkl_mirror_cache *key =
        rtkl_cache_of(rtkl_find_mirror(self->data->world, entry.key.content));
    if (key->walk == self->data->walk)
        return (ranked_entry){key->rank, .entry = entry};
    rtkl_push_mirror_value(L, self->data, entry.key.content);
    ranked_entry ranked = {UINT64_MAX, rtkl_digest(L, -1, LEVELS),
                           oldest_object(L, UINT64_MAX, true), entry};
    lua_rawget(L, self->value);
    ranked.digest = rtk_hash_word(rtk_hash_word(0, ranked.digest), rtkl_digest(L, -1, LEVELS));
    ranked.oldest = oldest_object(L, ranked.oldest, true);
    lua_pop(L, 1);
    return ranked;
}

/* These keys have the last type, so they are at the end. */
static void sort_mirrored_keys(const reading *self) {
    rtkl_data_entry *entries = self->data->entries.items;
    size_t count = self->data->entries.count;
    for (; count && entries->key.type != RTKL_DATA_MIRROR; count--)
        entries++;
    ranked_entry *ranked = lua_newuserdatauv(self->L, count * sizeof *ranked, 0);
    for (size_t i = 0; i < count; i++)
        ranked[i] = rank_entry(self, entries[i]);
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < count; i++)
        entries[i] = ranked[i].entry;
    lua_pop(self->L, 1);
}

/* ---- Tables and functions ---- */

static void read_table(reading *self) {
    lua_State *L = self->L;
    for (lua_pushnil(L); lua_next(L, self->value);) {
        if (rtkl_is_outside_time(L, self->data, -1))
            lua_pop(L, 1);
        else
            add_entry(self, store_key(self, -2));
    }
    sort_entries(self->data->entries.items, self->data->entries.count);
    if (self->cache->has_mirrored_keys)
        sort_mirrored_keys(self);
    if (lua_getmetatable(L, self->value))
        add_entry(self, (rtkl_data_key){.type = RTKL_DATA_METATABLE});
}

static void read_function(reading *self) {
    lua_State *L = self->L;
    int number = 0;
    for (const char *name; (name = rtkl_next_upvalue(L, self->data, self->value, &number));) {
        rtkl_data_key key = {.type = RTK_TYPE_TEXT, .order = (uint32_t)number};
        rtkl_try(L, self->data->world, rtk_intern(self->data->world, name, &key.content));
        if (rtkl_is_outside_time(L, self->data, -1)) {
            lua_pop(L, 1);
            lua_pushnil(L);
        }
        add_entry(self, key);
    }
}

static uint64_t bits_of(lua_State *L, int index) {
    if (lua_isinteger(L, index))
        return (uint64_t)lua_tointeger(L, index);
    if (lua_type(L, index) != LUA_TNUMBER)
        return (uintptr_t)lua_topointer(L, index) + (uint64_t)lua_toboolean(L, index);
    double number = lua_tonumber(L, index);
    return rtk_hash_bytes(0, &number, sizeof number);
}

/* Which upvalues rewind depends only on their names, so that is worked out once. */
static void choose_upvalues(lua_State *L, const rtkl_data *data, const rtkl_mirror *mirror) {
    rtkl_mirror_cache *cache = rtkl_cache_of(mirror);
    rtkl_push_mirror_value(L, data, mirror->object.id);
    for (int number = 0, closure = lua_gettop(L); rtkl_next_upvalue(L, data, closure, &number);) {
        cache->upvalues |= 1U << (number - 1) % RTKL_UPVALUE_BITS;
        cache->last_upvalue = (uint8_t)number;
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    cache->has_chosen_upvalues = true;
}

static uint64_t fingerprint_function(lua_State *L, const rtkl_data *data,
                                     const rtkl_mirror *mirror) {
    const rtkl_mirror_cache *cache = rtkl_cache_of(mirror);
    if (!cache->has_chosen_upvalues)
        choose_upvalues(L, data, mirror);
    if (!cache->upvalues)
        return 1;
    uint64_t hash = 0;
    rtkl_push_mirror_value(L, data, mirror->object.id);
    for (int i = 0; i < cache->last_upvalue; i++) {
        if (cache->upvalues >> i % RTKL_UPVALUE_BITS & 1 && lua_getupvalue(L, -1, i + 1)) {
            hash = rtk_hash_word(rtk_hash_word(hash, (uint64_t)lua_type(L, -1)), bits_of(L, -1));
            lua_pop(L, 1);
        }
    }
    lua_pop(L, 1);
    return hash ? hash : 1;
}

static void read_entries(lua_State *L, rtkl_data *data, const rtkl_mirror *mirror) {
    int top = lua_gettop(L);
    lua_Integer id = (lua_Integer)mirror->object.id;
    reading self = {L, data, rtkl_cache_of(mirror), .value = top + 1, .anchors = top + 3};
    self.cache->fingerprint = 0;
    self.cache->is_leaf = true;
    self.cache->has_mirrored_keys = false;
    data->entries.count = 0;
    rtkl_push_mirror_value(L, data, mirror->object.id);
    rtkl_push_data_table(L, data, RTKL_ANCHORS);
    lua_rawgeti(L, -1, id);
    if (mirror->form == RTKL_FORM_TABLE)
        read_table(&self);
    else
        read_function(&self);

    for (lua_Integer i = (lua_Integer)lua_rawlen(L, self.anchors); i > self.anchor_count; i--) {
        lua_pushnil(L);
        lua_rawseti(L, self.anchors, i);
    }
    lua_rawseti(L, -2, id);
    lua_settop(L, top);
    rtkl_set_entries(L, data, mirror);
    self.cache->entry_count = (uint32_t)data->entries.count;
}

void rtkl_read_value_into(lua_State *L, rtkl_data *data, const rtkl_mirror *mirror) {
    rtkl_mirror_cache *cache = rtkl_cache_of(mirror);
    uint64_t fingerprint = 0;
    if (mirror->form == RTKL_FORM_FUNCTION)
        fingerprint = fingerprint_function(L, data, mirror);
    else if (mirror->form != RTKL_FORM_TABLE)
        return;
    else if (data->can_fingerprint)
        fingerprint = rtkl_fingerprint(cache->address);

    /* The order of mirrored keys can change while the table itself does not. */
    if (!fingerprint || fingerprint != cache->fingerprint || cache->has_mirrored_keys)
        read_entries(L, data, mirror);
    cache->fingerprint = fingerprint;
    if (mirror->unread)
        ((rtkl_mirror *)rtk_edit(mirror))->unread = false;
}
