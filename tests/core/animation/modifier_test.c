/* The interface of pose modifiers, through one of the test's own. */
#include "animation/modifier/stock.h"
#include "support/test.h"

#include <retake/retake.h>

RTK_STATE_BEGIN
/* Lifts the first joint at 1 m/s until it is `goal` metres up. */
typedef struct lift {
    rtk_object object;
    float height, goal;
} lift;
RTK_STATE_END

static const rtk_field lift_fields[] = {RTK_FLOAT(lift, height, ""), RTK_FLOAT(lift, goal, "")};
static const rtk_struct lift_table = {RTK_STRUCT("lift", lift, lift_fields)};
static int steps_taken;

static rtk_status step_lift(const void *object, const rtk_modifier_step *step) {
    lift *self = rtk_edit(object);
    self->height = rtk_minf(self->height + (float)step->dt, self->goal);
    steps_taken++;
    return RTK_OK;
}

static bool is_lifting(const void *object) {
    return ((const lift *)object)->height < ((const lift *)object)->goal;
}

static void apply_lift(const void *object, const rtk_pose_pass *pass) {
    pass->pose[pass->model->skeleton.layout.positions + 1] += ((const lift *)object)->height;
}

static const rtk_modifier_type lift_modifier = {
    RTK_MODIFIER_KIND("lift", lift, .fields = &lift_table),
    .step[RTK_AFTER_IK] = step_lift,
    .apply[RTK_ON_FINAL_POSE] = apply_lift,
    .is_busy = is_lifting,
};

typedef struct scene {
    rtk_world *world;
    rtk_entity entity;
    rtk_animator animator;
    const lift *lift;
} scene;

/* An idle animator, which takes the steady tick whenever it may. */
static scene lifted_node(void) {
    scene self;
    rtk_node node = rtk_node_default();
    rtk_model *model;
    assert_ok(
        rtk_model_create(NULL, &(rtk_model_def){.nodes = &node, .node_count = 1}, &model, NULL));
    assert_ok(rtk_world_create(NULL, &self.world, NULL));
    rtk_entity_def entity = rtk_entity_default();
    entity.model = model;
    assert_ok(rtk_entity_create(self.world, &entity, &self.entity));
    rtk_release(model);
    rtk_animator_def def = rtk_animator_default();
    def.entity = self.entity;
    assert_ok(rtk_animator_create(self.world, &def, &self.animator));
    self.lift = rtk_modifier_add(self.world, rtk_animator_of(self.world, self.entity.id),
                                 &lift_modifier, NULL);
    ck_assert_ptr_nonnull(self.lift);
    steps_taken = 0;
    return self;
}

static float height_of(const scene *self) {
    rtk_transform place;
    assert_ok(rtk_entity_node(self->world, self->entity, 0, &place));
    return place.position.y;
}

START_TEST(a_modifier_steps_only_while_it_is_busy_even_on_a_steady_animator) {
    scene s = lifted_node();
    assert_ok(rtk_world_step(s.world, 100));
    ck_assert_int_eq(steps_taken, 0);
    ((lift *)rtk_edit(s.lift))->goal = 0.49F;
    assert_ok(rtk_world_step(s.world, 15));
    ck_assert_float_eq_tol(height_of(&s), 0.25F, 1e-6F);
    assert_ok(rtk_world_step(s.world, 100));
    ck_assert_float_eq(height_of(&s), 0.49F);
    ck_assert_int_eq(steps_taken, 30);
    rtk_world_destroy(s.world);
}
END_TEST

START_TEST(a_modifier_that_was_removed_comes_back_with_a_restore) {
    scene s = lifted_node();
    ((lift *)rtk_edit(s.lift))->goal = 2;
    assert_ok(rtk_world_step(s.world, 30));
    rtk_snapshot snapshot;
    assert_ok(rtk_snapshot_create(s.world, &snapshot));
    rtk_remove(s.lift);
    assert_ok(rtk_world_step(s.world, 30));
    ck_assert_float_eq(height_of(&s), 0);
    assert_ok(rtk_snapshot_restore(s.world, snapshot));
    ck_assert_float_eq_tol(height_of(&s), 0.5F, 1e-6F);
    assert_ok(rtk_world_step(s.world, 30));
    ck_assert_float_eq_tol(height_of(&s), 1, 1e-5F);
    rtk_world_destroy(s.world);
}
END_TEST

START_TEST(a_modifier_applies_after_those_listed_before_it) {
    scene s = lifted_node();
    ((lift *)rtk_edit(s.lift))->height = 1;
    assert_ok(rtk_animator_edit_node(s.world, s.animator,
                                     &(rtk_node_edit){.position = &(rtk_vec3){0, 3, 0}}));
    ck_assert_float_eq(height_of(&s), 4);
    rtk_world_destroy(s.world);
}
END_TEST

TEST_MAIN(a_modifier_steps_only_while_it_is_busy_even_on_a_steady_animator,
          a_modifier_that_was_removed_comes_back_with_a_restore,
          a_modifier_applies_after_those_listed_before_it)
