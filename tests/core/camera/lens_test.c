/* Lenses, rails, declared properties and shots by name, as a C host reaches them. */
#include "support/test.h"

#include <retake/retake.h>

static rtk_world *world;
static rtk_brain brain;

static void open_world(void) {
    rtk_world_def def = rtk_world_default();
    assert_ok(rtk_world_create(&def, &world, NULL));
    rtk_brain_def brain_def = rtk_brain_default();
    brain_def.default_blend = (rtk_blend_def){{rtk_stock_curve("linear")}, 1};
    assert_ok(rtk_brain_create(world, &brain_def, &brain));
}

static rtk_camera picture_after(uint32_t ticks) {
    rtk_camera camera;
    while (ticks-- > 0)
        assert_ok(rtk_world_step(world, 1));
    assert_ok(rtk_brain_output(world, brain, &camera));
    return camera;
}

START_TEST(a_copied_lens_goes_by_whichever_member_was_changed) {
    rtk_lens lens = {.fov = 60, .focal_length = 12};
    rtk_lens_resolve(&lens);
    assert_near(lens.fov, 90, 1e-4);
    lens.fov = (float)rtk_degrees(2 * atan(0.25));
    rtk_lens_resolve(&lens);
    assert_near(lens.focal_length, 48, 1e-4);
}
END_TEST

START_TEST(declared_properties_blend_with_the_lens) {
    open_world();
    for (int i = 0; i < 2; i++) {
        rtk_vcam_def def = rtk_vcam_default();
        def.lens.focal_length = i ? 60 : 20;
        rtk_vcam vcam;
        assert_ok(rtk_vcam_create(world, &def, &vcam));
        assert_ok(rtk_vcam_declare(world, vcam, "glow", rtk_number_value(0)));
        assert_ok(rtk_set(world, vcam.id, "glow", rtk_number_value(8 * i)));
        ck_assert_int_eq(rtk_vcam_declare(world, vcam, "lens", rtk_number_value(0)), RTK_INVALID);
        picture_after(1);
    }
    assert_near(picture_after(14).lens.focal_length, 30, 1e-4);
    assert_near(rtk_camera_property(world, brain.id, "glow").number, 2, 1e-6);
    ck_assert_int_eq(rtk_camera_property(world, brain.id, "haze").type, RTK_TYPE_NIL);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_spline_banks_and_is_searched_from_a_place) {
    const rtk_vec3 points[] = {{0, 0, 0}, {0, 0, 49}, {2, 0, 49}, {2, 0, 0}};
    const float rolls[] = {0, 49, 0, 0};
    rtk_spline *spline;
    assert_ok(rtk_spline_create(NULL, &(rtk_spline_def){NULL, points, 4, false, true, rolls},
                                &spline, NULL));
    assert_near(rtk_spline_at(spline, 0.1).roll, 10, 1e-4);
    assert_near(rtk_spline_nearest(spline, (rtk_vec3){1.9F, 0, 10}), 0.9, 1e-6);
    assert_near(rtk_spline_nearest_from(spline, (rtk_vec3){1.9F, 0, 10}, 0.09), 0.1, 1e-6);
    rtk_release(spline);
}
END_TEST

START_TEST(a_full_shot_shows_a_bare_entity_as_an_adult) {
    open_world();
    rtk_entity_def actor_def = rtk_entity_default();
    rtk_entity actor;
    assert_ok(rtk_entity_create(world, &actor_def, &actor));
    rtk_shot_def shot = rtk_shot_default();
    shot.type = RTK_SHOT_FULL;
    shot.angle = 0;
    rtk_component *body;
    assert_ok(rtk_component_create(NULL, &rtk_body_shot, &shot, &body, NULL));
    rtk_vcam_def def = rtk_vcam_default();
    def.body = body;
    def.look_at = actor.id;
    assert_ok(rtk_vcam_create(world, &def, NULL));
    rtk_release(body);
    rtk_camera camera = picture_after(1);
    assert_near(rtk_camera_project(&camera, 1, (rtk_vec3){0, 1.8F, 0.15F}).y, 0.42, 1e-4);
    assert_near(rtk_camera_project(&camera, 1, (rtk_vec3){0, 0, 0.15F}).y, -0.44, 1e-4);
    rtk_world_destroy(world);
}
END_TEST

TEST_MAIN(a_copied_lens_goes_by_whichever_member_was_changed,
          declared_properties_blend_with_the_lens, a_spline_banks_and_is_searched_from_a_place,
          a_full_shot_shows_a_bare_entity_as_an_adult)
