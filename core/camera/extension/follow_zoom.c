/* Follow zoom: keeps the subject the same size on screen, however far away it is. */
#include "camera/component.h"
#include "camera/damping.h"

static const rtk_field follow_zoom_fields[] = {
    RTK_FLOAT(rtk_follow_zoom_def, width, "Of the picture at the subject, in metres.",
              .initial = {4}, .flags = RTK_POSITIVE),
    RTK_FLOAT(rtk_follow_zoom_def, damping, "Seconds to close 99% of a gap.", RTK_AT_LEAST(0)),
    RTK_VEC2(rtk_follow_zoom_def, fov_range, "The least and greatest, in degrees.",
             .initial = {1, 120}, RTK_RANGE(0.01, 179)),
};

typedef struct follow_zoom_memory {
    rtk_number_damper fov;
} follow_zoom_memory;

static const rtk_field follow_zoom_memory_fields[] = {
    RTK_STATE_STRUCT(follow_zoom_memory, fov, &rtk_number_damper_table),
};

static rtk_status check_follow_zoom(const void *instance, rtk_error *error) {
    return rtk_check_range("fov_range", ((const rtk_follow_zoom_def *)instance)->fov_range, error);
}

/* It runs ahead of the aim, whose zones depend on the lens. */
static void follow_zoom_after_body(void *settings, void *memory, const rtk_camera_step *step,
                                   rtk_camera *camera) {
    const rtk_follow_zoom_def *def = settings;
    follow_zoom_memory *self = memory;
    if (camera->has_subject) {
        float distance = rtk_vec3_distance(camera->position, camera->subject);
        float fov = rtk_fov_for(def->width / step->aspect, distance);
        rtk_damp_number(&self->fov, rtk_clampf(fov, def->fov_range.x, def->fov_range.y),
                        def->damping, step);
    }
    if (self->fov.goal > 0)
        camera->lens.fov =
            rtk_clampf(self->fov.goal - self->fov.lag, def->fov_range.x, def->fov_range.y);
}

RTK_CHECKED_COMPONENT(rtk_extension_follow_zoom, RTK_EXTENSION, follow_zoom, check_follow_zoom,
                      "Keeps the subject the same size on screen, however far away it is.",
                      .run[RTK_AFTER_BODY] = follow_zoom_after_body);
