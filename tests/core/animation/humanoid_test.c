#include "support/test.h"

#include <retake/character.h>
#include <retake/humanoid.h>
#include <retake/physics.h>

/* Names that say nothing, with legs of 0.8 and arms that hang at 45 degrees. */
static const struct {
    const char *name;
    int32_t parent;
    rtk_vec3 position;
} figure[] = {
    {"a", -1, {0, 0.9F, 0}},    {"b", 0, {0, 0.2F, 0}},      {"c", 1, {0, 0.4F, 0}},
    {"d", 1, {0.2F, 0.3F, 0}},  {"e", 3, {0.2F, -0.2F, 0}},  {"f", 4, {0.2F, -0.2F, 0}},
    {"g", 1, {-0.2F, 0.3F, 0}}, {"h", 6, {-0.2F, -0.2F, 0}}, {"i", 7, {-0.2F, -0.2F, 0}},
    {"j", 0, {0.1F, 0, 0}},     {"k", 9, {0, -0.4F, 0}},     {"m", 10, {0, -0.4F, 0}},
    {"n", 0, {-0.1F, 0, 0}},    {"o", 12, {0, -0.4F, 0}},    {"p", 13, {0, -0.4F, 0}},
};

enum { LEFT_FOOT = 11, RIGHT_FOOT = 14 };

static rtk_status make_figure(const rtk_allocator *allocator, float size, const rtk_clip *clip,
                              rtk_model **out) {
    rtk_node nodes[RTK_COUNT(figure)];
    for (size_t i = 0; i < RTK_COUNT(figure); i++) {
        nodes[i] = rtk_node_default();
        nodes[i].name = figure[i].name;
        nodes[i].parent = figure[i].parent;
        nodes[i].rest.position = rtk_vec3_scale(figure[i].position, size);
    }
    rtk_model_def def = {
        .nodes = nodes, .node_count = RTK_COUNT(nodes), .clips = &clip, .clip_count = clip != NULL};
    return rtk_model_create(allocator, &def, out, NULL);
}

/* In a second the body goes 1 forwards, and the left knee folds by a right angle. */
static rtk_clip *make_step(void) {
    static const double times[] = {0, 1};
    static const float places[] = {0, 0.9F, 0, 0, 0.9F, 1}, turns[] = {0, 0, 0, 1, 1, 0, 0, 1};
    const rtk_clip_track tracks[] = {
        {RTK_CHANNEL_POSITION, "a", 0, {2, 3, .times = times, .values = places}},
        {RTK_CHANNEL_ROTATION, "k", 0, {2, 4, .times = times, .values = turns}},
    };
    rtk_clip_def def = rtk_clip_default();
    def.tracks = tracks;
    def.track_count = RTK_COUNT(tracks);
    rtk_clip *clip;
    assert_ok(rtk_clip_create(NULL, &def, &clip, NULL));
    return clip;
}

typedef struct scene {
    rtk_model *small, *large, *refitted;
    rtk_clip *humanoid, *mirrored;
    rtk_pose *pose;
} scene;

static rtk_status mirror_on_a_giant(const rtk_allocator *allocator, const rtk_clip *step,
                                    scene *self) {
    rtk_humanoid_def def = rtk_humanoid_default();
    RTK_TRY(make_figure(allocator, 1, step, &self->small));
    RTK_TRY(make_figure(allocator, 2, NULL, &self->large));
    RTK_TRY(rtk_model_with_avatar(allocator, self->large, rtk_model_avatar(self->small),
                                  &self->refitted, NULL));
    RTK_TRY(rtk_clip_make_humanoid(allocator, rtk_model_contents(self->small)->clips[0], &def,
                                   &self->humanoid, NULL));
    RTK_TRY(rtk_clip_mirror(allocator, self->humanoid, &self->mirrored, NULL));
    RTK_TRY(rtk_pose_create(allocator, self->refitted, &self->pose, NULL));
    return rtk_pose_sample(self->pose, self->mirrored, 1, NULL);
}

static void free_scene(scene *self) {
    const void *assets[] = {self->small, self->large, self->refitted, self->humanoid,
                            self->mirrored};
    for (size_t i = 0; i < RTK_COUNT(assets); i++)
        rtk_release(assets[i]);
    rtk_pose_destroy(self->pose);
}

START_TEST(a_mirrored_step_goes_twice_as_far_on_a_body_twice_the_size) {
    rtk_clip *step = make_step();
    scene made = {0};
    assert_ok(mirror_on_a_giant(NULL, step, &made));
    assert_near(rtk_avatar_leg_length(rtk_model_avatar(made.refitted)), 1.6, 1e-6);
    assert_vec3(rtk_pose_node(made.pose, LEFT_FOOT).position, 0.2F, 0.2F, 2, 1e-4);
    assert_vec3(rtk_pose_node(made.pose, RIGHT_FOOT).position, -0.2F, 1, 1.2F, 1e-4);
    rtk_muscles muscles;
    assert_ok(rtk_pose_muscles(made.pose, &muscles, NULL));
    uint32_t knee = 0;
    while (strcmp(rtk_muscle_describe(knee).name, "right_lower_leg_bend") != 0)
        knee++;
    assert_near(muscles.values[knee] * rtk_muscle_describe(knee).most, 90, 0.01);
    free_scene(&made);
    rtk_release(step);
}

