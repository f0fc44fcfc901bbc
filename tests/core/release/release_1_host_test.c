/* This is C as it was written against release 1, with each struct's members given by position.
 * Later members are left at zero, which must change nothing. Do not add them here. */
#include "support/test.h"

#include <retake/retake.h>

#include <math.h>

static rtk_world *make_world(void) {
    const rtk_world_def def = {60, 1, 7, 1, 0.25, false, false, {NULL, NULL}};
    rtk_world *world;
    rtk_error error;
    ck_assert_msg(rtk_world_create(&def, &world, &error) == RTK_OK, "%s", error.message);
    return world;
}

#define assert_done(world, call) ck_assert_msg((call) == RTK_OK, "%s", rtk_world_error(world))

static rtk_entity spawn(rtk_world *world, const char *name, const rtk_model *model, rtk_vec3 at) {
    const rtk_entity_def def = {{name},       {model},   {0},          at,
                                {0, 0, 0, 1}, {1, 1, 1}, {1, 1, 1, 1}, true};
    rtk_entity entity;
    assert_done(world, rtk_entity_create(world, &def, &entity));
    return entity;
}

static rtk_vec3 position_of(rtk_world *world, rtk_entity entity) {
    rtk_transform place;
    assert_done(world, rtk_entity_transform(world, entity, &place));
    return place.position;
}

/* The clip lifts the hips at a steady speed for two seconds. */
static rtk_clip *make_lift(const char *name, float from, float to) {
    const double times[] = {0, 2};
    const float places[] = {0, from, 0, 0, to, 0};
    const rtk_keys keys = {2, 3, RTK_LINEAR, RTK_WRAP_CLAMP, false, times, places, NULL, NULL};
    const rtk_clip_track track = {RTK_CHANNEL_POSITION, "hips", 0, keys};
    const rtk_clip_def def = {name, 2, false, &track, 1, NULL, 0};
    rtk_clip *clip;
    assert_ok(rtk_clip_create(NULL, &def, &clip, NULL));
    return clip;
}

static rtk_controller *make_controller(void) {
    rtk_clip *low = make_lift("low", 0, 0), *high = make_lift("high", 4, 4);
    const rtk_blend_child children[] = {{low, 0, 0, NULL, 1, 0}, {high, 1, 0, NULL, 1, 0}};
    const rtk_blend_tree_def tree_def = {"mix", RTK_BLEND_1D, {"height"}, children, 2, false};
    rtk_blend_tree *tree;
    assert_ok(rtk_blend_tree_create(NULL, &tree_def, &tree, NULL));
    rtk_clip *rise = make_lift("rise", 0, 2);

    const rtk_parameter_def parameters[] = {{"height", RTK_PARAMETER_FLOAT, 0.75},
                                            {"go", RTK_PARAMETER_BOOL, 0}};
    const rtk_state_def states[] = {
        {"rise", rise, {NULL, 0, NULL, NULL, 0}, 1, NULL, 0, false, NULL, 0, NULL, NULL, NULL},
        {"hold", tree, {NULL, 0, NULL, NULL, 0}, 1, NULL, 0, false, NULL, 0, NULL, NULL, NULL},
    };
    const rtk_transition_def go = {"rise", "hold",    "go",  RTK_UNSET,
                                   1,      RTK_UNSET, 0,     RTK_INTERRUPT_ANY,
                                   true,   false,     false, false};
    const rtk_controller_def def = {"lifts", parameters, 2,    {states, 2, "rise", &go, 1},
                                    NULL,    0,          false};
    rtk_controller *controller;
    rtk_error error;
    ck_assert_msg(rtk_controller_create(NULL, &def, &controller, &error) == RTK_OK, "%s",
                  error.message);
    rtk_release(low);
    rtk_release(high);
    rtk_release(rise);
    rtk_release(tree);
    return controller;
}

