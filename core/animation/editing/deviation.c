#include "animation/editing/deviation.h"

#include "base/maths.h"

enum { NEWTON_STEPS = 7 };

static rtk_vec3 column_apart(const rtk_mat4 *a, const rtk_mat4 *b, size_t column) {
    const float *p = a->m + 4 * column, *q = b->m + 4 * column;
    return (rtk_vec3){p[0] - q[0], p[1] - q[1], p[2] - q[2]};
}

/* Gives the most that a matrix stretches any vector, squared, as a share of the sum of its squares.
 * That is the largest root of a cubic, and Newton's method comes down to it from above. */
static double largest_stretch(rtk_vec3 x, rtk_vec3 y, rtk_vec3 z, float squares) {
    const float scale = 1 / sqrtf(squares);
    x = rtk_vec3_scale(x, scale);
    y = rtk_vec3_scale(y, scale);
    z = rtk_vec3_scale(z, scale);
    rtk_vec3 xy = rtk_vec3_cross(x, y), yz = rtk_vec3_cross(y, z), zx = rtk_vec3_cross(z, x);
    double areas = rtk_vec3_dot(xy, xy) + rtk_vec3_dot(yz, yz) + rtk_vec3_dot(zx, zx);
    double volume = rtk_vec3_dot(xy, z), root = 1.001;
    for (int i = 0; i < NEWTON_STEPS; i++)
        root -= (((root - 1) * root + areas) * root - volume * volume) /
                ((3 * root - 2) * root + areas);
    return root;
}

void rtk_measure_deviation(const rtk_pose *a, const rtk_pose *b, const float *radii, float *worst) {
    for (uint32_t joint = 0; joint < a->model->skeleton.joint_count; joint++) {
        const rtk_mat4 *p = &a->matrices[joint], *q = &b->matrices[joint];
        rtk_vec3 x = column_apart(p, q, 0), y = column_apart(p, q, 1), z = column_apart(p, q, 2);
        rtk_vec3 way = column_apart(p, q, 3);
        float squares = rtk_vec3_dot(x, x) + rtk_vec3_dot(y, y) + rtk_vec3_dot(z, z);
        float moved = sqrtf(rtk_vec3_dot(way, way)), turned = radii[joint] * sqrtf(squares);
        if (moved + turned <= worst[joint])
            continue;
        if (squares > 1e-30F)
            turned *= (float)sqrt(largest_stretch(x, y, z, squares));
        worst[joint] = isnan(moved + turned) ? INFINITY : rtk_maxf(worst[joint], moved + turned);
    }
}
