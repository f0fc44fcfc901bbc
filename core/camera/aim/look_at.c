/* Look at: keeps its target in the middle of the screen. */
#include "camera/component.h"

static const rtk_field look_at_fields[] = {
    RTK_VEC3(rtk_look_at_def, offset, "The point to look at, in the target's axes."),
};

RTK_NO_MEMORY_OF(look_at);

static void look_at_update(void *settings, void *memory, const rtk_camera_step *step,
                           rtk_camera *camera) {
    (void)memory;
    if (!step->look_at.id)
        return;
    rtk_vec3 point = rtk_target_point(&step->look_at, ((const rtk_look_at_def *)settings)->offset);
    rtk_watch_subject(camera, point);
    rtk_vec3 direction = rtk_vec3_sub(point, camera->position);
    if (rtk_vec3_length(direction) >= RTK_TOO_CLOSE)
        camera->rotation = rtk_aim_level(direction, RTK_Z, step->up, camera->rotation);
}

RTK_COMPONENT(rtk_aim_look_at, RTK_AIM, look_at, "Keeps its target in the middle of the screen.",
              .run[RTK_UPDATE] = look_at_update);
