/* Clips find a node by its name, and by its place among the nodes of that name. */
#ifndef RTK_IO_NAMESAKES_H
#define RTK_IO_NAMESAKES_H

#include "base/key.h"
#include "base/map.h"

#include <string.h>

/* Gives how many times the name was counted before. Returns false when out of memory. */
static inline bool rtk_count_namesake(const rtk_allocator *allocator, rtk_map *counts,
                                      const char *name, uint32_t *occurrence) {
    rtk_map_entry *entry =
        rtk_map_insert(allocator, counts, rtk_hash_bytes(0, name, strlen(name)) | 1);
    if (entry)
        *occurrence = (uint32_t)entry->number++;
    return entry != NULL;
}

#endif
