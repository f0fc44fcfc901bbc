/* The heading that steers camera-relative movement. It reaches ticks as input, so that a recording
 * moves the hero the same way whatever has since been done to the cameras. */
#include "camera/pipeline.h"
#include "world/property.h"

#include <stdio.h>

typedef struct action_name {
    char text[RTK_LONGEST_ACTION_NAME + 1];
} action_name;

/* By the brain's name, and its place among any of the same name. */
static action_name action_of(const rtk_world *world, const rtk_brain_object *brain) {
    int place = 1;
    RTK_EACH (rtk_object, other, world, &rtk_brain_kind)
        place += other->id < brain->object.id && other->name == brain->object.name;
    const char *name = rtk_text(world, brain->object.name);
    action_name action;
    if (name && strlen(name) <= 40)
        snprintf(action.text, sizeof action.text, "heading %d of %s", place, name);
    else
        snprintf(action.text, sizeof action.text, "heading %d of %llx", place,
                 (unsigned long long)brain->object.name);
    return action;
}

/* Before its first frame, it goes by the vcam that it is about to show. */
static float heading_of(rtk_world *world, const rtk_brain_object *brain) {
    const rtk_vcam_object *first = brain->has_shown ? NULL : rtk_brain_active(world, brain);
    const rtk_vcam_object *child =
        first ? rtk_first_owned(world, first->object.id, &rtk_plain_vcam_kind.kind) : NULL;
    rtk_camera camera =
        first ? rtk_preview_vcam(world, brain, child ? child : first) : brain->output;
    rtk_quat level = rtk_add_dutch(camera.rotation, -camera.lens.dutch);
    float heading = rtk_view_angles(level, brain->level).x;
    return isfinite(heading) ? heading : 0;
}

/* The action is never down. Its axis has the heading in x, and in y that there is one. */
void rtk_latch_headings(rtk_world *world) {
    RTK_EACH (rtk_brain_object, brain, world, &rtk_brain_kind) {
        rtk_live_action *action = NULL;
        rtk_defer(world, rtk_input_action(world, action_of(world, brain).text, &action));
        if (action)
            action->axis = (rtk_vec3){heading_of(world, brain), 1, 0};
    }
}

rtk_status rtk_brain_relative(rtk_world *world, rtk_brain brain, rtk_vec3 axis, rtk_vec3 *out) {
    const rtk_brain_object *self = rtk_require(world, brain.id, &rtk_brain_kind);
    if (!self)
        return world->error.status;
    rtk_value checked = rtk_vec3_value(axis);
    RTK_TRY(rtk_check_argument(world, self, "axis", &checked));
    rtk_vec3 latched =
        world->in_tick ? rtk_input_read(world, action_of(world, self).text).axis : RTK_ZERO;
    float heading = latched.y != 0 ? latched.x : heading_of(world, self);
    *out = rtk_from_view(rtk_view_rotation(heading, 0, self->level), axis);
    return RTK_OK;
}
