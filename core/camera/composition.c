#include "camera/composition.h"

/* The margins are shares of the picture. */
#define SIDE_MARGIN 0.09F
#define FOOT_ROOM 0.06F
#define UPPER_THIRD (1.0F / 6)

/* A single is a three-quarter view, unless the other actor would be in the way there. */
#define SINGLE_ANGLE 30
#define WIDEST_SINGLE_ANGLE 70
#define TWO_SHOT_ANGLE 90

/* Over a shoulder, the picture is no tighter on the near actor than this far from the chin to the
 * hips, and the two heads are at least this share of its width apart. */
#define NEAR_CUT 0.3F
#define HEADS_APART 0.36F
#define STEEPEST_EYELINE 30

/* The bottom of the picture cuts each shot this far from the chin to the hips. */
static const float cuts[] = {[RTK_SHOT_CLOSE_UP] = 0.38F,
                             [RTK_SHOT_MEDIUM] = 1,
                             [RTK_SHOT_FULL] = 1,
                             [RTK_SHOT_OVER_THE_SHOULDER] = 0.6F,
                             [RTK_SHOT_TWO_SHOT] = 1.15F};

rtk_quat rtk_setup_rotation(const rtk_staging *staging, float angle, float elevation) {
    return rtk_view_rotation(staging->line + staging->side * angle + 180, -elevation,
                             staging->level);
}

/* ---- Fitting ---- */

typedef enum part { FRAMED, FRAMED_WITH_SHOULDERS, WHOLE } part;

static float figure_reach(const rtk_shot_def *shot, const rtk_figure *figure, part what,
                          rtk_vec3 direction) {
    if (what == WHOLE || shot->type == RTK_SHOT_FULL)
        return rtk_body_reach(figure, direction);
    rtk_vec3 cut = rtk_vec3_lerp(figure->chin, figure->hips, cuts[shot->type]);
    float shoulder = what == FRAMED_WITH_SHOULDERS ? figure->half_shoulders : 0;
    return rtk_maxf(rtk_head_reach(figure, direction), rtk_vec3_dot(cut, direction) + shoulder);
}

/* This is how far the shot's contents reach across the plane through the eye that rises by `slope`
 * towards `edge` for each metre of depth. */
static float reach(const rtk_staging *staging, part what, rtk_vec3 edge, rtk_vec3 forward,
                   float slope) {
    rtk_vec3 normal = rtk_vec3_add_scaled(edge, forward, -slope);
    float most = figure_reach(staging->shot, staging->subject, what, normal);
    if (staging->shot->type == RTK_SHOT_TWO_SHOT)
        most = rtk_maxf(most, figure_reach(staging->shot, staging->other, what, normal));
    return most;
}

/* Slides each edge of the view up against the contents. Two opposite edges meet at the nearest
 * place that shows everything between them, so perspective is allowed for exactly. */
static void fit(const rtk_staging *staging, rtk_setup *setup) {
    const rtk_shot_def *shot = staging->shot;
    rtk_quat rotation = rtk_setup_rotation(staging, setup->angle, setup->elevation);
    rtk_vec3 right = rtk_quat_rotate(rotation, RTK_X), up = rtk_quat_rotate(rotation, RTK_Y);
    rtk_vec3 left = rtk_vec3_scale(right, -1), down = rtk_vec3_scale(up, -1);
    rtk_vec3 forward = rtk_quat_rotate(rotation, RTK_CAMERA_FORWARD);
    float top = (0.5F - shot->headroom) * staging->slope;
    float bottom = (0.5F - (shot->type == RTK_SHOT_FULL ? FOOT_ROOM : 0)) * staging->slope;
    float side = (0.5F - SIDE_MARGIN - fabsf(setup->screen.x)) * staging->slope * staging->aspect;

    float above = reach(staging, FRAMED, up, forward, top);
    float below = reach(staging, FRAMED, down, forward, bottom);
    float to_right = reach(staging, FRAMED_WITH_SHOULDERS, right, forward, side);
    float to_left = reach(staging, FRAMED_WITH_SHOULDERS, left, forward, side);
    float z = -rtk_maxf((above + below) / (top + bottom), (to_right + to_left) / (2 * side));
    /* Spare height shows more of the bodies, and once the feet are in, it is shared out. */
    float y = rtk_maxf(above + top * z, (above - reach(staging, WHOLE, down, forward, top)) / 2);

    rtk_vec3 middle = staging->subject->head.center;
    if (shot->type == RTK_SHOT_TWO_SHOT)
        middle = rtk_vec3_lerp(middle, staging->other->head.center, 0.5F);
    float depth = rtk_vec3_dot(middle, forward);
    setup->distance = depth - z;
    setup->pivot = rtk_from_view(rotation, (rtk_vec3){(to_right - to_left) / 2, y, depth});
}

/* A low angle stops short of the ground that the subject is on. */
static void fit_above_ground(const rtk_staging *staging, rtk_setup *setup) {
    const float least_share_of_height = 0.15F;
    fit(staging, setup);
    if (setup->elevation >= 0)
        return;
    float ground = -rtk_body_reach(staging->subject, rtk_vec3_scale(staging->up, -1));
    for (int i = 0; i < 2; i++) {
        float room =
            (rtk_vec3_dot(setup->pivot, staging->up) - ground) * (1 - least_share_of_height);
        float lowest = -(float)rtk_degrees(rtk_asin(room / setup->distance));
        if (setup->elevation >= lowest)
            return;
        setup->elevation = lowest;
        fit(staging, setup);
    }
}

/* ---- The shots ---- */

static rtk_vec3 eyeline(const rtk_staging *staging) {
    return rtk_vec3_sub(staging->other->head.center, staging->subject->head.center);
}

