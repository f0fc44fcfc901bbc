/* Work that a running game must not pay for. */
#include "animation/sampling/pose.h"
#include "support/busy_scene.h"
#include "support/test.h"

static void run_cycles(rtk_world *world, int cycles) {
    for (int frame = 0; frame < cycles * BUSY_CYCLE; frame++) {
        assert_ok(rtk_world_update(world, 1.0 / 60));
        assert_ok(rtk_world_update_poses(world));
    }
}

START_TEST(a_steady_scene_with_every_system_allocates_nothing) {
    for (int32_t threads = 1; threads <= 2; threads++) {
        test_memory memory = {0};
        rtk_world_def def = rtk_world_default();
        def.allocator = test_allocator(&memory);
        def.threads = threads;
        def.interpolate = true;
        busy_scene scene;
        busy_scene_open(&scene, &def);
        run_cycles(scene.world, 2);
        long warm = memory.allocations;
        run_cycles(scene.world, 2);
        ck_assert_int_gt(warm, 0);
        ck_assert_int_eq(memory.allocations, warm);
        busy_scene_close(&scene);
        ck_assert_int_eq(memory.live, 0);
    }
}
END_TEST

START_TEST(a_pose_is_built_only_when_it_is_read_and_stale) {
    busy_scene scene;
    busy_scene_open(&scene, NULL);
    rtk_entity unwatched = scene.characters[3].entity;
    const rtk_pose *pose;
    assert_ok(rtk_entity_pose(scene.world, unwatched, &pose));
    /* No build leaves this in an affine matrix. */
    float *mark = &pose->matrices[0].m[15];
    *mark = -1;
    assert_ok(rtk_world_update_poses(scene.world));
    assert_ok(rtk_world_step(scene.world, 10));
    ck_assert_float_eq(*mark, -1);
    assert_ok(rtk_entity_pose(scene.world, unwatched, &pose));
    ck_assert_float_eq(*mark, 1);
    busy_scene_close(&scene);
}
END_TEST

TEST_MAIN(a_steady_scene_with_every_system_allocates_nothing,
          a_pose_is_built_only_when_it_is_read_and_stale)
