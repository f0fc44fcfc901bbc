/* Histories in which most objects stand still, so that undo logs stand in for most tables. */
#include "support/recorded_scene.h"

enum { PROPS = 300, MOVERS = 12 };

/* An even speed keeps the deltas small. The logs vary with the bits that a segment flips. */
static rtk_status drift(void *context, rtk_world *world, const rtk_event *event) {
    (void)event;
    const scene *self = context;
    double time = rtk_world_time(world);
    for (int i = 0; i < MOVERS; i++) {
        rtk_vec3 place = {(float)(i + time), 0, (float)(-3 * time)};
        RTK_TRY(rtk_entity_set_position(world, self->entities[i], place));
    }
    return RTK_OK;
}

/* Logs then also bring objects back, take them away and resize their lists. */
static rtk_status churn(void *context, rtk_world *world, const rtk_event *event) {
    (void)context, (void)event;
    rtk_id ids[2 * PROPS];
    size_t count = rtk_objects(world, "entity", ids, RTK_COUNT(ids));
    rtk_entity pick = {ids[rtk_random_integer(world, MOVERS, (int64_t)count - 1)]};
    rtk_entity_def def = rtk_entity_default();
    char name[32];
    snprintf(name, sizeof name, "at_%d", (int)rtk_world_tick(world));
    switch (rtk_world_tick(world) % 3) {
    case 0:
        return rtk_destroy(world, pick.id);
    case 1:
        return rtk_entity_create(world, &def, &pick);
    default:
        return rtk_entity_declare(world, pick, name, rtk_number_value(1));
    }
}

static void open_scene(scene *self, rtk_recorder_def recorder, bool churns) {
    populate_scene(self, PROPS);
    assert_ok(rtk_on(self->world, rtk_world_id(self->world), "tick", drift, self, NULL));
    if (churns)
        assert_ok(rtk_on(self->world, rtk_world_id(self->world), "tick", churn, NULL, NULL));
    assert_ok(rtk_recorder_create(self->world, &recorder, NULL, &self->recorder));
}

START_TEST(a_full_ring_allocates_nothing_for_logs_of_another_size) {
    scene self;
    open_scene(&self, (rtk_recorder_def){.seconds = 2, .max_bytes = 1 << 30}, false);
    assert_ok(rtk_world_run(self.world, 4));
    long allocations = self.memory.allocations;
    assert_ok(rtk_world_run(self.world, 120));
    ck_assert_int_eq(self.memory.allocations, allocations);
    close_scene(&self);
}
END_TEST

START_TEST(seeks_and_cuts_keep_their_hashes_and_their_limit) {
    enum { TICKS = 600, LONGEST_STRETCH = 30 };
    static const rtk_recorder_def rings[] = {{.seconds = 1, .max_bytes = 1 << 30},
                                             {.seconds = INFINITY, .max_bytes = 40000}};
    for (size_t i = 0; i < RTK_COUNT(rings); i++) {
        scene self;
        open_scene(&self, rings[i], true);
        uint64_t hashes[TICKS + LONGEST_STRETCH] = {world_hash(self.world)}, seed = 1;
        for (int64_t tick = 0, newest = 0; tick < TICKS;) {
            for (int left = (int)(LONGEST_STRETCH * test_random(&seed)); left; left--) {
                assert_ok(rtk_world_step(self.world, 1));
                if (++tick > newest)
                    hashes[newest = tick] = world_hash(self.world);
                ck_assert_int_le(recorder_property(&self, "bytes"), rings[i].max_bytes);
            }
            int64_t first = recorder_property(&self, "first_tick"),
                    last = recorder_property(&self, "last_tick");
            /* It looks anywhere, and then goes on from near the end. */
            for (int64_t span = last - first, seek = 0; seek < 2; seek++, span /= 4) {
                tick = last - (int64_t)((double)(span + 1) * test_random(&seed));
                assert_ok(rtk_recorder_seek(self.world, self.recorder, rtk_at_tick(tick)));
                ck_assert_uint_eq(world_hash(self.world), hashes[tick]);
                ck_assert_int_le(recorder_property(&self, "bytes"), rings[i].max_bytes);
            }
        }
        ck_assert_int_gt(recorder_property(&self, "first_tick"), 0);
        close_scene(&self);
    }
}
END_TEST

/* Half a second of history has segments of four ticks. */
static rtk_status pack_seek_and_cut(const scene *self) {
    RTK_TRY(rtk_world_step(self->world, 14));
    RTK_TRY(rtk_recorder_seek(self->world, self->recorder, rtk_at_tick(2)));
    return rtk_world_step(self->world, 7);
}

START_TEST(any_allocation_for_a_log_may_fail) {
    bool was_refused = true;
    for (long refused = 1; was_refused; refused++) {
        scene self;
        open_scene(&self, (rtk_recorder_def){.seconds = 0.5, .max_bytes = 1 << 30}, true);
        assert_ok(rtk_world_step(self.world, 1));
        self.memory.fail_at = self.memory.allocations + refused;
        rtk_status status = pack_seek_and_cut(&self);
        was_refused = self.memory.allocations >= self.memory.fail_at;
        ck_assert(status == RTK_OK || (was_refused && status == RTK_NO_MEMORY));
        self.memory.fail_at = 0;

        assert_ok(rtk_world_step(self.world, 1));
        uint64_t then = world_hash(self.world);
        assert_ok(rtk_world_step(self.world, 12));
        assert_ok(rtk_recorder_seek(self.world, self.recorder, rtk_ago(0.2)));
        ck_assert_uint_eq(world_hash(self.world), then);
        close_scene(&self);
    }
}
END_TEST

TEST_MAIN(a_full_ring_allocates_nothing_for_logs_of_another_size,
          seeks_and_cuts_keep_their_hashes_and_their_limit, any_allocation_for_a_log_may_fail)
