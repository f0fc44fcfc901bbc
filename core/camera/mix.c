#include "camera/mix.h"

#include "camera/damping.h"
#include "world/store.h"

static const rtk_field path_fields[] = {
    RTK_STATE(rtk_mix_path, turn),      RTK_STATE(rtk_mix_path, heading),
    RTK_STATE(rtk_mix_path, bearing),   RTK_STATE_IN(rtk_mix_path, hint, 0, RTK_HINT_CYLINDRICAL),
    RTK_STATE(rtk_mix_path, is_chosen), RTK_STATE(rtk_mix_path, tracks_subject),
    RTK_STATE(rtk_mix_path, subjects),
};

const rtk_struct rtk_mix_path_table = {RTK_STRUCT("path", rtk_mix_path, path_fields)};

typedef struct mixing {
    rtk_camera a, b; /* Without their dutch. */
    float weight;
    rtk_vec3 up;
    rtk_mix_path *path;
} mixing;

/* Rises smoothly from 0 to 1 as the value goes from `low` to `high`. */
static float ramp(float value, float low, float high) {
    float t = rtk_clampf((value - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}

/* ---- Keeping to one side ---- */

static float continue_angle(float *last, double angle) {
    return *last = (float)(angle + 2 * RTK_PI * floor((*last - angle) / (2 * RTK_PI) + 0.5));
}

static rtk_quat turn_towards(rtk_quat from, rtk_quat to, float weight, rtk_vec3 *last) {
    rtk_vec3 turn = rtk_turn_vector(rtk_quat_mul(rtk_quat_inverse(from), to));
    float angle = rtk_vec3_length(turn);
    /* Around a whole turn the axis is lost in rounding, and the last one stands in for it. */
    bool is_lost = angle < 1e-3F && rtk_vec3_length(*last) > RTK_PI;
    rtk_vec3 axis = rtk_vec3_unit_or(is_lost ? *last : turn, RTK_ZERO);
    float along = rtk_vec3_dot(*last, axis);
    *last = rtk_vec3_scale(axis, continue_angle(&along, rtk_vec3_dot(turn, axis)));
    return rtk_quat_normalize(rtk_quat_mul(from, rtk_turn_by(rtk_vec3_scale(*last, weight))));
}

static rtk_quat about(rtk_vec3 axis, double radians) {
    return rtk_quat_axis_angle(axis, rtk_degrees(radians));
}

/* Turns about up and tilts apart, so that between two level cameras the horizon is level. */
static rtk_quat level_turn(const mixing *mix) {
    rtk_quat between = rtk_quat_mul(mix->b.rotation, rtk_quat_inverse(mix->a.rotation));
    float twist = rtk_vec3_dot((rtk_vec3){between.x, between.y, between.z}, mix->up);
    float heading = continue_angle(&mix->path->heading, 2 * rtk_atan2(twist, between.w));
    rtk_quat unturned = rtk_quat_mul(about(mix->up, -heading), mix->b.rotation);
    rtk_quat tilted = turn_towards(mix->a.rotation, unturned, mix->weight, &mix->path->turn);
    return rtk_quat_mul(about(mix->up, heading * mix->weight), tilted);
}

/* ---- Around the subject ---- */

typedef struct polar {
    rtk_vec3 level;
    float radius, height, distance;
} polar;

static polar polar_of(const rtk_camera *camera, rtk_vec3 up) {
    rtk_vec3 offset = rtk_vec3_sub(camera->position, camera->subject);
    rtk_vec3 level = rtk_vec3_flatten(offset, up);
    return (polar){level, rtk_vec3_length(level), rtk_vec3_dot(offset, up),
                   rtk_vec3_length(offset)};
}

static float bearing_between(const mixing *mix, const polar *a, const polar *b) {
    double sine = rtk_vec3_dot(rtk_vec3_cross(a->level, b->level), mix->up);
    return continue_angle(&mix->path->bearing, rtk_atan2(sine, rtk_vec3_dot(a->level, b->level)));
}

static rtk_vec3 hinted_position(const mixing *mix, rtk_vec3 subject) {
    if (mix->path->hint == RTK_HINT_LINEAR)
        return rtk_vec3_lerp(mix->a.position, mix->b.position, mix->weight);
    polar a = polar_of(&mix->a, mix->up), b = polar_of(&mix->b, mix->up);
    float radius = rtk_lerpf(a.radius, b.radius, mix->weight);
    float height = rtk_lerpf(a.height, b.height, mix->weight);
    if (mix->path->hint == RTK_HINT_SPHERICAL) {
        float elevation = rtk_lerpf((float)rtk_atan2(a.height, a.radius),
                                    (float)rtk_atan2(b.height, b.radius), mix->weight);
        float distance = rtk_lerpf(a.distance, b.distance, mix->weight);
        radius = distance * (float)rtk_cos(elevation);
        height = distance * (float)rtk_sin(elevation);
    }
    rtk_vec3 side = rtk_vec3_unit_or(a.level, rtk_vec3_unit_or(b.level, RTK_ZERO));
    side = rtk_quat_rotate(about(mix->up, bearing_between(mix, &a, &b) * mix->weight), side);
    return rtk_vec3_add_scaled(rtk_vec3_add_scaled(subject, side, radius), mix->up, height);
}

/* Straight over its subject, a level camera that keeps it in view would have to spin on the spot.
 * This is how far the path gives way to one that goes round instead. */
static float detour(const mixing *mix) {
    polar a = polar_of(&mix->a, mix->up), b = polar_of(&mix->b, mix->up);
    float overhead = rtk_minf(a.radius / rtk_maxf(a.distance, RTK_TOO_CLOSE),
                              b.radius / rtk_maxf(b.distance, RTK_TOO_CLOSE));
    float steep = ramp(overhead, 0.3F, 0.1F);
    if (mix->path->hint != RTK_HINT_LINEAR)
        return steep;
    float opposite = (float)rtk_degrees(fabsf(bearing_between(mix, &a, &b)));
    return rtk_maxf(steep, ramp(opposite, 140, 175));
}

/* A camera's subject, as shares of the screen's height and a depth. `reach` is the depth at which
 * the shares are taken, which stays in front when the subject does not. */
typedef struct sighting {
    rtk_vec3 place;
    float reach;
} sighting;

static float reach_of(const rtk_camera *camera, rtk_vec3 point) {
    rtk_vec3 seen = rtk_in_view(camera, point);
    return rtk_maxf(seen.z, rtk_maxf(rtk_vec3_length(seen) / 5, RTK_TOO_CLOSE));
}

static sighting sighting_of(const rtk_camera *camera) {
    rtk_vec3 seen = rtk_in_view(camera, camera->subject);
    float reach = reach_of(camera, camera->subject);
    float height = rtk_view_height(&camera->lens, reach);
    return (sighting){{seen.x / height, seen.y / height, seen.z}, reach};
}

/* The point at that place on screen which is that far from the camera. Under a lens that is flat
 * at all, its direction depends on the distance. */
static rtk_vec3 seen_at_distance(const rtk_lens *lens, rtk_vec3 place, float distance) {
    rtk_view_spread spread = rtk_spread_of(lens);
    float aside = place.x * place.x + place.y * place.y;
    float stretch = 1 + aside * spread.slope * spread.slope;
    float left = distance * distance * stretch - aside * spread.base * spread.base;
    float depth = (sqrtf(rtk_maxf(left, 0)) - aside * spread.base * spread.slope) / stretch;
    float height = spread.base + spread.slope * depth;
    return (rtk_vec3){place.x * height, place.y * height, copysignf(depth, place.z)};
}

/* Moves the subject across the screen in a straight line. `round` is the place from which the
 * level turn sees it there; from any other, the camera is aimed anew and keeps the same roll. */
static void track_subject(const mixing *mix, rtk_camera *out) {
    sighting a = sighting_of(&mix->a), b = sighting_of(&mix->b);
    rtk_vec3 place = rtk_vec3_lerp(a.place, b.place, mix->weight);
    float height = rtk_view_height(&out->lens, rtk_lerpf(a.reach, b.reach, mix->weight));
    rtk_vec3 seen = {place.x * height, place.y * height, place.z};

    rtk_quat turned = level_turn(mix);
    rtk_vec3 from_round = rtk_from_view(turned, seen);
    rtk_vec3 round = rtk_vec3_sub(out->subject, from_round);
    out->position = rtk_vec3_lerp(out->position, round, detour(mix));

    rtk_vec3 direction = rtk_vec3_sub(out->subject, out->position);
    rtk_quat level_round = rtk_aim_level(from_round, seen, mix->up, turned);
    rtk_quat roll = rtk_quat_mul(rtk_quat_inverse(level_round), turned);
    if (rtk_lens_is_flat(&out->lens))
        seen = seen_at_distance(&out->lens, place, rtk_vec3_length(direction));
    out->rotation = rtk_is_rounding(out->position, round)
                        ? turned
                        : rtk_quat_mul(rtk_aim_level(direction, seen, mix->up, turned), roll);
    out->rotation = rtk_quat_normalize(out->rotation);
}

/* ---- The whole camera ---- */

static bool sees_subject(const rtk_camera *camera) {
    rtk_vec3 seen = rtk_in_view(camera, camera->subject);
    return camera->watches_subject && seen.z > rtk_maxf(rtk_vec3_length(seen) / 5, RTK_TOO_CLOSE);
}

static void choose_path(const mixing *mix) {
    const rtk_camera *a = &mix->a, *b = &mix->b;
    rtk_blend_hint hint = b->blend_hint != RTK_HINT_LINEAR ? b->blend_hint : a->blend_hint;
    *mix->path = (rtk_mix_path){.hint = a->has_subject && b->has_subject ? hint : RTK_HINT_LINEAR,
                                .is_chosen = true,
                                .tracks_subject = sees_subject(a) && sees_subject(b),
                                .subjects = (uint8_t)(a->has_subject | b->has_subject << 1)};
}

/* If only one camera has a subject, that point serves for both. */
static rtk_lens mix_lenses(const mixing *mix) {
    const rtk_camera *ends[] = {&mix->a, &mix->b};
    float depths[2] = {0};
    for (unsigned i = 0; i < 2 && mix->path->subjects; i++)
        depths[i] = reach_of(ends[i], ends[mix->path->subjects >> i & 1 ? i : 1 - i]->subject);
    return rtk_mix_lenses(&mix->a.lens, &mix->b.lens, mix->weight, depths);
}

/* These depend on where the camera has ended up. */
static void settle_lens(const mixing *mix, rtk_camera *out) {
    unsigned subjects = mix->path->subjects;
    if (subjects && out->lens.flat_depth > 0) {
        const rtk_camera *owner = subjects == 1 ? &mix->a : subjects == 2 ? &mix->b : out;
        rtk_match_lens_at(&out->lens, reach_of(out, owner->subject));
    }
    out->has_focus = mix->a.has_focus && mix->b.has_focus;
    if (out->has_focus)
        out->focus = rtk_vec3_lerp(mix->a.focus, mix->b.focus, mix->weight);
    rtk_refocus(out);
}

rtk_camera rtk_mix_cameras(const rtk_camera *a, const rtk_camera *b, float weight, rtk_vec3 up,
                           rtk_mix_path *path) {
    if (weight <= 0 || weight >= 1) {
        *path = (rtk_mix_path){0};
        return weight <= 0 ? *a : *b;
    }
    mixing mix = {*a, *b, weight, up, path};
    mix.a.rotation = rtk_add_dutch(a->rotation, -a->lens.dutch);
    mix.b.rotation = rtk_add_dutch(b->rotation, -b->lens.dutch);
    if (!path->is_chosen)
        choose_path(&mix);

    rtk_camera out = {.lens = mix_lenses(&mix),
                      .subject = rtk_vec3_lerp(a->subject, b->subject, weight),
                      .blend_hint = path->hint,
                      .has_subject = a->has_subject && b->has_subject,
                      .watches_subject = path->tracks_subject,
                      .anchor = rtk_vec3_lerp(a->anchor, b->anchor, weight)};
    out.position = hinted_position(&mix, out.subject);
    if (path->tracks_subject)
        track_subject(&mix, &out);
    else
        out.rotation = turn_towards(mix.a.rotation, mix.b.rotation, weight, &path->turn);
    out.rotation = rtk_add_dutch(out.rotation, out.lens.dutch);
    settle_lens(&mix, &out);
    if (rtk_camera_is_finite(&out))
        return out;
    *path = (rtk_mix_path){0};
    return weight < 0.5F ? *a : *b;
}
