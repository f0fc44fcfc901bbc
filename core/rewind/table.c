#include "rewind/table.h"

#include <string.h>

/* ---- Copies ---- */

static size_t copy_size(size_t lane_count, uint32_t part_count) {
    return sizeof(rtk_copy) + (lane_count + part_count) * sizeof(uint32_t);
}

static size_t bytes_of(const rtk_copy *copy) {
    return copy ? rtk_block_size(copy_size(copy->lane_count, copy->part_count)) : 0;
}

static void release_copy(rtk_blocks *blocks, rtk_copy *copy) {
    if (copy && --copy->references == 0)
        rtk_block_give(blocks, copy, bytes_of(copy));
}

void rtk_copy_parts(const rtk_copy *copy, rtk_part *parts) {
    const uint32_t *lanes = copy->lanes;
    for (uint32_t i = 0; i < copy->part_count; i++) {
        parts[i] = (rtk_part){lanes, rtk_copy_sizes(copy)[i]};
        lanes += rtk_lanes_for(parts[i].size);
    }
}

bool rtk_copy_equals(const rtk_copy *copy, const void *object) {
    const uint32_t *lanes = copy->lanes;
    for (uint32_t i = 0; i < copy->part_count; i++) {
        rtk_part part = rtk_part_of(object, i);
        if (part.size != rtk_copy_sizes(copy)[i] ||
            (part.size && memcmp(lanes, part.bytes, part.size) != 0))
            return false;
        lanes += rtk_lanes_for(part.size);
    }
    return true;
}

static rtk_copy *reshaped(rtk_blocks *blocks, const rtk_copy *old, const uint32_t *sizes,
                          uint32_t part_count) {
    size_t lane_count = 0;
    for (uint32_t i = 0; i < part_count; i++)
        lane_count += rtk_lanes_for(sizes[i]);
    rtk_copy *copy = rtk_block_take(blocks, copy_size(lane_count, part_count));
    if (!copy)
        return NULL;
    *copy = (rtk_copy){1, part_count, lane_count};
    memset(copy->lanes, 0, lane_count * sizeof(uint32_t));
    memcpy(copy->lanes + lane_count, sizes, part_count * sizeof *sizes);
    size_t to = 0, from = 0;
    for (uint32_t i = 0; old && i < part_count; i++) {
        uint32_t old_size = rtk_copy_sizes(old)[i];
        memcpy(copy->lanes + to, old->lanes + from, old_size < sizes[i] ? old_size : sizes[i]);
        to += rtk_lanes_for(sizes[i]);
        from += rtk_lanes_for(old_size);
    }
    return copy;
}

/* ---- Pages ---- */

static size_t directory_size(size_t page_count) {
    return page_count * sizeof(void *);
}

static void release_page(rtk_blocks *blocks, rtk_page *page) {
    if (!page || --page->references)
        return;
    for (size_t i = 0; i < RTK_PAGE_SLOTS; i++)
        release_copy(blocks, page->copies[i]);
    rtk_block_give(blocks, page, sizeof *page);
}

static bool grow_directory(rtk_blocks *blocks, rtk_table *table, size_t needed) {
    size_t size = rtk_block_size(directory_size(needed));
    size_t old_size = directory_size(table->page_count);
    rtk_page **pages = rtk_block_take(blocks, size);
    if (!pages)
        return false;
    memset(pages, 0, size);
    if (old_size)
        memcpy(pages, table->pages, old_size);
    rtk_block_give(blocks, table->pages, old_size);
    *table = (rtk_table){pages, size / directory_size(1), table->bytes + size - old_size};
    return true;
}

static rtk_page *own_page(rtk_blocks *blocks, rtk_table *table, size_t slot) {
    size_t number = slot / RTK_PAGE_SLOTS;
    if (number >= table->page_count && !grow_directory(blocks, table, number + 1))
        return NULL;
    rtk_page *shared = table->pages[number];
    if (shared && shared->references == 1)
        return shared;
    rtk_page *page = rtk_block_take(blocks, sizeof *page);
    if (!page)
        return NULL;
    *page = shared ? *shared : (rtk_page){0};
    page->references = 1;
    for (size_t i = 0; i < RTK_PAGE_SLOTS; i++) {
        if (page->copies[i])
            page->copies[i]->references++;
    }
    if (shared)
        shared->references--;
    else
        table->bytes += rtk_block_size(sizeof *page);
    return table->pages[number] = page;
}

