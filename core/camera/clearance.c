#include "camera/clearance.h"

#include "camera/damping.h"
#include "camera/group.h"
#include "camera/schedule.h"

#include <retake/physics.h>

static const rtk_field clearance_fields[] = {
    RTK_FLOAT(rtk_clearance, pull, ""),
    RTK_FLOAT(rtk_clearance, hold_left, ""),
};

const rtk_struct rtk_clearance_table = {RTK_STRUCT("clearance", rtk_clearance, clearance_fields)};

static void ignore(rtk_world *world, rtk_camera_context *context, rtk_id target) {
    const rtk_object *group = rtk_lookup(world, target, &rtk_group_kind);
    for (uint32_t i = 0; group && i < rtk_item_count(group, RTK_MEMBERS); i++)
        ignore(world, context, ((const rtk_group_member *)rtk_items(group, RTK_MEMBERS))[i].target);
    if (target && !group &&
        !rtk_array_push(&world->allocator, &context->ignored, (rtk_entity){target}))
        rtk_defer(world, rtk_out_of_memory(&world->error));
}

float rtk_clear_distance(const rtk_camera_step *step, rtk_vec3 from, rtk_vec3 to, float radius) {
    rtk_world *world = step->world;
    rtk_camera_context *context = rtk_camera_context_of(world);
    float distance = rtk_vec3_distance(from, to);
    /* A preview must not call a host's casts. */
    if (!context->in_pass || !isfinite(distance))
        return distance;
    context->ignored.count = 0;
    ignore(world, context, step->follow.id);
    if (step->look_at.id != step->follow.id)
        ignore(world, context, step->look_at.id);
    rtk_ray ray = {from, rtk_vec3_sub(to, from), distance, radius,
                   .filter = {context->ignored.items, context->ignored.count}};
    rtk_hit hit = {0};
    rtk_defer(world, rtk_raycast(world, &ray, &hit));
    return hit.found ? rtk_clampf(hit.distance, 0, distance) : distance;
}

rtk_vec3 rtk_keep_clear(const rtk_deocclude_def *def, rtk_clearance *memory, rtk_vec3 subject,
                        rtk_vec3 position, const rtk_camera_step *step) {
    float distance = rtk_vec3_distance(subject, position);
    float room = rtk_maxf(distance - def->min_distance, 0);
    float needed =
        rtk_minf(distance - rtk_clear_distance(step, subject, position, def->radius), room);
    if (needed >= memory->pull || step->snap || step->warped) {
        *memory = (rtk_clearance){needed, needed > 0 ? def->hold : 0};
    } else {
        double easing = rtk_max(step->dt - memory->hold_left, 0);
        memory->hold_left = (float)rtk_max(memory->hold_left - step->dt, 0);
        if (memory->hold_left == 0)
            memory->pull = needed + rtk_close_gap(rtk_decay_over(def->damping, easing),
                                                  memory->pull - needed, 0);
    }
    float pull = rtk_minf(memory->pull, room);
    return pull > 0 ? rtk_vec3_lerp(position, subject, pull / distance) : position;
}
