#include "support/test.h"

#include "world/world.h"

#include <retake/retake.h>

static rtk_world *new_world(test_memory *memory) {
    rtk_world_def def = rtk_world_default();
    if (memory)
        def.allocator = test_allocator(memory);
    rtk_world *world = NULL;
    rtk_world_create(&def, &world, NULL);
    return world;
}

static rtk_status add(rtk_world *world, rtk_vcam vcam, const rtk_component_type *type,
                      const void *def) {
    rtk_component *asset;
    RTK_TRY(rtk_component_create(&world->allocator, type, def, &asset, NULL));
    rtk_status status = rtk_vcam_add(world, vcam, asset, NULL);
    rtk_release(asset);
    return status;
}

typedef struct scene {
    rtk_brain brain;
    rtk_entity hero;
    rtk_vcam chase, fixed;
} scene;

/* A damped chase camera that is showing, and a fixed one at x = 10. */
static rtk_status build_scene(rtk_world *world, scene *out) {
    rtk_brain_def brain = rtk_brain_default();
    brain.default_blend = (rtk_blend_def){.curve = rtk_stock_curve("linear"), .duration = 1};
    RTK_TRY(rtk_brain_create(world, &brain, &out->brain));
    rtk_entity_def hero = rtk_entity_default();
    RTK_TRY(rtk_entity_create(world, &hero, &out->hero));

    rtk_vcam_def vcam = rtk_vcam_default();
    vcam.position.x = 10;
    RTK_TRY(rtk_vcam_create(world, &vcam, &out->fixed));
    vcam.follow = vcam.look_at = out->hero.id;
    RTK_TRY(rtk_vcam_create(world, &vcam, &out->chase));
    rtk_follow_def follow = rtk_follow_default();
    follow.offset = (rtk_vec3){0, 2, -5};
    follow.damping = RTK_ONE;
    RTK_TRY(add(world, out->chase, &rtk_body_follow, &follow));
    rtk_composer_def composer = rtk_composer_default();
    composer.damping = RTK_ONE;
    RTK_TRY(add(world, out->chase, &rtk_aim_composer, &composer));
    return rtk_world_step(world, 1);
}

static rtk_camera output_of(rtk_world *world, rtk_brain brain) {
    rtk_camera camera;
    assert_ok(rtk_brain_output(world, brain, &camera));
    return camera;
}

START_TEST(a_components_settings_are_paths) {
    rtk_world *world = new_world(NULL);
    scene it;
    assert_ok(build_scene(world, &it));
    assert_ok(rtk_set(world, it.chase.id, "body.offset", rtk_vec3_value((rtk_vec3){1, 2, 3})));
    assert_ok(rtk_set(world, it.chase.id, "lens.fov", rtk_number_value(35)));
    assert_ok(rtk_world_step(world, 1));
    assert_vec3(output_of(world, it.brain).position, 1, 2, 3, 0);
    rtk_value fov;
    assert_ok(rtk_get(world, it.brain.id, "output.lens.fov", &fov));
    ck_assert_double_eq(fov.number, 35);
    ck_assert_int_eq(rtk_set(world, it.chase.id, "body.dampng", rtk_number_value(1)),
                     RTK_NOT_FOUND);
    assert_contains(rtk_world_error(world), "did you mean 'damping'");
    rtk_world_destroy(world);
}
END_TEST

START_TEST(an_override_dies_with_its_owner) {
    rtk_world *world = new_world(NULL);
    scene it;
    assert_ok(build_scene(world, &it));
    rtk_entity_def def = rtk_entity_default();
    rtk_entity owner;
    assert_ok(rtk_entity_create(world, &def, &owner));
    rtk_override layer;
    assert_ok(rtk_override_create(world, it.brain, owner.id, &layer));
    assert_ok(rtk_override_set(world, layer, (rtk_vcam){0}, it.fixed, 0.25F));
    ck_assert_int_eq(rtk_override_set(world, layer, it.fixed, it.fixed, NAN), RTK_INVALID);
    assert_ok(rtk_world_step(world, 1));
    assert_vec3(output_of(world, it.brain).position, 2.5F, 1.5F, -3.75F, 1e-6);
    ck_assert(rtk_brain_is_live(world, it.brain, it.fixed));
    assert_ok(rtk_destroy(world, owner.id));
    assert_ok(rtk_world_step(world, 1));
    assert_vec3(output_of(world, it.brain).position, 0, 2, -5, 0);
    rtk_world_destroy(world);
}
END_TEST

