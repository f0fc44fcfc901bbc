/* Vectors on the ground of a model's space. Their `x` is its X, and their `y` is its Z. */
#ifndef RTK_ANIMATION_MATCHING_GROUND_H
#define RTK_ANIMATION_MATCHING_GROUND_H

#include "animation/sampling/heading.h"
#include "base/maths.h"

static inline rtk_vec2 rtk_on_ground(rtk_vec3 v) {
    return (rtk_vec2){v.x, v.z};
}

static inline rtk_vec3 rtk_from_ground(rtk_vec2 v) {
    return (rtk_vec3){v.x, 0, v.y};
}

static inline rtk_vec2 rtk_ground_scale(rtk_vec2 v, double factor) {
    return (rtk_vec2){(float)(v.x * factor), (float)(v.y * factor)};
}

static inline rtk_vec2 rtk_ground_add_scaled(rtk_vec2 a, rtk_vec2 b, double factor) {
    return (rtk_vec2){(float)(a.x + b.x * factor), (float)(a.y + b.y * factor)};
}

static inline double rtk_ground_length(rtk_vec2 v) {
    return sqrt((double)v.x * v.x + (double)v.y * v.y);
}

static inline double rtk_ground_distance(rtk_vec2 a, rtk_vec2 b) {
    return rtk_ground_length(rtk_ground_add_scaled(a, b, -1));
}

/* A bearing is the turn about Y, in degrees, that takes +Z to a direction. */
static inline double rtk_bearing_of(rtk_vec2 v) {
    return rtk_degrees(rtk_atan2(v.x, v.y));
}

static inline rtk_vec2 rtk_ground_turn(rtk_vec2 v, double degrees) {
    rtk_heading by = rtk_heading_of(degrees);
    return (rtk_vec2){(float)(by.cosine * v.x + by.sine * v.y),
                      (float)(by.cosine * v.y - by.sine * v.x)};
}

static inline rtk_vec2 rtk_from_bearing(double degrees) {
    return rtk_ground_turn((rtk_vec2){0, 1}, degrees);
}

#endif
