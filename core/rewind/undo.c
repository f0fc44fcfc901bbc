/* A step is made of varints. It has a slot and an operation, then the parts' sizes for a
 * replacement, then a distance and an exclusive or for each lane that differs, and then a zero. */
#include "rewind/undo.h"

enum { PATCH, REPLACE, REMOVE, OPERATION_BITS = 2 };

enum { MOST_BYTES_A_LANE = 10, MOST_OTHER_BYTES = RTK_LONGEST_VARINT * (RTK_MAX_PARTS + 3) };

static bool have_same_shape(const rtk_copy *a, const rtk_copy *b) {
    return a && a->part_count == b->part_count &&
           memcmp(rtk_copy_sizes(a), rtk_copy_sizes(b), a->part_count * sizeof(uint32_t)) == 0;
}

/* Either copy may be NULL. Equal copies need no step. */
static uint8_t *put_step(uint8_t *out, uint64_t slot, const rtk_copy *from, const rtk_copy *to) {
    if (!to)
        return rtk_put_varint(out, slot << OPERATION_BITS | REMOVE);
    bool is_patch = have_same_shape(from, to);
    if (is_patch && memcmp(from->lanes, to->lanes, to->lane_count * sizeof(uint32_t)) == 0)
        return out;
    out = rtk_put_varint(out, slot << OPERATION_BITS | (is_patch ? PATCH : REPLACE));
    if (!is_patch) {
        out = rtk_put_varint(out, to->part_count);
        for (uint32_t i = 0; i < to->part_count; i++)
            out = rtk_put_varint(out, rtk_copy_sizes(to)[i]);
    }
    for (size_t lane = 0, passed = 0; lane < to->lane_count; lane++) {
        uint32_t flipped = to->lanes[lane] ^ (is_patch ? from->lanes[lane] : 0);
        if (flipped) {
            out = rtk_put_varint(rtk_put_varint(out, lane + 1 - passed), flipped);
            passed = lane + 1;
        }
    }
    return rtk_put_varint(out, 0);
}

bool rtk_undo_encode(const rtk_allocator *allocator, const rtk_table *later,
                     const rtk_table *earlier, size_t first, size_t end, rtk_buffer *steps) {
    for (size_t slot = first; (slot = rtk_table_next_difference(later, earlier, slot)) < end;
         slot++) {
        const rtk_copy *to = rtk_table_get(earlier, slot);
        size_t room = MOST_OTHER_BYTES + (to ? to->lane_count : 0) * MOST_BYTES_A_LANE;
        if (!rtk_array_reserve(allocator, steps, steps->count + room))
            return false;
        uint8_t *out = put_step(steps->items + steps->count, slot, rtk_table_get(later, slot), to);
        steps->count = (size_t)(out - steps->items);
    }
    return true;
}

static bool append_steps(const rtk_allocator *allocator, const rtk_undo *undo, rtk_buffer *steps) {
    if (!rtk_array_reserve(allocator, steps, steps->count + undo->size))
        return false;
    rtk_stream_place start = rtk_stream_start(&undo->steps);
    rtk_stream_read(&start, steps->items + steps->count, undo->size);
    steps->count += undo->size;
    return true;
}

bool rtk_undo_prepend(rtk_blocks *blocks, rtk_undo *undo, rtk_buffer *steps) {
    if (!steps->count)
        return true;
    if (!append_steps(blocks->allocator, undo, steps))
        return false;
    rtk_undo_clear(blocks, undo);
    undo->size = steps->count;
    return rtk_stream_write(blocks, &undo->steps, steps->items, steps->count);
}

static rtk_copy *read_blank(rtk_blocks *blocks, rtk_table *table, size_t slot, const uint8_t **in) {
    uint32_t sizes[RTK_MAX_PARTS], part_count = (uint32_t)rtk_get_varint(in);
    for (uint32_t i = 0; i < part_count; i++)
        sizes[i] = (uint32_t)rtk_get_varint(in);
    return rtk_table_reshape(blocks, table, slot, sizes, part_count);
}

bool rtk_undo_apply(rtk_blocks *blocks, const rtk_undo *undo, rtk_buffer *scratch,
                    rtk_table *table) {
    if (!undo->size)
        return true;
    scratch->count = 0;
    if (!append_steps(blocks->allocator, undo, scratch))
        return false;
    for (const uint8_t *in = scratch->items, *end = in + scratch->count; in < end;) {
        uint64_t header = rtk_get_varint(&in);
        size_t slot = (size_t)(header >> OPERATION_BITS);
        unsigned operation = header % (1 << OPERATION_BITS);
        if (operation != PATCH && !rtk_table_remove(blocks, table, slot))
            return false;
        if (operation == REMOVE)
            continue;
        rtk_copy *copy = operation == PATCH ? rtk_table_edit(blocks, table, slot)
                                            : read_blank(blocks, table, slot, &in);
        if (!copy)
            return false;
        for (size_t passed = 0, distance; (distance = (size_t)rtk_get_varint(&in));) {
            passed += distance;
            copy->lanes[passed - 1] ^= (uint32_t)rtk_get_varint(&in);
        }
    }
    return true;
}

void rtk_undo_clear(rtk_blocks *blocks, rtk_undo *undo) {
    rtk_stream_clear(blocks, &undo->steps);
    undo->size = 0;
}
