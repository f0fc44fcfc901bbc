/* A crowd's ticks and sockets are shared among threads, and no bit may show it. */
#include "base/key.h"
#include "support/game_crowd.h"
#include "support/test.h"

#include <retake/io.h>

enum { CHARACTERS = 72, TICKS = 24 };

static const char *const clips[] = {"walk", "jog", "run", "run"};

typedef struct pair {
    rtk_model *model;
    game_crowd alone, shared;
} pair;

static void open_pair(pair *self, crowd_sort sort) {
    assert_ok(
        rtk_model_load(NULL, RETAKE_SHARED_DIR "/models/pab_locomotions.fbx", &self->model, NULL));
    game_crowd_open(&self->alone, sort, self->model, clips, CHARACTERS, 1);
    game_crowd_open(&self->shared, sort, self->model, clips, CHARACTERS, 3);
}

static uint64_t run_frame(const game_crowd *crowd) {
    game_crowd_frame(crowd);
    uint64_t hash = 0;
    assert_ok(rtk_world_hash(crowd->world, NULL, &hash));
    const rtk_pose *pose;
    assert_ok(rtk_entity_pose(crowd->world, crowd->members[CHARACTERS - 1].entity, &pose));
    return rtk_hash_word(rtk_hash_word(hash, rtk_pose_hash(pose)), crowd->footsteps);
}

static void compare_and_close(pair *self) {
    for (int tick = 0; tick < TICKS; tick++)
        ck_assert_msg(run_frame(&self->alone) == run_frame(&self->shared), "on tick %d", tick);
    ck_assert_uint_gt(self->shared.footsteps, CHARACTERS / 2);
    game_crowd_close(&self->alone);
    game_crowd_close(&self->shared);
    rtk_release(self->model);
}

START_TEST(transitions_events_layers_and_sockets_agree_with_one_thread) {
    pair both;
    open_pair(&both, CROWD_ARMED);
    compare_and_close(&both);
}

/* The first character's clip turns its entity, before the others measure their root motion. */
static void stand_on_a_turntable(const game_crowd *crowd) {
    const rtk_keys keys = {2, 4, .rotation = true, .times = (double[]){0, 1},
                           .values = (float[]){0, 0, 0, 1, 0, 0.6F, 0, 0.8F}};
    rtk_clip_def def = rtk_clip_default();
    def.tracks = &(rtk_clip_track){RTK_CHANNEL_PROPERTY, "rotation", 0, keys};
    def.track_count = 1;
    rtk_clip *turning;
    assert_ok(rtk_clip_create(NULL, &def, &turning, NULL));
    rtk_play_def play = rtk_play_default();
    play.motion = turning;
    assert_ok(rtk_animator_play(crowd->world, crowd->members[0].animator, &play));
    rtk_release(turning);
    for (size_t i = 1; i < CHARACTERS; i += 2)
        assert_ok(rtk_set(crowd->world, crowd->members[i].entity.id, "parent",
                          rtk_object_value(crowd->members[0].entity.id)));
}

START_TEST(root_motion_follows_a_parent_that_an_earlier_animator_turns) {
    pair both;
    open_pair(&both, CROWD_OF_A_GAME);
    stand_on_a_turntable(&both.alone);
    stand_on_a_turntable(&both.shared);
    compare_and_close(&both);
}

static void count_and_run(void *calls, uint32_t count, rtk_job *job, void *argument) {
    ++*(int *)calls;
    while (count > 0)
        job(argument, --count);
}

START_TEST(a_steered_crowds_tick_goes_to_the_hosts_jobs) {
    pair both;
    open_pair(&both, CROWD_OF_A_GAME);
    int calls = 0;
    assert_ok(rtk_world_set_parallel_for(both.shared.world, count_and_run, &calls, 4));
    /* The first tick shows how many animators are busy. */
    assert_ok(rtk_world_step(both.alone.world, 3));
    assert_ok(rtk_world_step(both.shared.world, 3));
    ck_assert_int_eq(calls, 2);
    compare_and_close(&both);
}

static void run_without_allocating(void *memory, uint32_t count, rtk_job *job, void *argument) {
    long before = ((test_memory *)memory)->allocations;
    while (count > 0)
        job(argument, --count);
    ck_assert_int_eq(((test_memory *)memory)->allocations, before);
}

static rtk_animator fade_in_step(rtk_world *world, const rtk_model *model, const rtk_motion *to) {
    rtk_entity_def entity = rtk_entity_default();
    entity.model = model;
    rtk_animator_def def = rtk_animator_default();
    rtk_animator animator;
    assert_ok(rtk_entity_create(world, &entity, &def.entity));
    assert_ok(rtk_animator_create(world, &def, &animator));
    assert_ok(rtk_animator_play(world, animator, &(rtk_play_def){"walk"}));
    assert_ok(
        rtk_animator_play(world, animator, &(rtk_play_def){.motion = to, .fade = 1, .sync = true}));
    return animator;
}

/* The run becomes the heaviest clip in the middle of the fade, so its footfalls are then found. */
START_TEST(a_synced_fade_finds_no_gait_on_a_worker) {
    rtk_model *model;
    assert_ok(rtk_model_load(NULL, RETAKE_SHARED_DIR "/models/pab_locomotions.fbx", &model, NULL));
    rtk_blend_child children[2];
    for (size_t i = 0; i < RTK_COUNT(children); i++) {
        children[i] = rtk_blend_child_default();
        children[i].motion = rtk_model_find_clip(model, clips[CROWD_JOG + i]);
        children[i].x = (double)i;
    }
    rtk_blend_tree *tree;
    assert_ok(rtk_blend_tree_create(
        NULL, &(rtk_blend_tree_def){"gait", RTK_BLEND_1D, {"speed"}, children, 2}, &tree, NULL));
    test_memory memory = {0};
    rtk_world_def def = rtk_world_default();
    def.allocator = test_allocator(&memory);
    rtk_world *world;
    assert_ok(rtk_world_create(&def, &world, NULL));
    assert_ok(rtk_world_set_parallel_for(world, run_without_allocating, &memory, 4));
    rtk_animator last = {0};
    for (size_t i = 0; i < CHARACTERS; i++)
        last = fade_in_step(world, model, tree);
    assert_ok(rtk_world_step(world, 2));

    assert_ok(rtk_animator_set(world, last, "speed", rtk_number_value(1)));
    long before = memory.allocations;
    assert_ok(rtk_world_step(world, 1));
    ck_assert_int_gt(memory.allocations, before);
    rtk_world_destroy(world);
    rtk_release(tree);
    rtk_release(model);
}

TEST_MAIN_WITH_SHARED(transitions_events_layers_and_sockets_agree_with_one_thread,
                      root_motion_follows_a_parent_that_an_earlier_animator_turns,
                      a_steered_crowds_tick_goes_to_the_hosts_jobs,
                      a_synced_fade_finds_no_gait_on_a_worker)
