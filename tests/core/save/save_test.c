#include "save/container.h"
#include "support/test.h"
#include "support/test_rig.h"

#include <retake/retake.h>

static rtk_status count_call(void *context, rtk_world *world, const rtk_event *event) {
    (void)world, (void)event;
    ++*(int *)context;
    return RTK_OK;
}

typedef struct game {
    rtk_world *world;
    rtk_entity hero;
    int calls;
} game;

static void open_game(game *self, test_memory *memory, bool names_function) {
    rtk_world_def def = rtk_world_default();
    if (memory)
        def.allocator = test_allocator(memory);
    *self = (game){0};
    assert_ok(rtk_world_create(&def, &self->world, NULL));
    rtk_entity_def hero = rtk_entity_default();
    assert_ok(rtk_entity_create(self->world, &hero, &self->hero));
    if (names_function)
        assert_ok(rtk_world_name_function(self->world, "count", count_call, &self->calls));
}

/* The timer has half a second left. */
static rtk_bytes play_and_save(game *self) {
    assert_ok(rtk_world_step(self->world, 1));
    assert_ok(rtk_after(self->world, self->hero.id, 1, count_call, &self->calls, NULL));
    assert_ok(rtk_world_step(self->world, 30));
    rtk_bytes save = {0};
    assert_ok(rtk_world_serialize(self->world, &save));
    return save;
}

START_TEST(a_named_function_is_called_with_the_loading_hosts_context) {
    game first, second;
    open_game(&first, NULL, true);
    open_game(&second, NULL, true);
    assert_ok(rtk_world_deserialize(second.world, play_and_save(&first)));
    ck_assert(rtk_alive(second.world, second.hero.id));
    assert_ok(rtk_world_step(second.world, 29));
    ck_assert_int_eq(second.calls, 0);
    assert_ok(rtk_world_step(second.world, 1));
    ck_assert_int_eq(second.calls, 1);
    ck_assert_int_eq(first.calls, 0);
    rtk_world_destroy(first.world);
    rtk_world_destroy(second.world);
}
END_TEST

START_TEST(a_missing_name_is_in_the_error) {
    game first, second;
    open_game(&first, NULL, true);
    open_game(&second, NULL, false);
    ck_assert_int_eq(rtk_world_deserialize(second.world, play_and_save(&first)), RTK_NOT_FOUND);
    assert_contains(rtk_world_error(second.world), "'count'");
    rtk_world_destroy(first.world);
    rtk_world_destroy(second.world);
}
END_TEST

START_TEST(a_function_with_no_name_stops_the_save_unless_the_setup_gave_it) {
    game first, second;
    open_game(&first, NULL, false);
    open_game(&second, NULL, false);
    assert_ok(rtk_after(first.world, first.hero.id, 1, count_call, &first.calls, NULL));
    assert_ok(rtk_after(second.world, second.hero.id, 1, count_call, &second.calls, NULL));
    assert_ok(rtk_world_step(first.world, 30));
    rtk_bytes save = {0};
    assert_ok(rtk_world_serialize(first.world, &save));
    assert_ok(rtk_world_deserialize(second.world, save));

    assert_ok(rtk_world_step(first.world, 60));
    assert_ok(rtk_after(first.world, first.hero.id, 1, count_call, &first.calls, NULL));
    ck_assert_int_eq(rtk_world_serialize(first.world, &save), RTK_INVALID);
    assert_contains(rtk_world_error(first.world), "timer of entity");
    assert_contains(rtk_world_error(first.world), "rtk_world_name_function");
    rtk_world_destroy(first.world);
    rtk_world_destroy(second.world);
}
END_TEST

START_TEST(an_asset_from_play_stops_the_save_until_it_has_a_name) {
    game first;
    open_game(&first, NULL, false);
    assert_ok(rtk_world_step(first.world, 1));
    rig armour;
    open_rig(&armour, JOINTS);
    assert_ok(rtk_set(first.world, first.hero.id, "model", rtk_asset_value(armour.model)));
    rtk_bytes save = {0};
    ck_assert_int_eq(rtk_world_serialize(first.world, &save), RTK_INVALID);
    assert_contains(rtk_world_error(first.world), "rtk_world_name_asset");
    assert_ok(rtk_world_name_asset(first.world, "armour", armour.model));
    assert_ok(rtk_world_serialize(first.world, &save));
    rtk_world_destroy(first.world);
    close_rig(&armour);
}
END_TEST

START_TEST(a_load_that_runs_out_of_memory_changes_nothing) {
    game first, second;
    open_game(&first, NULL, true);
    rtk_bytes save = play_and_save(&first);
    rtk_status status = RTK_NO_MEMORY;
    for (long refused = 1; status != RTK_OK; refused++) {
        test_memory memory = {0};
        open_game(&second, &memory, true);
        uint64_t before = world_hash(second.world);
        memory.fail_at = memory.allocations + refused;
        status = rtk_world_deserialize(second.world, save);
        memory.fail_at = 0;
        ck_assert(status == RTK_OK || status == RTK_NO_MEMORY);
        ck_assert_uint_eq(world_hash(second.world),
                          status == RTK_OK ? world_hash(first.world) : before);
        rtk_world_destroy(second.world);
        ck_assert_int_eq(memory.live, 0);
    }
    rtk_world_destroy(first.world);
}
END_TEST

