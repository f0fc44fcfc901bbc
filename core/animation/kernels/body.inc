/* The kernels, written once over `lane`: one float, or a vector of LANES of them. Each lane sees
 * the same operations in the same order at any width, which is why the bits agree.
 *
 * The including file supplies KERNEL and INLINE, `lane`, `quad` (x, y, z and w lanes), the lane_
 * and quad_ functions, SPREAD(), `fields` with its two functions, and place_under_parents(). */

/* This way round, `to` can come straight from memory. */
INLINE lane lerp(lane from, lane to, lane share) {
    return from - (from - to) * share;
}

INLINE lane dot(quad a, quad b) {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

INLINE quad product(quad a, quad b) {
    return (quad){(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
                  (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
                  (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
                  (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

/* A straight line between two rotations turns fastest in its middle. To turn evenly, as slerp does,
 * the share becomes (1 + tan(u h) / tan(h)) / 2, where u = 2 share - 1 and h is half their arc.
 * This is that as a quartic in 1 - cos(2 h), fitted to within 0.003 degrees up to a half turn. */
typedef struct even_turn {
    lane share, linear, square, cube, fourth;
} even_turn;

INLINE even_turn even_turn_at(lane share) {
    lane u = (share + share) - 1.0F;
    lane v = u * u;
    lane bend = u * (v - 1.0F) * 0.5F;
    return (even_turn){share, bend * (1.0F / 6), bend * (0.034224F + v * 0.041655F),
                       bend * (0.004888F + v * (-0.00835F + v * -0.003151F)),
                       bend * (0.008985F + v * (0.017806F + v * 0.021886F))};
}

INLINE lane even_share(even_turn turn, lane cosine) {
    lane gap = 1.0F - cosine, squared = gap * gap;
    return (turn.share + gap * turn.linear) +
           squared * ((turn.square + gap * turn.cube) + squared * turn.fourth);
}

/* A rotation, and what will make it unit. */
typedef struct pending {
    quad sum;
    lane scale;
} pending;

/* Padding may be all zeros; no real length notices what keeps it from dividing by that. */
INLINE lane inverse_length(lane squared) {
    return 1.0F / lane_sqrt(squared + 1e-30F);
}

INLINE pending weighted_sum(quad a, lane of_a, quad b, lane of_b) {
    quad sum = {a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                a.w * of_a + b.w * of_b};
    return (pending){sum, inverse_length(dot(sum, sum))};
}

INLINE quad unit(pending q) {
    return (quad){q.sum.x * q.scale, q.sum.y * q.scale, q.sum.z * q.scale, q.sum.w * q.scale};
}

INLINE pending short_turn(quad from, quad to, even_turn turn) {
    lane cosine = dot(from, to), share = even_share(turn, lane_flip(cosine, cosine));
    return weighted_sum(from, 1.0F - share, to, lane_flip(share, cosine));
}

#include "animation/kernels/blending.inc"
#include "animation/kernels/packed.inc"
#include "animation/kernels/quantized.inc"

/* A joint's own axes stay in their lanes, so only its model-space matrix is ever stored. */
KERNEL void to_model(const rtk_pose_layout *layout, const rtk_lineage *lineage, uint32_t count,
                     const float *pose, rtk_mat4 *matrices, const rtk_mat4 *next) {
    static const rtk_mat4 identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    for (size_t i = 0; i < lineage->root_count; i++)
        matrices[i] = identity;
    const float *positions = pose + layout->positions, *scales = pose + layout->scales;
    const size_t joints = (count + (size_t)RTK_LANES - 1) / RTK_LANES * RTK_LANES;
    const uint32_t *parents = lineage->parents;
    const lane zero = lane_splat(0);
    next = next ? next : matrices;
    for (size_t i = 0; i < joints; i += LANES) {
        rtk_prefetch_for_later(next, i * sizeof *next, LANES * sizeof *next);
        quad q = quad_load(pose + 4 * i), s = quad_load(scales + 4 * i);
        lane x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
        lane xx = q.x * x2, yy = q.y * y2, zz = q.z * z2;
        lane xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
        lane wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
        quad x = {(1.0F - (yy + zz)) * s.x, (xy + wz) * s.x, (xz - wy) * s.x, zero};
        quad y = {(xy - wz) * s.y, (1.0F - (xx + zz)) * s.y, (yz + wx) * s.y, zero};
        quad z = {(xz + wy) * s.z, (yz - wx) * s.z, (1.0F - (xx + yy)) * s.z, zero};
        place_under_parents(matrices, i, parents + i, x, y, z, positions + 4 * i);
    }
}

#define KERNEL_SET(name)                                                                           \
    { (name), copy, sample_packed, sample_quantized, mix, select_covered, subtract, add, to_model }