START_TEST(an_avatars_map_is_read_by_bone_and_makes_the_same_avatar_again) {
    rtk_model *model;
    assert_ok(make_figure(NULL, 1, NULL, &model));
    rtk_avatar_bone bones[RTK_BONE_COUNT];
    uint32_t count = 0;
    for (uint32_t i = 0; i < RTK_BONE_COUNT; i++) {
        rtk_avatar_bone each = rtk_avatar_describe(rtk_model_avatar(model), i);
        ck_assert_str_eq(each.bone, rtk_bone_name(i));
        if (each.node)
            bones[count++] = each;
    }
    ck_assert_uint_eq(count, RTK_COUNT(figure));
    ck_assert_str_eq(bones[0].node, "a");
    ck_assert_ptr_null(rtk_avatar_describe(rtk_model_avatar(model), RTK_BONE_COUNT).bone);

    rtk_avatar *again;
    assert_ok(rtk_avatar_create(NULL, &(rtk_avatar_def){model, bones, count}, &again, NULL));
    int32_t node;
    assert_ok(rtk_avatar_node(again, "left_foot", &node, NULL));
    ck_assert_int_eq(node, LEFT_FOOT);
    rtk_release(again);
    rtk_release(model);
}

START_TEST(any_allocation_may_fail_and_nothing_leaks) {
    rtk_clip *step = make_step();
    rtk_status status = RTK_NO_MEMORY;
    for (long fail_at = 1; status == RTK_NO_MEMORY; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        rtk_allocator allocator = test_allocator(&memory);
        scene made = {0};
        status = mirror_on_a_giant(&allocator, step, &made);
        free_scene(&made);
        ck_assert_int_eq(memory.live, 0);
        ck_assert_int_eq(status, memory.allocations < fail_at ? RTK_OK : RTK_NO_MEMORY);
    }
    rtk_release(step);
}

START_TEST(a_gait_has_the_speed_of_its_travel_and_any_allocation_may_fail) {
    rtk_clip *step = make_step();
    rtk_model *model;
    assert_ok(make_figure(NULL, 1, NULL, &model));
    rtk_status status = RTK_NO_MEMORY;
    for (long fail_at = 1; status == RTK_NO_MEMORY; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        rtk_allocator allocator = test_allocator(&memory);
        rtk_gait *gait;
        status = rtk_gait_create(&allocator, model, step, &gait, NULL);
        if (status == RTK_OK) {
            assert_vec3(rtk_gait_describe(gait).velocity, 0, 0, 1, 1e-4);
            /* The foot is on the floor, but the body drags it along. */
            ck_assert(!rtk_gait_is_planted(gait, RTK_RIGHT_FOOT, 0.5));
            rtk_release(gait);
        }
        ck_assert_int_eq(memory.live, 0);
    }
    assert_ok(status);
    rtk_release(model);
    rtk_release(step);
}
END_TEST

START_TEST(locked_feet_stay_behind_when_the_entity_is_nudged) {
    rtk_world *world;
    rtk_model *model;
    assert_ok(rtk_world_create(NULL, &world, NULL));
    assert_ok(make_figure(NULL, 1, NULL, &model));
    rtk_entity_def body = rtk_entity_default();
    body.model = model;
    rtk_animator_def def = rtk_animator_default();
    def.foot_lock = true;
    assert_ok(rtk_entity_create(world, &body, &def.entity));
    assert_ok(rtk_animator_create(world, &def, NULL));
    for (int tick = 0; tick < 10; tick++) {
        assert_ok(rtk_world_step(world, 1));
        assert_ok(rtk_entity_move(world, def.entity, (rtk_vec3){0.004F, 0, 0}, NULL));
    }
    assert_ok(rtk_world_step(world, 1));
    rtk_transform hips, foot;
    assert_ok(rtk_entity_node(world, def.entity, 0, &hips));
    assert_ok(rtk_entity_node(world, def.entity, LEFT_FOOT, &foot));
    assert_near(hips.position.x, 0.04, 1e-5);
    /* With no toes, the ball of the foot is 6% of a leg below the ankle and 15% ahead of it. */
    assert_vec3(rtk_transform_point(&foot, (rtk_vec3){0, -0.048F, 0.12F}), 0.1F, 0.052F, 0.12F,
                1e-3);
    rtk_world_destroy(world);
    rtk_release(model);
}
END_TEST

TEST_MAIN(a_gait_has_the_speed_of_its_travel_and_any_allocation_may_fail,
          locked_feet_stay_behind_when_the_entity_is_nudged,
          a_mirrored_step_goes_twice_as_far_on_a_body_twice_the_size,
          an_avatars_map_is_read_by_bone_and_makes_the_same_avatar_again,
          any_allocation_may_fail_and_nothing_leaks)