/* The save's "tick_rate" becomes a row that this release lacks, and so the save lacks the real
 * one. */
START_TEST(a_row_that_the_save_lacks_gets_its_default) {
    rtk_world *world;
    rtk_world_def def = rtk_world_default();
    def.tick_rate = 25;
    assert_ok(rtk_world_create(&def, &world, NULL));
    rtk_arena arena = {0};
    rtk_bytes save = {0}, body = {0};
    uint32_t version;
    assert_ok(rtk_world_serialize(world, &save));
    assert_ok(rtk_unpack_save(&arena, save, &version, &body, NULL));
    for (size_t i = 0; i + strlen("tick_rate") <= body.size; i++) {
        if (memcmp(body.data + i, "tick_rate", strlen("tick_rate")) == 0)
            ((uint8_t *)body.data)[i] = 'l';
    }
    assert_ok(rtk_pack_save(NULL, body, &save, NULL));
    assert_ok(rtk_world_deserialize(world, save));
    assert_ok(rtk_world_step(world, 60));
    assert_near(rtk_world_time(world), 1, 1e-9);
    rtk_free(NULL, (void *)save.data);
    rtk_arena_free(&arena);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_difference_names_the_field_and_both_values) {
    game here, there;
    open_game(&here, NULL, true);
    open_game(&there, NULL, true);
    rtk_bytes save = {0};
    rtk_difference difference;
    assert_ok(rtk_world_serialize(there.world, &save));
    assert_ok(rtk_world_difference(here.world, save, &difference));
    ck_assert(!difference.found);
    assert_ok(rtk_set(here.world, here.hero.id, "visible", rtk_bool_value(false)));
    assert_ok(rtk_world_difference(here.world, save, &difference));
    ck_assert_str_eq(difference.field, "visible");
    ck_assert_str_eq(difference.in_world, "false");
    ck_assert_str_eq(difference.in_image, "true");
    rtk_world_destroy(here.world);
    rtk_world_destroy(there.world);
}
END_TEST

START_TEST(every_truncated_save_is_refused_and_changes_nothing) {
    game first, second;
    open_game(&first, NULL, true);
    open_game(&second, NULL, true);
    rtk_bytes save = play_and_save(&first);
    uint64_t before = world_hash(second.world);
    for (size_t size = 0; size < save.size; size++)
        ck_assert_int_eq(rtk_world_deserialize(second.world, (rtk_bytes){save.data, size}),
                         RTK_MALFORMED);
    ck_assert_uint_eq(world_hash(second.world), before);
    rtk_world_destroy(first.world);
    rtk_world_destroy(second.world);
}
END_TEST

static rtk_status record_calls(void *context, rtk_world *world, rtk_bytes *out) {
    (void)world;
    *out = (rtk_bytes){context, sizeof(int)};
    return RTK_OK;
}

static rtk_status restore_calls_but_none(void *context, rtk_world *world, rtk_bytes state) {
    memcpy(context, state.data, sizeof(int));
    return *(int *)context ? RTK_OK : rtk_world_fail(world, "there are no calls");
}

START_TEST(a_restore_that_fails_takes_the_load_back_and_spares_the_bytes) {
    game self;
    open_game(&self, NULL, true);
    rtk_include_def calls = {record_calls, restore_calls_but_none, &self.calls};
    assert_ok(rtk_world_include(self.world, &calls, NULL));
    rtk_bytes save = play_and_save(&self);
    assert_ok(rtk_world_step(self.world, 30));
    uint64_t before = world_hash(self.world);
    for (int attempt = 0; attempt < 2; attempt++) {
        ck_assert_int_ne(rtk_world_deserialize(self.world, save), RTK_OK);
        ck_assert_str_eq(rtk_world_error(self.world), "there are no calls");
        ck_assert_int_eq(self.calls, 1);
        ck_assert_uint_eq(world_hash(self.world), before);
    }
    rtk_world_destroy(self.world);
}
END_TEST

START_TEST(a_save_can_be_inspected_without_a_world) {
    game first;
    open_game(&first, NULL, true);
    rtk_save_info *info;
    assert_ok(rtk_save_info_create(NULL, play_and_save(&first), &info, NULL));
    ck_assert_uint_eq(info->version, 2);
    ck_assert_int_eq(info->tick, 31);
    ck_assert_uint_eq(info->asset_count, 1);
    ck_assert_str_eq(info->assets[0].name, "count");
    rtk_save_info_destroy(info);
    rtk_world_destroy(first.world);
}
END_TEST

TEST_MAIN(a_named_function_is_called_with_the_loading_hosts_context, a_missing_name_is_in_the_error,
          a_function_with_no_name_stops_the_save_unless_the_setup_gave_it,
          an_asset_from_play_stops_the_save_until_it_has_a_name,
          a_load_that_runs_out_of_memory_changes_nothing,
          a_row_that_the_save_lacks_gets_its_default, a_difference_names_the_field_and_both_values,
          every_truncated_save_is_refused_and_changes_nothing,
          a_restore_that_fails_takes_the_load_back_and_spares_the_bytes,
          a_save_can_be_inspected_without_a_world)
