#include "camera/clearance.h"

#include "camera/schedule.h"

const char *const rtk_strategy_names[] = {"pull_in", "slide", "keep_height", NULL};
const char *const rtk_sight_target_names[] = {"auto", "follow", "look_at", NULL};

#define IGNORED(word, index)                                                                       \
    {                                                                                              \
        (word), "An entity, with its children, or a group.", RTK_FIELD_OBJECT,                     \
            offsetof(rtk_ignored, targets[index]), .refers_to = "entity|group"                     \
    }

static const rtk_field ignored_fields[RTK_MAX_IGNORED] = {
    IGNORED("first", 0), IGNORED("second", 1), IGNORED("third", 2),   IGNORED("fourth", 3),
    IGNORED("fifth", 4), IGNORED("sixth", 5),  IGNORED("seventh", 6), IGNORED("eighth", 7),
};

const rtk_struct rtk_ignored_table = {RTK_STRUCT("ignored", rtk_ignored, ignored_fields)};

static const rtk_field clearance_fields[] = {
    RTK_STATE_STRUCT(rtk_clearance, sight, &rtk_sightline_table),
    RTK_STATE_STRUCT(rtk_clearance, pursuit, &rtk_pursuit_table),
    RTK_STATE_STRUCT(rtk_clearance, reframing, &rtk_reframing_table),
    RTK_STATE_POINT(rtk_clearance, wanted),
    RTK_STATE_POINT(rtk_clearance, cleared),
    RTK_STATE(rtk_clearance, is_pursuing),
};

const rtk_struct rtk_clearance_table = {RTK_STRUCT("clearance", rtk_clearance, clearance_fields)};

/* ---- Settings ---- */

bool rtk_third_person_avoidance(const rtk_third_person_def *body, rtk_deocclude_def *out) {
    *out = (rtk_deocclude_def){body->radius, body->min_distance, body->ease_out,
                               .avoidance = body->avoidance};
    if (out->avoidance.target == RTK_SIGHT_AUTO)
        out->avoidance.target = RTK_SIGHT_FOLLOW;
    return body->avoid_solids;
}

bool rtk_vcam_avoidance(const rtk_world *world, rtk_id vcam, rtk_deocclude_def *out) {
    const rtk_live_component *live = rtk_first_owned(world, vcam, rtk_extension_deocclude.internal);
    if (live) {
        *out = *(const rtk_deocclude_def *)(live + 1);
        return true;
    }
    live = rtk_first_owned(world, vcam, rtk_body_third_person.internal);
    return live && rtk_third_person_avoidance((const rtk_third_person_def *)(live + 1), out);
}

rtk_probe rtk_probe_for(const rtk_deocclude_def *def, const rtk_camera *camera,
                        const rtk_camera_step *step) {
    float radius = rtk_maxf(def->radius, rtk_near_radius(camera, step->aspect));
    rtk_probe probe = rtk_probe_open(step->world, radius, def->avoidance.layers_key);
    rtk_probe_ignore(&probe, step->follow.id);
    rtk_probe_ignore(&probe, step->look_at.id);
    for (int i = 0; i < RTK_MAX_IGNORED; i++)
        rtk_probe_ignore(&probe, def->avoidance.ignore.targets[i]);
    return probe;
}

/* ---- The target ---- */

/* Left to itself, the camera keeps its subject in sight, unless that would take it past the target
 * that it follows and shows. */
static bool follow_matters(const rtk_avoidance *def, const rtk_probe *probe,
                           const rtk_camera *camera, const rtk_camera_step *step) {
    if (!step->follow.id || def->target != RTK_SIGHT_AUTO)
        return step->follow.id && def->target == RTK_SIGHT_FOLLOW;
    if (step->follow.id == step->look_at.id)
        return false;
    rtk_vec3 screen = rtk_camera_project(camera, step->aspect, camera->anchor);
    if (screen.z <= 0 || fabsf(screen.x) > 0.5F || fabsf(screen.y) > 0.5F)
        return false;
    rtk_vec3 pulled = rtk_probe_advance(probe, camera->subject, camera->position);
    return rtk_in_view(camera, pulled).z > screen.z;
}

/* An offset may have put the anchor in a wall or a ceiling. The target itself is outside them, so
 * the probe sets out from there. It starts half way up, to be clear of the floor. */
static rtk_vec3 reachable_pivot(const rtk_probe *probe, rtk_vec3 origin, rtk_vec3 anchor,
                                rtk_vec3 up) {
    rtk_vec3 aside = rtk_vec3_flatten(rtk_vec3_sub(anchor, origin), up);
    rtk_vec3 above = rtk_vec3_sub(anchor, aside);
    rtk_vec3 reached = rtk_probe_advance(probe, rtk_vec3_lerp(origin, above, 0.5F), above);
    return rtk_probe_slide(probe, reached, rtk_vec3_add(anchor, rtk_vec3_sub(reached, above)));
}

