#include "support/test.h"

#include <retake/retake.h>

static rtk_world *new_world(test_memory *memory) {
    rtk_world_def def = rtk_world_default();
    if (memory)
        def.allocator = test_allocator(memory);
    rtk_world *world;
    assert_ok(rtk_world_create(&def, &world, NULL));
    return world;
}

static rtk_entity spawn(rtk_world *world) {
    rtk_entity_def def = rtk_entity_default();
    rtk_entity entity;
    assert_ok(rtk_entity_create(world, &def, &entity));
    return entity;
}

static int64_t integer(rtk_world *world, rtk_id object, const char *name) {
    rtk_value value;
    assert_ok(rtk_get(world, object, name, &value));
    return value.integer;
}

/* Spawns, destroys, moves, renames, reparents and grows lists, all by the world's own dice. */
static rtk_status churn(void *context, rtk_world *world, const rtk_event *event) {
    (void)context;
    (void)event;
    rtk_id ids[100];
    size_t count = rtk_objects(world, "entity", ids, RTK_COUNT(ids));
    rtk_entity_def def = rtk_entity_default();
    rtk_entity added;
    if (count < RTK_COUNT(ids) && rtk_random(world) < 0.7)
        RTK_TRY(rtk_entity_create(world, &def, &added));
    if (count < 2)
        return RTK_OK;
    size_t pick = (size_t)rtk_random_integer(world, 1, (int64_t)count - 1);
    static const char *const names[] = {"a", "b", "c", "d", "e"};
    const char *name = names[rtk_random_integer(world, 0, RTK_COUNT(names) - 1)];
    float time = (float)rtk_world_time(world);
    RTK_TRY(rtk_entity_set_position(world, (rtk_entity){ids[0]}, (rtk_vec3){time, -time, 3}));
    rtk_value known;
    switch (rtk_random_integer(world, 0, 4)) {
    case 0:
        return rtk_destroy(world, ids[pick]);
    case 1:
        return rtk_set(world, ids[pick], "parent", rtk_object_value(ids[pick / 2]));
    case 2:
        return rtk_set(world, ids[pick], "name", rtk_text_value(name));
    case 3:
        if (rtk_get(world, ids[pick], name, &known) == RTK_OK)
            return rtk_set(world, ids[pick], name, rtk_number_value(rtk_random(world)));
        return rtk_entity_declare(world, (rtk_entity){ids[pick]}, name, rtk_number_value(time));
    default:
        return rtk_entity_set_position(world, (rtk_entity){ids[pick]}, (rtk_vec3){0, time, 0});
    }
}

static void start_churn(rtk_world *world) {
    assert_ok(rtk_on(world, rtk_world_id(world), "tick", churn, NULL, NULL));
}

START_TEST(any_seek_and_any_replay_give_the_hashes_of_the_first_run) {
    enum { TICKS = 700 };
    test_memory memory = {0};
    rtk_world *world = new_world(&memory);
    start_churn(world);
    rtk_recorder recorder;
    assert_ok(rtk_recorder_create(world, NULL, NULL, &recorder));
    uint64_t hashes[TICKS + 1] = {world_hash(world)}, seed = 1;
    for (int tick = 1; tick <= TICKS; tick++) {
        assert_ok(rtk_world_step(world, 1));
        hashes[tick] = world_hash(world);
    }
    for (int round = 0; round < 300; round++) {
        int64_t last = integer(world, recorder.id, "last_tick");
        int64_t tick = (int64_t)(test_random(&seed) * (double)(last + 1));
        assert_ok(rtk_recorder_seek(world, recorder, rtk_at_tick(tick)));
        ck_assert_uint_eq(world_hash(world), hashes[tick]);
        while (round % 20 == 0 && tick < TICKS) {
            assert_ok(rtk_world_step(world, 1));
            ck_assert_uint_eq(world_hash(world), hashes[++tick]);
        }
    }
    rtk_world_destroy(world);
    ck_assert_int_eq(memory.live, 0);
}
END_TEST

