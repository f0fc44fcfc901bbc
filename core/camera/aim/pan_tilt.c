/* Pan-tilt: looks where input or a script points it. */
#include "camera/look.h"

static const rtk_field pan_tilt_fields[] = {
    RTK_LOOK_FIELDS(rtk_pan_tilt_def),
    RTK_FLOAT(rtk_pan_tilt_def, damping, "Seconds to make 99% of a turn.", RTK_AT_LEAST(0)),
};

typedef struct pan_tilt_memory {
    rtk_look_memory look;
} pan_tilt_memory;

static const rtk_field pan_tilt_memory_fields[] = {
    RTK_NESTED(pan_tilt_memory, look, &rtk_look_memory_table, ""),
};

static rtk_status check_pan_tilt(const void *instance, rtk_error *error) {
    return rtk_check_look(&((const rtk_pan_tilt_def *)instance)->look, error);
}

static void pan_tilt_update(void *settings, void *memory, const rtk_camera_step *step,
                            rtk_camera *camera) {
    rtk_pan_tilt_def *def = settings;
    pan_tilt_memory *self = memory;
    if (step->inherited)
        rtk_look_along(&def->look, camera->rotation, step);
    rtk_vec2 view = rtk_look_update(&def->look, &self->look, false, def->damping, step);
    camera->rotation = rtk_view_rotation(view.x, view.y, step->level);
}

RTK_CHECKED_COMPONENT(rtk_aim_pan_tilt, RTK_AIM, pan_tilt, check_pan_tilt,
                      "Looks where input or a script points it.",
                      .run[RTK_UPDATE] = pan_tilt_update, .aims_first = true);
