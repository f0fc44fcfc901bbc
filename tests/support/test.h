/* What every Check test uses. A test file defines its tests and ends with TEST_MAIN. */
#ifndef RTK_TESTS_TEST_H
#define RTK_TESTS_TEST_H

#include "base/error.h"
#include "base/maths.h"
#include "retake/world.h"

#include <check.h>

#define TEST_MAIN(...)                                                                             \
    int main(void) {                                                                               \
        const TTest *tests[] = {__VA_ARGS__};                                                      \
        return run_tests(__FILE__, tests, RTK_COUNT(tests));                                       \
    }

/* Without the shared models, every test of the file is skipped. */
#define TEST_MAIN_WITH_SHARED(...)                                                                 \
    int main(void) {                                                                               \
        const TTest *tests[] = {__VA_ARGS__};                                                      \
        return has_shared_models_for(__FILE__) ? run_tests(__FILE__, tests, RTK_COUNT(tests)) : 0; \
    }

int run_tests(const char *name, const TTest *const *tests, size_t count);

/* A test that leaves anything out must say so, since CI fails on it and other runs list it. */
void report_skip(const char *what, const char *reason);
/* When this gives false, it has reported the caller as skipped. */
#define has_shared_models() has_shared_models_for(__func__)
bool has_shared_models_for(const char *test);

#define assert_ok(call) ck_assert_int_eq((call), RTK_OK)
#define assert_near(actual, expected, tolerance)                                                   \
    ck_assert_double_eq_tol((actual), (expected), (tolerance))
#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr((text), (part)), "\"%s\" does not contain \"%s\"", (text), (part))

#define assert_vec3(actual, x, y, z, tolerance)                                                    \
    assert_vec3_at(__FILE__, __LINE__, (actual), (rtk_vec3){(x), (y), (z)}, (tolerance))
#define assert_rotation(actual, expected, degrees)                                                 \
    ck_assert_double_le(rtk_quat_angle((actual), (expected)), (degrees))

void assert_vec3_at(const char *file, int line, rtk_vec3 actual, rtk_vec3 expected,
                    double tolerance);

uint64_t world_hash(rtk_world *world);

/* Counts what it hands out, and can refuse one allocation. */
typedef struct test_memory {
    long live, allocations;
    long fail_at; /* The allocation to refuse, from 1; 0 for none. */
} test_memory;

rtk_allocator test_allocator(test_memory *memory);

/* A seeded stream of numbers in [0, 1). */
double test_random(uint64_t *seed);

#endif
