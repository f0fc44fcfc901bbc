/* Follow: holds the camera at an offset from its target. */
#include "camera/component.h"
#include "camera/damping.h"

static const char *const binding_names[] = {"world",     "yaw",  "no_roll", "full",
                                            "on_assign", "lazy", NULL};

static const rtk_field follow_fields[] = {
    RTK_VEC3(rtk_follow_def, offset, "From the target, in the binding's axes, in metres.",
             .initial = {0, 2, -5}),
    RTK_ENUM(rtk_follow_def, binding, binding_names,
             "Which of the target's turns the offset follows."),
    RTK_DAMPING(rtk_follow_def, damping, "Seconds to close 99% of a gap, per axis."),
    RTK_FLOAT(rtk_follow_def, angular_damping,
              "The same for the target's turns; -1 takes the largest of `damping`.",
              .initial = {-1}, RTK_AT_LEAST(-1)),
};

typedef struct follow_memory {
    rtk_id assigned; /* The target whose axes `on_assign` took. */
    rtk_quat assigned_axes;
    rtk_damper anchor;
    rtk_turn_damper axes;
    uint32_t unused;
} follow_memory;

static const rtk_field follow_memory_fields[] = {
    RTK_STATE_OBJECT(follow_memory, assigned),
    RTK_STATE(follow_memory, assigned_axes),
    RTK_STATE_STRUCT(follow_memory, anchor, &rtk_damper_table),
    RTK_STATE_STRUCT(follow_memory, axes, &rtk_turn_damper_table),
    RTK_PADDING(follow_memory, unused),
};

static rtk_quat bound_axes(const rtk_follow_def *def, follow_memory *self,
                           const rtk_camera_step *step) {
    const rtk_target *target = &step->follow;
    switch (def->binding) {
    case RTK_BIND_WORLD:
        return RTK_IDENTITY;
    case RTK_BIND_FULL:
        return target->rotation;
    case RTK_BIND_NO_ROLL:
        return rtk_without_roll(target->rotation, step->up);
    case RTK_BIND_ON_ASSIGN:
        if (self->assigned != target->id)
            self->assigned_axes = target->rotation;
        self->assigned = target->id;
        return self->assigned_axes;
    default:
        return rtk_heading_axes(target->rotation, step->up);
    }
}

/* As if on a lead: it keeps its distance and height, on whichever side it already is. */
static rtk_vec3 trail(const rtk_follow_def *def, rtk_vec3 anchor, rtk_vec3 behind, rtk_vec3 from,
                      rtk_vec3 up) {
    rtk_vec3 side = rtk_vec3_unit_or(rtk_vec3_flatten(rtk_vec3_sub(from, anchor), up), behind);
    float reach = rtk_vec3_length((rtk_vec3){def->offset.x, 0, def->offset.z});
    rtk_vec3 to = rtk_vec3_add_scaled(rtk_vec3_add_scaled(anchor, side, reach), up, def->offset.y);
    return rtk_is_rounding(to, from) ? from : to;
}

/* Damps the anchor, not the camera, so that changing the offset takes effect at once. */
static void follow_update(void *settings, void *memory, const rtk_camera_step *step,
                          rtk_camera *camera) {
    const rtk_follow_def *def = settings;
    follow_memory *self = memory;
    if (!step->follow.id)
        return;
    float angular = def->angular_damping >= 0 ? def->angular_damping : rtk_largest(def->damping);
    rtk_quat axes = rtk_damp_rotation(&self->axes, bound_axes(def, self, step), angular, step);
    rtk_vec3 offset = rtk_quat_rotate(axes, def->offset);
    bool trails = def->binding == RTK_BIND_LAZY && (!step->snap || step->inherited);
    rtk_vec3 goal = step->follow.position;
    rtk_vec3 behind = rtk_quat_rotate(axes, (rtk_vec3){0, 0, -1});

    if (step->inherited) {
        if (trails)
            offset = rtk_vec3_sub(trail(def, goal, behind, camera->position, step->up), goal);
        rtk_damper_restart(&self->anchor, goal, rtk_vec3_sub(camera->position, offset));
        return;
    }
    rtk_vec3 anchor = rtk_damp_point(&self->anchor, goal, def->damping, axes, step);
    camera->position = trails ? trail(def, anchor, behind, camera->position, step->up)
                              : rtk_vec3_add(anchor, offset);
}

RTK_COMPONENT(rtk_body_follow, RTK_BODY, follow, "Holds the camera at an offset from its target.",
              .run[RTK_UPDATE] = follow_update);
