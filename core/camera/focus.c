#include "camera/focus.h"

#include "camera/damping.h"
#include "camera/target.h"

/* Damping acts only on a change of target, so a subject that moves is never out of focus. */
static void pull_focus(const rtk_vcam_object *vcam, const rtk_object *object,
                       const rtk_camera_step *step, rtk_camera *camera) {
    rtk_target target = rtk_sample_target(step->world, object).target;
    rtk_vec3 goal = rtk_target_point(&target, vcam->def.focus_offset);
    rtk_vec3 lag = vcam->focus_lag;
    if (step->snap) {
        lag = RTK_ZERO;
    } else if (vcam->focused != target.id) {
        const rtk_camera *last = &vcam->state;
        rtk_vec3 ahead = rtk_from_view(last->rotation, (rtk_vec3){0, 0, last->lens.focus_distance});
        lag =
            rtk_vec3_sub(goal, last->has_focus ? last->focus : rtk_vec3_add(last->position, ahead));
    }
    rtk_decay decay = rtk_decay_over(vcam->def.focus_damping, step->dt);
    lag = (rtk_vec3){rtk_close_gap(decay, lag.x, 0), rtk_close_gap(decay, lag.y, 0),
                     rtk_close_gap(decay, lag.z, 0)};
    rtk_write(vcam, &vcam->focus_lag, &lag, sizeof lag);
    camera->focus = rtk_vec3_sub(goal, lag);
    camera->has_focus = true;
}

void rtk_finish_lens(const rtk_vcam_object *vcam, const rtk_camera_step *step, rtk_camera *camera) {
    rtk_lens_resolve(&camera->lens);
    rtk_id id = vcam->def.focus_target;
    const rtk_object *target = id ? rtk_lookup_any(step->world, id) : NULL;
    if (target) {
        pull_focus(vcam, target, step, camera);
    } else if (id && id == vcam->focused && !camera->has_focus) {
        /* The focus stays where it was when its target is destroyed, as the camera does. */
        camera->lens.focus_distance = vcam->state.lens.focus_distance;
    }
    if (id != vcam->focused)
        rtk_write(vcam, &vcam->focused, &id, sizeof id);
    rtk_refocus(camera);
}
