/* Dolly: keeps the camera on a spline. */
#include "camera/component.h"
#include "camera/damping.h"
#include "camera/spline.h"

static const rtk_field dolly_fields[] = {
    RTK_ASSET(rtk_dolly_def, spline, "spline", "The track, in the world.", .flags = RTK_REQUIRED),
    RTK_DOUBLE(rtk_dolly_def, progress, "How far along it is, from 0 to 1 of the length."),
    RTK_FLOAT(rtk_dolly_def, speed, "Metres a second along the track; negative goes back."),
    {"auto", "Whether it goes to the point nearest its follow target.", RTK_FIELD_BOOL,
     offsetof(rtk_dolly_def, automatic)},
    RTK_VEC3(rtk_dolly_def, offset, "From the track: to the right, up, and ahead."),
    RTK_FLOAT(rtk_dolly_def, damping, "Seconds to close 99% of a gap along the track.",
              RTK_AT_LEAST(0)),
    RTK_BOOL(rtk_dolly_def, face_ahead, "Whether it looks along the track."),
};

typedef struct dolly_memory {
    rtk_number_damper along;
} dolly_memory;

static const rtk_field dolly_memory_fields[] = {
    RTK_STATE_STRUCT(dolly_memory, along, &rtk_number_damper_table),
};

static void move_on(rtk_dolly_def *def, const rtk_spline *spline, const rtk_camera_step *step) {
    if (def->automatic) {
        if (step->follow.id)
            def->progress = rtk_spline_nearest(spline, step->follow.position);
    } else if (def->speed != 0) {
        double progress = def->progress + def->speed * step->dt / rtk_spline_length(spline);
        def->progress = spline->closed ? progress - floor(progress) : rtk_clamp(progress, 0, 1);
    }
}

static void dolly_update(void *settings, void *memory, const rtk_camera_step *step,
                         rtk_camera *camera) {
    rtk_dolly_def *def = settings;
    dolly_memory *self = memory;
    const rtk_spline *spline = rtk_camera_step_asset(step, def->spline_key);
    move_on(def, spline, step);
    double goal =
        spline->closed ? def->progress - floor(def->progress) : rtk_clamp(def->progress, 0, 1);
    if (spline->closed)
        rtk_damp_cyclic(&self->along, (float)goal, 1, def->damping, step);
    else
        rtk_damp_number(&self->along, (float)goal, def->damping, step);
    if (step->inherited) {
        double gap = goal - rtk_spline_nearest(spline, camera->position);
        self->along.lag = (float)(spline->closed ? remainder(gap, 1) : gap);
    }

    rtk_spline_point point = rtk_spline_at(spline, goal - self->along.lag);
    rtk_quat ahead = rtk_aim_level(point.tangent, RTK_Z, step->up, camera->rotation);
    camera->position = rtk_vec3_add(point.position, rtk_from_view(ahead, def->offset));
    if (def->face_ahead)
        camera->rotation = ahead;
}

RTK_COMPONENT(rtk_body_dolly, RTK_BODY, dolly, "Keeps the camera on a spline.",
              .run[RTK_UPDATE] = dolly_update);