static float gap_of(const rtk_staging *staging) {
    return rtk_maxf(rtk_vec3_length(rtk_vec3_flatten(eyeline(staging), staging->up)),
                    RTK_TOO_CLOSE);
}

static float half_width(const rtk_figure *figure) {
    return rtk_maxf(figure->head_radius, figure->half_shoulders);
}

/* This is the least angle that puts the other actor beyond the edge of the picture. Where none
 * does, the camera goes on round, so that the other stands beside the subject and not in front. */
static float angle_of_single(const rtk_staging *staging, float distance) {
    const float clear_widths = 1.5F, overshoot = 0.2F;
    double edge = (0.5F + staging->shot->look_room) * staging->slope * staging->aspect;
    double aside = clear_widths * half_width(staging->other) + edge * distance;
    double sine = aside / (gap_of(staging) * sqrt(1 + edge * edge));
    float angle = (float)rtk_degrees(rtk_asin(sine) - rtk_atan2(edge, 1));
    angle = rtk_lerpf(angle, WIDEST_SINGLE_ANGLE, rtk_clampf((float)(sine - 1) / overshoot, 0, 1));
    return rtk_clampf(angle, SINGLE_ANGLE, WIDEST_SINGLE_ANGLE);
}

static rtk_setup single(const rtk_staging *staging) {
    const rtk_shot_def *shot = staging->shot;
    rtk_setup setup = {.angle = shot->angle < 0 ? SINGLE_ANGLE : shot->angle,
                       .elevation = shot->elevation};
    if (shot->angle < 0 && staging->other) {
        fit(staging, &setup);
        setup.angle = angle_of_single(staging, setup.distance);
    }
    /* Someone who looks straight at the camera needs no room to either side. */
    float turned = rtk_minf(2 * (float)rtk_sin(rtk_radians(setup.angle)), 1);
    setup.screen.x = staging->side * shot->look_room * turned;
    fit_above_ground(staging, &setup);
    return setup;
}

static rtk_setup two_shot(const rtk_staging *staging) {
    const rtk_shot_def *shot = staging->shot;
    rtk_setup setup = {.angle = shot->angle < 0 ? TWO_SHOT_ANGLE : shot->angle,
                       .elevation = shot->elevation};
    fit_above_ground(staging, &setup);
    return setup;
}

static float half_head_height(const rtk_staging *staging, const rtk_figure *figure) {
    return rtk_head_reach(figure, staging->up) - rtk_vec3_dot(figure->head.center, staging->up);
}

/* The camera and the two heads make a triangle, whose angle at the camera is how far apart the
 * heads look. The law of sines gives its angle at the subject. */
static float angle_past_shoulder(const rtk_staging *staging, float distance, float gap,
                                 float rise) {
    const float clear_radii = 1.15F;
    /* A subject far below the near actor's eyes has to be seen past the shoulder too. */
    float near_radius = rtk_lerpf(staging->other->head_radius, half_width(staging->other),
                                  rtk_clampf(rise / STEEPEST_EYELINE, 0, 1));
    double apart = rtk_max(clear_radii * (rtk_asin(near_radius / (distance - gap)) +
                                          rtk_asin(staging->subject->head_radius / distance)),
                           HEADS_APART * staging->slope * staging->aspect);
    double widest = rtk_asin(gap / distance);
    apart = rtk_min(apart, widest);
    return (float)rtk_degrees(rtk_asin(distance * rtk_sin(apart) / gap) - apart);
}

static rtk_setup over_the_shoulder(const rtk_staging *staging) {
    const float least_radii_behind = 4;
    const rtk_shot_def *shot = staging->shot;
    float rise =
        (float)rtk_degrees(rtk_atan2(rtk_vec3_dot(eyeline(staging), staging->up), gap_of(staging)));
    rtk_setup setup = {.elevation =
                           rtk_clampf(rise, -STEEPEST_EYELINE, STEEPEST_EYELINE) + shot->elevation};
    setup.elevation = rtk_clampf(setup.elevation, -89, 89);
    fit(staging, &setup);
    float gap = rtk_maxf(rtk_vec3_length(eyeline(staging)), RTK_TOO_CLOSE);
    float near_height = 2 * half_head_height(staging, staging->other) +
                        NEAR_CUT * rtk_vec3_distance(staging->other->chin, staging->other->hips);
    float behind =
        rtk_maxf(near_height / staging->slope, least_radii_behind * staging->other->head_radius);
    setup.distance = rtk_maxf(setup.distance, gap + behind);
    setup.angle =
        shot->angle < 0 ? angle_past_shoulder(staging, setup.distance, gap, rise) : shot->angle;
    setup.pivot = staging->subject->head.center;

    float ground = -rtk_body_reach(staging->other, rtk_vec3_scale(staging->up, -1));
    float room = rtk_vec3_dot(setup.pivot, staging->up) - ground - staging->other->head_radius;
    setup.elevation =
        rtk_maxf(setup.elevation, -(float)rtk_degrees(rtk_asin(room / setup.distance)));
    float half_head =
        half_head_height(staging, staging->subject) / (setup.distance * staging->slope);
    setup.screen = (rtk_vec2){staging->side * 1.5F * shot->look_room,
                              rtk_minf(UPPER_THIRD, 0.5F - shot->headroom - half_head)};
    return setup;
}

rtk_setup rtk_compose_shot(const rtk_staging *staging) {
    switch (staging->shot->type) {
    case RTK_SHOT_OVER_THE_SHOULDER:
        return over_the_shoulder(staging);
    case RTK_SHOT_TWO_SHOT:
        return two_shot(staging);
    default:
        return single(staging);
    }
}
