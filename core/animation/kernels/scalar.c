/* The kernels in plain C, a joint at a time. This file also says what each lane function means. */
#include "animation/kernels/kernels.h"

#include <math.h>
#include <string.h>

#define KERNEL static
#define INLINE static RTK_ALWAYS_INLINE

enum { LANES = 1 };
typedef float lane;
typedef struct quad {
    lane x, y, z, w;
} quad;

INLINE lane lane_splat(float value) {
    return value;
}

INLINE lane lane_load(const float *from) {
    return *from;
}

INLINE void lane_store(float *to, lane value) {
    *to = value;
}

INLINE lane lane_from_signed(const uint16_t *from) {
    return (float)(int16_t)*from;
}

INLINE lane lane_from_unsigned(const uint16_t *from) {
    return (float)*from;
}

INLINE lane lane_sqrt(lane value) {
    return sqrtf(value);
}

INLINE lane lane_flip(lane value, lane if_negative) {
    return if_negative < 0 ? -value : value;
}

INLINE lane lane_if_zero(lane test, lane then, lane otherwise) {
    return test == 0 ? then : otherwise;
}

/* Takes LANES values of four floats each, as they lie in memory, and gives the sum of each. The
 * sums are in the order of quad_load's lanes. */
INLINE lane lane_sums(lane first, lane second, lane third, lane fourth) {
    return (first + second) + (third + fourth);
}

/* The way back: gives each float of one of those four lanes the number for its own value. */
#define SPREAD(value, which) (value)

/* LANES values of four floats each, side by side. */
INLINE quad quad_load(const float *from) {
    return (quad){from[0], from[1], from[2], from[3]};
}

INLINE void quad_store(float *to, quad value) {
    to[0] = value.x;
    to[1] = value.y;
    to[2] = value.z;
    to[3] = value.w;
}

INLINE void quad_scatter(float *base, const uint32_t *places, quad value) {
    quad_store(base + *places, value);
}

INLINE lane lane_from_high_halves(const uint16_t *from) {
    uint32_t bits = (uint32_t)*from << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

INLINE lane lane_from_bytes(const int8_t *from) {
    return (float)*from;
}

/* LANES of a plane's numbers, from its lane `first`, ready to be read from any row. */
typedef struct fields {
    rtk_bit_plane plane;
    size_t first;
} fields;

INLINE fields fields_of(rtk_bit_plane plane, size_t first) {
    return (fields){plane, first};
}

INLINE lane fields_read(fields self, const uint8_t *row) {
    return (float)rtk_bit_plane_read(self.plane, row, self.first);
}

/* Writes the matrices of LANES joints from `first` on, whose own axes and positions are given. */
INLINE void place_under_parents(rtk_mat4 *matrices, size_t first, const uint32_t *parents, quad x,
                                quad y, quad z, const float *positions) {
    const rtk_mat4 above = *(const rtk_mat4 *)((const char *)matrices + *parents);
    const quad columns[] = {x, y, z, quad_load(positions)};
    for (size_t column = 0; column < 4; column++) {
        const quad local = columns[column];
        for (size_t row = 0; row < 4; row++) {
            const float *parent = above.m + row;
            float sum = (parent[0] * local.x + parent[4] * local.y) + parent[8] * local.z;
            matrices[first].m[4 * column + row] = column == 3 ? sum + parent[12] : sum;
        }
    }
}

#include "animation/kernels/body.inc"

const rtk_pose_kernels rtk_scalar_kernels = KERNEL_SET("scalar");
