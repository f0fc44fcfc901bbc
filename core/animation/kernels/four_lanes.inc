/* What the kernels that are four joints wide have in common. A lane is then as wide as a joint's
 * rotation, and as a column of its matrix.
 *
 * The including file supplies transposed() and SPREAD(), and the rest of what body.inc needs. */

INLINE quad quad_load(const float *from) {
    return transposed(
        (quad){lane_load(from), lane_load(from + 4), lane_load(from + 8), lane_load(from + 12)});
}

INLINE void quad_store(float *to, quad value) {
    quad joints = transposed(value);
    lane_store(to, joints.x);
    lane_store(to + 4, joints.y);
    lane_store(to + 8, joints.z);
    lane_store(to + 12, joints.w);
}

INLINE void quad_scatter(float *base, const uint32_t *places, quad value) {
    quad joints = transposed(value);
    lane_store(base + places[0], joints.x);
    lane_store(base + places[1], joints.y);
    lane_store(base + places[2], joints.z);
    lane_store(base + places[3], joints.w);
}

/* Gives one joint's axis in every lane. A shuffle needs its lane as a constant. */
#define AXIS(axes, joint)                                                                          \
    (quad) {                                                                                       \
        SPREAD((axes).x, joint), SPREAD((axes).y, joint), SPREAD((axes).z, joint)                  \
    }

INLINE lane turned(quad axes, quad by) {
    return (axes.x * by.x + axes.y * by.y) + axes.z * by.z;
}

INLINE void place_one(rtk_mat4 *matrices, size_t joint, uint32_t offset, quad x, quad y, quad z,
                      const float *position) {
    const float *p = (const void *)((const char *)matrices + offset);
    quad parent = {lane_load(p), lane_load(p + 4), lane_load(p + 8), lane_load(p + 12)};
    lane at = lane_load(position);
    float *m = matrices[joint].m;
    lane_store(m, turned(parent, x));
    lane_store(m + 4, turned(parent, y));
    lane_store(m + 8, turned(parent, z));
    lane_store(m + 12,
               turned(parent, (quad){SPREAD(at, 0), SPREAD(at, 1), SPREAD(at, 2)}) + parent.w);
}

INLINE void place_under_parents(rtk_mat4 *matrices, size_t first, const uint32_t *parents, quad x,
                                quad y, quad z, const float *positions) {
    place_one(matrices, first, parents[0], AXIS(x, 0), AXIS(y, 0), AXIS(z, 0), positions);
    place_one(matrices, first + 1, parents[1], AXIS(x, 1), AXIS(y, 1), AXIS(z, 1), positions + 4);
    place_one(matrices, first + 2, parents[2], AXIS(x, 2), AXIS(y, 2), AXIS(z, 2), positions + 8);
    place_one(matrices, first + 3, parents[3], AXIS(x, 3), AXIS(y, 3), AXIS(z, 3), positions + 12);
}

#include "animation/kernels/body.inc"
