/* Shot: operates the camera for a shot by name, holding still until its actors really move. */
#include "camera/composition.h"
#include "camera/damping.h"
#include "camera/target.h"
#include "world/events.h"

static const char *const type_names[] = {"close_up",          "medium",   "full",
                                         "over_the_shoulder", "two_shot", NULL};
static const char *const side_names[] = {"left", "right", NULL};

static const rtk_field shot_fields[] = {
    RTK_ENUM(rtk_shot_def, type, type_names,
             "How it frames its `look_at`. Its `follow` is the other actor, if there is one."),
    RTK_ENUM(rtk_shot_def, side, side_names,
             "The side of the line, as the older actor sees it when facing the other."),
    RTK_FLOAT(rtk_shot_def, angle,
              "Degrees round from the line: 0 is frontal and 90 a profile. -1 lets it choose.",
              .initial = {-1}, RTK_RANGE(-1, 180)),
    RTK_FLOAT(rtk_shot_def, elevation, "Degrees that it looks down; negative is a low angle.",
              RTK_RANGE(-89, 89)),
    RTK_FLOAT(rtk_shot_def, headroom, "The share of the picture's height above the head.",
              .initial = {0.08}, RTK_RANGE(-0.25, 0.4)),
    RTK_FLOAT(rtk_shot_def, look_room,
              "How far off centre the subject is, away from where it looks, in widths.",
              .initial = {0.1}, RTK_RANGE(-0.3, 0.3)),
    RTK_FLOAT(rtk_shot_def, dead_zone,
              "How much a pose may change before the camera moves, in heights of the picture.",
              .initial = {0.04}, RTK_RANGE(0, 1)),
    RTK_FLOAT(rtk_shot_def, damping, "Seconds to follow 99% of a change of pose or of the line.",
              .initial = {0.8}, RTK_AT_LEAST(0)),
    RTK_BOOL(rtk_shot_def, auto_focus, "Whether it keeps the subject's face in focus.",
             .initial = {true}),
};

/* The goal of each damper is the value that is held within the dead zone. */
typedef struct shot_memory {
    rtk_id subject, other;
    rtk_damper pivot; /* It is measured from the actors, so that their walking causes no lag. */
    rtk_number_damper line, distance, angle, elevation, screen_x, screen_y;
    float side;
    uint32_t settings; /* This is a hash of those that it last ran with. */
    bool lacks_other;  /* It has been reported that the shot has only one of its two actors. */
    uint8_t unused[3];
} shot_memory;

/* The usual table would move its goal with the world's origin, but this goal is an offset. */
static const rtk_field offset_damper_fields[] = {
    RTK_STATE(rtk_damper, goal),
    RTK_STATE(rtk_damper, speed),
    RTK_STATE(rtk_damper, lag),
};

static const rtk_field shot_memory_fields[] = {
    RTK_STATE_OBJECT(shot_memory, subject),
    RTK_STATE_OBJECT(shot_memory, other),
    RTK_STATE_STRUCT(shot_memory, pivot, RTK_TABLE(rtk_damper, offset_damper_fields)),
    RTK_STATE_STRUCT(shot_memory, line, &rtk_number_damper_table),
    RTK_STATE_STRUCT(shot_memory, distance, &rtk_number_damper_table),
    RTK_STATE_STRUCT(shot_memory, angle, &rtk_number_damper_table),
    RTK_STATE_STRUCT(shot_memory, elevation, &rtk_number_damper_table),
    RTK_STATE_STRUCT(shot_memory, screen_x, &rtk_number_damper_table),
    RTK_STATE_STRUCT(shot_memory, screen_y, &rtk_number_damper_table),
    RTK_STATE(shot_memory, side),
    RTK_STATE(shot_memory, settings),
    RTK_STATE(shot_memory, lacks_other),
    RTK_PADDING(shot_memory, unused),
};

/* However slow the damping, the pivot lags by no more than this share of the picture's height. */
#define MOST_LAG 0.12F

typedef struct operation {
    shot_memory *memory;
    rtk_camera_step step;
    float dead_zone, damping;
} operation;