static void replace(rtk_blocks *blocks, rtk_table *table, size_t slot, rtk_copy *copy) {
    rtk_page *page = table->pages[slot / RTK_PAGE_SLOTS];
    rtk_copy **place = &page->copies[slot % RTK_PAGE_SLOTS];
    page->count = page->count + (copy != NULL) - (*place != NULL);
    table->bytes = table->bytes + bytes_of(copy) - bytes_of(*place);
    release_copy(blocks, *place);
    *place = copy;
}

/* ---- Tables ---- */

rtk_copy *rtk_table_reshape(rtk_blocks *blocks, rtk_table *table, size_t slot,
                            const uint32_t *sizes, uint32_t part_count) {
    if (!own_page(blocks, table, slot))
        return NULL;
    rtk_copy *copy = reshaped(blocks, rtk_table_get(table, slot), sizes, part_count);
    if (copy)
        replace(blocks, table, slot, copy);
    return copy;
}

bool rtk_table_remove(rtk_blocks *blocks, rtk_table *table, size_t slot) {
    if (!own_page(blocks, table, slot))
        return false;
    replace(blocks, table, slot, NULL);
    return true;
}

static const rtk_page *page_of(const rtk_table *table, size_t slot) {
    return slot < rtk_slot_count(table) ? table->pages[slot / RTK_PAGE_SLOTS] : NULL;
}

static size_t next_page(size_t slot) {
    return rtk_align_up(slot + 1, RTK_PAGE_SLOTS);
}

size_t rtk_table_next_difference(const rtk_table *a, const rtk_table *b, size_t slot) {
    while (slot < rtk_slot_count(a) || slot < rtk_slot_count(b)) {
        if (page_of(a, slot) == page_of(b, slot))
            slot = next_page(slot);
        else if (rtk_table_get(a, slot) == rtk_table_get(b, slot))
            slot++;
        else
            return slot;
    }
    return SIZE_MAX;
}

size_t rtk_table_next_empty(const rtk_table *table, size_t slot) {
    while (rtk_table_get(table, slot))
        slot = page_of(table, slot)->count == RTK_PAGE_SLOTS ? next_page(slot) : slot + 1;
    return slot;
}

bool rtk_table_share(rtk_blocks *blocks, rtk_table *table, const rtk_table *source) {
    rtk_table shared = *source;
    if (source->page_count) {
        shared.pages = rtk_block_take(blocks, directory_size(source->page_count));
        if (!shared.pages)
            return false;
    }
    for (size_t i = 0; i < source->page_count; i++) {
        shared.pages[i] = source->pages[i];
        if (shared.pages[i])
            shared.pages[i]->references++;
    }
    rtk_table_clear(blocks, table);
    *table = shared;
    return true;
}

void rtk_table_share_page(rtk_blocks *blocks, rtk_table *table, const rtk_table *source,
                          size_t slot) {
    rtk_page *old = table->pages[slot / RTK_PAGE_SLOTS],
             *page = source->pages[slot / RTK_PAGE_SLOTS];
    for (size_t i = 0; i < RTK_PAGE_SLOTS; i++)
        table->bytes = table->bytes + bytes_of(page->copies[i]) - bytes_of(old->copies[i]);
    page->references++;
    table->pages[slot / RTK_PAGE_SLOTS] = page;
    release_page(blocks, old);
}

void rtk_table_clear(rtk_blocks *blocks, rtk_table *table) {
    for (size_t i = 0; i < table->page_count; i++)
        release_page(blocks, table->pages[i]);
    rtk_block_give(blocks, table->pages, directory_size(table->page_count));
    *table = (rtk_table){0};
}
