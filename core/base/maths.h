/* Vectors, rotations and matrices by value, over cglm. Its own types need an alignment that state
 * and Lua userdata lack, so values are copied in and out; the compiler removes the copies. */
#ifndef RTK_BASE_MATHS_H
#define RTK_BASE_MATHS_H

#include "base/scalar.h"

#include <retake/base.h>

#include <cglm/vec3.h>

#include <string.h>

#define RTK_ZERO ((rtk_vec3){0, 0, 0})
#define RTK_ONE ((rtk_vec3){1, 1, 1})
#define RTK_X ((rtk_vec3){1, 0, 0})
#define RTK_Y ((rtk_vec3){0, 1, 0})
#define RTK_Z ((rtk_vec3){0, 0, 1})
#define RTK_IDENTITY ((rtk_quat){0, 0, 0, 1})
#define RTK_NO_TRANSFORM ((rtk_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

#define RTK_GLM(v) ((vec3){(v).x, (v).y, (v).z})

static inline rtk_vec3 rtk_vec3_add(rtk_vec3 a, rtk_vec3 b) {
    return (rtk_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline rtk_vec3 rtk_vec3_sub(rtk_vec3 a, rtk_vec3 b) {
    return (rtk_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline rtk_vec3 rtk_vec3_mul(rtk_vec3 a, rtk_vec3 b) {
    return (rtk_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline rtk_vec3 rtk_vec3_scale(rtk_vec3 v, float factor) {
    return (rtk_vec3){v.x * factor, v.y * factor, v.z * factor};
}

/* a + b * factor */
static inline rtk_vec3 rtk_vec3_add_scaled(rtk_vec3 a, rtk_vec3 b, float factor) {
    return rtk_vec3_add(a, rtk_vec3_scale(b, factor));
}

static inline float rtk_vec3_dot(rtk_vec3 a, rtk_vec3 b) {
    return glm_vec3_dot(RTK_GLM(a), RTK_GLM(b));
}

static inline rtk_vec3 rtk_vec3_cross(rtk_vec3 a, rtk_vec3 b) {
    vec3 product;
    glm_vec3_cross(RTK_GLM(a), RTK_GLM(b), product);
    return (rtk_vec3){product[0], product[1], product[2]};
}

/* In doubles, where the square of any float fits. */
static inline double rtk_vec3_exact_length(rtk_vec3 v) {
    return sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
}

static inline float rtk_vec3_length(rtk_vec3 v) {
    return (float)rtk_vec3_exact_length(v);
}

static inline float rtk_vec3_distance(rtk_vec3 a, rtk_vec3 b) {
    return rtk_vec3_length(rtk_vec3_sub(a, b));
}

/* The unit vector, or `fallback` for one that has no direction. */
static inline rtk_vec3 rtk_vec3_unit_or(rtk_vec3 v, rtk_vec3 fallback) {
    double length = rtk_vec3_exact_length(v);
    if (!(length > 0) || isinf(length))
        return fallback;
    double scale = 1 / length;
    return (rtk_vec3){(float)(v.x * scale), (float)(v.y * scale), (float)(v.z * scale)};
}

/* Without its part along the unit `normal`. */
static inline rtk_vec3 rtk_vec3_flatten(rtk_vec3 v, rtk_vec3 normal) {
    return rtk_vec3_add_scaled(v, normal, -rtk_vec3_dot(v, normal));
}

static inline rtk_vec3 rtk_vec3_lerp(rtk_vec3 a, rtk_vec3 b, float t) {
    return (rtk_vec3){rtk_lerpf(a.x, b.x, t), rtk_lerpf(a.y, b.y, t), rtk_lerpf(a.z, b.z, t)};
}

static inline bool rtk_vec3_equal(rtk_vec3 a, rtk_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool rtk_vec3_finite(rtk_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

/* Some unit vector at right angles to the unit `v`. */
rtk_vec3 rtk_vec3_perpendicular(rtk_vec3 v);

static inline float rtk_quat_dot(rtk_quat a, rtk_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline bool rtk_quat_equal(rtk_quat a, rtk_quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

/* Of a unit quaternion. */
static inline rtk_quat rtk_quat_inverse(rtk_quat q) {
    return (rtk_quat){-q.x, -q.y, -q.z, q.w};
}

static inline rtk_vec3 rtk_quat_rotate(rtk_quat q, rtk_vec3 v) {
    rtk_vec3 axis = {q.x, q.y, q.z};
    rtk_vec3 twice = rtk_vec3_scale(rtk_vec3_cross(axis, v), 2);
    return rtk_vec3_add(rtk_vec3_add_scaled(v, twice, q.w), rtk_vec3_cross(axis, twice));
}

/* Turns by b, then by a. cglm would read them back from memory as vectors, which stalls. */
static inline rtk_quat rtk_quat_mul(rtk_quat a, rtk_quat b) {
    return (rtk_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                      a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/* Zero gives the identity. What is already unit keeps its bits. */
rtk_quat rtk_quat_normalize(rtk_quat q);
rtk_quat rtk_quat_axis_angle(rtk_vec3 axis, double degrees);
/* The angle between two rotations, in degrees; accurate for small ones too. */
double rtk_quat_angle(rtk_quat a, rtk_quat b);

/* These four stand in for cglm's, which fail where each comment says that these do not. */

/* Takes the short way, also from q to -q. */
rtk_quat rtk_quat_slerp(rtk_quat from, rtk_quat to, float t);
/* Turns +Z to `forward` and +Y towards `up`; unit also when the two are parallel. */
rtk_quat rtk_quat_look(rtk_vec3 forward, rtk_vec3 up);
/* The least turn from one direction to another, however small or large. */
rtk_quat rtk_quat_between(rtk_vec3 from, rtk_vec3 to);
/* The inverse of rtk_facing. Straight up or down, the whole turn is yaw. */
rtk_angles rtk_quat_angles(rtk_quat q);

/* From three unit axes at right angles. */
rtk_quat rtk_quat_from_axes(rtk_vec3 x, rtk_vec3 y, rtk_vec3 z);

/* Swaps an entity's rotation and that of a camera facing the same way: a half turn about Y. */
static inline rtk_quat rtk_quat_about_face(rtk_quat q) {
    return (rtk_quat){-q.z, q.w, q.x, -q.y};
}

/* A rotation as it looks through the signs of a scale. */
static inline rtk_quat rtk_quat_reflect(rtk_quat q, rtk_vec3 scale) {
    bool x = scale.x < 0, y = scale.y < 0, z = scale.z < 0;
    return (rtk_quat){y != z ? -q.x : q.x, x != z ? -q.y : q.y, x != y ? -q.z : q.z, q.w};
}

static inline rtk_vec3 rtk_transform_point(const rtk_transform *transform, rtk_vec3 point) {
    rtk_vec3 scaled = rtk_vec3_mul(point, transform->scale);
    return rtk_vec3_add(transform->position, rtk_quat_rotate(transform->rotation, scaled));
}

/* An axis of zero scale gives 0. */
rtk_vec3 rtk_transform_inverse_point(const rtk_transform *transform, rtk_vec3 point);
/* The position is exact, and a mirrored parent turns its child the other way. Shear, which a
 * transform cannot hold, is dropped. */
rtk_transform rtk_transform_mul(const rtk_transform *parent, const rtk_transform *child);
/* The local rotation that gives a child of `parent` that rotation. */
rtk_quat rtk_local_rotation(const rtk_transform *parent, rtk_quat rotation);

rtk_mat4 rtk_mat4_from_transform(const rtk_transform *transform);
/* Drops shear, and shows a mirror as a negative x scale. */
rtk_transform rtk_mat4_to_transform(const rtk_mat4 *matrix);
rtk_mat4 rtk_mat4_mul(const rtk_mat4 *a, const rtk_mat4 *b);
rtk_mat4 rtk_mat4_inverse(const rtk_mat4 *matrix);
rtk_vec3 rtk_mat4_point(const rtk_mat4 *matrix, rtk_vec3 point);
/* A difference between two points is not moved. */
rtk_vec3 rtk_mat4_vector(const rtk_mat4 *matrix, rtk_vec3 vector);

#endif
