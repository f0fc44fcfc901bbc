/* Motion matching through the C interface. */
#include "support/test.h"

#include <retake/retake.h>

/* The model is a body on two stiff legs of 1 m. */
static rtk_model *make_stilts(void) {
    const char *names[] = {"body", "left", "right"};
    rtk_node nodes[3];
    for (int i = 0; i < 3; i++) {
        nodes[i] = rtk_node_default();
        nodes[i].name = names[i];
        nodes[i].parent = i ? 0 : RTK_NO_INDEX;
        nodes[i].rest.position.y = i ? -1 : 1;
    }
    rtk_model *model;
    assert_ok(
        rtk_model_create(NULL, &(rtk_model_def){.nodes = nodes, .node_count = 3}, &model, NULL));
    return model;
}

static rtk_clip *make_glide(float speed) {
    const double times[] = {0, 1};
    const float values[] = {0, 1, 0, 0, 1, speed};
    rtk_clip_track track = {RTK_CHANNEL_POSITION, "body",
                            .keys = {.times = times, .values = values, .count = 2, .width = 3}};
    rtk_clip_def def = rtk_clip_default();
    def.tracks = &track;
    def.track_count = 1;
    rtk_clip *clip;
    assert_ok(rtk_clip_create(NULL, &def, &clip, NULL));
    return clip;
}

static rtk_status make_database(const rtk_allocator *allocator, const rtk_model *model,
                                rtk_motion_database **out) {
    const rtk_database_clip clips[] = {{make_glide(1), "slow|calm"},
                                       {make_glide(4), .mirror = true}};
    rtk_motion_database_def def = rtk_motion_database_default();
    def.model = model;
    def.clips = clips;
    def.clip_count = RTK_COUNT(clips);
    def.feet[0] = "left";
    def.feet[1] = "right";
    rtk_status status = rtk_motion_database_create(allocator, &def, out, NULL);
    rtk_release(clips[0].clip);
    rtk_release(clips[1].clip);
    return status;
}

START_TEST(a_steered_character_takes_the_nearest_clip_that_its_tags_allow) {
    rtk_model *model = make_stilts();
    rtk_motion_database *database;
    assert_ok(make_database(NULL, model, &database));
    ck_assert_uint_eq(rtk_motion_database_describe(database).frame_count, 93);
    rtk_world *world;
    assert_ok(rtk_world_create(NULL, &world, NULL));
    rtk_entity_def entity = rtk_entity_default();
    entity.model = model;
    rtk_animator_def def = rtk_animator_default();
    def.root_motion = true;
    rtk_animator animator;
    assert_ok(rtk_entity_create(world, &entity, &def.entity));
    assert_ok(rtk_animator_create(world, &def, &animator));
    assert_ok(rtk_animator_play(world, animator, &(rtk_play_def){.motion = database}));

    for (uint32_t is_fast = 0; is_fast < 2; is_fast++) {
        assert_ok(rtk_animator_steer(world, animator,
                                     &(rtk_steering){{3, 0, 0}, .tags = is_fast ? NULL : "calm"}));
        assert_ok(rtk_world_step(world, 240));
        rtk_motion_choice why;
        assert_ok(rtk_animator_explain(world, animator, NULL, &why));
        ck_assert_uint_eq(why.source, is_fast);
        assert_near(why.tempo * why.stride, is_fast ? 0.75 : 3, 0.01);
        assert_vec3(rtk_vec3_sub(why.matched[3].position, why.matched[0].position), 3, 0, 0, 0.03);
    }
    ck_assert_int_eq(rtk_animator_steer(world, animator, &(rtk_steering){{NAN, 0, 0}}),
                     RTK_INVALID);
    rtk_world_destroy(world);
    rtk_release(database);
    rtk_release(model);
}
END_TEST

START_TEST(a_failed_allocation_leaks_nothing) {
    rtk_model *model = make_stilts();
    rtk_status status = RTK_NO_MEMORY;
    for (long fail_at = 1; status == RTK_NO_MEMORY; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        rtk_allocator allocator = test_allocator(&memory);
        rtk_motion_database *database;
        status = make_database(&allocator, model, &database);
        if (status == RTK_OK)
            rtk_release(database);
        ck_assert_int_eq(memory.live, 0);
    }
    assert_ok(status);
    rtk_release(model);
}
END_TEST

TEST_MAIN(a_steered_character_takes_the_nearest_clip_that_its_tags_allow,
          a_failed_allocation_leaks_nothing)
