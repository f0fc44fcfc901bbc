/* How Lua values lie in the pools, and what the files of this folder share. */
#ifndef RTKL_DATA_MIRROR_H
#define RTKL_DATA_MIRROR_H

#include "lua_bindings/data/data.h"

enum { RTKL_DEEPEST_DATA = 128, RTKL_MOST_DATA_VALUES = 1000000 };

/* What a key or a value can be, beyond an rtk_type. */
enum {
    RTKL_DATA_MIRROR =
        RTK_TYPE_ASSET + 1, /* A table, a function or the like, by its mirror's id. */
    RTKL_DATA_METATABLE,    /* The key under which a table's metatable is kept. */
};

typedef enum rtkl_form {
    RTKL_FORM_TABLE,    /* Its entries are the table's. */
    RTKL_FORM_FUNCTION, /* Its entries are the upvalues that rewind, by name. */
    RTKL_FORM_FIXED,    /* A constant, a library or a C function, which has nothing to rewind. */
    RTKL_FORM_OPAQUE,   /* A coroutine, a file or the like, whose insides cannot be read. */
} rtkl_form;

RTK_STATE_BEGIN
typedef struct rtkl_data_key {
    uint64_t content;
    uint32_t type;
    /* This sorts keys whose content is no guide. It is an upvalue's number, or a part of an asset's
     * digest. */
    uint32_t order;
} rtkl_data_key;

typedef struct rtkl_data_entry {
    rtkl_data_key key;
    rtk_stored value;
} rtkl_data_entry;

/* A value keeps one id for life, even if its mirror goes and comes back. An empty `data` table that
 * nothing refers to has no mirror, so that reading `data` does not change the hash. */
typedef struct rtkl_mirror {
    rtk_object object;
    uint64_t digest; /* Tells apart the values that are not tables, without their addresses. */
    rtk_asset_key value;
    uint8_t form;
    bool unread; /* The entries may be out of date, so a restore must not write them back. */
    uint8_t unused[6];
} rtkl_mirror;

/* A run of a large table's entries. */
typedef struct rtkl_slice {
    rtk_object object;
    rtk_id mirror;
} rtkl_slice;
RTK_STATE_END

/* Both kinds have entries, sorted by key. A mirror has either entries or slices. */
enum { RTKL_DATA_ENTRIES, RTKL_DATA_SLICES };

/* An object of the last kind lists the functions of its owner's callbacks, as stored values. */
extern const rtk_kind rtkl_mirror_kind, rtkl_slice_kind, rtkl_locals_kind;

enum { RTKL_UPVALUE_BITS = 32 };

typedef struct rtkl_mirror_cache {
    const void *address;  /* Lua's, for the value. */
    uint64_t fingerprint; /* The value's, when it was last read. 0 has it read again. */
    uint64_t walk;        /* The last walk that reached it. */
    uint64_t mentioned;   /* The last walk that met an object's own `data` as a value. */
    rtk_id referrer;      /* The mirror or the holder from which that walk came. */
    uint32_t rank;        /* How many mirrors that walk had reached before it. */
    uint32_t depth;       /* Its level of nesting in `data`, or 0 if it was reached otherwise. */
    uint32_t entry_count;
    bool is_leaf;           /* No entry names a mirror. */
    bool has_mirrored_keys; /* Some keys are tables or functions. */
    bool was_reported;      /* The script has been warned that it cannot rewind. */

    /* A function has a bit for each upvalue that rewinds. Past the last bit they wrap around, and
     * the fingerprint then only looks at more than it must. */
    bool has_chosen_upvalues;
    bool has_met_walk; /* It is settled which upvalues rewind without `locals`. */
    uint8_t last_upvalue;
    uint32_t upvalues;

    /* These describe it during a restore. */
    bool is_spared;       /* Only objects that the restore leaves out held it. */
    uint64_t restored_in; /* The walk at whose start the core had just restored the mirror. */
    uint64_t lent_in; /* The rewind that gave it back to a covered object while it was spared. */
} rtkl_mirror_cache;

