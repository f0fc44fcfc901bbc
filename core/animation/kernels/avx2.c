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

INLINE lane lane_one_if_zero(lane value, lane test) {
    lane zero = _mm256_cmp_ps(test, _mm256_setzero_ps(), _CMP_EQ_OQ);
    return _mm256_blendv_ps(value, lane_splat(1), zero);
}

/* Each half by itself, as crossing them is slow. */
INLINE quad transposed(quad q) {
    lane xy_low = _mm256_unpacklo_ps(q.x, q.y), xy_high = _mm256_unpackhi_ps(q.x, q.y);
    lane zw_low = _mm256_unpacklo_ps(q.z, q.w), zw_high = _mm256_unpackhi_ps(q.z, q.w);
    return (quad){_mm256_shuffle_ps(xy_low, zw_low, 0x44), _mm256_shuffle_ps(xy_low, zw_low, 0xEE),
                  _mm256_shuffle_ps(xy_high, zw_high, 0x44),
                  _mm256_shuffle_ps(xy_high, zw_high, 0xEE)};
}

/* So the lanes hold joints 0, 2, 4, 6, 1, 3, 5, 7, which the two stores below undo. */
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

INLINE void store_two_matrices(rtk_mat4 *to, lane x, lane y, lane z, const float *positions) {
    lane position = lane_load(positions);
    lane_store(to[0].m, _mm256_permute2f128_ps(x, y, 0x20));
    lane_store(to[0].m + 8, _mm256_permute2f128_ps(z, position, 0x20));
    lane_store(to[1].m, _mm256_permute2f128_ps(x, y, 0x31));
    lane_store(to[1].m + 8, _mm256_permute2f128_ps(z, position, 0x31));
}

INLINE void quad_store_matrices(rtk_mat4 *to, quad x, quad y, quad z, const float *positions) {
    x = transposed(x);
    y = transposed(y);
    z = transposed(z);
    store_two_matrices(to, x.x, y.x, z.x, positions);
    store_two_matrices(to + 2, x.y, y.y, z.y, positions + 8);
    store_two_matrices(to + 4, x.z, y.z, z.z, positions + 16);
    store_two_matrices(to + 6, x.w, y.w, z.w, positions + 24);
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

INLINE lane twice(const float *column) {
    __m128 half = _mm_loadu_ps(column);
    return _mm256_set_m128(half, half);
}

/* One float of each of two columns, four times over. Given the intrinsic, compilers load the
 * columns first; the instruction can take them straight from memory. */
#define SPREAD(out, columns, which)                                                                \
    __asm__("vpermilps %2, %1, %0" : "=x"(out) : "m"(*(const float(*)[8])(columns)), "i"(which))

INLINE lane two_turned(quad axes, const float *columns) {
    lane x, y, z;
    SPREAD(x, columns, 0x00);
    SPREAD(y, columns, 0x55);
    SPREAD(z, columns, 0xAA);
    return (axes.x * x + axes.y * y) + axes.z * z;
}

KERNEL void concatenate(const uint32_t *parents, uint32_t first, uint32_t end, rtk_mat4 *matrices) {
    /* The one number that changes no bit of what it is added to. */
    const lane nothing = lane_splat(-0.0F);
    RTK_UNROLL(4)
    for (size_t i = first; i < end; i++) {
        const float *p = (const void *)((const char *)matrices + parents[i]);
        quad parent = {twice(p), twice(p + 4), twice(p + 8),
                       _mm256_blend_ps(nothing, lane_load(p + 8), 0xF0)};
        float *m = matrices[i].m;
        lane first_two = two_turned(parent, m), last_two = two_turned(parent, m + 8);
        lane_store(m, first_two);
        lane_store(m + 8, last_two + parent.w);
    }
}

#include "animation/kernels/body.inc"

const rtk_pose_kernels rtk_avx2_kernels = KERNEL_SET("avx2");

#endif