/* ---- The two jobs ---- */

/* A camera that the player whips round, or that follows a racing car, must not fall behind. */
static bool must_leap(const rtk_chase *chase) {
    return chase->dt > 0 && rtk_vec3_length(chase->free_move) > 2 * chase->max_speed * chase->dt;
}

static rtk_vec3 travel(rtk_clearance *memory, const rtk_probe *probe, rtk_chase chase,
                       const rtk_camera_step *step) {
    bool goes_on = memory->is_pursuing && chase.max_speed > 0 && !step->snap && !step->warped &&
                   !must_leap(&chase);
    memory->is_pursuing = chase.max_speed > 0;
    if (goes_on && rtk_pursue(&memory->pursuit, probe, &chase))
        return memory->pursuit.position;
    /* A camera that has given up its pursuit cuts, and the brains that show it need to know. */
    const rtk_vcam_object *vcam = goes_on ? rtk_lookup_vcam(step->world, step->vcam.id) : NULL;
    if (vcam)
        rtk_cache_of(vcam)->jumped = rtk_camera_context_of(step->world)->passes;
    if (!rtk_probe_push_out(probe, &chase.goal))
        chase.goal = rtk_probe_advance(probe, chase.target, chase.goal);
    if (memory->is_pursuing)
        rtk_pursuit_restart(&memory->pursuit, &chase);
    return chase.goal;
}

void rtk_keep_in_sight(const rtk_deocclude_def *def, rtk_clearance *memory, rtk_camera *camera,
                       const rtk_camera_step *step) {
    const rtk_avoidance *avoidance = &def->avoidance;
    bool is_gradual = avoidance->ease_in > 0 || avoidance->max_speed > 0;
    rtk_vec3 shaken = camera->position, steady = rtk_vec3_sub(shaken, step->shake);
    memory->cleared = steady;
    if (!camera->has_subject && memory->sight.pull.value <= 0) {
        memory->is_pursuing = false;
        return;
    }
    rtk_probe probe = rtk_probe_for(def, camera, step);
    bool follows = follow_matters(avoidance, &probe, camera, step);
    if (!follows)
        camera->anchor = camera->subject;
    bool has_one_target = step->follow.id == step->look_at.id;

    /* A camera that plans ahead must not take its own shake for motion. */
    rtk_vec3 unmoved = is_gradual ? steady : shaken, wanted = unmoved, pivot = camera->anchor;
    if (step->follow.id && (follows || has_one_target)) {
        pivot = reachable_pivot(&probe, step->follow.position, camera->anchor, step->up);
        rtk_vec3 line = rtk_vec3_unit_or(rtk_vec3_sub(wanted, camera->anchor), RTK_ZERO);
        wanted = rtk_vec3_add(wanted, rtk_vec3_flatten(rtk_vec3_sub(pivot, camera->anchor), line));
    }
    rtk_vec3 goal = rtk_find_sight(&memory->sight, def, probe, pivot, wanted, step);
    rtk_chase chase = {goal,
                       pivot,
                       rtk_vec3_sub(unmoved, memory->wanted),
                       avoidance->max_speed,
                       (float)step->dt,
                       rtk_vec3_equal(goal, unmoved),
                       step->up,
                       rtk_vec3_distance(pivot, wanted)};
    memory->wanted = unmoved;
    memory->cleared = travel(memory, &probe, chase, step);

    /* Along the line of sight, the subject keeps its place on screen without a turn. */
    bool left_line = is_gradual || avoidance->strategy != RTK_PULL_IN || memory->sight.choice;
    camera->position = wanted;
    if (left_line && camera->lens.projection == RTK_PERSPECTIVE)
        rtk_move_facing(camera, memory->cleared, has_one_target ? pivot : camera->subject, step);
    camera->position = memory->cleared;
    if (avoidance->keep_in_frame)
        rtk_keep_in_frame(&memory->reframing, camera, step);
    else
        rtk_release_frame(&memory->reframing, camera, step);
    if (rtk_vec3_equal(memory->cleared, unmoved))
        camera->position = shaken;
    else if (is_gradual)
        camera->position = rtk_vec3_add(memory->cleared, step->shake);
}

void rtk_keep_out_of_solids(const rtk_deocclude_def *def, const rtk_clearance *memory,
                            rtk_camera *camera, const rtk_camera_step *step) {
    if (rtk_vec3_equal(camera->position, memory->cleared))
        return;
    rtk_probe probe = rtk_probe_for(def, camera, step);
    camera->position = rtk_probe_slide(&probe, memory->cleared, camera->position);
}
