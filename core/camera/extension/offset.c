/* Offset: shifts the camera along its own axes. */
#include "camera/component.h"

static const rtk_field offset_fields[] = {
    RTK_VEC3(rtk_offset_def, offset, "In the camera's axes: +x is right, +y up and +z back."),
    RTK_BOOL(rtk_offset_def, before_aim, "Whether the aim then turns back to its target."),
};

RTK_NO_MEMORY_OF(offset);

static void shift(const rtk_offset_def *def, rtk_camera *camera) {
    camera->position =
        rtk_vec3_add(camera->position, rtk_quat_rotate(camera->rotation, def->offset));
}

static void offset_after_body(void *settings, void *memory, const rtk_camera_step *step,
                              rtk_camera *camera) {
    (void)memory;
    if (!((const rtk_offset_def *)settings)->before_aim)
        return;
    /* The aim's last rotation has the shift in it, so the axes are those of the line of sight. */
    rtk_camera sighted = *camera;
    if (camera->has_subject && !step->aimed)
        sighted.rotation = rtk_aim_level(rtk_vec3_sub(camera->subject, camera->position), RTK_Z,
                                         step->up, camera->rotation);
    shift(settings, &sighted);
    camera->position = sighted.position;
}

static void offset_after_aim(void *settings, void *memory, const rtk_camera_step *step,
                             rtk_camera *camera) {
    (void)memory, (void)step;
    if (!((const rtk_offset_def *)settings)->before_aim)
        shift(settings, camera);
}

RTK_COMPONENT(rtk_extension_offset, RTK_EXTENSION, offset, "Shifts the camera along its own axes.",
              .run[RTK_AFTER_BODY] = offset_after_body, .run[RTK_AFTER_AIM] = offset_after_aim);
