#include "support/test.h"

#include <retake/retake.h>

typedef struct scene {
    rtk_world *world;
    rtk_entity rock, hero;
} scene;

static rtk_entity spawn(rtk_world *world, const char *name) {
    rtk_entity_def def = rtk_entity_default();
    def.name = name;
    rtk_entity entity = {0};
    assert_ok(rtk_entity_create(world, &def, &entity));
    return entity;
}

/* `wasted` ids are used up first, so that two scenes need not have the same ones. */
static scene new_scene(int wasted, test_memory *memory) {
    rtk_world_def def = rtk_world_default();
    if (memory)
        def.allocator = test_allocator(memory);
    scene made;
    assert_ok(rtk_world_create(&def, &made.world, NULL));
    while (wasted-- > 0)
        assert_ok(rtk_destroy(made.world, spawn(made.world, NULL).id));
    made.rock = spawn(made.world, "rock");
    made.hero = spawn(made.world, "hero");
    return made;
}

START_TEST(a_difference_between_two_worlds_is_named_by_object_and_field) {
    scene server = new_scene(0, NULL), client = new_scene(3, NULL);
    rtk_state_image *image;
    assert_ok(rtk_state_image_create(server.world, NULL, &image));
    rtk_world_destroy(server.world);
    rtk_difference difference;
    assert_ok(rtk_state_image_compare(client.world, NULL, image, &difference));
    ck_assert(!difference.found);

    assert_ok(rtk_entity_set_position(client.world, client.hero, (rtk_vec3){0, 0, 2.5F}));
    assert_ok(rtk_state_image_compare(client.world, NULL, image, &difference));
    ck_assert(difference.found);
    ck_assert_str_eq(difference.object, "entity 'hero'");
    ck_assert_str_eq(difference.field, "position");
    ck_assert_str_eq(difference.in_world, "(0, 0, 2.5)");
    ck_assert_str_eq(difference.in_image, "(0, 0, 0)");

    assert_ok(rtk_destroy(client.world, client.hero.id));
    assert_ok(rtk_state_image_compare(client.world, NULL, image, &difference));
    ck_assert(difference.found);
    ck_assert_str_eq(difference.object, "entity 'hero'");
    ck_assert_str_eq(difference.field, "alive");
    ck_assert_str_eq(difference.in_world, "false");
    rtk_state_image_destroy(image);
    rtk_world_destroy(client.world);
}
END_TEST

START_TEST(what_the_selections_leave_out_may_differ) {
    scene a = new_scene(0, NULL), b = new_scene(3, NULL);
    rtk_state_image *image;
    assert_ok(rtk_state_image_create(
        a.world, &(rtk_selection){.except = &a.rock.id, .except_count = 1}, &image));
    const rtk_selection without_rock = {.except = &b.rock.id, .except_count = 1};
    rtk_difference difference;
    assert_ok(rtk_entity_set_position(b.world, b.rock, RTK_ONE));
    assert_ok(rtk_state_image_compare(b.world, &without_rock, image, &difference));
    ck_assert(!difference.found);
    assert_ok(rtk_entity_set_position(b.world, b.hero, RTK_ONE));
    assert_ok(rtk_state_image_compare(b.world, &without_rock, image, &difference));
    ck_assert_str_eq(difference.object, "entity 'hero'");
    rtk_state_image_destroy(image);
    rtk_world_destroy(a.world);
    rtk_world_destroy(b.world);
}
END_TEST

START_TEST(an_image_fails_cleanly_at_any_allocation) {
    rtk_status status = RTK_NO_MEMORY;
    for (long refused = 1; status != RTK_OK; refused++) {
        test_memory memory = {0};
        scene it = new_scene(0, &memory);
        memory.fail_at = memory.allocations + refused;
        rtk_state_image *image = NULL;
        status = rtk_state_image_create(it.world, NULL, &image);
        if (status == RTK_OK)
            status = rtk_state_image_compare(it.world, NULL, image, &(rtk_difference){0});
        ck_assert(status == RTK_NO_MEMORY || (status == RTK_OK && refused > 1));
        rtk_state_image_destroy(image);
        rtk_world_destroy(it.world);
        ck_assert_int_eq(memory.live, 0);
    }
}
END_TEST

static rtk_status move_by_counter(void *context, rtk_world *world, const rtk_event *event) {
    float *counter = context;
    return rtk_entity_set_position(world, (rtk_entity){event->source}, (rtk_vec3){++*counter});
}

static rtk_status record_counter(void *context, rtk_world *world, rtk_bytes *out) {
    (void)world;
    *out = (rtk_bytes){context, sizeof(float)};
    return RTK_OK;
}

static rtk_status restore_counter(void *context, rtk_world *world, rtk_bytes state) {
    (void)world;
    memcpy(context, state.data, state.size);
    return RTK_OK;
}

/* Twenty frames of a hero who goes by a counter of the host's. */
static rtk_rewind_report check_counter(float *counter, bool is_included) {
    scene it = new_scene(0, NULL);
    assert_ok(rtk_on(it.world, it.hero.id, "tick", move_by_counter, counter, NULL));
    rtk_recorder recorder;
    assert_ok(rtk_recorder_create(it.world, NULL, NULL, &recorder));
    const rtk_include_def inclusion = {record_counter, restore_counter, counter};
    if (is_included)
        assert_ok(rtk_recorder_include(it.world, recorder, &inclusion, NULL));
    assert_ok(rtk_rewind_check_start(it.world));
    assert_ok(rtk_world_step(it.world, 20));
    rtk_rewind_report report;
    assert_ok(rtk_rewind_check_finish(it.world, &report));
    ck_assert_int_eq(rtk_world_tick(it.world), 20);
    ck_assert_int_eq(rtk_rewind_check_finish(it.world, &(rtk_rewind_report){0}), RTK_BUSY);
    rtk_world_destroy(it.world);
    return report;
}

START_TEST(the_check_finds_host_state_that_no_recorder_includes) {
    float counter = 0;
    rtk_rewind_report report = check_counter(&counter, false);
    ck_assert(report.difference.found);
    ck_assert_int_eq(report.from_tick, 0);
    ck_assert_int_eq(report.tick, 1);
    ck_assert_str_eq(report.difference.in_world, "(1, 0, 0)");
    ck_assert_str_eq(report.difference.in_image, "(21, 0, 0)");
}
END_TEST

START_TEST(the_check_passes_once_it_is_included_and_puts_it_back) {
    float counter = 0;
    rtk_rewind_report report = check_counter(&counter, true);
    ck_assert(!report.difference.found);
    ck_assert_int_eq(report.frames, 20);
    ck_assert_float_eq(counter, 20);
}
END_TEST

TEST_MAIN(a_difference_between_two_worlds_is_named_by_object_and_field,
          what_the_selections_leave_out_may_differ, an_image_fails_cleanly_at_any_allocation,
          the_check_finds_host_state_that_no_recorder_includes,
          the_check_passes_once_it_is_included_and_puts_it_back)
