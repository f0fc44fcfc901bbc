#include "animation/kernels/distances.h"

#include "base/scalar.h"

#include <stddef.h>

/* Even and odd dimensions have a sum each, so that an addition need not wait for the last one. */
_Static_assert(RTK_DIMENSIONS % 2 == 0, "dimensions are taken in pairs");

static inline float square(float value) {
    return value * value;
}

float rtk_squared_distance(const float *from, const float *to) {
    float even = 0, odd = 0;
    for (int i = 0; i < RTK_DIMENSIONS; i += 2) {
        even += square(to[i] - from[i]);
        odd += square(to[i + 1] - from[i + 1]);
    }
    return even + odd;
}

/* ---- Portable: a compiler turns the loops over a block into its own vectors ---- */

static unsigned finish(const float *even, const float *odd, float limit, float *out) {
    unsigned within = 0;
    for (int lane = 0; lane < RTK_BLOCK_SIZE; lane++) {
        out[lane] = even[lane] + odd[lane];
        within |= (unsigned)(out[lane] <= limit) << lane;
    }
    return within;
}

static unsigned to_points(const float *from, const rtk_point_block *points, float limit,
                          float *out) {
    float even[RTK_BLOCK_SIZE] = {0}, odd[RTK_BLOCK_SIZE] = {0};
    for (int i = 0; i < RTK_DIMENSIONS; i += 2) {
        for (int lane = 0; lane < RTK_BLOCK_SIZE; lane++) {
            even[lane] += square(points->rows[i][lane] - from[i]);
            odd[lane] += square(points->rows[i + 1][lane] - from[i + 1]);
        }
    }
    return finish(even, odd, limit, out);
}

static inline float gap_to_box(const float *from, const rtk_box_block *boxes, int i, int lane) {
    return rtk_clampf(from[i], boxes->least.rows[i][lane], boxes->most.rows[i][lane]) - from[i];
}

static unsigned to_boxes(const float *from, const rtk_box_block *boxes, float limit, float *out) {
    float even[RTK_BLOCK_SIZE] = {0}, odd[RTK_BLOCK_SIZE] = {0};
    for (int i = 0; i < RTK_DIMENSIONS; i += 2) {
        for (int lane = 0; lane < RTK_BLOCK_SIZE; lane++) {
            even[lane] += square(gap_to_box(from, boxes, i, lane));
            odd[lane] += square(gap_to_box(from, boxes, i + 1, lane));
        }
    }
    return finish(even, odd, limit, out);
}

static const rtk_distance_kernels portable = {"portable", to_points, to_boxes};

/* ---- AVX2 ---- */

#ifdef RTK_X86_KERNELS

#include <immintrin.h>

#define WIDE_INLINE static RTK_ALWAYS_INLINE RTK_TARGET_AVX2

WIDE_INLINE __m256 wide_point_term(const float *from, const rtk_point_block *points, int i) {
    __m256 gap = _mm256_sub_ps(_mm256_loadu_ps(points->rows[i]), _mm256_set1_ps(from[i]));
    return _mm256_mul_ps(gap, gap);
}

WIDE_INLINE __m256 wide_box_term(const float *from, const rtk_box_block *boxes, int i) {
    __m256 point = _mm256_set1_ps(from[i]);
    __m256 nearest = _mm256_min_ps(_mm256_max_ps(point, _mm256_loadu_ps(boxes->least.rows[i])),
                                   _mm256_loadu_ps(boxes->most.rows[i]));
    __m256 gap = _mm256_sub_ps(nearest, point);
    return _mm256_mul_ps(gap, gap);
}

WIDE_INLINE unsigned wide_finish(__m256 even, __m256 odd, float limit, float *out) {
    __m256 sum = _mm256_add_ps(even, odd);
    _mm256_storeu_ps(out, sum);
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(sum, _mm256_set1_ps(limit), _CMP_LE_OQ));
}

static RTK_TARGET_AVX2 unsigned wide_to_points(const float *from, const rtk_point_block *points,
                                               float limit, float *out) {
    __m256 even = _mm256_setzero_ps(), odd = even;
    for (int i = 0; i < RTK_DIMENSIONS; i += 2) {
        even = _mm256_add_ps(even, wide_point_term(from, points, i));
        odd = _mm256_add_ps(odd, wide_point_term(from, points, i + 1));
    }
    return wide_finish(even, odd, limit, out);
}

static RTK_TARGET_AVX2 unsigned wide_to_boxes(const float *from, const rtk_box_block *boxes,
                                              float limit, float *out) {
    __m256 even = _mm256_setzero_ps(), odd = even;
    for (int i = 0; i < RTK_DIMENSIONS; i += 2) {
        even = _mm256_add_ps(even, wide_box_term(from, boxes, i));
        odd = _mm256_add_ps(odd, wide_box_term(from, boxes, i + 1));
    }
    return wide_finish(even, odd, limit, out);
}

static const rtk_distance_kernels avx2 = {"avx2", wide_to_points, wide_to_boxes};

#endif

const rtk_distance_kernels *const *rtk_usable_distance_kernels(void) {
    static const rtk_distance_kernels *const narrow[] = {&portable, NULL};
#ifdef RTK_X86_KERNELS
    static const rtk_distance_kernels *const wide[] = {&portable, &avx2, NULL};
    if (rtk_cpu_has_avx2())
        return wide;
#endif
    return narrow;
}

const rtk_distance_kernels *rtk_fastest_distance_kernels(void) {
    const rtk_distance_kernels *const *set = rtk_usable_distance_kernels();
    while (set[1])
        set++;
    return *set;
}
