#include "base/maths.h"

#include <cglm/mat4.h>
#include <cglm/quat.h>

static rtk_quat from_versor(const versor q) {
    return (rtk_quat){q[0], q[1], q[2], q[3]};
}

static rtk_quat unit_quat(double x, double y, double z, double w) {
    double length = sqrt(x * x + y * y + z * z + w * w);
    if (!(length > 0) || isinf(length))
        return RTK_IDENTITY;
    double scale = 1 / length;
    return (rtk_quat){(float)(x * scale), (float)(y * scale), (float)(z * scale),
                      (float)(w * scale)};
}

static double exact_dot(rtk_quat a, rtk_quat b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w;
}

rtk_vec3 rtk_vec3_perpendicular(rtk_vec3 v) {
    return rtk_vec3_unit_or(rtk_vec3_flatten(fabsf(v.x) < 0.9F ? RTK_X : RTK_Y, v), RTK_X);
}

rtk_quat rtk_quat_normalize(rtk_quat q) {
    const double rounding = 3e-7;
    return fabs(exact_dot(q, q) - 1) < rounding ? q : unit_quat(q.x, q.y, q.z, q.w);
}

rtk_quat rtk_quat_axis_angle(rtk_vec3 axis, double degrees) {
    double length = rtk_vec3_exact_length(axis);
    if (!(length > 0))
        return RTK_IDENTITY;
    double half = rtk_radians(fmod(degrees, 720)) / 2;
    double sine = rtk_sin(half) / length;
    return unit_quat(axis.x * sine, axis.y * sine, axis.z * sine, rtk_cos(half));
}

/* The arc on the 4D sphere from a to sign * b, by chords: acos would lose the small ones. */
static double arc_between(rtk_quat a, rtk_quat b, double sign) {
    double apart[4] = {a.x - sign * b.x, a.y - sign * b.y, a.z - sign * b.z, a.w - sign * b.w};
    double chord =
        sqrt(apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2] + apart[3] * apart[3]);
    return 2 * rtk_asin(chord / 2);
}

double rtk_quat_angle(rtk_quat a, rtk_quat b) {
    a = rtk_quat_normalize(a);
    b = rtk_quat_normalize(b);
    return rtk_degrees(2 * arc_between(a, b, exact_dot(a, b) < 0 ? -1 : 1));
}

rtk_quat rtk_quat_slerp(rtk_quat from, rtk_quat to, float t) {
    if (t == 0 || t == 1)
        return rtk_quat_normalize(t == 0 ? from : to);
    from = rtk_quat_normalize(from);
    to = rtk_quat_normalize(to);
    double sign = exact_dot(from, to) < 0 ? -1 : 1;
    double arc = arc_between(from, to, sign);
    if (arc == 0)
        return from;
    double a = rtk_sin((1.0 - t) * arc);
    double b = rtk_sin(t * arc) * sign;
    return unit_quat(a * from.x + b * to.x, a * from.y + b * to.y, a * from.z + b * to.z,
                     a * from.w + b * to.w);
}

rtk_quat rtk_quat_from_axes(rtk_vec3 x, rtk_vec3 y, rtk_vec3 z) {
    mat3 axes = {{x.x, x.y, x.z}, {y.x, y.y, y.z}, {z.x, z.y, z.z}};
    versor q;
    glm_mat3_quat(axes, q);
    return rtk_quat_normalize(from_versor(q));
}

rtk_quat rtk_quat_look(rtk_vec3 forward, rtk_vec3 up) {
    rtk_vec3 z = rtk_vec3_unit_or(forward, RTK_Z);
    rtk_vec3 side = rtk_vec3_cross(rtk_vec3_unit_or(up, RTK_Y), z);
    rtk_vec3 x = rtk_vec3_dot(side, side) > 1e-12F
                     ? rtk_vec3_unit_or(rtk_vec3_flatten(side, z), RTK_X)
                     : rtk_vec3_perpendicular(z);
    return rtk_quat_from_axes(x, rtk_vec3_cross(z, x), z);
}

rtk_quat rtk_quat_between(rtk_vec3 from, rtk_vec3 to) {
    double x = (double)from.y * to.z - (double)from.z * to.y;
    double y = (double)from.z * to.x - (double)from.x * to.z;
    double z = (double)from.x * to.y - (double)from.y * to.x;
    double dot = (double)from.x * to.x + (double)from.y * to.y + (double)from.z * to.z;
    double lengths = rtk_vec3_exact_length(from) * rtk_vec3_exact_length(to);
    if (lengths > 0 && lengths + dot < 1e-14 * lengths)
        return rtk_quat_axis_angle(rtk_vec3_perpendicular(rtk_vec3_unit_or(from, RTK_Z)), 180);
    return unit_quat(x, y, z, lengths + dot);
}

rtk_quat rtk_facing(rtk_angles angles) {
    rtk_quat yaw = rtk_quat_axis_angle(RTK_Y, angles.yaw);
    rtk_quat pitch = rtk_quat_axis_angle(RTK_X, -angles.pitch);
    rtk_quat roll = rtk_quat_axis_angle(RTK_Z, angles.roll);
    return rtk_quat_normalize(rtk_quat_mul(rtk_quat_mul(yaw, pitch), roll));
}

rtk_quat rtk_camera_facing(rtk_angles angles) {
    return rtk_quat_about_face(rtk_facing(angles));
}

