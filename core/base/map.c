#include "base/map.h"

#include "base/memory.h"

#include <string.h>

static rtk_map_entry *vacancy_for(const rtk_map *map, uint64_t key) {
    size_t i = rtk_map_home(map, key);
    while (map->entries[i].key)
        i = (i + 1) & (map->capacity - 1);
    return &map->entries[i];
}

bool rtk_map_reserve(const rtk_allocator *allocator, rtk_map *map, size_t count) {
    if (count <= map->capacity / 2)
        return true;
    rtk_map grown = {.count = map->count, .capacity = 8, .shift = 61};
    while (grown.capacity / 2 < count) {
        grown.capacity *= 2;
        grown.shift--;
    }
    grown.entries = rtk_allocate(allocator, grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].key)
            *vacancy_for(&grown, map->entries[i].key) = map->entries[i];
    }
    rtk_free(allocator, map->entries);
    *map = grown;
    return true;
}

rtk_map_entry *rtk_map_insert(const rtk_allocator *allocator, rtk_map *map, uint64_t key) {
    rtk_map_entry *entry = rtk_map_find(map, key);
    if (entry)
        return entry;
    if (!rtk_map_reserve(allocator, map, map->count + 1))
        return NULL;
    entry = vacancy_for(map, key);
    *entry = (rtk_map_entry){.key = key, .number = 0};
    map->count++;
    return entry;
}

bool rtk_map_put(const rtk_allocator *allocator, rtk_map *map, uint64_t key, void *pointer) {
    rtk_map_entry *entry = rtk_map_insert(allocator, map, key);
    if (entry)
        entry->pointer = pointer;
    return entry != NULL;
}

/* Shifts the rest of the run back over the hole, so that the table needs no tombstones. */
void rtk_map_remove(rtk_map *map, uint64_t key) {
    rtk_map_entry *entry = rtk_map_find(map, key);
    if (!entry)
        return;
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(entry - map->entries);
    for (size_t i = (hole + 1) & mask; map->entries[i].key; i = (i + 1) & mask) {
        size_t from_home = (i - rtk_map_home(map, map->entries[i].key)) & mask;
        if (from_home >= ((i - hole) & mask)) {
            map->entries[hole] = map->entries[i];
            hole = i;
        }
    }
    map->entries[hole].key = 0;
    map->count--;
}

void rtk_map_clear(rtk_map *map) {
    if (map->count)
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void rtk_map_free(const rtk_allocator *allocator, rtk_map *map) {
    rtk_free(allocator, map->entries);
    *map = (rtk_map){0};
}
