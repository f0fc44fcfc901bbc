/* The kernels four joints at a time, for every x86-64 processor. */
#include "animation/kernels/kernels.h"

#ifdef RTK_X86_KERNELS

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

INLINE void store_apart(float *to, size_t stride, quad value) {
    quad joints = transposed(value);
    lane_store(to, joints.x);
    lane_store(to + stride, joints.y);
    lane_store(to + 2 * stride, joints.z);
    lane_store(to + 3 * stride, joints.w);
}

INLINE void quad_store(float *to, quad value) {
    store_apart(to, 4, value);
}

INLINE void quad_scatter(float *base, const uint32_t *places, quad value) {
    quad joints = transposed(value);
    lane_store(base + places[0], joints.x);
    lane_store(base + places[1], joints.y);
    lane_store(base + places[2], joints.z);
    lane_store(base + places[3], joints.w);
}

INLINE void quad_store_matrices(rtk_mat4 *to, quad x, quad y, quad z, const float *positions) {
    store_apart((float *)to, 16, x);
    store_apart((float *)to + 4, 16, y);
    store_apart((float *)to + 8, 16, z);
    for (size_t i = 0; i < LANES; i++)
        lane_store(to[i].m + 12, lane_load(positions + 4 * i));
}

typedef struct spans {
    quad from, to;
    lane elapsed, length;
} spans;

INLINE lane low_halves(lane bits) {
    return _mm_cvtepi32_ps(_mm_srai_epi32(_mm_slli_epi32(_mm_castps_si128(bits), 16), 16));
}

INLINE lane high_halves(lane bits) {
    return _mm_cvtepi32_ps(_mm_srai_epi32(_mm_castps_si128(bits), 16));
}

/* Returns the two keys of one track's span, and gives their stamps. */
INLINE lane load_span(const rtk_sparse_moment *moment, __m128i now, size_t next, __m128i *stamps) {
    const __m128i *window = (const void *)(moment->stamps + next);
    __m128i passed = _mm_packs_epi16(_mm_sub_epi16(now, _mm_loadu_si128(window)),
                                     _mm_sub_epi16(now, _mm_loadu_si128(window + 1)));
    size_t key = next + (size_t)rtk_trailing_zeros32((unsigned)_mm_movemask_epi8(passed)) - 1;
    int32_t both;
    memcpy(&both, moment->stamps + key, sizeof both);
    *stamps = _mm_cvtsi32_si128(both);
    return _mm_castsi128_ps(_mm_loadu_si128((const void *)(moment->values + 4 * key)));
}

INLINE spans spans_at(const rtk_sparse_moment *moment, const uint32_t *next) {
    const __m128i now = _mm_set1_epi16((int16_t)moment->stamp);
    __m128i a, b, c, d;
    quad keys = transposed(
        (quad){load_span(moment, now, next[0], &a), load_span(moment, now, next[1], &b),
               load_span(moment, now, next[2], &c), load_span(moment, now, next[3], &d)});
    lane passed = _mm_castsi128_ps(
        _mm_sub_epi16(now, _mm_unpacklo_epi64(_mm_unpacklo_epi32(a, b), _mm_unpacklo_epi32(c, d))));
    return (spans){
        {low_halves(keys.x), high_halves(keys.x), low_halves(keys.y), high_halves(keys.y)},
        {low_halves(keys.z), high_halves(keys.z), low_halves(keys.w), high_halves(keys.w)},
        low_halves(passed),
        low_halves(passed) - high_halves(passed)};
}

INLINE lane turned(quad axes, const float *column) {
    lane v = lane_load(column);
    return (axes.x * _mm_shuffle_ps(v, v, 0x00) + axes.y * _mm_shuffle_ps(v, v, 0x55)) +
           axes.z * _mm_shuffle_ps(v, v, 0xAA);
}

KERNEL void concatenate(const uint32_t *parents, uint32_t first, uint32_t end, rtk_mat4 *matrices) {
    for (size_t i = first; i < end; i++) {
        const float *p = (const void *)((const char *)matrices + parents[i]);
        quad parent = {lane_load(p), lane_load(p + 4), lane_load(p + 8), lane_load(p + 12)};
        float *m = matrices[i].m;
        lane_store(m, turned(parent, m));
        lane_store(m + 4, turned(parent, m + 4));
        lane_store(m + 8, turned(parent, m + 8));
        lane_store(m + 12, turned(parent, m + 12) + parent.w);
    }
}

#include "animation/kernels/body.inc"

const rtk_pose_kernels rtk_sse2_kernels = KERNEL_SET("sse2");

#endif
