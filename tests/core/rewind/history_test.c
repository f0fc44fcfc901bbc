/* Rings, snapshots, a host's own state, and running a recording again. */
#include "support/recorded_scene.h"

enum { MOVERS = 40 };

/* All of them drift, and the first also answers the input. */
static rtk_status move(void *context, rtk_world *world, const rtk_event *event) {
    (void)event;
    const scene *self = context;
    for (int i = 0; i < MOVERS; i++) {
        rtk_transform place;
        RTK_TRY(rtk_entity_transform(world, self->entities[i], &place));
        place.position.y = (float)rtk_random(world);
        if (i == 0) {
            place.position.x += rtk_input_read(world, "move").axis.z;
            place.position.z += (float)rtk_input_read(world, "fire").pressed +
                                (float)rtk_input_read(world, "look").delta.number;
        }
        RTK_TRY(rtk_entity_set_position(world, self->entities[i], place.position));
    }
    return RTK_OK;
}

static void open_scene(scene *self, rtk_recorder_def recorder) {
    populate_scene(self, MOVERS);
    assert_ok(rtk_on(self->world, rtk_world_id(self->world), "tick", move, self, NULL));
    assert_ok(rtk_recorder_create(self->world, &recorder, NULL, &self->recorder));
}

START_TEST(a_full_ring_of_seconds_allocates_nothing) {
    scene self;
    open_scene(&self, (rtk_recorder_def){.seconds = 2, .max_bytes = 1 << 30});
    assert_ok(rtk_world_run(self.world, 4));
    long allocations = self.memory.allocations;
    assert_ok(rtk_world_run(self.world, 30));
    ck_assert_int_eq(self.memory.allocations, allocations);
    ck_assert_int_eq(recorder_property(&self, "first_tick"), (int64_t)32 * 60);
    close_scene(&self);
}
END_TEST

START_TEST(a_ring_of_bytes_never_passes_them_and_still_seeks) {
    static const int64_t limits[] = {256, 20000, 300000};
    for (size_t i = 0; i < RTK_COUNT(limits); i++) {
        enum { TICKS = 2000 };
        scene self;
        open_scene(&self, (rtk_recorder_def){.seconds = INFINITY, .max_bytes = limits[i]});
        uint64_t hashes[TICKS + 1];
        long allocations = 0;
        for (int tick = 1; tick <= TICKS; tick++) {
            assert_ok(rtk_world_step(self.world, 1));
            hashes[tick] = world_hash(self.world);
            ck_assert_int_le(recorder_property(&self, "bytes"), limits[i]);
            allocations = tick == TICKS * 3 / 4 ? self.memory.allocations : allocations;
        }
        if (limits[i] > 100000)
            ck_assert_int_eq(self.memory.allocations, allocations);
        int64_t first = recorder_property(&self, "first_tick");
        ck_assert_int_gt(first, 0);
        ck_assert_int_eq(rtk_recorder_seek(self.world, self.recorder, rtk_at_tick(first - 1)),
                         RTK_INVALID);
        assert_ok(rtk_recorder_seek(self.world, self.recorder, rtk_at_tick(first)));
        ck_assert_uint_eq(world_hash(self.world), hashes[first]);
        ck_assert_int_le(recorder_property(&self, "bytes"), limits[i]);
        close_scene(&self);
    }
}
END_TEST

START_TEST(rollback_with_two_snapshots_ends_as_the_straight_run_does) {
    scene straight, rolled;
    open_scene(&straight, rtk_recorder_default());
    open_scene(&rolled, rtk_recorder_default());
    rtk_snapshot snapshots[2];
    assert_ok(rtk_snapshot_create(rolled.world, &snapshots[0]));
    assert_ok(rtk_snapshot_create(rolled.world, &snapshots[1]));
    for (int round = 0; round < 20; round++) {
        assert_ok(rtk_snapshot_save(rolled.world, snapshots[round % 2]));
        assert_ok(rtk_input_set(rolled.world, "move", rtk_vec3_value((rtk_vec3){0, 0, -9})));
        assert_ok(rtk_world_step(rolled.world, 5));
        assert_ok(rtk_destroy(rolled.world, rolled.entities[round].id));
        assert_ok(rtk_snapshot_restore(rolled.world, snapshots[round % 2]));

        rtk_value real = rtk_vec3_value((rtk_vec3){0, 0, (float)round + 1});
        assert_ok(rtk_input_set(rolled.world, "move", real));
        assert_ok(rtk_input_set(straight.world, "move", real));
        assert_ok(rtk_world_step(rolled.world, 3));
        assert_ok(rtk_world_step(straight.world, 3));
        ck_assert_uint_eq(world_hash(rolled.world), world_hash(straight.world));
    }
    ck_assert_int_eq(recorder_property(&rolled, "last_tick"), 60);
    close_scene(&straight);
    close_scene(&rolled);
}
END_TEST

static rtk_status record_text(void *context, rtk_world *world, rtk_bytes *out) {
    (void)world;
    *out = (rtk_bytes){context, strlen(context) + 1};
    return RTK_OK;
}

static rtk_status restore_text(void *context, rtk_world *world, rtk_bytes state) {
    (void)world;
    memcpy(context, state.data, state.size);
    return RTK_OK;
}