static float steady(const operation *self, rtk_number_damper *damper, float goal, float unit) {
    float slack = self->dead_zone * unit;
    return rtk_damp_number(damper, rtk_clampf(damper->goal, goal - slack, goal + slack),
                           self->damping, &self->step);
}

static rtk_vec3 at_most(rtk_vec3 vector, float length) {
    float own = rtk_vec3_length(vector);
    return own > length ? rtk_vec3_scale(vector, length / own) : vector;
}

static rtk_vec3 steady_pivot(const operation *self, rtk_vec3 goal, float height) {
    rtk_damper *damper = &self->memory->pivot;
    rtk_vec3 held = damper->goal, gap = rtk_vec3_sub(held, goal);
    if (!(rtk_vec3_length(gap) <= self->dead_zone * height))
        held = rtk_vec3_add(goal, at_most(gap, self->dead_zone * height));
    rtk_damp_point(damper, held, rtk_vec3_scale(RTK_ONE, self->damping), RTK_IDENTITY, &self->step);
    damper->lag = at_most(damper->lag, MOST_LAG * height);
    return rtk_vec3_sub(held, damper->lag);
}

static float true_line(const rtk_staging *staging) {
    rtk_vec3 along = staging->subject->facing;
    if (staging->other) {
        rtk_vec3 apart = rtk_vec3_flatten(
            rtk_vec3_sub(staging->other->head.center, staging->subject->head.center), staging->up);
        along = rtk_vec3_length(apart) > RTK_TOO_CLOSE ? apart : along;
    }
    along = rtk_quat_rotate(rtk_quat_inverse(staging->level), along);
    return (float)rtk_degrees(rtk_atan2(along.x, along.z));
}

/* A dead zone of one picture's height counts as a radian for what is measured in degrees. */
static float steady_line(const operation *self, float line) {
    rtk_number_damper *damper = &self->memory->line;
    float slack = (float)rtk_degrees(self->dead_zone), gap = remainderf(damper->goal - line, 360);
    float held = fabsf(gap) <= slack ? damper->goal : line + copysignf(slack, gap);
    return rtk_damp_cyclic(damper, held, 360, self->damping, &self->step);
}

static rtk_setup steady_setup(const operation *self, const rtk_staging *staging, rtk_vec3 origin) {
    shot_memory *memory = self->memory;
    rtk_setup setup = rtk_compose_shot(staging);
    float height = setup.distance * staging->slope, radian = (float)rtk_degrees(1);
    setup.pivot =
        rtk_vec3_add(origin, steady_pivot(self, rtk_vec3_sub(setup.pivot, origin), height));
    setup.distance = steady(self, &memory->distance, setup.distance, setup.distance);
    setup.angle = steady(self, &memory->angle, setup.angle, radian);
    setup.elevation = steady(self, &memory->elevation, setup.elevation, radian);
    setup.screen.x = steady(self, &memory->screen_x, setup.screen.x, 1);
    setup.screen.y = steady(self, &memory->screen_y, setup.screen.y, 1);
    return setup;
}

static void place(const rtk_staging *staging, const rtk_setup *setup, rtk_camera *camera) {
    rtk_lens *lens = &camera->lens;
    rtk_quat rotation = rtk_setup_rotation(staging, setup->angle, setup->elevation);
    rtk_vec3 arm = rtk_quat_rotate(rotation, (rtk_vec3){0, 0, setup->distance});
    rtk_vec3 seen = {(setup->screen.x + lens->shift.x) * staging->slope * staging->aspect,
                     (setup->screen.y + lens->shift.y) * staging->slope, 1};
    camera->position = rtk_vec3_add(setup->pivot, arm);
    camera->rotation = rtk_aim_level(rtk_vec3_scale(arm, -1), seen, staging->up, rotation);
    if (lens->projection == RTK_ORTHOGRAPHIC)
        lens->ortho_size = rtk_maxf(setup->distance * staging->slope / 2, RTK_TOO_CLOSE);
    /* A mouse and a giant both stay between the planes. */
    lens->near_plane = rtk_minf(lens->near_plane, rtk_maxf(setup->distance / 10, RTK_TOO_CLOSE));
    lens->far_plane = rtk_maxf(lens->far_plane, 4 * setup->distance);
}

