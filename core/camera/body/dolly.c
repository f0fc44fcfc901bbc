/* Dolly: keeps the camera on a spline. */
#include "camera/component.h"
#include "camera/damping.h"
#include "camera/spline.h"
#include "world/events.h"
#include "world/shift.h"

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
    RTK_FLOAT(rtk_dolly_def, trail,
              "With `auto`: metres of track to stay behind the target; negative leads it."),
    RTK_FLOAT(rtk_dolly_def, switch_distance,
              "With `auto`: it leaves its stretch of track for one this many metres nearer.",
              .initial = {5}, RTK_AT_LEAST(0), .flags = RTK_ENDLESS),
};

typedef struct dolly_memory {
    rtk_id tracked;      /* This is the target that `nearest` is for, or 0. */
    rtk_asset_key track; /* This is the spline that it is on. */
    double nearest;      /* This is the progress that is level with it. */
    rtk_number_damper along;
    bool trail_was_checked;
    uint8_t unused[3];
    rtk_asset_shift moved;
} dolly_memory;

static const rtk_field dolly_memory_fields[] = {
    RTK_STATE_OBJECT(dolly_memory, tracked),
    RTK_STATE_ASSET(dolly_memory, track),
    RTK_STATE(dolly_memory, nearest),
    RTK_STATE_STRUCT(dolly_memory, along, &rtk_number_damper_table),
    RTK_STATE(dolly_memory, trail_was_checked),
    RTK_PADDING(dolly_memory, unused),
    RTK_STATE_STRUCT(dolly_memory, moved, &rtk_asset_shift_table),
};

static double on_track(const rtk_spline *spline, double progress) {
    return spline->closed ? progress - floor(progress) : rtk_clamp(progress, 0, 1);
}

static float distance_at(const rtk_spline *spline, double progress, rtk_vec3 point) {
    return rtk_vec3_distance(rtk_spline_at(spline, progress).position, point);
}

static double level_with_target(const rtk_dolly_def *def, const dolly_memory *self,
                                const rtk_spline *spline, const rtk_camera_step *step) {
    rtk_vec3 target =
        rtk_vec3_sub(step->follow.position, rtk_asset_offset(&self->moved, def->spline_key));
    bool is_new = self->tracked != step->follow.id || self->track != def->spline_key;
    if (step->snap || step->warped || is_new || def->switch_distance == 0)
        return rtk_spline_nearest(spline, target);
    double own = rtk_spline_nearest_from(spline, target, self->nearest);
    float worth_leaving_at = distance_at(spline, own, target) - def->switch_distance;
    if (worth_leaving_at <= 0)
        return own;
    double any = rtk_spline_nearest(spline, target);
    return distance_at(spline, any, target) < worth_leaving_at ? any : own;
}

/* It checks only once, because a game may switch `auto` off for a while and keep its `trail`.
 * A preview takes no time and runs on a copy, so it would warn again and again. */
static void check_trail(const rtk_dolly_def *def, dolly_memory *self, const rtk_camera_step *step) {
    if (def->trail == 0 || self->trail_was_checked || step->dt == 0)
        return;
    self->trail_was_checked = true;
    if (!def->automatic)
        rtk_warn(step->world, "%s has a trail, which does nothing without auto = true",
                 rtk_label_of(rtk_lookup_any(step->world, step->component)).text);
}

static void move_on(rtk_dolly_def *def, dolly_memory *self, const rtk_spline *spline,
                    const rtk_camera_step *step) {
    double length = rtk_spline_length(spline);
    rtk_id tracked = def->automatic ? step->follow.id : 0;
    if (tracked) {
        self->nearest = level_with_target(def, self, spline, step);
        def->progress =
            def->trail == 0 ? self->nearest : on_track(spline, self->nearest - def->trail / length);
    } else if (!def->automatic && def->speed != 0) {
        def->progress = on_track(spline, def->progress + def->speed * step->dt / length);
    }
    self->tracked = tracked;
    self->track = tracked ? def->spline_key : 0;
}

static void dolly_update(void *settings, void *memory, const rtk_camera_step *step,
                         rtk_camera *camera) {
    rtk_dolly_def *def = settings;
    dolly_memory *self = memory;
    const rtk_spline *spline = rtk_camera_step_asset(step, def->spline_key);
    rtk_vec3 moved = rtk_asset_offset(&self->moved, def->spline_key);
    check_trail(def, self, step);
    move_on(def, self, spline, step);
    double goal = on_track(spline, def->progress);
    if (spline->closed)
        rtk_damp_cyclic(&self->along, (float)goal, 1, def->damping, step);
    else
        rtk_damp_number(&self->along, (float)goal, def->damping, step);
    if (step->inherited) {
        double gap = goal - rtk_spline_nearest(spline, rtk_vec3_sub(camera->position, moved));
        self->along.lag = (float)(spline->closed ? remainder(gap, 1) : gap);
    }

    rtk_spline_point point = rtk_spline_at(spline, goal - self->along.lag);
    rtk_quat ahead = rtk_aim_level(point.tangent, RTK_Z, step->up, camera->rotation);
    rtk_quat banked = rtk_add_dutch(ahead, point.roll);
    camera->position =
        rtk_vec3_add(rtk_vec3_add(point.position, moved), rtk_from_view(banked, def->offset));
    camera->lens.dutch += point.roll;
    if (def->face_ahead)
        camera->rotation = ahead;
}

static void shift_track(rtk_world *world, void *settings, rtk_vec3 by) {
    (void)world;
    rtk_dolly_def *def = settings;
    dolly_memory *self = RTK_MEMORY_AFTER(def);
    rtk_shift_asset(&self->moved, def->spline_key, by);
}

RTK_COMPONENT_WITH(rtk_body_dolly, RTK_BODY, dolly, NULL, shift_track,
                   "Keeps the camera on a spline.", .run[RTK_UPDATE] = dolly_update);