START_TEST(a_rewind_to_a_marker_resumes_there) {
    rtk_world *world = new_world(NULL);
    start_churn(world);
    rtk_recorder recorder;
    assert_ok(rtk_recorder_create(world, NULL, NULL, &recorder));
    assert_ok(rtk_world_step(world, 40));
    assert_ok(rtk_recorder_mark(world, recorder, "checkpoint"));
    uint64_t then = world_hash(world);
    assert_ok(rtk_world_step(world, 60));

    rtk_playback_def def = {.to = rtk_at_marker("checkpoint"), .speed = 3};
    assert_ok(rtk_recorder_rewind(world, recorder, &def));
    assert_ok(rtk_world_step(world, 20));
    ck_assert_uint_eq(world_hash(world), then);
    assert_ok(rtk_world_step(world, 1));
    ck_assert_int_eq(integer(world, recorder.id, "last_tick"), 41);

    ck_assert_int_eq(rtk_recorder_seek(world, recorder, rtk_at_tick(42)), RTK_INVALID);
    ck_assert_int_eq(rtk_recorder_seek(world, recorder, rtk_ago(NAN)), RTK_INVALID);
    ck_assert_int_eq(rtk_recorder_seek(world, recorder, rtk_at_marker("none")), RTK_NOT_FOUND);
    ck_assert_int_eq(rtk_world_tick(world), 41);
    rtk_world_destroy(world);
}
END_TEST

static rtk_status move_by_counter(void *context, rtk_world *world, const rtk_event *event) {
    float *counter = context;
    return rtk_entity_set_position(world, (rtk_entity){event->source}, (rtk_vec3){++*counter});
}

START_TEST(the_check_names_the_first_difference_and_puts_the_world_back) {
    rtk_world *world = new_world(NULL);
    assert_ok(rtk_rewind_check_start(world));
    start_churn(world);
    rtk_entity hero = spawn(world);
    assert_ok(rtk_world_step(world, 30));
    float counter = 0;
    assert_ok(rtk_on(world, hero.id, "late_tick", move_by_counter, &counter, NULL));
    assert_ok(rtk_world_step(world, 30));
    uint64_t before = world_hash(world);

    rtk_rewind_report report;
    assert_ok(rtk_rewind_check_finish(world, &report));
    ck_assert(report.difference.found);
    ck_assert_int_eq(report.tick, 31);
    ck_assert_str_eq(report.difference.field, "position");
    ck_assert_uint_eq(world_hash(world), before);
    rtk_world_destroy(world);
}
END_TEST

static rtk_status record_and_go_back(rtk_world *world, rtk_recorder *recorder) {
    RTK_TRY(rtk_recorder_create(world, NULL, NULL, recorder));
    RTK_TRY(rtk_world_step(world, 20));
    RTK_TRY(rtk_recorder_mark(world, *recorder, "mark"));
    RTK_TRY(rtk_world_step(world, 20));
    RTK_TRY(rtk_recorder_seek(world, *recorder, rtk_at_marker("mark")));
    RTK_TRY(rtk_recorder_rewind(world, *recorder, &(rtk_playback_def){.speed = 2.5}));
    return rtk_world_step(world, 12);
}

START_TEST(any_failed_allocation_is_a_status_and_leaves_a_world_that_rewinds) {
    bool was_refused = true;
    for (long refused = 1; was_refused; refused++) {
        test_memory memory = {0};
        rtk_world *world = new_world(&memory);
        start_churn(world);
        memory.fail_at = memory.allocations + refused;
        rtk_recorder recorder = {0};
        rtk_status status = record_and_go_back(world, &recorder);
        was_refused = memory.allocations >= memory.fail_at;
        /* Some allocations only save time, and it does without them. */
        if (status == RTK_OK)
            ck_assert_int_eq(rtk_world_tick(world), 12 - 20 / 2.5);
        else
            ck_assert(was_refused && status == RTK_NO_MEMORY);
        memory.fail_at = 0;
        if (recorder.id) {
            assert_ok(rtk_recorder_resume(world, recorder));
            assert_ok(rtk_world_step(world, 3));
            uint64_t then = world_hash(world);
            assert_ok(rtk_world_step(world, 6));
            assert_ok(rtk_recorder_seek(world, recorder, rtk_ago(0.1)));
            ck_assert_uint_eq(world_hash(world), then);
        }
        rtk_world_destroy(world);
        ck_assert_int_eq(memory.live, 0);
    }
}
END_TEST

TEST_MAIN(any_seek_and_any_replay_give_the_hashes_of_the_first_run,
          a_rewind_to_a_marker_resumes_there,
          the_check_names_the_first_difference_and_puts_the_world_back,
          any_failed_allocation_is_a_status_and_leaves_a_world_that_rewinds)
