#include "support/test.h"

#include "world/world.h"

#include <retake/retake.h>

static rtk_status add(rtk_world *world, rtk_vcam vcam, const rtk_component_type *type,
                      const void *def) {
    rtk_component *asset;
    RTK_TRY(rtk_component_create(&world->allocator, type, def, &asset, NULL));
    rtk_status status = rtk_vcam_add(world, vcam, asset, NULL);
    rtk_release(asset);
    return status;
}

static rtk_status add_dolly(rtk_world *world, rtk_vcam vcam) {
    const rtk_vec3 points[] = {{0, 0, 8}, {10, 0, 8}};
    rtk_spline *track;
    RTK_TRY(rtk_spline_create(&world->allocator,
                              &(rtk_spline_def){.points = points, .point_count = 2}, &track, NULL));
    rtk_dolly_def dolly = rtk_dolly_default();
    dolly.spline = track;
    dolly.progress = 0.8;
    rtk_status status = add(world, vcam, &rtk_body_dolly, &dolly);
    rtk_release(track);
    return status;
}

/* A mixer of a dolly at (8, 0, 8) and an orbit at (2, 0, -5), around a group at (2, 0, 0). */
static rtk_status build_mixer(rtk_world *world, rtk_vcam *mixer, rtk_entity *hero) {
    rtk_entity_def entity = rtk_entity_default();
    entity.position.x = 2;
    RTK_TRY(rtk_entity_create(world, &entity, hero));
    rtk_target_group_def group_def = rtk_target_group_default();
    rtk_target_group group;
    RTK_TRY(rtk_target_group_create(world, &group_def, &group));
    RTK_TRY(rtk_target_group_add(world, group, (rtk_group_member){hero->id, 1, 1}));

    rtk_vcam_def def = rtk_vcam_default();
    rtk_child children[2] = {0};
    RTK_TRY(rtk_vcam_create(world, &def, &children[0].vcam));
    RTK_TRY(rtk_vcam_create(world, &def, &children[1].vcam));
    RTK_TRY(add_dolly(world, children[0].vcam));
    rtk_orbit_def orbit = rtk_orbit_default();
    orbit.damping = RTK_ONE;
    RTK_TRY(add(world, children[1].vcam, &rtk_body_orbit, &orbit));
    RTK_TRY(add(world, children[1].vcam, &rtk_extension_deocclude, NULL));
    def.follow = group.id;
    RTK_TRY(rtk_manager_create(world, RTK_MIXER, &def, mixer));
    RTK_TRY(rtk_manager_set_children(world, *mixer, children, 2));
    RTK_TRY(add(world, *mixer, &rtk_extension_impulse_listener, NULL));
    return rtk_world_step(world, 1);
}

START_TEST(a_manager_is_built_whole_or_fails_cleanly_at_any_allocation) {
    rtk_status status = RTK_NO_MEMORY;
    for (long refused = 1; status != RTK_OK; refused++) {
        test_memory memory = {.fail_at = refused};
        rtk_world_def def = rtk_world_default();
        def.allocator = test_allocator(&memory);
        rtk_world *world = NULL;
        rtk_vcam mixer = {0};
        rtk_entity hero;
        status = rtk_world_create(&def, &world, NULL);
        if (status == RTK_OK)
            status = build_mixer(world, &mixer, &hero);
        ck_assert(status == RTK_OK || status == RTK_NO_MEMORY);
        if (world && status != RTK_OK)
            assert_ok(build_mixer(world, &mixer, &hero));
        rtk_camera camera;
        if (world) {
            assert_ok(rtk_vcam_state(world, mixer, &camera));
            assert_vec3(camera.position, 5, 0, 1.5F, 1e-5);
        }
        rtk_world_destroy(world);
        ck_assert_int_eq(memory.live, 0);
    }
}
END_TEST

START_TEST(a_manager_comes_to_rest_after_a_move_and_an_impulse) {
    rtk_world *world;
    assert_ok(rtk_world_create(NULL, &world, NULL));
    rtk_vcam mixer = {0};
    rtk_entity hero = {0};
    assert_ok(build_mixer(world, &mixer, &hero));
    rtk_impulse_def impulse = rtk_impulse_default();
    assert_ok(rtk_impulse_create(world, &impulse, NULL));
    assert_ok(rtk_entity_set_position(world, hero, (rtk_vec3){40, 3, 0}));
    assert_ok(rtk_world_run(world, 10));
    uint64_t revision = world->store.revision;
    assert_ok(rtk_world_step(world, 10));
    ck_assert_uint_eq(world->store.revision - revision, 10); /* The clock's own edits. */
    rtk_world_destroy(world);
}
END_TEST

START_TEST(assets_are_taken_at_their_limits_and_refused_past_them) {
    static rtk_vec2 outline[RTK_MAX_POLYGON_POINTS + 1];
    for (size_t i = 0; i < RTK_COUNT(outline); i++)
        outline[i] = (rtk_vec2){(float)i, (float)(i * i)};
    rtk_error error;
    rtk_polygon *polygon = NULL;
    assert_ok(
        rtk_polygon_create(NULL, outline, RTK_MAX_POLYGON_POINTS, RTK_PLANE_XY, &polygon, &error));
    rtk_release(polygon);
    ck_assert_int_eq(
        rtk_polygon_create(NULL, outline, RTK_COUNT(outline), RTK_PLANE_XY, &polygon, &error),
        RTK_LIMIT);

    const rtk_noise_layer layers[RTK_MAX_NOISE_LAYERS + 1] = {{0}};
    rtk_noise_profile *profile = NULL;
    assert_ok(rtk_noise_profile_create(NULL, NULL, layers, RTK_MAX_NOISE_LAYERS, &profile, &error));
    rtk_release(profile);
    ck_assert_int_eq(
        rtk_noise_profile_create(NULL, NULL, layers, RTK_COUNT(layers), &profile, &error),
        RTK_LIMIT);
    assert_contains(error.message, "limit of 16 layers");
}
END_TEST

TEST_MAIN(a_manager_is_built_whole_or_fails_cleanly_at_any_allocation,
          a_manager_comes_to_rest_after_a_move_and_an_impulse,
          assets_are_taken_at_their_limits_and_refused_past_them)
