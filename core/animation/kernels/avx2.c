/* The kernels eight joints at a time. Only these functions are compiled for AVX2, and without
 * fused multiply-add, which would change the bits. */
#include "animation/kernels/kernels.h"

#ifdef RTK_X86_KERNELS

#include <immintrin.h>
#include <string.h>

#define KERNEL static RTK_TARGET_AVX2
#define INLINE static RTK_ALWAYS_INLINE RTK_TARGET_AVX2

enum { LANES = 8 };
typedef __m256 lane;
typedef struct quad {
    lane x, y, z, w;
} quad;

INLINE lane lane_splat(float value) {
    return _mm256_set1_ps(value);
}

INLINE lane lane_load(const float *from) {
    return _mm256_loadu_ps(from);
}

INLINE void lane_store(float *to, lane value) {
    _mm256_storeu_ps(to, value);
}

INLINE lane lane_from_signed(const uint16_t *from) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128((const void *)from)));
}

INLINE lane lane_from_unsigned(const uint16_t *from) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from)));
}

INLINE lane lane_sqrt(lane value) {
    return _mm256_sqrt_ps(value);
}

INLINE lane lane_flip(lane value, lane if_negative) {
    lane negative = _mm256_cmp_ps(if_negative, _mm256_setzero_ps(), _CMP_LT_OQ);
    return _mm256_xor_ps(value, _mm256_and_ps(negative, lane_splat(-0.0F)));
}

INLINE lane lane_if_zero(lane test, lane then, lane otherwise) {
    return _mm256_blendv_ps(otherwise, then, _mm256_cmp_ps(test, _mm256_setzero_ps(), _CMP_EQ_OQ));
}

INLINE lane lane_sums(lane first, lane second, lane third, lane fourth) {
    return _mm256_hadd_ps(_mm256_hadd_ps(first, second), _mm256_hadd_ps(third, fourth));
}

/* Each half by itself, as crossing them is slow. */
INLINE quad transposed(quad q) {
    lane xy_low = _mm256_unpacklo_ps(q.x, q.y), xy_high = _mm256_unpackhi_ps(q.x, q.y);
    lane zw_low = _mm256_unpacklo_ps(q.z, q.w), zw_high = _mm256_unpackhi_ps(q.z, q.w);
    return (quad){_mm256_shuffle_ps(xy_low, zw_low, 0x44), _mm256_shuffle_ps(xy_low, zw_low, 0xEE),
                  _mm256_shuffle_ps(xy_high, zw_high, 0x44),
                  _mm256_shuffle_ps(xy_high, zw_high, 0xEE)};
}

/* So the lanes hold joints 0, 2, 4, 6, 1, 3, 5, 7, which the store below undoes. */
INLINE quad quad_load(const float *from) {
    return transposed(
        (quad){lane_load(from), lane_load(from + 8), lane_load(from + 16), lane_load(from + 24)});
}

INLINE void quad_store(float *to, quad value) {
    quad pairs = transposed(value);
    lane_store(to, pairs.x);
    lane_store(to + 8, pairs.y);
    lane_store(to + 16, pairs.z);
    lane_store(to + 24, pairs.w);
}

INLINE void scatter_two(float *base, const uint32_t *places, lane pair) {
    _mm_storeu_ps(base + places[0], _mm256_castps256_ps128(pair));
    _mm_storeu_ps(base + places[4], _mm256_extractf128_ps(pair, 1));
}

/* Its lanes come from packed frames, and are in order. */
INLINE void quad_scatter(float *base, const uint32_t *places, quad value) {
    quad pairs = transposed(value);
    scatter_two(base, places, pairs.x);
    scatter_two(base, places + 1, pairs.y);
    scatter_two(base, places + 2, pairs.z);
    scatter_two(base, places + 3, pairs.w);
}

INLINE lane lane_from_high_halves(const uint16_t *from) {
    __m256i words = _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from));
    return _mm256_castsi256_ps(_mm256_slli_epi32(words, 16));
}

INLINE lane lane_from_bytes(const int8_t *from) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadl_epi64((const void *)from)));
}

/* A shuffle gives each lane the four bytes in which its number starts. One shift then takes the
 * number to the top, and another brings it down with its sign. */
typedef struct fields {
    __m256i bytes, up, down;
    size_t offset;
} fields;

