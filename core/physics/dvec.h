/* Vectors and bounds in doubles. A contact is a fraction of a millimetre between points that may be
 * a kilometre apart, which floats cannot tell. */
#ifndef RTK_PHYSICS_DVEC_H
#define RTK_PHYSICS_DVEC_H

#include "base/maths.h"

typedef struct dvec {
    double x, y, z;
} dvec;

#define DVEC_ZERO ((dvec){0, 0, 0})
#define DVEC_UP ((dvec){0, 1, 0})

static inline dvec dvec_from(rtk_vec3 v) {
    return (dvec){v.x, v.y, v.z};
}

static inline rtk_vec3 dvec_round(dvec v) {
    return (rtk_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline dvec dvec_add(dvec a, dvec b) {
    return (dvec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline dvec dvec_sub(dvec a, dvec b) {
    return (dvec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline dvec dvec_mul(dvec a, dvec b) {
    return (dvec){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline dvec dvec_scale(dvec v, double factor) {
    return (dvec){v.x * factor, v.y * factor, v.z * factor};
}

static inline dvec dvec_add_scaled(dvec a, dvec b, double factor) {
    return dvec_add(a, dvec_scale(b, factor));
}

static inline dvec dvec_abs(dvec v) {
    return (dvec){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline double dvec_dot(dvec a, dvec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dvec dvec_cross(dvec a, dvec b) {
    return (dvec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double dvec_length(dvec v) {
    return sqrt(dvec_dot(v, v));
}

static inline double dvec_least(dvec v) {
    return rtk_min(v.x, rtk_min(v.y, v.z));
}

static inline double dvec_greatest(dvec v) {
    return rtk_max(v.x, rtk_max(v.y, v.z));
}

/* Zero stays zero. */
static inline dvec dvec_unit(dvec v) {
    double length = dvec_length(v);
    return length > 0 ? (dvec){v.x / length, v.y / length, v.z / length} : v;
}

static inline dvec dvec_level(dvec v) {
    return (dvec){v.x, 0, v.z};
}

/* Into, and out of, the space of three unit axes. */
static inline dvec dvec_into(const dvec *axes, dvec v) {
    return (dvec){dvec_dot(axes[0], v), dvec_dot(axes[1], v), dvec_dot(axes[2], v)};
}

static inline dvec dvec_out_of(const dvec *axes, dvec v) {
    return dvec_add_scaled(dvec_add_scaled(dvec_scale(axes[0], v.x), axes[1], v.y), axes[2], v.z);
}

typedef struct rtk_bounds {
    dvec low, high;
} rtk_bounds;

static inline rtk_bounds rtk_bounds_around(dvec center, dvec extent) {
    return (rtk_bounds){dvec_sub(center, extent), dvec_add(center, extent)};
}

static inline rtk_bounds rtk_bounds_join(rtk_bounds a, rtk_bounds b) {
    return (rtk_bounds){
        {rtk_min(a.low.x, b.low.x), rtk_min(a.low.y, b.low.y), rtk_min(a.low.z, b.low.z)},
        {rtk_max(a.high.x, b.high.x), rtk_max(a.high.y, b.high.y), rtk_max(a.high.z, b.high.z)}};
}

static inline dvec rtk_bounds_center(rtk_bounds bounds) {
    return dvec_scale(dvec_add(bounds.low, bounds.high), 0.5);
}

static inline dvec rtk_bounds_extent(rtk_bounds bounds) {
    return dvec_scale(dvec_sub(bounds.high, bounds.low), 0.5);
}

#endif
