/* How `data` tables lie in the pool. */
#ifndef RTKL_DATA_MIRROR_H
#define RTKL_DATA_MIRROR_H

#include "lua_bindings/binding.h"

enum { RTKL_DEEPEST_DATA = 128, RTKL_MOST_DATA_VALUES = 1000000 };

/* What an entry holds, beyond an rtk_type. */
enum {
    RTKL_DATA_TABLE = RTK_TYPE_ASSET + 1, /* By the id of its mirror. */
    RTKL_DATA_ROOT,                       /* Some object's own `data`, by that object's id. */
    RTKL_DATA_REFUSED,
};

RTK_STATE_BEGIN
typedef struct rtkl_data_key {
    uint64_t content;
    uint32_t type;
    uint32_t order; /* Of an asset, from its digest: its key depends on when the world met it. */
} rtkl_data_key;

/* Sorted by key. */
typedef struct rtkl_data_entry {
    rtkl_data_key key;
    rtk_stored value;
} rtkl_data_entry;

/* An object's own `data` has a nil key, and has no mirror while it is empty: so reading `data`
 * does not change the hash. */
typedef struct rtkl_mirror {
    rtk_object object;
    rtkl_data_key key; /* Under which its owner holds it. */
    rtk_asset_key table;
} rtkl_mirror;
RTK_STATE_END

typedef struct rtkl_mirror_cache {
    const void *table; /* Lua's address for it. */
    uint64_t visit;
} rtkl_mirror_cache;

enum { RTKL_DATA_ENTRIES };

extern const rtk_kind rtkl_mirror_kind;

typedef struct rtkl_data {
    rtk_observer observer;
    rtk_world *world;
    rtk_map table_by_owner, owner_by_table; /* Of living objects' own `data`. */
    rtk_map mirror_by_table;
    RTK_ARRAY(rtk_id) owners; /* Oldest first. Rebuilt when `owners_changed`. */
    bool owners_changed;
    uint64_t visit;
    uint64_t revision; /* The store's, when tables and mirrors last agreed. */
    RTK_ARRAY(rtkl_data_entry) entries;
} rtkl_data;

rtk_status rtkl_gather_data(rtk_observer *observer);
void rtkl_restore_data(rtk_observer *observer);

/* Makes the table on top of the stack, which stays there, the owner's `data`. */
void rtkl_adopt_data(lua_State *L, rtkl_data *data, rtk_id owner);
/* Notes which table a mirror stands for. */
bool rtkl_link_mirror(rtkl_data *data, const rtkl_mirror *mirror, const void *table);

/* A table is only marked as one, and what data cannot hold as refused. */
rtk_stored rtkl_store_data_value(lua_State *L, rtk_world *world, int index);
void rtkl_push_data_value(lua_State *L, rtk_world *world, const rtk_stored *value);
/* Writes "data.items[2]" for a key of the mirror, or for the mirror itself if the key is NULL.
 * Returns the object whose `data` that is. */
const void *rtkl_data_path(const rtk_world *world, const rtkl_mirror *mirror,
                           const rtkl_data_key *key, char *text, size_t size);

#endif
