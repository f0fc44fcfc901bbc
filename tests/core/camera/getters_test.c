/* What a host sets through a list, it can read back. */
#include "support/test.h"

#include <retake/retake.h>

static rtk_world *new_world(void) {
    rtk_world_def def = rtk_world_default();
    rtk_world *world;
    assert_ok(rtk_world_create(&def, &world, NULL));
    return world;
}

static rtk_vcam new_vcam(rtk_world *world) {
    rtk_vcam_def def = rtk_vcam_default();
    rtk_vcam vcam;
    assert_ok(rtk_vcam_create(world, &def, &vcam));
    return vcam;
}

static rtk_vcam new_manager(rtk_world *world, rtk_manager_type type) {
    rtk_vcam_def def = rtk_vcam_default();
    rtk_vcam manager;
    assert_ok(rtk_manager_create(world, type, &def, &manager));
    return manager;
}

static rtk_brain new_brain(rtk_world *world) {
    rtk_brain_def def = rtk_brain_default();
    rtk_brain brain;
    assert_ok(rtk_brain_create(world, &def, &brain));
    return brain;
}

START_TEST(a_manager_lists_the_children_that_are_still_its_own) {
    rtk_world *world = new_world();
    rtk_vcam manager = new_manager(world, RTK_STATE_CAMERA);
    const rtk_curve *linear = rtk_stock_curve("linear");
    const rtk_child given[] = {{new_vcam(world)},
                               {new_vcam(world)},
                               {new_vcam(world), .state = "run", 2, {.curve = linear, 0.25}}};
    assert_ok(rtk_manager_set_children(world, manager, given, 3));
    rtk_snapshot whole;
    assert_ok(rtk_snapshot_create(world, &whole));

    rtk_child got[2] = {0};
    ck_assert_uint_eq(rtk_manager_children(world, manager, got, 1), 3);
    ck_assert_uint_eq(got[0].vcam.id, given[0].vcam.id);
    ck_assert_uint_eq(got[1].vcam.id, 0);

    assert_ok(rtk_destroy(world, given[0].vcam.id));
    assert_ok(rtk_manager_set_children(world, new_manager(world, RTK_MIXER), &given[1], 1));
    ck_assert_uint_eq(rtk_manager_children(world, manager, got, 2), 1);
    ck_assert_uint_eq(got[0].vcam.id, given[2].vcam.id);
    ck_assert_str_eq(got[0].state, "run");
    ck_assert_double_eq(got[0].hold, 2);
    ck_assert_ptr_eq(got[0].blend.curve, linear);
    ck_assert_double_eq(got[0].blend.duration, 0.25);

    assert_ok(rtk_snapshot_restore(world, whole));
    ck_assert_uint_eq(rtk_manager_children(world, manager, NULL, 0), 3);
    ck_assert_uint_eq(rtk_manager_children(world, given[2].vcam, NULL, 0), 0);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_shot_list_tells_its_blend_and_a_mixer_has_none) {
    rtk_world *world = new_world();
    new_brain(world);
    rtk_vcam list = new_manager(world, RTK_SHOT_LIST);
    const rtk_child shots[] = {
        {new_vcam(world), .hold = 1},
        {new_vcam(world), .hold = 5, {.curve = rtk_stock_curve("linear"), 2}}};
    assert_ok(rtk_manager_set_children(world, list, shots, 2));
    rtk_blend_progress blend;
    assert_ok(rtk_world_run(world, 0.5));
    ck_assert(!rtk_manager_blend(world, list, &blend));
    assert_ok(rtk_world_run(world, 1));
    ck_assert(rtk_manager_blend(world, list, &blend));
    ck_assert_uint_eq(blend.from.id, shots[0].vcam.id);
    ck_assert_uint_eq(blend.to.id, shots[1].vcam.id);
    ck_assert_double_eq(blend.duration, 2);
    assert_near(blend.weight, blend.time / 2, 1e-6);

    rtk_vcam mixer = new_manager(world, RTK_MIXER);
    assert_ok(rtk_manager_set_children(world, mixer, shots, 2));
    assert_ok(rtk_world_step(world, 1));
    ck_assert(!rtk_manager_blend(world, mixer, &blend));
    ck_assert(!rtk_manager_blend(world, shots[0].vcam, &blend));
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_group_lists_its_living_members) {
    rtk_world *world = new_world();
    rtk_target_group_def def = rtk_target_group_default();
    rtk_target_group group;
    assert_ok(rtk_target_group_create(world, &def, &group));
    rtk_entity_def entity = rtk_entity_default();
    rtk_entity members[3];
    for (int i = 0; i < 3; i++) {
        assert_ok(rtk_entity_create(world, &entity, &members[i]));
        assert_ok(rtk_target_group_add(world, group, (rtk_group_member){members[i].id, i, 2 * i}));
    }
    assert_ok(rtk_destroy(world, members[0].id));
    rtk_group_member got;
    ck_assert_uint_eq(rtk_target_group_members(world, group, &got, 1), 2);
    ck_assert_uint_eq(got.target, members[1].id);
    ck_assert_float_eq(got.weight, 1);
    ck_assert_float_eq(got.radius, 2);
    assert_ok(rtk_destroy(world, group.id));
    ck_assert_uint_eq(rtk_target_group_members(world, group, &got, 1), 0);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(blend_rules_can_be_copied_from_a_brain_to_a_manager) {
    rtk_world *world = new_world();
    rtk_brain brain = new_brain(world);
    rtk_vcam manager = new_manager(world, RTK_CLEAR_SHOT);
    const rtk_curve *curve = rtk_stock_curve("ease_in");
    const rtk_blend_rule given[] = {{.from = "a", .to = "b", {.curve = curve, 1}},
                                    {.from = "*", .to = "a", {.curve = curve, 3}}};
    assert_ok(rtk_set_blends(world, brain.id, given, 2));
    rtk_blend_rule got[2];
    ck_assert_uint_eq(rtk_blend_rules(world, brain.id, got, 2), 2);
    assert_ok(rtk_set_blends(world, manager.id, &got[1], 1));
    ck_assert_uint_eq(rtk_blend_rules(world, manager.id, got, 2), 1);
    ck_assert_ptr_null(got[0].from);
    ck_assert_str_eq(got[0].to, "a");
    ck_assert_ptr_eq(got[0].blend.curve, curve);
    ck_assert_double_eq(got[0].blend.duration, 3);
    ck_assert_uint_eq(rtk_blend_rules(world, new_vcam(world).id, got, 2), 0);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_brain_that_sees_no_channel_is_told_from_one_that_sees_all) {
    rtk_world *world = new_world();
    rtk_brain brain = new_brain(world);
    const char *const given[] = {"left", "right"};
    const char *got;
    size_t count;
    ck_assert(!rtk_brain_channels(world, brain, &got, 1, &count));
    assert_ok(rtk_brain_set_channels(world, brain, given, 2));
    ck_assert(rtk_brain_channels(world, brain, &got, 1, &count));
    ck_assert_uint_eq(count, 2);
    ck_assert_str_eq(got, "left");
    assert_ok(rtk_brain_set_channels(world, brain, given, 0));
    ck_assert(rtk_brain_channels(world, brain, &got, 1, &count));
    ck_assert_uint_eq(count, 0);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(extensions_are_replaced_together_or_not_at_all) {
    rtk_world *world = new_world();
    rtk_vcam vcam = new_vcam(world);
    rtk_component *offset, *zoom, *body;
    assert_ok(rtk_component_create(NULL, &rtk_extension_offset, NULL, &offset, NULL));
    assert_ok(rtk_component_create(NULL, &rtk_extension_follow_zoom, NULL, &zoom, NULL));
    assert_ok(rtk_component_create(NULL, &rtk_body_lock, NULL, &body, NULL));
    assert_ok(rtk_vcam_add(world, vcam, offset, NULL));
    assert_ok(rtk_vcam_set_extensions(world, vcam, (const rtk_component *[]){zoom, offset}, 2));
    ck_assert_int_eq(
        rtk_vcam_set_extensions(world, vcam, (const rtk_component *[]){offset, body}, 2),
        RTK_INVALID);
    assert_contains(rtk_world_error(world), "extensions[2]: expected extension, got body.lock");

    rtk_id live[2];
    ck_assert_uint_eq(rtk_vcam_extensions(world, vcam, live, 2), 2);
    ck_assert_str_eq(rtk_kind_name(world, live[0]), "extension.follow_zoom");
    assert_ok(rtk_destroy(world, live[0]));
    ck_assert_uint_eq(rtk_vcam_extensions(world, vcam, live, 2), 1);
    ck_assert_str_eq(rtk_kind_name(world, live[0]), "extension.offset");
    rtk_release(offset);
    rtk_release(zoom);
    rtk_release(body);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_camera_faces_a_direction_with_a_level_horizon) {
    rtk_camera camera = {.rotation = rtk_quat_axis_angle(RTK_Z, 30)};
    rtk_camera_face(&camera, (rtk_vec3){4, 3, 0}, RTK_Y);
    assert_vec3(rtk_quat_rotate(camera.rotation, (rtk_vec3){0, 0, -1}), 0.8, 0.6, 0, 1e-6);
    assert_vec3(rtk_quat_rotate(camera.rotation, RTK_X), 0, 0, 1, 1e-6);
}
END_TEST

START_TEST(what_the_stock_lists_name_can_be_had) {
    ck_assert_ptr_nonnull(*rtk_stock_components());
    for (const rtk_component_type *const *type = rtk_stock_components(); *type; type++)
        ck_assert_ptr_eq(rtk_stock_options((*type)->name), (*type)->settings);
    ck_assert_ptr_nonnull(*rtk_stock_noise_names());
    for (const char *const *name = rtk_stock_noise_names(); *name; name++)
        ck_assert_str_eq(rtk_asset_name(rtk_stock_noise_profile(*name)), *name);
}
END_TEST

TEST_MAIN(a_manager_lists_the_children_that_are_still_its_own,
          a_shot_list_tells_its_blend_and_a_mixer_has_none, a_group_lists_its_living_members,
          blend_rules_can_be_copied_from_a_brain_to_a_manager,
          a_brain_that_sees_no_channel_is_told_from_one_that_sees_all,
          extensions_are_replaced_together_or_not_at_all,
          a_camera_faces_a_direction_with_a_level_horizon, what_the_stock_lists_name_can_be_had)
