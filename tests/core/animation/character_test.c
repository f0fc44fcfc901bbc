#include "support/test.h"

#include <retake/retake.h>
#include <retake/take.h>

/* An arm of bones 3 and 4 long, whose shoulder strides 2 m a second along +Z. */
static rtk_animator striding_arm(rtk_world *world, rtk_entity *entity) {
    const char *names[] = {"shoulder", "elbow", "hand"};
    rtk_node nodes[3];
    for (int i = 0; i < 3; i++) {
        nodes[i] = rtk_node_default();
        nodes[i].name = names[i];
        nodes[i].parent = i - 1;
        nodes[i].rest.position.y = i ? (float)(2 + i) : 0;
    }
    rtk_model *model;
    assert_ok(
        rtk_model_create(NULL, &(rtk_model_def){.nodes = nodes, .node_count = 3}, &model, NULL));

    rtk_clip_def clip_def = rtk_clip_default();
    clip_def.track_count = 1;
    clip_def.tracks = &(rtk_clip_track){
        RTK_CHANNEL_POSITION, "shoulder",
        .keys = {2, 3, .times = (double[]){0, 1}, .values = (float[]){0, 0, 0, 0, 0, 2}}};
    rtk_clip *plain, *striding;
    rtk_root_motion *root_motion;
    assert_ok(rtk_clip_create(NULL, &clip_def, &plain, NULL));
    assert_ok(rtk_root_motion_create(NULL, &(rtk_root_motion_def){0}, &root_motion, NULL));
    rtk_clip_options options = rtk_clip_get_options(plain);
    options.root_motion = root_motion;
    assert_ok(rtk_clip_derive(NULL, plain, &options, &striding, NULL));

    rtk_entity_def entity_def = rtk_entity_default();
    entity_def.name = "arm";
    entity_def.model = model;
    assert_ok(rtk_entity_create(world, &entity_def, entity));
    rtk_animator_def def = rtk_animator_default();
    def.entity = *entity;
    def.root_motion = true;
    rtk_animator animator;
    assert_ok(rtk_animator_create(world, &def, &animator));
    rtk_play_def play = rtk_play_default();
    play.motion = striding;
    assert_ok(rtk_animator_play(world, animator, &play));

    const void *assets[] = {model, plain, striding, root_motion};
    for (size_t i = 0; i < RTK_COUNT(assets); i++)
        rtk_release(assets[i]);
    return animator;
}

START_TEST(a_host_predicts_matches_and_reaches) {
    rtk_world *world;
    rtk_entity entity;
    rtk_transform place;
    assert_ok(rtk_world_create(NULL, &world, NULL));
    rtk_animator animator = striding_arm(world, &entity);
    assert_ok(rtk_animator_predict(world, animator, "hand", 0.75, &place));
    assert_vec3(place.position, 0, 7, 1.5F, 1e-5);

    rtk_match_def match = rtk_match_default();
    match.part = "hand";
    match.position = &(rtk_vec3){1, 7, 3};
    match.stop = 0.5;
    assert_ok(rtk_animator_match_target(world, animator, &match));
    assert_ok(rtk_world_run(world, 1));
    assert_ok(rtk_entity_transform(world, entity, &place));
    assert_vec3(place.position, 1, 0, 4, 1e-4);

    rtk_limb_goal goal = rtk_limb_goal_default();
    goal.position = &(rtk_vec3){6, 0, 4};
    goal.hint = &(rtk_vec3){1, 9, 4};
    assert_ok(rtk_animator_set_ik(world, animator, "hand", &goal));
    assert_ok(rtk_entity_node(world, entity, 1, &place));
    assert_vec3(place.position, 2.8F, 2.4F, 4, 1e-3);
    goal.position = &(rtk_vec3){NAN, 0, 0};
    ck_assert_int_eq(rtk_animator_set_ik(world, animator, "hand", &goal), RTK_INVALID);
    assert_contains(rtk_world_error(world), "set_ik: position: must be a number, not NaN");
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_host_reads_the_stride_back_from_a_take) {
    rtk_world *world;
    rtk_entity entity;
    assert_ok(rtk_world_create(NULL, &world, NULL));
    striding_arm(world, &entity);
    rtk_recorder_def def = rtk_recorder_default();
    rtk_recorder recorder;
    assert_ok(rtk_recorder_create(world, &def, NULL, &recorder));
    assert_ok(rtk_world_run(world, 2));
    rtk_take *take;
    assert_ok(rtk_take_record(NULL, world, recorder, &take, NULL));
    rtk_world_destroy(world);

    const rtk_take_info *info = rtk_take_describe(take);
    ck_assert_uint_eq(info->frame_count, 120);
    ck_assert_str_eq(info->subjects[0].name, "arm");
    const rtk_take_channel *position = rtk_take_find_channel(&info->subjects[0], "position");
    assert_vec3(rtk_take_value_at(position, 90).vec3, 0, 0, 3, 1e-4);
    rtk_release(take);
}
END_TEST

TEST_MAIN(a_host_predicts_matches_and_reaches, a_host_reads_the_stride_back_from_a_take)
