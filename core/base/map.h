/* A hash table from non-zero 64-bit keys to pointers or numbers. It starts as all zeros. Its order
 * depends on its past, so nothing that reaches state may depend on walking it. */
#ifndef RTK_BASE_MAP_H
#define RTK_BASE_MAP_H

#include "platform/platform.h"

#include <retake/base.h>

typedef struct rtk_map_entry {
    uint64_t key; /* 0 where empty. */
    union {
        void *pointer;
        uint64_t number;
    };
} rtk_map_entry;

typedef struct rtk_map {
    rtk_map_entry *entries;
    size_t count, capacity;
    unsigned shift;
} rtk_map;

static inline size_t rtk_map_home(const rtk_map *map, uint64_t key) {
    return (size_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> map->shift);
}

static inline rtk_map_entry *rtk_map_find(const rtk_map *map, uint64_t key) {
    if (!map->count)
        return NULL;
    for (size_t i = rtk_map_home(map, key);; i = (i + 1) & (map->capacity - 1)) {
        if (!map->entries[i].key)
            return NULL;
        if (map->entries[i].key == key)
            return &map->entries[i];
    }
}

static inline void *rtk_map_get(const rtk_map *map, uint64_t key) {
    const rtk_map_entry *entry = rtk_map_find(map, key);
    return entry ? entry->pointer : NULL;
}

/* Makes room, so that inserting until there are `count` entries cannot fail. */
bool rtk_map_reserve(const rtk_allocator *allocator, rtk_map *map, size_t count);
/* The key's entry, added with a value of zero if it is new. NULL when out of memory. */
rtk_map_entry *rtk_map_insert(const rtk_allocator *allocator, rtk_map *map, uint64_t key);
bool rtk_map_put(const rtk_allocator *allocator, rtk_map *map, uint64_t key, void *pointer);
/* May move a later entry into the freed place. */
void rtk_map_remove(rtk_map *map, uint64_t key);
void rtk_map_clear(rtk_map *map);
void rtk_map_free(const rtk_allocator *allocator, rtk_map *map);

#endif