/* This is rtk_derived, without the visit to the record and the pool that a walk cannot afford. */
static inline rtkl_mirror_cache *rtkl_cache_of(const rtkl_mirror *mirror) {
    return (rtkl_mirror_cache *)((rtk_list *)(mirror + 1) + RTKL_DATA_SLICES + 1);
}

typedef struct rtkl_data {
    rtk_observer observer;
    rtk_world *world;
    const rtkl_task_hooks *tasks; /* NULL until the world has had a task. */

    rtk_map table_by_owner, owner_by_table; /* Of living objects' own `data`. */
    RTK_ARRAY(rtk_id) owners;               /* Oldest first. Rebuilt when `owners_changed`. */
    bool owners_changed;

    bool locals;                       /* The world's option. */
    RTK_ARRAY(rtk_id) callback_owners; /* Oldest first. Rebuilt when `callbacks_changed`. */
    bool callbacks_changed;
    uint64_t callbacks_revision; /* The store's, when it was last searched for callbacks. */

    uint64_t walk;      /* Counts walks. */
    uint64_t rewind;    /* Counts the ticks that ran with no rewind going on, from 1. */
    uint64_t revision;  /* The store's, when the last gather ended. */
    uint64_t libraries; /* The fingerprint of `package.loaded`, when it was last searched. */
    size_t made_since_sweep;
    bool can_fingerprint;

    /* Scratch space. */
    RTK_ARRAY(const rtkl_mirror *) reached, postponed;
    RTK_ARRAY(rtkl_data_entry) entries;
    RTK_ARRAY(rtk_id) slices;
    RTK_ARRAY(rtk_stored) functions;
} rtkl_data;

/* The tables that a world keeps for its mirrors. */
typedef enum rtkl_data_table {
    RTKL_IDS = 1,       /* Each mirrored value's id, and each id's value. It is weak. */
    RTKL_ANCHORS,       /* By id: a list of the strings and userdata that its fingerprint covers. */
    RTKL_UPVALUE_MARKS, /* By closure: which upvalues rewind without `locals`. It is weak. */
} rtkl_data_table;

/* rtk_array_push for code that may raise. */
#define RTKL_APPEND(L, data, array, item)                                                          \
    (rtk_array_push(&(data)->world->allocator, (array), (item))                                    \
         ? (void)0                                                                                 \
         : rtkl_error((L), "out of memory"))

/* ---- data.c ---- */

/* It is made on first use, so a world whose scripts keep no values pays nothing. */
rtkl_data *rtkl_data_of(lua_State *L, rtk_world *world);
void rtkl_push_data_table(lua_State *L, const rtkl_data *data, rtkl_data_table which);
/* Makes the table on top of the stack, which stays there, the owner's `data`. */
void rtkl_adopt_data(lua_State *L, rtkl_data *data, rtk_id owner);
void rtkl_disown_data(lua_State *L, rtkl_data *data, rtk_id owner);
/* Whose `data` the table at that address is, or 0. */
rtk_id rtkl_data_owner(const rtkl_data *data, const void *address);
/* Brings `owners` up to date. */
void rtkl_list_owners(lua_State *L, rtkl_data *data);
void rtkl_sort_ids(rtk_id *ids, size_t count);

/* ---- mirror.c ---- */

static inline const rtkl_mirror *rtkl_find_mirror(const rtk_world *world, rtk_id id) {
    return rtk_lookup(world, id, &rtkl_mirror_kind);
}

/* The id of the value's mirror, which may be absent. 0 if it never had one. */
rtk_id rtkl_mirror_id(lua_State *L, const rtkl_data *data, int index);
/* The value's mirror, made or brought back if need be. */
const rtkl_mirror *rtkl_mirror_of(lua_State *L, rtkl_data *data, int index);
void rtkl_push_mirror_value(lua_State *L, const rtkl_data *data, rtk_id id);
/* Ties a mirror that a restore has written to the value that it names. */
void rtkl_link_mirror(lua_State *L, rtkl_data *data, const rtkl_mirror *mirror);

/* ---- entries.c ---- */

typedef struct rtkl_entry_cursor {
    const rtk_world *world;
    const rtkl_mirror *mirror;
    const rtkl_data_entry *next;
    uint32_t left, slice;
} rtkl_entry_cursor;

