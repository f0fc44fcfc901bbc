/* Lock: puts the camera on its target. */
#include "camera/component.h"
#include "camera/damping.h"

static const rtk_field lock_fields[] = {
    RTK_VEC3(rtk_lock_def, offset, "The point to stay on, in the target's axes."),
    RTK_DAMPING(rtk_lock_def, damping, "Seconds to close 99% of a gap, per axis of the world."),
};

typedef struct lock_memory {
    rtk_damper point;
} lock_memory;

static const rtk_field lock_memory_fields[] = {
    RTK_NESTED(lock_memory, point, &rtk_damper_table, ""),
};

static void lock_update(void *settings, void *memory, const rtk_camera_step *step,
                        rtk_camera *camera) {
    const rtk_lock_def *def = settings;
    lock_memory *self = memory;
    if (!step->follow.id)
        return;
    rtk_vec3 goal = rtk_target_point(&step->follow, def->offset);
    camera->position = step->inherited
                           ? rtk_damper_restart(&self->point, goal, camera->position)
                           : rtk_damp_point(&self->point, goal, def->damping, RTK_IDENTITY, step);
}

RTK_COMPONENT(rtk_body_lock, RTK_BODY, lock, "Puts the camera on its target.",
              .run[RTK_UPDATE] = lock_update);
