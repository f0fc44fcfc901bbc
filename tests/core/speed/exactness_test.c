/* Speed changes no bit. With --digest it prints what a busy scene comes to, for comparing one build
 * with another. */
#include "animation/sampling/pose.h"
#include "base/key.h"
#include "support/bench.h"
#include "support/busy_scene.h"
#include "support/test.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct manner {
    int32_t threads;
    const rtk_pose_kernels *kernels; /* NULL for the fastest. */
    rtk_parallel_for *parallel_for;
    void *context;
    bool is_lazy; /* Each pose is built as it is read. */
} manner;

static rtk_pose *pose_of(const busy_scene *scene, size_t character) {
    const rtk_pose *pose;
    MUST(rtk_entity_pose(scene->world, scene->characters[character].entity, &pose));
    return (rtk_pose *)pose;
}

static uint64_t fold_frame(uint64_t digest, const busy_scene *scene) {
    uint64_t state;
    MUST(rtk_world_hash(scene->world, NULL, &state));
    size_t size = scene->assets.model->skeleton.joint_count * sizeof(rtk_mat4);
    for (size_t i = 0; i < BUSY_CHARACTERS; i++)
        digest = rtk_hash_bytes(digest, pose_of(scene, i)->matrices, size);
    return rtk_hash_word(digest, state);
}

/* Of the state and the poses on every frame, through a slow rewind too. */
static uint64_t digest_of(manner how) {
    rtk_world_def def = rtk_world_default();
    def.threads = how.threads;
    busy_scene scene;
    busy_scene_open(&scene, &def);
    MUST(rtk_world_set_parallel_for(scene.world, how.parallel_for, how.context, 5));
    for (size_t i = 0; how.kernels && i < BUSY_CHARACTERS; i++)
        pose_of(&scene, i)->kernels = how.kernels;
    rtk_recorder recorder;
    MUST(rtk_recorder_create(scene.world, NULL, NULL, &recorder));
    rtk_playback_def slowly = rtk_playback_default();
    slowly.speed = 0.3;

    uint64_t digest = 0;
    for (int frame = 0; frame < 90; frame++) {
        if (frame == 75)
            MUST(rtk_recorder_rewind(scene.world, recorder, &slowly));
        MUST(rtk_world_step(scene.world, 1));
        int *jobs = how.context;
        if (jobs)
            *jobs = 0; /* The tick may have shared out work of its own. */
        if (!how.is_lazy)
            MUST(rtk_world_update_poses(scene.world));
        if (jobs)
            ck_assert_int_eq(*jobs, 5);
        digest = fold_frame(digest, &scene);
    }
    busy_scene_close(&scene);
    return digest;
}

START_TEST(every_set_of_kernels_gives_the_same_scene) {
    uint64_t expected = digest_of((manner){1});
    for (const rtk_pose_kernels *const *set = rtk_usable_kernels(); *set; set++)
        ck_assert_msg(digest_of((manner){1, *set}) == expected, "%s differs", (*set)->name);
}
END_TEST

START_TEST(any_number_of_threads_gives_the_same_scene) {
    uint64_t expected = digest_of((manner){1, .is_lazy = true});
    for (int32_t threads = 1; threads <= 8; threads *= 2)
        ck_assert_msg(digest_of((manner){threads}) == expected, "%d threads differ", threads);
}
END_TEST

static void run_backwards(void *context, uint32_t count, rtk_job *job, void *argument) {
    while (count--) {
        job(argument, count);
        ++*(int *)context;
    }
}

START_TEST(a_hosts_parallel_for_takes_the_work_and_gives_the_same_scene) {
    int jobs = 0;
    ck_assert_uint_eq(digest_of((manner){2, NULL, run_backwards, &jobs}), digest_of((manner){1}));
}
END_TEST

START_TEST(a_parallel_for_of_no_jobs_is_refused) {
    rtk_world *world;
    assert_ok(rtk_world_create(NULL, &world, NULL));
    ck_assert_int_eq(rtk_world_set_parallel_for(world, run_backwards, NULL, 0), RTK_INVALID);
    assert_contains(rtk_world_error(world), "jobs: must be from 1 to 256");
    rtk_world_destroy(world);
}
END_TEST

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--digest") == 0)
        return printf("%016" PRIx64 "\n", digest_of((manner){2})) < 0;
    const TTest *tests[] = {every_set_of_kernels_gives_the_same_scene,
                            any_number_of_threads_gives_the_same_scene,
                            a_hosts_parallel_for_takes_the_work_and_gives_the_same_scene,
                            a_parallel_for_of_no_jobs_is_refused};
    return run_tests(__FILE__, tests, RTK_COUNT(tests));
}
