#include "support/test.h"

#include <retake/physics.h>

static float between(uint64_t *seed, double low, double high) {
    return (float)(low + (high - low) * test_random(seed));
}

static rtk_vec3 vector_between(uint64_t *seed, double low, double high) {
    float x = between(seed, low, high), y = between(seed, low, high), z = between(seed, low, high);
    return (rtk_vec3){x, y, z};
}

static rtk_status spawn(rtk_world *world, const rtk_entity_def *def, const rtk_shape_def *shape,
                        rtk_entity *out) {
    RTK_TRY(rtk_entity_create(world, def, out));
    return rtk_entity_set_shape(world, *out, shape);
}

static rtk_status scatter(rtk_world *world, uint64_t *seed, rtk_entity *out, int count) {
    for (int i = 0; i < count; i++) {
        rtk_entity_def def = rtk_entity_default();
        def.position = vector_between(seed, -6, 6);
        def.scale = i % 2 ? vector_between(seed, 0.2, 3) : RTK_ONE;
        def.rotation = rtk_quat_look(vector_between(seed, -1, 1), RTK_Y);
        rtk_shape_def shape = rtk_shape_default();
        shape.type = RTK_SHAPE_BOX + i % 3;
        shape.solid = true;
        RTK_TRY(spawn(world, &def, &shape, &out[i]));
    }
    return RTK_OK;
}

static size_t solids_at(rtk_world *world, rtk_vec3 center, float radius) {
    size_t count;
    assert_ok(rtk_overlap_sphere(world, center, radius, NULL, NULL, 0, &count));
    return count;
}

