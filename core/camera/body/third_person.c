/* Third person: behind the target's shoulder, looking the way that it or a pan-tilt aim does. */
#include "camera/clearance.h"
#include "camera/damping.h"

static const rtk_field third_person_fields[] = {
    RTK_VEC3(rtk_third_person_def, shoulder, "From the target: to the right, up, and forward.",
             .initial = {0.5, 1.5, 0}),
    RTK_FLOAT(rtk_third_person_def, distance, "Behind the shoulder, in metres.", .initial = {3},
              RTK_AT_LEAST(0)),
    RTK_DAMPING(rtk_third_person_def, damping,
                "Seconds to close 99% of a gap: across, up and ahead."),
    RTK_BOOL(rtk_third_person_def, avoid_solids, "Whether solids pull it in.", .initial = {true}),
    RTK_FLOAT(rtk_third_person_def, radius, "The room that it keeps from them, in metres.",
              .initial = {0.2}, RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_third_person_def, ease_out, "Seconds to go 99% of the way back out.",
              .initial = {0.5}, RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_third_person_def, min_distance, "The nearest that solids bring it to the head.",
              RTK_AT_LEAST(0)),
    RTK_AVOIDANCE_FIELDS(rtk_third_person_def),
};

typedef struct third_person_memory {
    rtk_clearance clearance;
    rtk_damper anchor;
    uint32_t unused;
} third_person_memory;

static const rtk_field third_person_memory_fields[] = {
    RTK_NESTED(third_person_memory, anchor, &rtk_damper_table, ""),
    RTK_NESTED(third_person_memory, clearance, &rtk_clearance_table, ""),
    RTK_PADDING(third_person_memory, unused),
};

/* A plain pull comes before the aim, which then works from where the camera really is. Anything
 * more turns the camera too, so it has to wait until the aim has run. */
static bool only_pulls_in(const rtk_third_person_def *def) {
    const rtk_avoidance *how = &def->avoidance;
    return how->strategy == RTK_PULL_IN && how->ease_in == 0 && how->max_speed == 0 &&
           !how->keep_in_frame && def->min_distance == 0;
}

static void third_person_update(void *settings, void *memory, const rtk_camera_step *step,
                                rtk_camera *camera) {
    const rtk_third_person_def *def = settings;
    third_person_memory *self = memory;
    if (!step->follow.id)
        return;
    if (!step->aimed)
        camera->rotation = rtk_quat_about_face(rtk_without_roll(step->follow.rotation, step->up));
    rtk_quat level =
        rtk_view_rotation(rtk_view_angles(camera->rotation, step->level).x, 0, step->level);
    rtk_vec3 arm = rtk_vec3_add(rtk_from_view(level, def->shoulder),
                                rtk_quat_rotate(camera->rotation, (rtk_vec3){0, 0, def->distance}));
    rtk_vec3 goal = step->follow.position;
    rtk_vec3 anchor =
        step->inherited
            ? rtk_damper_restart(&self->anchor, goal, rtk_vec3_sub(camera->position, arm))
            : rtk_damp_point(&self->anchor, goal, def->damping, level, step);
    camera->position = rtk_vec3_add(anchor, arm);

    rtk_vec3 head = rtk_vec3_add_scaled(goal, step->up, def->shoulder.y);
    rtk_follow_subject(step, camera, head);
    rtk_deocclude_def keep;
    if (rtk_third_person_avoidance(def, &keep) && only_pulls_in(def))
        rtk_keep_in_sight(&keep, &self->clearance, camera, step);
}

static void third_person_constrain(void *settings, void *memory, const rtk_camera_step *step,
                                   rtk_camera *camera) {
    rtk_clearance *clearance = &((third_person_memory *)memory)->clearance;
    rtk_deocclude_def keep;
    if (!rtk_third_person_avoidance(settings, &keep) || !step->follow.id) {
        /* The vcam itself stays where the body would have it with no solids. */
        if (!step->follow.id && clearance->is_pursuing)
            camera->position = rtk_vec3_add(clearance->cleared, step->shake);
        else
            clearance->is_pursuing = false;
        camera->anchor = camera->subject;
        return;
    }
    if (!only_pulls_in(settings))
        rtk_keep_in_sight(&keep, clearance, camera, step);
    rtk_keep_out_of_solids(&keep, clearance, camera, step);
}

RTK_COMPONENT(rtk_body_third_person, RTK_BODY, third_person,
              "Stays behind the target's shoulder, and clear of solids.",
              .run[RTK_UPDATE] = third_person_update, .constrain = third_person_constrain);
