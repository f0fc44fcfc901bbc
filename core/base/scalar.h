/* Scalar maths. Take `sin` and its kin from <retake/maths.h>, never from the C library. What is
 * left of <math.h>, such as `sqrt`, `floor` and `fmod`, is exact on every machine. */
#ifndef RTK_BASE_SCALAR_H
#define RTK_BASE_SCALAR_H

#include <retake/maths.h>

#include <math.h>

#define RTK_PI 3.14159265358979323846

/* Two times this close, in seconds, are the same time. */
#define RTK_TIME_TOLERANCE 1e-6

static inline double rtk_radians(double degrees) {
    return degrees * (RTK_PI / 180);
}

static inline double rtk_degrees(double radians) {
    return radians * (180 / RTK_PI);
}

/* Into [-180, 180). */
static inline double rtk_wrap_degrees(double degrees) {
    return degrees - 360 * floor((degrees + 180) / 360);
}

/* Unlike fminf and fmaxf, these pick the same zero on every compiler. */
static inline float rtk_minf(float a, float b) {
    return a < b ? a : b;
}

static inline float rtk_maxf(float a, float b) {
    return a > b ? a : b;
}

static inline float rtk_clampf(float value, float low, float high) {
    return rtk_minf(rtk_maxf(value, low), high);
}

static inline double rtk_min(double a, double b) {
    return a < b ? a : b;
}

static inline double rtk_max(double a, double b) {
    return a > b ? a : b;
}

static inline double rtk_clamp(double value, double low, double high) {
    return rtk_min(rtk_max(value, low), high);
}

/* Exact at both ends, and when the two are equal. */
static inline float rtk_lerpf(float from, float to, float t) {
    return t == 1 ? to : from + (to - from) * t;
}

#endif
