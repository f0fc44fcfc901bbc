/* The search of motion matching against trying every point. */
#include "animation/matching/search.h"
#include "support/test.h"

enum { MOST_POINTS = 4200, QUERIES = 24 };

static rtk_search_point points[MOST_POINTS];

/* On a coarse grid, many points are equal and many more are equally far from a query. A walk is
 * like a clip: neighbours are close, and rounding decides between them. */
static float next_value(uint64_t *seed, bool on_grid, int dimension, float before) {
    if (on_grid)
        return dimension % 7 == 0 ? floorf(3 * (float)test_random(seed)) : 0;
    return 0.95F * before + (float)test_random(seed) - 0.5F;
}

static void scatter(uint64_t *seed, bool on_grid, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        /* The ids fall, so that the order of the list does not settle a tie by luck. */
        points[i].id = 3 * (count - i);
        for (int d = 0; d < RTK_DIMENSIONS; d++)
            points[i].at[d] = next_value(seed, on_grid, d, i ? points[i - 1].at[d] : 0);
    }
}

static bool is_multiple(const void *context, uint32_t id) {
    return id % *(const uint32_t *)context == 0;
}

static rtk_nearest try_all(uint32_t count, const rtk_point_query *search, int *ties) {
    rtk_nearest best = {RTK_NO_POINT, INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        float distance = rtk_squared_distance(search->from, points[i].at);
        if (distance > search->limit || distance > best.distance ||
            (search->allows && !search->allows(search->context, points[i].id)))
            continue;
        *ties += distance == best.distance;
        best = (rtk_nearest){points[i].id, distance};
    }
    return best;
}

static void check_queries(const rtk_search_tree *tree, uint64_t *seed, bool on_grid, int *ties) {
    for (int n = 0; n < QUERIES; n++) {
        float from[RTK_DIMENSIONS];
        const float *near = points[(uint32_t)(test_random(seed) * tree->point_count)].at;
        float reach = (float)(n % 4);
        for (int d = 0; d < RTK_DIMENSIONS; d++)
            from[d] = near[d] + reach * (on_grid ? 0.5F : (float)test_random(seed) - 0.5F);
        uint32_t divisor = n % 5 == 0 ? 100003 : 7;
        rtk_point_query search = {from, INFINITY, n % 3 == 0 ? is_multiple : NULL, &divisor};
        if (n % 2)
            search.limit = rtk_squared_distance(from, near);
        rtk_nearest expected = try_all(tree->point_count, &search, ties);
        for (const rtk_distance_kernels *const *set = rtk_usable_distance_kernels(); *set; set++) {
            rtk_nearest found = rtk_search_nearest(tree, *set, &search);
            ck_assert_uint_eq(found.id, expected.id);
            if (found.id != RTK_NO_POINT)
                ck_assert_mem_eq(&found.distance, &expected.distance, sizeof(float));
        }
    }
}

START_TEST(every_kernel_finds_what_trying_every_point_does) {
    /* They lie on both sides of each count that needs another level. */
    static const uint32_t counts[] = {1, 7, 8, 9, 64, 65, 300, 512, 513, MOST_POINTS};
    uint64_t seed = 20;
    int ties = 0;
    for (size_t i = 0; i < 2 * RTK_COUNT(counts); i++) {
        rtk_arena arena = {0};
        rtk_search_tree tree;
        scatter(&seed, i % 2, counts[i / 2]);
        ck_assert(rtk_search_tree_build(&tree, &arena, points, counts[i / 2]));
        check_queries(&tree, &seed, i % 2, &ties);
        rtk_arena_free(&arena);
    }
    ck_assert_int_gt(ties, 1000);
}
END_TEST

START_TEST(a_distance_is_the_sum_of_the_squared_gaps) {
    float from[RTK_DIMENSIONS], to[RTK_DIMENSIONS];
    for (int d = 0; d < RTK_DIMENSIONS; d++) {
        from[d] = (float)d;
        to[d] = (float)(2 * d + 1);
    }
    /* The squares from 1 to 28 add up to 28 * 29 * 57 / 6. */
    ck_assert_float_eq(rtk_squared_distance(from, to), 7714);
}
END_TEST

TEST_MAIN(every_kernel_finds_what_trying_every_point_does,
          a_distance_is_the_sum_of_the_squared_gaps)