START_TEST(an_animator_plays_and_fades_to_a_blend_tree) {
    rtk_world *world = make_world();
    const rtk_node node = {"hips", RTK_NO_INDEX, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, NULL, 0};
    const rtk_model_def model_def = {"body", &node, 1, NULL, 0, NULL, 0, NULL,
                                     0,      NULL,  0, NULL, 0, NULL, 0};
    rtk_model *model;
    assert_ok(rtk_model_create(NULL, &model_def, &model, NULL));
    rtk_entity hero = spawn(world, "hero", model, (rtk_vec3){5, 0, 0});
    const rtk_animator_def def = {{"legs"}, hero, {make_controller()}, 1, false, false, false};
    rtk_animator animator;
    assert_done(world, rtk_animator_create(world, &def, &animator));

    rtk_transform hips;
    assert_done(world, rtk_world_run(world, 0.5));
    assert_done(world, rtk_entity_node(world, hero, 0, &hips));
    assert_vec3(hips.position, 5, 0.5F, 0, 1e-5);

    /* Halfway through the fade, the first clip is at 1 m and the tree at 0.75 of 4 m. */
    assert_done(world, rtk_animator_set(world, animator, "go", rtk_bool_value(true)));
    assert_done(world, rtk_world_run(world, 0.5));
    assert_done(world, rtk_entity_node(world, hero, 0, &hips));
    assert_vec3(hips.position, 5, 2, 0, 1e-5);

    const rtk_play_def play = {"rise", NULL, NULL, 0, 0};
    assert_done(world, rtk_animator_set(world, animator, "go", rtk_bool_value(false)));
    assert_done(world, rtk_animator_play(world, animator, &play));
    assert_done(world, rtk_world_run(world, 0.25));
    assert_done(world, rtk_entity_node(world, hero, 0, &hips));
    assert_vec3(hips.position, 5, 0.25F, 0, 1e-5);
    rtk_release(def.controller);
    rtk_release(model);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_camera_follows_at_its_offset_with_its_lens) {
    rtk_world *world = make_world();
    rtk_entity hero = spawn(world, "hero", NULL, (rtk_vec3){1, 0, 0});
    const rtk_brain_def brain_def = {
        {"main"}, {{rtk_stock_curve("linear")}, 1}, 2, {0, 1, 0}, RTK_UPDATE_SMART, RTK_BLENDS_AUTO,
        false};
    rtk_brain brain;
    assert_done(world, rtk_brain_create(world, &brain_def, &brain));

    const rtk_follow_def follow = {{0, 2, -5}, RTK_BIND_WORLD, {0, 0, 0}, 0};
    rtk_component *body;
    assert_ok(rtk_component_create(NULL, &rtk_body_follow, &follow, &body, NULL));
    const rtk_lens lens = {RTK_PERSPECTIVE, 40, 5, 0.1F, 100, 0};
    const rtk_vcam_def def = {{"chase"},
                              {NULL},
                              {body},
                              {NULL},
                              {NULL},
                              hero.id,
                              0,
                              10,
                              {0, 0, 0},
                              {0, 0, 0, 1},
                              lens,
                              RTK_STANDBY_ALWAYS,
                              RTK_HINT_LINEAR,
                              1,
                              true,
                              false};
    rtk_vcam vcam;
    assert_done(world, rtk_vcam_create(world, &def, &vcam));
    assert_done(world, rtk_world_step(world, 1));

    rtk_camera camera;
    assert_done(world, rtk_brain_output(world, brain, &camera));
    assert_vec3(camera.position, 1, 2, -5, 1e-6);
    assert_near(camera.lens.fov, 40, 1e-6);
    rtk_release(body);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_ray_meets_a_box) {
    rtk_world *world = make_world();
    rtk_entity wall = spawn(world, "wall", NULL, (rtk_vec3){0, 0, 10});
    const rtk_shape_def box = {{NULL}, RTK_SHAPE_BOX, {0, 0, 0}, {4, 4, 2}, 0.5F,
                               2,      0.3F,          45,        true,      false};
    assert_done(world, rtk_entity_set_shape(world, wall, &box));
    const rtk_ray ray = {{0, 0, 0}, {0, 0, 1}, 100, 0, {NULL, 0, RTK_AMONG_SOLIDS}};
    rtk_hit hit;
    assert_done(world, rtk_raycast(world, &ray, &hit));
    ck_assert(hit.found && hit.entity.id == wall.id);
    assert_near(hit.distance, 9, 1e-5);
    rtk_world_destroy(world);
}
END_TEST

