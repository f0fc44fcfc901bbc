/* Lock-on: keeps the camera behind the target that it follows, on the line to the one it
 * watches. */
#include "camera/extension/steering.h"

static const rtk_field lock_on_fields[] = {
    RTK_FLOAT(rtk_lock_on_def, angle,
              "Degrees that it stands off the line, so that the one does not hide the other.",
              .initial = {12}, RTK_RANGE(-180, 180)),
    RTK_FLOAT(rtk_lock_on_def, turn_rate,
              "The most that it turns in a second, in degrees. 0 is no limit.", .initial = {115},
              RTK_AT_LEAST(0)),
};

typedef struct lock_on_memory {
    bool has_warned;
} lock_on_memory;

static const rtk_field lock_on_memory_fields[] = {RTK_STATE(lock_on_memory, has_warned)};

static void lock_on_before(void *settings, void *memory, const rtk_camera_step *step,
                           rtk_camera *camera) {
    (void)camera;
    lock_on_memory *self = memory;
    const rtk_lock_on_def *def = settings;
    float yaw;
    if (rtk_yaw_between(step, step->follow.id, step->look_at.id, &yaw))
        rtk_steer(step, yaw + def->angle, 360, def->turn_rate, &self->has_warned);
}

RTK_COMPONENT(rtk_extension_lock_on, RTK_EXTENSION, lock_on,
              "Turns an orbit or a pan-tilt along the line from `follow` to `look_at`.",
              .run[RTK_BEFORE] = lock_on_before);
