#include "camera/extension/steering.h"

#include "camera/look.h"
#include "camera/target.h"
#include "world/entity.h"
#include "world/events.h"
#include "world/world.h"

static rtk_vec3 place_of(const rtk_world *world, const rtk_object *target) {
    if (rtk_kind_of(target) == &rtk_entity_kind)
        return rtk_entity_placed(world, (const rtk_entity_state *)target).position;
    return rtk_sample_target(world, target).target.position;
}

bool rtk_yaw_between(const rtk_camera_step *step, rtk_id from, rtk_id to, float *yaw) {
    const rtk_object *a = rtk_lookup_any(step->world, from), *b = rtk_lookup_any(step->world, to);
    if (!a || !b)
        return false;
    rtk_vec3 line = rtk_vec3_sub(place_of(step->world, b), place_of(step->world, a));
    line = rtk_quat_rotate(rtk_quat_inverse(step->level), line);
    *yaw = (float)rtk_degrees(rtk_atan2(line.x, line.z));
    return fabsf(line.x) + fabsf(line.z) > RTK_TOO_CLOSE && isfinite(*yaw);
}

void rtk_steer(const rtk_camera_step *step, float yaw, float period, float turn_rate,
               bool *has_warned) {
    const rtk_live_component *live =
        rtk_first_owned(step->world, step->vcam.id, rtk_body_orbit.internal);
    if (!live)
        live = rtk_first_owned(step->world, step->vcam.id, rtk_aim_pan_tilt.internal);
    if (!live) {
        if (!*has_warned)
            rtk_warn(step->world, "%s needs an orbit body or a pan_tilt aim to turn",
                     rtk_label_of(rtk_lookup_any(step->world, step->component)).text);
        *has_warned = true;
        return;
    }
    /* The settings of both begin with their rtk_look. */
    const rtk_look *look = (const rtk_look *)(live + 1);
    if (look->turns_with_target)
        yaw -= rtk_target_heading(step);
    /* The line turns only on ticks, so a frame may have a whole tick's turn to make. */
    double longest = rtk_max(step->dt, 1.0 / step->world->root->def.tick_rate);
    float turn = remainderf(yaw - look->yaw, period), most = turn_rate * (float)step->dt;
    if (turn_rate > 0 && !step->snap && !step->warped && fabsf(turn) > turn_rate * longest)
        yaw = remainderf(look->yaw + copysignf(most, turn), 360);
    else if (period < 360)
        yaw += period * roundf((look->yaw - yaw) / period);
    rtk_write(live, &look->yaw, &yaw, sizeof yaw);
}