/* New actors or a new side are a cut, because the way there would lead through the line. Other new
 * settings are reached exactly, with no dead zone. */
static operation begin(const rtk_shot_def *def, shot_memory *memory, const rtk_camera_step *step,
                       rtk_id other, float side) {
    operation self = {memory, *step, def->dead_zone, def->damping};
    self.step.snap |= step->warped || memory->subject != step->look_at.id ||
                      memory->other != other || memory->side != side;
    uint32_t settings = (uint32_t)rtk_hash_bytes(0, def, offsetof(rtk_shot_def, dead_zone));
    if (self.step.snap || settings != memory->settings)
        self.dead_zone = 0;
    memory->subject = step->look_at.id;
    memory->other = other;
    memory->side = side;
    memory->settings = settings;
    return self;
}

static bool has_actors(const rtk_shot_def *def, shot_memory *memory, const rtk_camera_step *step,
                       rtk_id other) {
    const rtk_vcam_object *vcam = rtk_lookup_vcam(step->world, step->vcam.id);
    if (!step->look_at.id || (!step->follow.id && rtk_follow_of(step->world, vcam)))
        return false;
    bool lacks_other =
        !other && (def->type == RTK_SHOT_OVER_THE_SHOULDER || def->type == RTK_SHOT_TWO_SHOT);
    if (vcam && lacks_other && !memory->lacks_other)
        rtk_warn(step->world, "%s: the shot '%s' needs two actors, as its look_at and its follow",
                 rtk_label_of(vcam).text, type_names[def->type]);
    memory->lacks_other = lacks_other;
    return !lacks_other;
}

static void shot_update(void *settings, void *memory, const rtk_camera_step *step,
                        rtk_camera *camera) {
    const rtk_shot_def *def = settings;
    rtk_id other = step->follow.id != step->look_at.id ? step->follow.id : 0;
    if (!has_actors(def, memory, step, other))
        return;
    rtk_figure figures[2] = {rtk_measure_figure(step->world, &step->look_at)};
    if (other)
        figures[1] = rtk_measure_figure(step->world, &step->follow);
    bool is_reverse = other && other < step->look_at.id;
    rtk_staging staging = {def,
                           &figures[0],
                           other ? &figures[1] : NULL,
                           .side = (def->side == RTK_SIDE_LEFT) != is_reverse ? 1 : -1,
                           .slope = 2 * (float)rtk_tan(rtk_radians(camera->lens.fov) / 2),
                           .aspect = step->aspect,
                           .up = step->up,
                           .level = step->level};
    operation self = begin(def, memory, step, other, staging.side);
    float line = true_line(&staging);
    staging.line = steady_line(&self, line);
    /* The line may turn faster than the camera follows, but it never overtakes the camera. */
    if (other) {
        float angle = self.memory->angle.goal - self.memory->angle.lag;
        float room = rtk_clampf(rtk_minf(angle, 180 - angle) / 2, 0, 90);
        staging.line = line + rtk_clampf(remainderf(staging.line - line, 360), -room, room);
    }

    bool is_of_both = def->type == RTK_SHOT_TWO_SHOT;
    float share = is_of_both ? 0.5F : 0;
    rtk_setup setup = steady_setup(
        &self, &staging, rtk_vec3_lerp(step->look_at.position, step->follow.position, share));
    place(&staging, &setup, camera);
    rtk_vec3 face = rtk_vec3_lerp(figures[0].head.center, figures[1].head.center, share);
    rtk_watch_subject(camera, face);
    camera->anchor = face;
    if (def->auto_focus) {
        rtk_vec3 outward = rtk_vec3_unit_or(rtk_vec3_sub(camera->position, face), RTK_ZERO);
        camera->focus = rtk_vec3_add_scaled(face, outward, figures[0].head_radius);
        camera->has_focus = true;
    }
}

RTK_COMPONENT(rtk_body_shot, RTK_BODY, shot,
              "Places and turns the camera for a named shot, from its actors' size and pose.",
              .run[RTK_UPDATE] = shot_update);