static inline rtkl_entry_cursor rtkl_entries_of(const rtk_world *world, const rtkl_mirror *mirror) {
    return (rtkl_entry_cursor){world, mirror, rtk_items(mirror, RTKL_DATA_ENTRIES),
                               rtk_item_count(mirror, RTKL_DATA_ENTRIES), 0};
}

bool rtkl_enter_next_slice(rtkl_entry_cursor *cursor);

/* NULL after the last. */
static inline const rtkl_data_entry *rtkl_next_entry(rtkl_entry_cursor *cursor) {
    if (!cursor->left && !rtkl_enter_next_slice(cursor))
        return NULL;
    cursor->left--;
    return cursor->next++;
}

/* Takes two keys, or two entries. */
static inline int rtkl_compare_keys(const void *a, const void *b) {
    const rtkl_data_key *first = a, *second = b;
    if (first->type != second->type)
        return first->type < second->type ? -1 : 1;
    if (first->order != second->order)
        return first->order < second->order ? -1 : 1;
    return (first->content > second->content) - (first->content < second->content);
}

/* Replaces a list of any object, and is an edit only if that changes it. */
void rtkl_set_list(lua_State *L, const void *object, unsigned list, const void *items,
                   size_t count);
/* Makes `data->entries` the mirror's, and edits only what differs. */
void rtkl_set_entries(lua_State *L, rtkl_data *data, const rtkl_mirror *mirror);
/* Withdraws the slices that no mirror lists. */
void rtkl_sweep_slices(rtkl_data *data);

/* ---- path.c ---- */

/* Writes "data.items[2]" for a key of the mirror, or for the mirror itself if the key is NULL, by
 * the way that the last walk took. Returns the object at which that way starts. */
const void *rtkl_data_path(const rtk_world *world, const rtkl_mirror *mirror,
                           const rtkl_data_key *key, char *text, size_t size);
/* The `locate` of mirrors and of slices. */
const void *rtkl_locate_entry(rtk_world *world, const void *object, size_t item, char *text,
                              size_t size);

/* ---- value.c ---- */

/* A value that needs a mirror is only marked as RTKL_DATA_MIRROR. */
rtk_stored rtkl_store_plain_value(lua_State *L, rtk_world *world, int index);
/* Whether the table has neither entries nor a metatable. */
bool rtkl_is_bare_table(lua_State *L, int index);
/* Whether it is a recorder or a snapshot, which `locals` neither records nor takes away. */
bool rtkl_is_outside_time(lua_State *L, const rtkl_data *data, int index);

/* ---- read.c, gather.c and restore.c ---- */

/* Brings a mirror up to date with its value. */
void rtkl_read_value_into(lua_State *L, rtkl_data *data, const rtkl_mirror *mirror);

rtk_status rtkl_gather_data(rtk_observer *observer);
void rtkl_restore_data(rtk_observer *observer);

/* Calls the function for each object that holds mirrors, in an order that is the same in a replay.
 * Those are the mirrors of `data` itself, the lists of callbacks, and objects such as tasks. */
typedef void rtkl_holder_visitor(void *context, const rtk_object *holder);
void rtkl_each_holder(const rtkl_data *data, rtkl_holder_visitor *visit, void *context);

/* ---- locals.c ---- */

/* Gives each object that has callbacks a list of their functions. */
void rtkl_find_callbacks(lua_State *L, rtkl_data *data);
/* Brings `callback_owners` up to date. */
void rtkl_list_callback_owners(lua_State *L, rtkl_data *data);
/* Without `locals`, the first walk that meets a function settles which of its upvalues rewind. */
void rtkl_settle_upvalues(lua_State *L, rtkl_data *data, const rtkl_mirror *function,
                          bool is_of_task);
/* Warns of upvalues that stay only because their function had not returned by then. */
void rtkl_review_upvalues(lua_State *L, rtkl_data *data, const rtkl_mirror *function);
/* Pushes the closure's next upvalue that rewinds, counting on from `*number`, and returns its
 * name. After the last it pushes nothing and returns NULL. */
const char *rtkl_next_upvalue(lua_State *L, const rtkl_data *data, int closure, int *number);

#endif
