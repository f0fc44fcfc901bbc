/* One state of a world: copies of its objects, in numbered slots.
 *
 * Tables share pages of slots, and pages share copies, until one is written. So keeping another
 * state costs only what differs, and so does finding the difference between two. */
#ifndef RTK_REWIND_TABLE_H
#define RTK_REWIND_TABLE_H

#include "rewind/blocks.h"
#include "world/store.h"

enum { RTK_PAGE_SLOTS = 32, RTK_MAX_PARTS = 1 + RTK_MAX_LISTS, RTK_PART_ALIGNMENT = 16 };

/* An object's parts, each padded with zeros to the alignment, and then their sizes. */
typedef struct rtk_copy {
    uint32_t references;
    uint32_t part_count;
    size_t lane_count;
    uint32_t lanes[];
} rtk_copy;

typedef struct rtk_page {
    uint32_t references;
    uint32_t count;
    rtk_copy *copies[RTK_PAGE_SLOTS];
} rtk_page;

/* Starts as all zeros. */
typedef struct rtk_table {
    rtk_page **pages; /* NULL for one that was never used. */
    size_t page_count;
    size_t bytes; /* As if it shared nothing. */
} rtk_table;

static inline const uint32_t *rtk_copy_sizes(const rtk_copy *copy) {
    return copy->lanes + copy->lane_count;
}

static inline size_t rtk_lanes_for(size_t size) {
    return rtk_align_up(size, RTK_PART_ALIGNMENT) / sizeof(uint32_t);
}

static inline const rtk_object *rtk_copy_object(const rtk_copy *copy) {
    return (const rtk_object *)(const void *)copy->lanes;
}

void rtk_copy_parts(const rtk_copy *copy, rtk_part *parts);
bool rtk_copy_equals(const rtk_copy *copy, const void *object);

static inline size_t rtk_slot_count(const rtk_table *table) {
    return table->page_count * RTK_PAGE_SLOTS;
}

/* NULL for an empty slot. */
static inline const rtk_copy *rtk_table_get(const rtk_table *table, size_t slot) {
    size_t page = slot / RTK_PAGE_SLOTS;
    return page < table->page_count && table->pages[page]
               ? table->pages[page]->copies[slot % RTK_PAGE_SLOTS]
               : NULL;
}

/* The first slot from this one on in which the two differ, or SIZE_MAX. */
size_t rtk_table_next_difference(const rtk_table *a, const rtk_table *b, size_t slot);
size_t rtk_table_next_empty(const rtk_table *table, size_t slot);

/* The rest give NULL or false when out of memory, and leave the table as it was. */

/* Gives the slot a copy of its own with parts of these sizes. Each keeps what fits of its bytes. */
rtk_copy *rtk_table_reshape(rtk_blocks *blocks, rtk_table *table, size_t slot,
                            const uint32_t *sizes, uint32_t part_count);
bool rtk_table_remove(rtk_blocks *blocks, rtk_table *table, size_t slot);

/* The copy in a slot that has one, to be written. */
static inline rtk_copy *rtk_table_edit(rtk_blocks *blocks, rtk_table *table, size_t slot) {
    const rtk_page *page = table->pages[slot / RTK_PAGE_SLOTS];
    rtk_copy *copy = page->copies[slot % RTK_PAGE_SLOTS];
    if (page->references == 1 && copy->references == 1)
        return copy;
    return rtk_table_reshape(blocks, table, slot, rtk_copy_sizes(copy), copy->part_count);
}

/* Makes `table` the same state as `source`. */
bool rtk_table_share(rtk_blocks *blocks, rtk_table *table, const rtk_table *source);
/* Makes the page of that slot, which both tables have, the same as the source's. It cannot fail. */
void rtk_table_share_page(rtk_blocks *blocks, rtk_table *table, const rtk_table *source,
                          size_t slot);
void rtk_table_clear(rtk_blocks *blocks, rtk_table *table);

#endif
