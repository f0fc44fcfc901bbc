#include "io/euler.h"

rtk_quat rtk_euler_to_quat(rtk_vec3 degrees, const uint8_t axes[3]) {
    const float about[] = {degrees.x, degrees.y, degrees.z};
    rtk_quat rotation = rtk_axis_turn(axes[0], about[axes[0]]);
    for (int i = 1; i < 3; i++)
        rotation = rtk_quat_mul(rtk_axis_turn(axes[i], about[axes[i]]), rotation);
    return rotation;
}

rtk_vec3 rtk_euler_from_quat(rtk_quat rotation, const uint8_t axes[3]) {
    rtk_mat4 matrix = rtk_mat4_from_transform(&(rtk_transform){RTK_ZERO, rotation, RTK_ONE});
    const float *m = matrix.m;
    size_t i = axes[0], j = axes[1], k = axes[2];
    double hand = j == (i + 1) % 3 ? 1 : -1, sine = -hand * m[4 * i + k], about[3] = {0};
    about[j] = rtk_asin(sine);
    /* At a right angle the first and last axes coincide, and the last takes the whole turn. */
    if (fabs(sine) < 0.999999) {
        about[i] = rtk_atan2(hand * m[4 * j + k], m[4 * k + k]);
        about[k] = rtk_atan2(hand * m[4 * i + j], m[4 * i + i]);
    } else {
        about[k] = rtk_atan2(-hand * m[4 * j + i], m[4 * j + j]);
    }
    return (rtk_vec3){(float)rtk_degrees(about[0]), (float)rtk_degrees(about[1]),
                      (float)rtk_degrees(about[2])};
}
