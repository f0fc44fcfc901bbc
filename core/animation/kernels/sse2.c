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

INLINE lane lane_if_zero(lane test, lane then, lane otherwise) {
    lane zero = _mm_cmpeq_ps(test, _mm_setzero_ps());
    return _mm_or_ps(_mm_and_ps(zero, then), _mm_andnot_ps(zero, otherwise));
}

INLINE lane sums_of_pairs(lane a, lane b) {
    return _mm_shuffle_ps(a, b, 0x88) + _mm_shuffle_ps(a, b, 0xDD);
}

INLINE lane lane_sums(lane first, lane second, lane third, lane fourth) {
    return sums_of_pairs(sums_of_pairs(first, second), sums_of_pairs(third, fourth));
}

INLINE quad transposed(quad q) {
    _MM_TRANSPOSE4_PS(q.x, q.y, q.z, q.w);
    return q;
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

#include "animation/kernels/four_lanes.inc"

const rtk_pose_kernels rtk_sse2_kernels = KERNEL_SET("sse2");

#endif
