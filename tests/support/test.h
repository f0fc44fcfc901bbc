/* What every Check test uses. A test file defines its tests and ends with TEST_MAIN. */
#ifndef RTK_TESTS_TEST_H
#define RTK_TESTS_TEST_H

#include "base/error.h"
#include "base/maths.h"

#include <check.h>

#define TEST_MAIN(...)                                                                             \
    int main(void) {                                                                               \
        const TTest *tests[] = {__VA_ARGS__};                                                      \
        return run_tests(__FILE__, tests, RTK_COUNT(tests));                                       \
    }

/* For tests of the shared models: without them, CTest counts the file as skipped. */
#define TEST_MAIN_WITH_SHARED(...)                                                                 \
    int main(void) {                                                                               \
        const TTest *tests[] = {__VA_ARGS__};                                                      \
        return has_shared_models() ? run_tests(__FILE__, tests, RTK_COUNT(tests)) : 77;            \
    }

int run_tests(const char *name, const TTest *const *tests, size_t count);
bool has_shared_models(void);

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

/* Counts what it hands out, and can refuse one allocation. */
typedef struct test_memory {
    long live, allocations;
    long fail_at; /* The allocation to refuse, from 1; 0 for none. */
} test_memory;

rtk_allocator test_allocator(test_memory *memory);

/* A seeded stream of numbers in [0, 1). */
double test_random(uint64_t *seed);

#endif