START_TEST(a_hosts_own_state_comes_back_at_any_length) {
    scene self;
    open_scene(&self, rtk_recorder_default());
    char text[128] = "";
    uint64_t before = world_hash(self.world);
    rtk_include_def def = {record_text, restore_text, text};
    assert_ok(rtk_recorder_include(self.world, self.recorder, &def, NULL));
    ck_assert_uint_eq(world_hash(self.world), before);
    for (int tick = 0; tick < 120; tick++) {
        text[tick] = (char)('a' + tick % 26);
        assert_ok(rtk_world_step(self.world, 1));
    }
    assert_ok(rtk_recorder_seek(self.world, self.recorder, rtk_at_tick(5)));
    ck_assert_str_eq(text, "abcde");
    assert_ok(rtk_recorder_seek(self.world, self.recorder, rtk_at_tick(0)));
    ck_assert_str_eq(text, "");
    close_scene(&self);
}
END_TEST

static void play_unevenly(rtk_world *world, uint64_t *seed, int frames) {
    for (int i = 0; i < frames; i++) {
        rtk_vec3 stick = {0, 0, test_random(seed) < 0.3 ? 0 : (float)test_random(seed)};
        assert_ok(rtk_input_set(world, "move", rtk_vec3_value(stick)));
        assert_ok(rtk_input_set(world, "fire", rtk_bool_value(test_random(seed) < 0.5)));
        assert_ok(rtk_input_add(world, "look", rtk_number_value(test_random(seed))));
        assert_ok(rtk_set(world, rtk_world_id(world), "paused", rtk_bool_value(i % 11 == 5)));
        assert_ok(i % 7 ? rtk_world_update(world, test_random(seed) / 20)
                        : rtk_world_step(world, 1));
    }
    assert_ok(rtk_set(world, rtk_world_id(world), "paused", rtk_bool_value(false)));
    assert_ok(rtk_world_step(world, 1));
}

static rtk_status replay_into(void *world, const rtk_logged_frame *frame) {
    ck_assert_int_eq(frame->tick, rtk_world_tick(world));
    return rtk_world_replay(world, frame);
}

START_TEST(the_frame_log_follows_seeks_and_replays_in_a_fresh_world) {
    scene first, second;
    open_scene(&first, rtk_recorder_default());
    uint64_t seed = 3;
    for (int round = 0; round < 12; round++) {
        play_unevenly(first.world, &seed, 40);
        assert_ok(rtk_recorder_seek(first.world, first.recorder, rtk_ago(0.25)));
    }
    play_unevenly(first.world, &seed, 10);

    open_scene(&second, rtk_recorder_default());
    assert_ok(rtk_recorder_each_frame(first.world, first.recorder, replay_into, second.world));
    ck_assert_uint_eq(world_hash(second.world), world_hash(first.world));
    close_scene(&first);
    close_scene(&second);
}
END_TEST

static rtk_status replay_anywhere(void *world, const rtk_logged_frame *frame) {
    return rtk_world_replay(world, frame);
}

START_TEST(the_first_frame_is_refused_at_a_later_tick_and_a_hosts_own_is_not) {
    scene first, second;
    open_scene(&first, rtk_recorder_default());
    open_scene(&second, rtk_recorder_default());
    assert_ok(rtk_world_step(first.world, 1));
    assert_ok(rtk_world_step(second.world, 5));
    ck_assert_int_eq(
        rtk_recorder_each_frame(first.world, first.recorder, replay_anywhere, second.world),
        RTK_INVALID);
    ck_assert_int_eq(rtk_world_tick(second.world), 5);
    assert_ok(rtk_world_replay(second.world, &(rtk_logged_frame){.is_step = true}));
    ck_assert_int_eq(rtk_world_tick(second.world), 6);
    close_scene(&first);
    close_scene(&second);
}
END_TEST

static rtk_status note_hash(void *hashes, rtk_world *world) {
    return rtk_world_hash(world, NULL, (uint64_t *)hashes + rtk_world_tick(world));
}

START_TEST(each_tick_is_shown_and_then_the_present_is_back) {
    enum { TICKS = 120 };
    scene self;
    open_scene(&self, rtk_recorder_default());
    uint64_t lived[TICKS + 1] = {world_hash(self.world)}, shown[TICKS + 1] = {0};
    for (int tick = 1; tick <= TICKS; tick++) {
        assert_ok(rtk_world_step(self.world, 1));
        lived[tick] = world_hash(self.world);
    }
    assert_ok(rtk_destroy(self.world, self.entities[3].id));
    uint64_t present = world_hash(self.world);
    assert_ok(rtk_recorder_each_tick(self.world, self.recorder, note_hash, shown));
    ck_assert_mem_eq(shown, lived, sizeof lived);
    ck_assert_uint_eq(world_hash(self.world), present);
    close_scene(&self);
}
END_TEST

TEST_MAIN(a_full_ring_of_seconds_allocates_nothing,
          a_ring_of_bytes_never_passes_them_and_still_seeks,
          rollback_with_two_snapshots_ends_as_the_straight_run_does,
          a_hosts_own_state_comes_back_at_any_length,
          the_frame_log_follows_seeks_and_replays_in_a_fresh_world,
          the_first_frame_is_refused_at_a_later_tick_and_a_hosts_own_is_not,
          each_tick_is_shown_and_then_the_present_is_back)