rtk_angles rtk_quat_angles(rtk_quat q) {
    rtk_vec3 forward = rtk_quat_rotate(q, RTK_Z);
    rtk_vec3 left = rtk_quat_rotate(q, RTK_X);
    double level = sqrt((double)forward.x * forward.x + (double)forward.z * forward.z);
    float pitch = (float)rtk_degrees(rtk_atan2(forward.y, level));
    if (level < 1e-4)
        return (rtk_angles){(float)rtk_degrees(rtk_atan2(-left.z, left.x)), pitch, 0};
    float yaw = (float)rtk_degrees(rtk_atan2(forward.x, forward.z));
    float roll = (float)rtk_degrees(rtk_atan2(left.y, rtk_quat_rotate(q, RTK_Y).y));
    return (rtk_angles){yaw, pitch, roll};
}

static float divide_or_zero(float value, float divisor) {
    return divisor != 0 ? value / divisor : 0;
}

rtk_vec3 rtk_transform_inverse_point(const rtk_transform *transform, rtk_vec3 point) {
    rtk_vec3 v = rtk_quat_rotate(rtk_quat_inverse(transform->rotation),
                                 rtk_vec3_sub(point, transform->position));
    rtk_vec3 scale = transform->scale;
    return (rtk_vec3){divide_or_zero(v.x, scale.x), divide_or_zero(v.y, scale.y),
                      divide_or_zero(v.z, scale.z)};
}

rtk_transform rtk_transform_mul(const rtk_transform *parent, const rtk_transform *child) {
    rtk_quat seen = rtk_quat_reflect(child->rotation, parent->scale);
    return (rtk_transform){rtk_transform_point(parent, child->position),
                           rtk_quat_normalize(rtk_quat_mul(parent->rotation, seen)),
                           rtk_vec3_mul(parent->scale, child->scale)};
}

rtk_quat rtk_local_rotation(const rtk_transform *parent, rtk_quat rotation) {
    rtk_quat seen = rtk_quat_mul(rtk_quat_inverse(parent->rotation), rotation);
    return rtk_quat_normalize(rtk_quat_reflect(seen, parent->scale));
}

rtk_mat4 rtk_mat4_from_transform(const rtk_transform *transform) {
    rtk_vec3 x = rtk_quat_rotate(transform->rotation, (rtk_vec3){transform->scale.x, 0, 0});
    rtk_vec3 y = rtk_quat_rotate(transform->rotation, (rtk_vec3){0, transform->scale.y, 0});
    rtk_vec3 z = rtk_quat_rotate(transform->rotation, (rtk_vec3){0, 0, transform->scale.z});
    rtk_vec3 p = transform->position;
    return (rtk_mat4){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, p.x, p.y, p.z, 1}};
}

static rtk_vec3 column(const rtk_mat4 *matrix, size_t index) {
    const float *m = matrix->m + 4 * index;
    return (rtk_vec3){m[0], m[1], m[2]};
}

rtk_transform rtk_mat4_to_transform(const rtk_mat4 *matrix) {
    rtk_vec3 scale = {rtk_vec3_length(column(matrix, 0)), rtk_vec3_length(column(matrix, 1)),
                      rtk_vec3_length(column(matrix, 2))};
    rtk_vec3 x = rtk_vec3_unit_or(column(matrix, 0), RTK_ZERO);
    rtk_vec3 y = rtk_vec3_unit_or(column(matrix, 1), RTK_ZERO);
    rtk_vec3 z = rtk_vec3_unit_or(column(matrix, 2), RTK_ZERO);
    if (rtk_vec3_dot(rtk_vec3_cross(x, y), z) < 0) {
        scale.x = -scale.x;
        x = rtk_vec3_scale(x, -1);
    }
    /* An axis of zero scale has no direction of its own: the other two give it one. */
    if (rtk_vec3_equal(x, RTK_ZERO))
        x = rtk_vec3_unit_or(rtk_vec3_cross(y, z), RTK_X);
    if (rtk_vec3_equal(y, RTK_ZERO))
        y = rtk_vec3_unit_or(rtk_vec3_cross(z, x), rtk_vec3_perpendicular(x));
    if (rtk_vec3_equal(z, RTK_ZERO))
        z = rtk_vec3_cross(x, y);
    return (rtk_transform){column(matrix, 3), rtk_quat_from_axes(x, y, z), scale};
}

rtk_mat4 rtk_mat4_mul(const rtk_mat4 *a, const rtk_mat4 *b) {
    mat4 left, right, product;
    memcpy(left, a, sizeof left);
    memcpy(right, b, sizeof right);
    glm_mat4_mul(left, right, product);
    rtk_mat4 result;
    memcpy(&result, product, sizeof result);
    return result;
}

rtk_mat4 rtk_mat4_inverse(const rtk_mat4 *matrix) {
    mat4 aligned, inverse;
    memcpy(aligned, matrix, sizeof aligned);
    glm_mat4_inv(aligned, inverse);
    rtk_mat4 result;
    memcpy(&result, inverse, sizeof result);
    return result;
}

static rtk_vec3 along_axes(const rtk_mat4 *matrix, rtk_vec3 start, rtk_vec3 point) {
    rtk_vec3 result = rtk_vec3_add_scaled(start, column(matrix, 0), point.x);
    result = rtk_vec3_add_scaled(result, column(matrix, 1), point.y);
    return rtk_vec3_add_scaled(result, column(matrix, 2), point.z);
}

rtk_vec3 rtk_mat4_point(const rtk_mat4 *matrix, rtk_vec3 point) {
    return along_axes(matrix, column(matrix, 3), point);
}

rtk_vec3 rtk_mat4_vector(const rtk_mat4 *matrix, rtk_vec3 vector) {
    return along_axes(matrix, RTK_ZERO, vector);
}