INLINE fields fields_of(rtk_bit_plane plane, size_t first) {
    (void)first;
    const __m256i each_byte = _mm256_setr_epi32(0, 0x01010101, 0x02020202, 0x03030303, 0x04040404,
                                                0x05050505, 0x06060606, 0x07070707);
    const uint64_t ones = UINT64_C(0x0101010101010101);
    const uint64_t down = 32 * ones - plane.widths;
    /* A number of no bits is shifted out whole. */
    const uint64_t up = (down - (plane.starts & 7 * ones)) | (down & 32 * ones);
    const __m256i bytes = _mm256_set1_epi64x((int64_t)(plane.starts >> 3 & 15 * ones));
    return (fields){
        _mm256_add_epi8(_mm256_shuffle_epi8(bytes, each_byte), _mm256_set1_epi32(0x03020100)),
        _mm256_cvtepu8_epi32(_mm_set_epi64x(0, (int64_t)up)),
        _mm256_cvtepu8_epi32(_mm_set_epi64x(0, (int64_t)down)), plane.byte};
}

INLINE lane fields_read(fields self, const uint8_t *row) {
    __m256i bytes = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(row + self.offset)));
    __m256i words = _mm256_shuffle_epi8(bytes, self.bytes);
    return _mm256_cvtepi32_ps(_mm256_srav_epi32(_mm256_sllv_epi32(words, self.up), self.down));
}

/* A matrix is made two columns at a time, one in each half of a lane. */

/* A shuffle needs its lane as a constant. */
#define SPREAD(value, which) _mm256_permute_ps((value), 0x55 * (which))
#define OF_JOINT(columns, which)                                                                   \
    (quad) {                                                                                       \
        SPREAD((columns).x, which), SPREAD((columns).y, which), SPREAD((columns).z, which)         \
    }

/* These put two columns of the even joints, or of the odd ones, side by side. */
INLINE quad of_even(quad a, quad b) {
    return (quad){_mm256_permute2f128_ps(a.x, b.x, 0x20), _mm256_permute2f128_ps(a.y, b.y, 0x20),
                  _mm256_permute2f128_ps(a.z, b.z, 0x20)};
}

INLINE quad of_odd(quad a, quad b) {
    return (quad){_mm256_permute2f128_ps(a.x, b.x, 0x31), _mm256_permute2f128_ps(a.y, b.y, 0x31),
                  _mm256_permute2f128_ps(a.z, b.z, 0x31)};
}

INLINE lane twice(const float *column) {
    return _mm256_broadcast_ps((const void *)column);
}

INLINE lane turned(quad axes, quad by) {
    return (axes.x * by.x + axes.y * by.y) + axes.z * by.z;
}

INLINE void place(rtk_mat4 *matrices, size_t joint, uint32_t parent, quad xy, quad zw) {
    const float *above = (const void *)((const char *)matrices + parent);
    const quad axes = {twice(above), twice(above + 4), twice(above + 8)};
    /* Adding minus zero changes no bit of the third column. */
    const lane origin = _mm256_blend_ps(lane_splat(-0.0F), twice(above + 12), 0xF0);
    lane_store(matrices[joint].m, turned(axes, xy));
    lane_store(matrices[joint].m + 8, turned(axes, zw) + origin);
}

INLINE void place_under_parents(rtk_mat4 *matrices, size_t first, const uint32_t *parents, quad x,
                                quad y, quad z, const float *positions) {
    const quad w = quad_load(positions);
    const quad even_xy = of_even(x, y), even_zw = of_even(z, w);
    const quad odd_xy = of_odd(x, y), odd_zw = of_odd(z, w);
    place(matrices, first, parents[0], OF_JOINT(even_xy, 0), OF_JOINT(even_zw, 0));
    place(matrices, first + 1, parents[1], OF_JOINT(odd_xy, 0), OF_JOINT(odd_zw, 0));
    place(matrices, first + 2, parents[2], OF_JOINT(even_xy, 1), OF_JOINT(even_zw, 1));
    place(matrices, first + 3, parents[3], OF_JOINT(odd_xy, 1), OF_JOINT(odd_zw, 1));
    place(matrices, first + 4, parents[4], OF_JOINT(even_xy, 2), OF_JOINT(even_zw, 2));
    place(matrices, first + 5, parents[5], OF_JOINT(odd_xy, 2), OF_JOINT(odd_zw, 2));
    place(matrices, first + 6, parents[6], OF_JOINT(even_xy, 3), OF_JOINT(even_zw, 3));
    place(matrices, first + 7, parents[7], OF_JOINT(odd_xy, 3), OF_JOINT(odd_zw, 3));
}

#include "animation/kernels/body.inc"

const rtk_pose_kernels rtk_avx2_kernels = KERNEL_SET("avx2");

#endif
