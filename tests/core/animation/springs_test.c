/* Springs, long chains and constraints, through the C interface. */
#include "support/test.h"

#include <retake/retake.h>

/* Makes three nodes that hang a metre apart, the first of which has the spring. */
static rtk_status make_rope(const rtk_allocator *allocator, const rtk_spring *spring,
                            rtk_model **out, rtk_error *error) {
    const char *names[] = {"top", "middle", "bottom"};
    rtk_node nodes[3];
    for (int i = 0; i < 3; i++) {
        nodes[i] = rtk_node_default();
        nodes[i].name = names[i];
        nodes[i].parent = i - 1;
        nodes[i].rest.position.y = i ? -1 : 0;
    }
    rtk_springs_def springs = {spring, spring != NULL};
    rtk_model_def def = {.nodes = nodes, .node_count = 3, .springs = &springs};
    return rtk_model_create(allocator, &def, out, error);
}

static rtk_entity spawn_rope(rtk_world *world, const rtk_spring *spring) {
    rtk_model *model;
    assert_ok(make_rope(NULL, spring, &model, NULL));
    rtk_entity_def def = rtk_entity_default();
    def.model = model;
    rtk_entity entity;
    assert_ok(rtk_entity_create(world, &def, &entity));
    rtk_release(model);
    return entity;
}

static rtk_vec3 node_of(rtk_world *world, rtk_entity entity, int32_t node) {
    rtk_transform place;
    assert_ok(rtk_entity_node(world, entity, node, &place));
    return place.position;
}

START_TEST(a_spring_rests_along_the_sum_of_its_forces) {
    rtk_world *world;
    assert_ok(rtk_world_create(NULL, &world, NULL));
    rtk_spring spring = rtk_spring_default();
    spring.stiffness = 4;
    spring.gravity.x = 3;
    rtk_entity rope = spawn_rope(world, &spring);
    assert_ok(rtk_world_step(world, 120));
    assert_vec3(node_of(world, rope, 1), 0.6F, -0.8F, 0, 1e-4);
    assert_ok(rtk_springs_reset(world, rtk_entity_springs(world, rope)));
    assert_vec3(node_of(world, rope, 1), 0, -1, 0, 1e-6);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_bad_spring_or_a_failed_allocation_leaks_nothing) {
    rtk_spring spring = rtk_spring_default();
    rtk_model *model;
    rtk_error error;
    spring.center = 3;
    ck_assert_int_eq(make_rope(NULL, &spring, &model, &error), RTK_INVALID);
    assert_contains(error.message, "springs[1]: center: the model has no node at index 3");
    spring.center = RTK_NO_INDEX;
    rtk_status status = RTK_NO_MEMORY;
    for (long fail_at = 1; status == RTK_NO_MEMORY; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        rtk_allocator allocator = test_allocator(&memory);
        status = make_rope(&allocator, &spring, &model, NULL);
        if (status == RTK_OK)
            rtk_release(model);
        ck_assert_int_eq(memory.live, 0);
    }
    assert_ok(status);
}
END_TEST

START_TEST(a_chain_reaches_and_a_constraint_then_has_its_way) {
    rtk_world *world;
    assert_ok(rtk_world_create(NULL, &world, NULL));
    rtk_animator_def def = rtk_animator_default();
    def.entity = spawn_rope(world, NULL);
    ck_assert_uint_eq(rtk_entity_springs(world, def.entity), 0);
    rtk_animator animator;
    assert_ok(rtk_animator_create(world, &def, &animator));
    rtk_chain_goal goal = rtk_chain_goal_default();
    goal.root = "top";
    goal.position = &(rtk_vec3){1.2F, 0, 0};
    goal.hint = &(rtk_vec3){0, 5, 0};
    assert_ok(rtk_animator_set_chain_ik(world, animator, "bottom", &goal));
    assert_vec3(node_of(world, def.entity, 1), 0.6F, 0.8F, 0, 1e-4);
    rtk_constraint_def constraint = rtk_constraint_default();
    constraint.entity = def.entity;
    constraint.weight = 0.5F;
    assert_ok(rtk_animator_constrain(world, animator, "bottom", &constraint));
    assert_vec3(node_of(world, def.entity, 2), 0.6F, 0, 0, 1e-4);
    rtk_world_destroy(world);
}
END_TEST

TEST_MAIN(a_spring_rests_along_the_sum_of_its_forces,
          a_bad_spring_or_a_failed_allocation_leaks_nothing,
          a_chain_reaches_and_a_constraint_then_has_its_way)