START_TEST(a_cast_stops_where_the_sphere_first_touches) {
    uint64_t seed = 1;
    rtk_world *world;
    rtk_entity solids[90];
    assert_ok(rtk_world_create(NULL, &world, NULL));
    assert_ok(scatter(world, &seed, solids, RTK_COUNT(solids)));
    int hits = 0;
    for (int i = 0; i < 1000; i++) {
        assert_ok(rtk_entity_set_position(world, solids[i % 90], vector_between(&seed, -6, 6)));
        rtk_ray ray = {vector_between(&seed, -6, 6), .distance = 10, .radius = i % 2 ? 0.3f : 0};
        ray.direction = rtk_vec3_unit_or(vector_between(&seed, -1, 1), RTK_X);
        if (solids_at(world, ray.from, ray.radius + 0.01f))
            continue;
        rtk_hit hit;
        assert_ok(rtk_raycast(world, &ray, &hit));
        for (int part = 0; part < 20; part++) {
            float along = (hit.found ? hit.distance : 10) * part / 20;
            ck_assert(
                !solids_at(world, rtk_vec3_add_scaled(ray.from, ray.direction, along), ray.radius));
        }
        rtk_vec3 stop = rtk_vec3_add_scaled(ray.from, ray.direction, hit.distance);
        ck_assert(!hit.found || solids_at(world, stop, ray.radius + 1e-4f));
        hits += hit.found;
    }
    ck_assert_int_gt(hits, 100);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(no_move_ends_inside_a_solid) {
    uint64_t seed = 2;
    rtk_world *world;
    rtk_entity solids[150], ball;
    assert_ok(rtk_world_create(NULL, &world, NULL));
    assert_ok(scatter(world, &seed, solids, RTK_COUNT(solids)));
    rtk_entity_def def = rtk_entity_default();
    def.position.y = 12;
    rtk_shape_def shape = rtk_shape_default();
    shape.type = RTK_SHAPE_SPHERE;
    assert_ok(spawn(world, &def, &shape, &ball));
    int stopped = 0;
    for (int i = 0; i < 2000; i++) {
        rtk_move_result result;
        rtk_vec3 motion = rtk_vec3_sub(vector_between(&seed, -6, 6), def.position);
        assert_ok(rtk_entity_move(world, ball, rtk_vec3_scale(motion, i % 2 ? 1 : 0.05f), &result));
        rtk_transform placed;
        assert_ok(rtk_entity_transform(world, ball, &placed));
        def.position = placed.position;
        ck_assert_uint_eq(solids_at(world, def.position, shape.radius), 0);
        stopped += result.wall || result.grounded;
    }
    ck_assert_int_gt(stopped, 500);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(the_older_of_two_equal_solids_is_hit) {
    rtk_world *world;
    assert_ok(rtk_world_create(NULL, &world, NULL));
    rtk_entity_def def = rtk_entity_default();
    rtk_shape_def shape = rtk_shape_default();
    shape.type = RTK_SHAPE_BOX;
    shape.solid = true;
    rtk_entity boxes[40];
    for (size_t i = 0; i < RTK_COUNT(boxes); i++)
        assert_ok(spawn(world, &def, &shape, &boxes[i]));
    for (size_t i = 0; i < RTK_COUNT(boxes); i++) {
        rtk_hit hit;
        assert_ok(rtk_raycast(world, &(rtk_ray){{0, 0, -3}, {0, 0, 1}, 9}, &hit));
        ck_assert_uint_eq(hit.entity.id, boxes[i].id);
        assert_ok(rtk_destroy(world, boxes[i].id));
    }
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_body_is_reached_by_its_path) {
    rtk_world *world;
    rtk_entity ball;
    rtk_entity_def def = rtk_entity_default();
    rtk_physics_def physics = rtk_physics_default();
    assert_ok(rtk_world_create(NULL, &world, NULL));
    assert_ok(rtk_entity_create(world, &def, &ball));
    rtk_value value;
    ck_assert_int_eq(rtk_get(world, ball.id, "physics.velocity", &value), RTK_NOT_FOUND);
    assert_ok(rtk_entity_set_physics(world, ball, &physics));
    assert_ok(rtk_set(world, ball.id, "physics.gravity", rtk_number_value(2)));
    assert_ok(rtk_world_run(world, 1));
    assert_ok(rtk_get(world, ball.id, "physics.velocity", &value));
    assert_vec3(value.vec3, 0, -2, 0, 1e-5);
    rtk_world_destroy(world);
}
END_TEST

static rtk_status drop_a_trigger(rtk_world *world) {
    uint64_t seed = 3;
    rtk_entity solids[12];
    RTK_TRY(scatter(world, &seed, solids, RTK_COUNT(solids)));
    rtk_shape_def shape = rtk_entity_shape(world, solids[0]);
    shape.trigger = true;
    shape.size = (rtk_vec3){9, 9, 9};
    RTK_TRY(rtk_entity_set_shape(world, solids[0], &shape));
    rtk_physics_def physics = rtk_physics_default();
    RTK_TRY(rtk_entity_set_physics(world, solids[0], &physics));
    return rtk_world_step(world, 5);
}

START_TEST(any_failed_allocation_is_a_status_and_leaks_nothing) {
    rtk_status status = RTK_NO_MEMORY;
    for (long fail_at = 1; status != RTK_OK; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        rtk_world_def def = rtk_world_default();
        def.allocator = test_allocator(&memory);
        rtk_world *world = NULL;
        status = rtk_world_create(&def, &world, NULL);
        if (status == RTK_OK) {
            status = drop_a_trigger(world);
            memory.fail_at = 0;
            assert_ok(rtk_world_step(world, 1));
        }
        ck_assert(status == RTK_OK || status == RTK_NO_MEMORY);
        rtk_world_destroy(world);
        ck_assert_int_eq(memory.live, 0);
    }
}
END_TEST

TEST_MAIN(a_cast_stops_where_the_sphere_first_touches, no_move_ends_inside_a_solid,
          the_older_of_two_equal_solids_is_hit, a_body_is_reached_by_its_path,
          any_failed_allocation_is_a_status_and_leaks_nothing)
