#include "support/test.h"
#include "world/entity.h"
#include "world/hash.h"

static rtk_world *new_world(void) {
    rtk_world *world = NULL;
    assert_ok(rtk_world_create(NULL, &world, NULL));
    return world;
}

static rtk_entity spawn(rtk_world *world, const char *name, rtk_entity parent) {
    rtk_entity_def def = rtk_entity_default();
    def.name = name;
    def.parent = parent;
    rtk_entity entity = {0};
    assert_ok(rtk_entity_create(world, &def, &entity));
    return entity;
}

START_TEST(properties_are_reached_by_path_and_refusals_name_them) {
    rtk_world *world = new_world();
    rtk_entity wall = spawn(world, "wall", (rtk_entity){0});
    rtk_entity lamp = spawn(world, "lamp", wall);
    assert_ok(rtk_set(world, lamp.id, "parent.position", rtk_vec3_value((rtk_vec3){1, 2, 3})));
    rtk_value value;
    assert_ok(rtk_get(world, lamp.id, "world_position", &value));
    assert_vec3(value.vec3, 1, 2, 3, 0);

    ck_assert_int_eq(rtk_set(world, lamp.id, "visible", rtk_number_value(1)), RTK_INVALID);
    assert_contains(rtk_world_error(world), "entity 'lamp': visible: expected a boolean");
    ck_assert_int_eq(rtk_get(world, lamp.id, "scael", &value), RTK_NOT_FOUND);
    assert_contains(rtk_world_error(world), "did you mean 'scale'");
    assert_ok(rtk_destroy(world, wall.id));
    ck_assert_int_eq(rtk_get(world, lamp.id, "scale", &value), RTK_DEAD);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(only_what_was_edited_is_walked_as_changed) {
    rtk_world *world = new_world();
    rtk_entity entities[100];
    for (size_t i = 0; i < RTK_COUNT(entities); i++)
        entities[i] = spawn(world, NULL, (rtk_entity){0});
    uint64_t revision = world->store.revision;
    assert_ok(rtk_entity_set_position(world, entities[7], RTK_X));
    assert_ok(rtk_entity_set_position(world, entities[40], RTK_X));
    assert_ok(rtk_entity_set_position(world, entities[7], RTK_Y));
    assert_ok(rtk_world_step(world, 10));
    int changed = 0;
    RTK_EACH_CHANGED (rtk_object, object, rtk_pool_of(world, &rtk_entity_kind), revision) {
        ck_assert(object->id == entities[7].id || object->id == entities[40].id);
        changed++;
    }
    ck_assert_int_eq(changed, 2);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(objects_restored_in_any_order_are_back_in_their_old_order) {
    rtk_world *world = new_world();
    rtk_entity parent = spawn(world, "parent", (rtk_entity){0});
    rtk_entity_state saved[50];
    for (size_t i = 0; i < RTK_COUNT(saved); i++)
        saved[i] = *(const rtk_entity_state *)rtk_lookup_any(world, spawn(world, "a", parent).id);
    uint64_t before = world_hash(world);
    for (size_t i = 0; i < RTK_COUNT(saved); i++)
        assert_ok(rtk_destroy(world, saved[i].object.id));
    ck_assert_uint_ne(world_hash(world), before);

    for (size_t i = 0; i < RTK_COUNT(saved); i++) {
        rtk_part parts[2] = {{&saved[i * 17 % RTK_COUNT(saved)], sizeof *saved}};
        assert_ok(rtk_restore_object(world, parts));
    }
    ck_assert_uint_eq(world_hash(world), before);
    size_t next = 0;
    RTK_EACH_OWNED (rtk_object, child, world, parent.id, &rtk_entity_kind)
        ck_assert_uint_eq(child->id, saved[next++].object.id);
    ck_assert_uint_eq(rtk_find(world, "parent/a", NULL), saved[0].object.id);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(an_entity_lists_its_own_children_oldest_first) {
    rtk_world *world = new_world();
    rtk_entity hat = spawn(world, "hat", (rtk_entity){0});
    rtk_entity hero = spawn(world, "hero", (rtk_entity){0});
    rtk_entity sword = spawn(world, "sword", hero);
    spawn(world, "gem", sword);
    assert_ok(rtk_set(world, hat.id, "parent", rtk_object_value(hero.id)));
    rtk_entity children[2] = {0};
    ck_assert_uint_eq(rtk_entity_children(world, hero, children, 1), 2);
    ck_assert_uint_eq(children[0].id, hat.id);
    ck_assert_uint_eq(children[1].id, 0);
    ck_assert_uint_eq(rtk_entity_children(world, (rtk_entity){0}, children, 2), 0);
    rtk_world_destroy(world);
}
END_TEST

static rtk_status count_call(void *context, rtk_world *world, const rtk_event *event) {
    (void)world, (void)event;
    ++*(int *)context;
    return RTK_OK;
}

static rtk_status build_and_run(const rtk_world_def *def, rtk_world **world, int *calls) {
    RTK_TRY(rtk_world_create(def, world, NULL));
    rtk_entity_def entity_def = rtk_entity_default();
    entity_def.name = "link";
    for (int i = 0; i < 12; i++) {
        RTK_TRY(rtk_entity_create(*world, &entity_def, &entity_def.parent));
        RTK_TRY(rtk_entity_declare(*world, entity_def.parent, "mood", rtk_text_value("calm")));
        RTK_TRY(rtk_after(*world, entity_def.parent.id, 0.05, count_call, calls, NULL));
    }
    RTK_TRY(rtk_input_set(*world, "fire", rtk_bool_value(true)));
    return rtk_world_step(*world, 3);
}

START_TEST(any_allocation_may_fail_and_nothing_leaks) {
    for (long fail_at = 1;; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        rtk_world_def def = rtk_world_default();
        def.allocator = test_allocator(&memory);
        rtk_world *world = NULL;
        int calls = 0;
        rtk_status status = build_and_run(&def, &world, &calls);
        bool was_refused = memory.allocations >= fail_at;
        ck_assert_int_eq(status, was_refused ? RTK_NO_MEMORY : RTK_OK);
        if (world && was_refused)
            assert_ok(rtk_world_step(world, 5));
        rtk_world_destroy(world);
        ck_assert_int_eq(memory.live, 0);
        if (!was_refused) {
            ck_assert_int_eq(calls, 12);
            break;
        }
    }
}
END_TEST

/* Serial numbers a power of two apart want the same slot. */
START_TEST(the_table_of_ids_agrees_with_a_plain_array) {
    enum { IDS = 300 };
    static char objects[IDS];
    bool is_present[IDS] = {0};
    uint64_t seed = 1;
    rtk_id_table table = {0};
    size_t most_overflow = 0;
    for (int round = 0; round < 20000; round++) {
        size_t index = (size_t)(test_random(&seed) * IDS);
        rtk_id id = (1 + index % 100 + index / 100 * 4096) << RTK_POOL_BITS;
        ck_assert_ptr_eq(rtk_id_table_get(&table, id), is_present[index] ? &objects[index] : NULL);
        ck_assert_ptr_null(rtk_id_table_get(&table, id + 1));
        if (is_present[index]) {
            rtk_id_table_remove(&table, id);
        } else {
            ck_assert(rtk_id_table_reserve(NULL, &table, 1));
            rtk_id_table_add(&table, id, &objects[index]);
        }
        is_present[index] = !is_present[index];
        most_overflow = table.overflow.count > most_overflow ? table.overflow.count : most_overflow;
    }
    ck_assert_uint_gt(most_overflow, 0);
    ck_assert_ptr_null(rtk_id_table_get(&table, 0));
    rtk_id_table_free(NULL, &table);
}
END_TEST

TEST_MAIN(the_table_of_ids_agrees_with_a_plain_array,
          properties_are_reached_by_path_and_refusals_name_them,
          only_what_was_edited_is_walked_as_changed,
          objects_restored_in_any_order_are_back_in_their_old_order,
          an_entity_lists_its_own_children_oldest_first, any_allocation_may_fail_and_nothing_leaks)
