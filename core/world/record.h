/* How objects lie in memory. Features need none of this: they use store.h.
 *
 * One block holds a record, then the state, its lists' headers and the derived data. Blocks never
 * move. Nothing in a record is state: it is all rebuilt from ids, owners and names. */
#ifndef RTK_WORLD_RECORD_H
#define RTK_WORLD_RECORD_H

#include "base/memory.h"
#include "world/id_table.h"
#include "world/kind.h"

/* Each record is on four chains. The last is in order of change, the others in order of id. */
typedef enum rtk_chain_role {
    RTK_BY_NAME,
    RTK_BY_OWNER,
    RTK_BY_POOL,
    RTK_BY_CHANGE,
    RTK_CHAIN_ROLES
} rtk_chain_role;

/* What every tick uses comes last, next to the state. */
typedef struct rtk_record {
    struct rtk_record *next_unused; /* Among the dead, then among the free. */
    uint64_t canonical;             /* What stands for its id in the hash being made. */
    struct {
        struct rtk_record *previous, *next;
    } links[RTK_CHAIN_ROLES];
    const struct rtk_group *owned; /* While it lives, this is its entry in the index of owners. */
    struct rtk_pool *pool;
    uint64_t revision; /* The store's, when it last changed. */
    bool alive;
    bool unrecorded; /* By its kind, or by the owner that it was created with. */
    uint32_t walk;   /* For a shared object, the last walk that reached it. */
} rtk_record;

typedef struct rtk_chain {
    rtk_record *first, *last;
    rtk_record *hint; /* The last one inserted: a restore inserts runs of neighbours. */
    rtk_map *ids;     /* A chain that was slow to insert into gets this index; see id_set.h. */
} rtk_chain;

typedef struct rtk_list {
    void *items;
    uint32_t count, capacity;
} rtk_list;

/* An object's state, or one of its lists, as plain bytes. */
typedef struct rtk_part {
    const void *bytes;
    size_t size;
} rtk_part;

typedef struct rtk_pool {
    const rtk_kind *kind;
    rtk_world *world;
    uint32_t number;
    uint32_t list_count;
    size_t count; /* Alive. */
    size_t capacity, block_size;
    rtk_chain objects, changes;
    rtk_record *free;
    rtk_arena arena;
} rtk_pool;

/* The objects of one pool that share an owner, or a name. */
typedef struct rtk_group {
    const rtk_pool *pool;
    struct rtk_group *next; /* The same owner or name, in a later pool. */
    rtk_chain chain;
} rtk_group;

/* From an owner's id or a name to its groups. */
typedef struct rtk_index {
    rtk_map groups;
    rtk_group *spare;
    size_t spare_count;
    rtk_arena arena; /* It keeps the groups of objects that were made together side by side. */
} rtk_index;

/* The objects that a recorder or a restore is about. */
typedef struct rtk_interest {
    bool (*includes)(const void *context, const rtk_object *object);
    const void *context;
    bool is_restore;
} rtk_interest;

/* A NULL interest includes every object. */
static inline bool rtk_is_of_interest(const rtk_interest *interest, const rtk_object *object) {
    return !interest || interest->includes(interest->context, object);
}

typedef struct rtk_store {
    RTK_ARRAY(rtk_pool *) pools;
    rtk_map pools_by_kind;
    rtk_id_table objects;
    rtk_index owners, names;
    rtk_record *dead;
    uint64_t serial;   /* Of the newest object. It never rewinds. */
    uint64_t revision; /* Counts every change, restores included. */
    uint32_t walk;     /* Counts the walks through shared objects. */
    /* While observers gather or hear of a restore, this says what about. */
    const rtk_interest *interest;
    struct rtk_call_trace *trace; /* NULL unless the rewind check is noting what callbacks edit. */
} rtk_store;

static inline rtk_record *rtk_record_of(const void *object) {
    return (rtk_record *)object - 1;
}

static inline rtk_object *rtk_object_of(const rtk_record *record) {
    return (rtk_object *)(record + 1);
}

static inline rtk_list *rtk_lists_of(const void *object) {
    return (rtk_list *)((char *)object + rtk_record_of(object)->pool->kind->size);
}

/* The state of the first living record from this one on, or NULL. */
static inline const void *rtk_living_from(const rtk_record *record, rtk_chain_role role) {
    while (record && !record->alive)
        record = record->links[role].next;
    return record ? rtk_object_of(record) : NULL;
}

void rtk_chain_append(rtk_chain *chain, rtk_record *record, rtk_chain_role role);
void rtk_chain_insert(rtk_chain *chain, rtk_record *record, rtk_chain_role role);
void rtk_chain_remove(rtk_chain *chain, rtk_record *record, rtk_chain_role role);
/* Moves a record that is not the last in its pool's chain of changes to the end. */
void rtk_make_latest_change(rtk_record *record);

/* After this succeeds, adding that many groups cannot fail. */
bool rtk_index_reserve(const rtk_allocator *allocator, rtk_index *index, size_t more);
/* Each returns the groups that the key then has. A key of 0 is never indexed. */
const rtk_group *rtk_index_add(rtk_index *index, uint64_t key, rtk_record *record,
                               rtk_chain_role role);
const rtk_group *rtk_index_remove(rtk_index *index, uint64_t key, rtk_record *record,
                                  rtk_chain_role role);
void rtk_index_free(const rtk_allocator *allocator, rtk_index *index);

#endif
