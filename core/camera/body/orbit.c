/* Orbit: circles its target, and looks at it. */
#include "camera/look.h"

static const rtk_field ring_fields[] = {
    RTK_FLOAT(rtk_ring, height, "Above the pivot, in metres."),
    RTK_FLOAT(rtk_ring, radius, "In metres.", RTK_AT_LEAST(0)),
};

const rtk_struct rtk_ring_table = {RTK_STRUCT("ring", rtk_ring, ring_fields)};

static const rtk_field rings_fields[] = {
    RTK_NESTED(rtk_rings, top, &rtk_ring_table, "The highest that the camera goes."),
    RTK_NESTED(rtk_rings, middle, &rtk_ring_table, "One that it passes through."),
    RTK_NESTED(rtk_rings, bottom, &rtk_ring_table, "The lowest."),
};

static const rtk_struct rings_table = {RTK_STRUCT("rings", rtk_rings, rings_fields)};

static const rtk_field orbit_fields[] = {
    RTK_VEC3(rtk_orbit_def, offset, "The pivot, in the target's axes."),
    RTK_FLOAT(rtk_orbit_def, radius, "From the pivot, in metres.", .initial = {5}, RTK_AT_LEAST(0)),
    RTK_NESTED(rtk_orbit_def, rings, &rings_table,
               "In place of `radius`: three circles, which also limit the pitch."),
    RTK_LOOK_FIELDS(rtk_orbit_def),
    RTK_DAMPING(rtk_orbit_def, damping, "Seconds to close 99% of a gap: across, up and ahead."),
    RTK_FLOAT(rtk_orbit_def, angular_damping,
              "The same for yaw and pitch; -1 takes the largest of `damping`.", .initial = {-1},
              RTK_AT_LEAST(-1)),
};

typedef struct orbit_memory {
    rtk_look_memory look;
    rtk_damper pivot;
} orbit_memory;

static const rtk_field orbit_memory_fields[] = {
    RTK_NESTED(orbit_memory, look, &rtk_look_memory_table, ""),
    RTK_NESTED(orbit_memory, pivot, &rtk_damper_table, ""),
};

static rtk_status check_orbit(const void *instance, rtk_error *error) {
    return rtk_check_look(&((const rtk_orbit_def *)instance)->look, error);
}

/* The pitch at which the camera is on each ring, rising, and its distance there. */
typedef struct profile {
    double pitches[3];
    float distances[3];
    uint32_t count;
} profile;

static profile profile_of(const rtk_rings *rings) {
    const rtk_ring each[] = {rings->top, rings->middle, rings->bottom};
    profile found = {0};
    for (size_t i = 0; i < RTK_COUNT(each); i++) {
        float distance = rtk_vec3_length((rtk_vec3){each[i].height, each[i].radius, 0});
        if (distance == 0)
            continue;
        double pitch = -rtk_degrees(rtk_atan2(each[i].height, each[i].radius));
        uint32_t at = found.count++;
        for (; at > 0 && found.pitches[at - 1] > pitch; at--) {
            found.pitches[at] = found.pitches[at - 1];
            found.distances[at] = found.distances[at - 1];
        }
        found.pitches[at] = pitch;
        found.distances[at] = distance;
    }
    return found;
}

static float within_rings(const profile *rings, float pitch) {
    return rings->count
               ? (float)rtk_clamp(pitch, rings->pitches[0], rings->pitches[rings->count - 1])
               : pitch;
}

static void orbit_update(void *settings, void *memory, const rtk_camera_step *step,
                         rtk_camera *camera) {
    rtk_orbit_def *def = settings;
    orbit_memory *self = memory;
    if (!step->follow.id)
        return;
    rtk_vec3 goal = rtk_target_point(&step->follow, def->offset);
    rtk_follow_subject(step, camera, goal);
    camera->watches_subject |= step->look_at.id == step->follow.id;
    if (step->inherited) {
        rtk_vec3 inward = rtk_vec3_sub(goal, camera->position);
        rtk_look_along(&def->look, rtk_aim_level(inward, RTK_Z, step->up, camera->rotation), step);
    }

    profile rings = profile_of(&def->rings);
    rtk_vec2 range = def->look.pitch_range;
    def->look.pitch_range =
        (rtk_vec2){within_rings(&rings, range.x), within_rings(&rings, range.y)};
    float angular = def->angular_damping >= 0 ? def->angular_damping : rtk_largest(def->damping);
    rtk_vec2 view = rtk_look_update(&def->look, &self->look, true, angular, step);
    def->look.pitch_range = range;

    float distance = def->radius;
    rtk_keys_sample(
        &(rtk_keys){rings.count, 1, RTK_CUBIC, .times = rings.pitches, .values = rings.distances},
        view.y, &distance);
    camera->rotation = rtk_view_rotation(view.x, view.y, step->level);
    rtk_vec3 arm = rtk_quat_rotate(camera->rotation, (rtk_vec3){0, 0, distance});
    rtk_vec3 pivot =
        step->inherited
            ? rtk_damper_restart(&self->pivot, goal, rtk_vec3_sub(camera->position, arm))
            : rtk_damp_point(&self->pivot, goal, def->damping,
                             rtk_view_rotation(view.x, 0, step->level), step);
    camera->position = rtk_vec3_add(pivot, arm);
}

RTK_CHECKED_COMPONENT(rtk_body_orbit, RTK_BODY, orbit, check_orbit,
                      "Circles its target, and looks at it.", .run[RTK_UPDATE] = orbit_update);
