/* A table from the ids of living objects to their state. It starts as all zeros.
 *
 * An id's serial number picks its slot, so objects that were made together are found together, in
 * memory that the processor fetches ahead. One whose slot is taken goes into a hash table. */
#ifndef RTK_WORLD_ID_TABLE_H
#define RTK_WORLD_ID_TABLE_H

#include "base/map.h"

/* An id is a serial number above its pool's number, so a dead object's kind is still known. */
enum { RTK_POOL_BITS = 8, RTK_MAX_POOLS = 1 << RTK_POOL_BITS };

typedef struct rtk_id_table {
    rtk_map_entry *slots;
    size_t count, capacity; /* The count includes the overflow. */
    rtk_map overflow;
} rtk_id_table;

static inline rtk_map_entry *rtk_id_slot(const rtk_id_table *table, uint64_t id) {
    return &table->slots[id >> RTK_POOL_BITS & (table->capacity - 1)];
}

void *rtk_id_table_get_overflow(const rtk_id_table *table, uint64_t id);

/* NULL for an id that is absent, and for 0. */
static inline void *rtk_id_table_get(const rtk_id_table *table, uint64_t id) {
    if (!id || !table->slots)
        return NULL;
    const rtk_map_entry *slot = rtk_id_slot(table, id);
    return slot->key == id ? slot->pointer : rtk_id_table_get_overflow(table, id);
}

/* After this succeeds, adding that many more ids cannot fail. */
bool rtk_id_table_reserve(const rtk_allocator *allocator, rtk_id_table *table, size_t more);
/* The id must be absent for the first, and present for the second. */
void rtk_id_table_add(rtk_id_table *table, uint64_t id, void *object);
void rtk_id_table_remove(rtk_id_table *table, uint64_t id);
void rtk_id_table_free(const rtk_allocator *allocator, rtk_id_table *table);

#endif