static rtk_sequence *make_slide(void) {
    const double times[] = {0, 2};
    const float places[] = {0, 0, 0, 8, 0, 0};
    const rtk_keyed none = {{RTK_TYPE_NIL}};
    const rtk_keyed slide = {{RTK_TYPE_NIL},
                             {2, 3, RTK_LINEAR, RTK_WRAP_CLAMP, false, times, places, NULL, NULL},
                             NULL,
                             false};
    const rtk_section_def section = {"slide",
                                     0,
                                     2,
                                     0,
                                     0,
                                     rtk_stock_curve("linear"),
                                     1,
                                     RTK_SECTION_ABSOLUTE,
                                     none,
                                     slide,
                                     none,
                                     none,
                                     NULL,
                                     false,
                                     false,
                                     false,
                                     NULL,
                                     0,
                                     INFINITY,
                                     0,
                                     1,
                                     NULL,
                                     NULL,
                                     0,
                                     NULL,
                                     NULL,
                                     NULL,
                                     {0, 0, 0, 1},
                                     NULL,
                                     NULL,
                                     {RTK_TYPE_NIL}};
    const rtk_track_def track = {RTK_TRACK_TRANSFORM,
                                 NULL,
                                 "door",
                                 NULL,
                                 NULL,
                                 RTK_FINISH_INHERIT,
                                 false,
                                 false,
                                 &section,
                                 1,
                                 NULL,
                                 0,
                                 false};
    const rtk_sequence_def def = {"opening", {30, 1}, 2, &track, 1, NULL, 0, NULL, 0};
    rtk_sequence *sequence;
    rtk_error error;
    ck_assert_msg(rtk_sequence_create(NULL, &def, &sequence, &error) == RTK_OK, "%s",
                  error.message);
    return sequence;
}

START_TEST(a_sequence_plays_and_rewinds) {
    rtk_world *world = make_world();
    rtk_entity door = spawn(world, "door", NULL, (rtk_vec3){0, 0, 0});
    const rtk_sequencer_def def = {
        {"player"},   {make_slide()},  1,     0,     0,    INFINITY, {0}, {0, 0, 0},
        {0, 0, 0, 1}, RTK_FINISH_KEEP, false, false, false};
    rtk_sequencer sequencer;
    assert_done(world, rtk_sequencer_create(world, &def, &sequencer));
    assert_done(world, rtk_sequencer_play(world, sequencer));
    const rtk_recorder_def recorder_def = {{"history"}, 10, 1 << 24};
    const rtk_selection everything = {NULL, 0, NULL, 0};
    rtk_recorder recorder;
    assert_done(world, rtk_recorder_create(world, &recorder_def, &everything, &recorder));

    assert_done(world, rtk_world_run(world, 1.5));
    assert_vec3(position_of(world, door), 6, 0, 0, 1e-5);
    assert_done(world,
                rtk_recorder_seek(world, recorder, (rtk_point){RTK_POINT_TICK, 30, 0, NULL}));
    assert_vec3(position_of(world, door), 2, 0, 0, 1e-5);
    rtk_release(def.sequence);
    rtk_world_destroy(world);
}
END_TEST

TEST_MAIN(an_animator_plays_and_fades_to_a_blend_tree, a_camera_follows_at_its_offset_with_its_lens,
          a_ray_meets_a_box, a_sequence_plays_and_rewinds)
