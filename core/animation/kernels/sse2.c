/* The kernels four joints at a time, for x86 processors and for WebAssembly's SIMD. */
#include "animation/kernels/kernels.h"

#ifdef RTK_SSE2_KERNELS

#include <emmintrin.h>
#include <string.h>

#define KERNEL static
#define INLINE static RTK_ALWAYS_INLINE

enum { LANES = 4 };
typedef __m128 lane;
typedef struct quad {
    lane x, y, z, w;
} quad;

INLINE lane lane_splat(float value) {
    return _mm_set1_ps(value);
}

INLINE lane lane_load(const float *from) {
    return _mm_loadu_ps(from);
}

INLINE void lane_store(float *to, lane value) {
    _mm_storeu_ps(to, value);
}

INLINE lane lane_from_signed(const uint16_t *from) {
    __m128i words = _mm_loadl_epi64((const void *)from);
    return _mm_cvtepi32_ps(_mm_srai_epi32(_mm_unpacklo_epi16(words, words), 16));
}

INLINE lane lane_from_unsigned(const uint16_t *from) {
    __m128i words = _mm_loadl_epi64((const void *)from);
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(words, _mm_setzero_si128()));
}

INLINE lane lane_sqrt(lane value) {
    return _mm_sqrt_ps(value);
}

INLINE lane lane_flip(lane value, lane if_negative) {
    lane negative = _mm_cmplt_ps(if_negative, _mm_setzero_ps());
    return _mm_xor_ps(value, _mm_and_ps(negative, lane_splat(-0.0F)));
}

INLINE lane lane_one_if_zero(lane value, lane test) {
    lane zero = _mm_cmpeq_ps(test, _mm_setzero_ps());
    return _mm_or_ps(_mm_and_ps(zero, lane_splat(1)), _mm_andnot_ps(zero, value));
}

INLINE quad transposed(quad q) {
    _MM_TRANSPOSE4_PS(q.x, q.y, q.z, q.w);
    return q;
}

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

INLINE lane lane_from_high_halves(const uint16_t *from) {
    __m128i words = _mm_loadl_epi64((const void *)from);
    return _mm_castsi128_ps(_mm_unpacklo_epi16(_mm_setzero_si128(), words));
}

INLINE lane lane_from_bytes(const int8_t *from) {
    int32_t four;
    memcpy(&four, from, sizeof four);
    __m128i bytes = _mm_cvtsi32_si128(four), words = _mm_unpacklo_epi8(bytes, bytes);
    return _mm_cvtepi32_ps(_mm_srai_epi32(_mm_unpacklo_epi16(words, words), 24));
}

typedef rtk_bit_plane fields;

INLINE fields fields_of(rtk_bit_plane plane, size_t first) {
    return (fields){plane.byte, plane.starts >> 8 * first, plane.widths >> 8 * first};
}

INLINE lane fields_read(fields self, const uint8_t *row) {
    return _mm_cvtepi32_ps(
        _mm_setr_epi32(rtk_bit_plane_read(self, row, 0), rtk_bit_plane_read(self, row, 1),
                       rtk_bit_plane_read(self, row, 2), rtk_bit_plane_read(self, row, 3)));
}

#define SPREAD(value, which) _mm_shuffle_ps((value), (value), 0x55 * (which))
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

const rtk_pose_kernels rtk_sse2_kernels = KERNEL_SET("sse2");

#endif