typedef struct climb_def {
    float speed;
} climb_def;

static void climb(void *settings, void *memory, const rtk_camera_step *step, rtk_camera *camera) {
    float *height = memory;
    *height += ((const climb_def *)settings)->speed * (float)step->dt;
    camera->position = rtk_vec3_add_scaled(step->follow.position, step->up, *height);
}

START_TEST(a_host_defines_a_component_that_is_tuned_and_hashed_like_any_other) {
    static const rtk_field fields[] = {
        RTK_FLOAT(climb_def, speed, "Metres a second.", .initial = {2}, RTK_AT_LEAST(0))};
    static const rtk_struct table = {RTK_STRUCT("climb", climb_def, fields)};
    static const rtk_component_type type = {.name = "body.climb",
                                            .slot = RTK_BODY,
                                            .settings = &table,
                                            .memory_size = sizeof(float),
                                            .run[RTK_UPDATE] = climb};
    rtk_world *world = new_world(NULL);
    scene it;
    assert_ok(build_scene(world, &it));
    ck_assert_int_eq(add(world, it.chase, &type, &(climb_def){-1}), RTK_INVALID);
    assert_ok(add(world, it.chase, &type, NULL));
    assert_ok(rtk_world_run(world, 1));
    assert_ok(rtk_set(world, it.chase.id, "body.speed", rtk_number_value(4)));
    assert_ok(rtk_world_run(world, 0.5));
    assert_vec3(output_of(world, it.brain).position, 0, 4, 0, 1e-5);

    rtk_value body;
    uint64_t before, after;
    assert_ok(rtk_get(world, it.chase.id, "body", &body));
    rtk_selection only = {.only = &body.object, .only_count = 1};
    assert_ok(rtk_world_hash(world, &only, &before));
    assert_ok(rtk_world_step(world, 1));
    assert_ok(rtk_world_hash(world, &only, &after));
    ck_assert_uint_ne(before, after);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_settled_camera_edits_nothing_and_a_moving_one_allocates_nothing) {
    test_memory memory = {0};
    rtk_world *world = new_world(&memory);
    scene it;
    assert_ok(build_scene(world, &it));
    assert_ok(rtk_entity_set_position(world, it.hero, (rtk_vec3){37, 5, -120}));
    long allocations = memory.allocations;
    assert_ok(rtk_world_run(world, 10));
    ck_assert_int_eq(memory.allocations, allocations);
    uint64_t revision = world->store.revision;
    assert_ok(rtk_world_step(world, 10));
    ck_assert_uint_eq(world->store.revision - revision, 10); /* The clock's own edits. */
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_failed_allocation_is_a_status_and_leaks_nothing) {
    rtk_status status = RTK_NO_MEMORY;
    for (long refused = 1; status != RTK_OK; refused++) {
        test_memory memory = {.fail_at = refused};
        rtk_world *world = new_world(&memory);
        scene it;
        status = world ? build_scene(world, &it) : RTK_NO_MEMORY;
        ck_assert(status == RTK_OK || status == RTK_NO_MEMORY);
        if (world && status != RTK_OK) {
            assert_ok(build_scene(world, &it));
            assert_vec3(output_of(world, it.brain).position, 0, 2, -5, 0.2);
        }
        rtk_world_destroy(world);
        ck_assert_int_eq(memory.live, 0);
    }
}
END_TEST

TEST_MAIN(a_components_settings_are_paths, an_override_dies_with_its_owner,
          a_host_defines_a_component_that_is_tuned_and_hashed_like_any_other,
          a_settled_camera_edits_nothing_and_a_moving_one_allocates_nothing,
          a_failed_allocation_is_a_status_and_leaks_nothing)
