#include "rewind/old_origin.h"

#include "world/shift.h"

rtk_vec3 rtk_offset_to_present(const rtk_tracker *tracker, const rtk_table *table) {
    const rtk_root *now = tracker->world->root;
    const rtk_map_entry *slot = rtk_map_find(&tracker->slots, now->object.id);
    const rtk_copy *copy = slot ? rtk_table_get(table, slot->number) : NULL;
    if (!copy)
        return RTK_ZERO;
    const rtk_root *then = (const rtk_root *)rtk_copy_object(copy);
    return (rtk_vec3){(float)(then->origin[0] - now->origin[0]),
                      (float)(then->origin[1] - now->origin[1]),
                      (float)(then->origin[2] - now->origin[2])};
}

bool rtk_move_to_present_origin(const rtk_tracker *tracker, rtk_blocks *blocks, rtk_table *table) {
    rtk_world *world = tracker->world;
    rtk_vec3 by = rtk_offset_to_present(tracker, table);
    if (rtk_vec3_equal(by, RTK_ZERO))
        return true;
    for (size_t slot = 0; slot < rtk_slot_count(table); slot++) {
        if (!rtk_table_get(table, slot))
            continue;
        rtk_copy *copy = rtk_table_edit(blocks, table, slot);
        if (!copy) {
            rtk_table_clear(blocks, table);
            return false;
        }
        rtk_part parts[RTK_MAX_PARTS];
        rtk_copy_parts(copy, parts);
        const rtk_kind *kind = rtk_kind_of_id(world, rtk_copy_object(copy)->id);
        rtk_shift_parts(world, kind, parts, by);
        if (kind == &rtk_world_kind)
            memcpy((char *)copy->lanes + offsetof(rtk_root, origin), world->root->origin,
                   sizeof world->root->origin);
    }
    return true;
}
