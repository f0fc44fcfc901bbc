/* What a tool can learn of state machines: their outline, and each change of state. */
#include "support/test.h"

#include <retake/machines.h>
#include <stdio.h>

static rtk_controller *make_controller(void) {
    rtk_parameter_def parameters[] = {{"speed", RTK_PARAMETER_FLOAT}};
    rtk_state_def states[] = {rtk_state_default(), rtk_state_default()};
    states[0].name = "idle";
    states[1].name = "run";
    rtk_transition_def transition = rtk_transition_default();
    transition.from = "any";
    transition.to = "run";
    transition.when = "speed > 1";
    transition.duration = 0.5;
    rtk_controller_def def = rtk_controller_default();
    def.parameters = parameters;
    def.parameter_count = 1;
    def.machine = (rtk_machine_def){states, 2, "idle", &transition, 1};
    rtk_controller *controller;
    assert_ok(rtk_controller_create(NULL, &def, &controller, NULL));
    return controller;
}

START_TEST(an_outline_leads_from_a_layer_to_its_states_and_transitions) {
    rtk_controller *controller = make_controller();
    int32_t root = rtk_controller_machine(controller, 0);
    ck_assert_int_eq(rtk_controller_machine(controller, 1), RTK_NO_INDEX);
    rtk_state_outline machine, state;
    ck_assert(rtk_controller_state(controller, (uint32_t)root, &machine));
    ck_assert_str_eq(machine.name, "base");
    ck_assert(rtk_controller_state(controller, (uint32_t)machine.default_state, &state));
    ck_assert_str_eq(state.path, "idle");
    ck_assert_int_eq(state.parent, root);
    ck_assert(!rtk_controller_state(controller, 3, &state));

    rtk_transition_outline transition;
    ck_assert(rtk_controller_transition(controller, 0, &transition));
    ck_assert(transition.from_any && transition.active && !transition.exits);
    ck_assert_int_eq(transition.source, root);
    ck_assert(rtk_controller_state(controller, (uint32_t)transition.target, &state));
    ck_assert_str_eq(state.path, "run");
    ck_assert(!rtk_controller_transition(controller, 1, &transition));
    rtk_release(controller);
}
END_TEST

typedef struct tool {
    rtk_world *world;
    rtk_animator animator;
    int ticks;
    char heard[80];
} tool;

static void speed_up_on_the_third_tick(void *context) {
    tool *self = context;
    if (++self->ticks == 3)
        assert_ok(rtk_animator_set(self->world, self->animator, "speed", rtk_number_value(2)));
}

static void note_change(void *context, const rtk_state_change *change) {
    tool *self = context;
    snprintf(self->heard, sizeof self->heard, "tick %d, %s: %s to %s by %d in %g s, %s = %g",
             self->ticks, change->layer, change->from, change->to, change->transition,
             change->seconds, change->parameters[0].name, change->parameters[0].value);
}

START_TEST(a_watcher_sets_a_parameter_in_time_and_hears_the_transition) {
    tool self = {0};
    rtk_world_def world = rtk_world_default();
    assert_ok(rtk_world_create(&world, &self.world, NULL));
    rtk_entity_def entity = rtk_entity_default();
    rtk_controller *controller = make_controller();
    rtk_animator_def animator = rtk_animator_default();
    animator.controller = controller;
    assert_ok(rtk_entity_create(self.world, &entity, &animator.entity));
    assert_ok(rtk_animator_create(self.world, &animator, &self.animator));
    rtk_animator_watcher watcher = {speed_up_on_the_third_tick, note_change, &self};
    assert_ok(rtk_watch_animators(self.world, &watcher));
    assert_ok(rtk_world_step(self.world, 5));
    ck_assert_str_eq(self.heard, "tick 3, base: idle to run by 0 in 0.5 s, speed = 2");

    assert_ok(rtk_watch_animators(self.world, NULL));
    assert_ok(rtk_world_step(self.world, 1));
    ck_assert_int_eq(self.ticks, 5);
    rtk_world_destroy(self.world);
    rtk_release(controller);
}
END_TEST

TEST_MAIN(an_outline_leads_from_a_layer_to_its_states_and_transitions,
          a_watcher_sets_a_parameter_in_time_and_hears_the_transition)
