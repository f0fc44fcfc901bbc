/* Limits that are too large to reach from Lua in good time. */
#include "support/test.h"

#include "world/entity.h"

#include <retake/retake.h>

#include <stdio.h>
#include <stdlib.h>

/* 2^24 real entities take gigabytes, so the pool is told that it has nearly that many. */
START_TEST(the_entity_past_the_limit_is_refused_before_memory_is_taken) {
    test_memory memory = {0};
    rtk_world_def def = rtk_world_default();
    def.allocator = test_allocator(&memory);
    rtk_world *world;
    rtk_entity_def plain = rtk_entity_default();
    rtk_entity entity;
    assert_ok(rtk_world_create(&def, &world, NULL));
    assert_ok(rtk_entity_create(world, &plain, &entity));
    rtk_pool *pool = (rtk_pool *)rtk_pool_of(world, &rtk_entity_kind);
    pool->count = RTK_MAX_ENTITIES - 1;
    assert_ok(rtk_entity_create(world, &plain, &entity));
    long allocations = memory.allocations;
    ck_assert_int_eq(rtk_entity_create(world, &plain, &entity), RTK_LIMIT);
    assert_contains(rtk_world_error(world), "limit of 16777216 entities");
    ck_assert_int_eq(memory.allocations, allocations);
    pool->count = 2;
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_clip_has_ten_million_keys_and_no_more) {
    enum { TRACKS = 100, KEYS = RTK_MAX_KEYS / TRACKS };
    double *times = malloc(KEYS * sizeof *times);
    float *values = malloc(KEYS * sizeof *values);
    for (int i = 0; i < KEYS; i++) {
        times[i] = i;
        values[i] = (float)(i % 2);
    }
    char names[TRACKS + 1][8];
    rtk_clip_track tracks[TRACKS + 1];
    for (int i = 0; i <= TRACKS; i++) {
        snprintf(names[i], sizeof names[i], "n%d", i);
        tracks[i] = (rtk_clip_track){
            .channel = RTK_CHANNEL_PARAMETER,
            .target = names[i],
            .keys = {.count = i < TRACKS ? KEYS : 1, .width = 1, .times = times, .values = values}};
    }
    test_memory memory = {0};
    rtk_allocator allocator = test_allocator(&memory);
    rtk_clip_def def = rtk_clip_default();
    def.tracks = tracks;
    def.track_count = TRACKS + 1;
    rtk_clip *clip;
    rtk_error error;
    ck_assert_int_eq(rtk_clip_create(&allocator, &def, &clip, &error), RTK_LIMIT);
    assert_contains(error.message, "10000001 keys are past the limit of 10000000");
    ck_assert_int_eq(memory.allocations, 0);

    def.track_count = TRACKS;
    assert_ok(rtk_clip_create(&allocator, &def, &clip, &error));
    rtk_release(clip);
    free(times);
    free(values);
}
END_TEST

TEST_MAIN(the_entity_past_the_limit_is_refused_before_memory_is_taken,
          a_clip_has_ten_million_keys_and_no_more)
