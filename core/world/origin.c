/* Shifting the origin, which keeps a large world within the precision of floats. */
#include "world/entity.h"
#include "world/events.h"
#include "world/shift.h"

void rtk_warn_of_range(rtk_world *world, const void *entity) {
    if (world->frame_clock->has_warned_of_range)
        return;
    ((rtk_frame_clock *)rtk_edit(world->frame_clock))->has_warned_of_range = true;
    rtk_warn(world,
             "%s is more than %d m from the origin, where small moves are lost to rounding; "
             "keep the action near the origin with world:shift_origin",
             rtk_label_of(entity).text, RTK_USABLE_RANGE);
}

/* A system that has called a script holds points of its own, which no field table describes. */
static bool may_be_inside_a_system(const rtk_world *world) {
    return world->in_stage || world->callback_depth > (world->in_frame ? 1U : 0U);
}

rtk_status rtk_world_shift_origin(rtk_world *world, rtk_vec3 offset) {
    const float furthest = 1e9F;
    if (!rtk_vec3_finite(offset))
        return rtk_refuse(world, RTK_INVALID, "world: shift_origin: offset: must be finite");
    if (rtk_vec3_length(offset) > furthest)
        return rtk_refuse(world, RTK_LIMIT,
                          "world: shift_origin: offset: is past the limit of %g m", furthest);
    if (may_be_inside_a_system(world))
        return rtk_refuse(world, RTK_BUSY,
                          "world: shift_origin: cannot be called from this callback; call it "
                          "between frames, or from a 'tick', 'late_tick' or 'frame' callback");
    if (rtk_vec3_equal(offset, RTK_ZERO))
        return RTK_OK;
    rtk_vec3 by = rtk_vec3_sub(RTK_ZERO, offset);
    rtk_shift_objects(world, by);
    rtk_shift_reparented(world, by);
    rtk_root *root = rtk_edit(world->root);
    root->origin[0] += offset.x;
    root->origin[1] += offset.y;
    root->origin[2] += offset.z;
    RTK_NOTIFY(world, origin_shifted, observer)
    rtk_announce(world,
                 &(rtk_event){"origin_shifted", root->object.id, 1, {rtk_vec3_value(offset)}});
    return rtk_settle(world);
}
