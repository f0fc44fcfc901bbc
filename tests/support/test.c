#include "support/test.h"

#include "base/key.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int run_tests(const char *name, const TTest *const *tests, size_t count) {
    TCase *all = tcase_create("all");
    /* Only there to end a hang: generous enough for sanitizers on a busy machine. */
    tcase_set_timeout(all, 300);
    for (size_t i = 0; i < count; i++)
        tcase_add_test(all, tests[i]);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, all);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* The lines match those of a skipped scenario, so that one reader finds both. */
void report_skip(const char *what, const char *reason) {
    printf("  skip %s\n       %s\n", what, reason);
    (void)fflush(stdout);
}

bool has_shared_models_for(const char *test) {
    bool found = access(RETAKE_SHARED_DIR "/models", R_OK) == 0;
    if (!found)
        report_skip(test, "no models in " RETAKE_SHARED_DIR);
    return found;
}

void assert_vec3_at(const char *file, int line, rtk_vec3 actual, rtk_vec3 expected,
                    double tolerance) {
    ck_assert_msg(rtk_vec3_distance(actual, expected) <= tolerance,
                  "%s:%d: expected (%g, %g, %g), got (%g, %g, %g)", file, line, expected.x,
                  expected.y, expected.z, actual.x, actual.y, actual.z);
}

uint64_t world_hash(rtk_world *world) {
    uint64_t hash = 0;
    assert_ok(rtk_world_hash(world, NULL, &hash));
    return hash;
}

static void *counting_reallocate(void *context, void *block, size_t size) {
    test_memory *memory = context;
    if (!size) {
        memory->live--;
        free(block);
        return NULL;
    }
    if (++memory->allocations == memory->fail_at)
        return NULL;
    memory->live += !block;
    return realloc(block, size);
}

rtk_allocator test_allocator(test_memory *memory) {
    return (rtk_allocator){counting_reallocate, memory};
}

double test_random(uint64_t *seed) {
    return (double)(rtk_hash_word(0, ++*seed) >> 11) * 0x1p-53;
}
