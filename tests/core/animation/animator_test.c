/* Controllers and animators through the C interface. */
#include "animation/machine/context.h"
#include "animation/posing/overlay.h"
#include "support/test.h"

#include <retake/animation.h>

typedef struct scene {
    rtk_model *model;
    rtk_clip *still, *far;
    rtk_blend_tree *tree;
    rtk_controller *controller;
    rtk_world *world;
    rtk_entity entity;
    rtk_animator animator;
} scene;

static rtk_status make_clip(const rtk_allocator *allocator, const char *name, float x,
                            rtk_clip **out) {
    const double times[] = {0, 1};
    const float values[] = {x, 0, 0, x, 0, 0};
    rtk_clip_track track = {RTK_CHANNEL_POSITION, "body",
                            .keys = {2, 3, .times = times, .values = values}};
    rtk_clip_def def = rtk_clip_default();
    def.name = name;
    def.tracks = &track;
    def.track_count = 1;
    def.markers = &(rtk_clip_marker){0, "start"};
    def.marker_count = 1;
    return rtk_clip_create(allocator, &def, out, NULL);
}

static rtk_status make_motions(const rtk_allocator *allocator, scene *self) {
    RTK_TRY(make_clip(allocator, "still", 0, &self->still));
    RTK_TRY(make_clip(allocator, "far", 10, &self->far));
    rtk_blend_child children[] = {rtk_blend_child_default(), rtk_blend_child_default()};
    children[0].motion = self->still;
    children[1].motion = self->far;
    children[1].x = 2;
    rtk_blend_tree_def def = rtk_blend_tree_default();
    def.parameters[0] = "speed";
    def.children = children;
    def.child_count = 2;
    def.sync = true;
    return rtk_blend_tree_create(allocator, &def, &self->tree, NULL);
}

/* "move" blends x from 0 to 10 as speed goes to 2; "jump" fades for a second to "air", at 10. */
static rtk_status make_controller(const rtk_allocator *allocator, scene *self) {
    const rtk_parameter_def parameters[] = {{"speed"}, {"jump", RTK_PARAMETER_TRIGGER}};
    rtk_state_def states[] = {rtk_state_default(), rtk_state_default()};
    states[0].name = "move";
    states[0].motion = self->tree;
    states[1].name = "air";
    states[1].motion = self->far;
    rtk_transition_def transition = rtk_transition_default();
    transition.from = "move";
    transition.to = "air";
    transition.when = "jump and speed >= 0";
    transition.duration = 1;
    rtk_controller_def def = rtk_controller_default();
    def.parameters = parameters;
    def.parameter_count = 2;
    def.machine = (rtk_machine_def){states, 2, "move", &transition, 1};
    return rtk_controller_create(allocator, &def, &self->controller, NULL);
}

static rtk_status make_scene(rtk_allocator allocator, scene *self) {
    rtk_node body = rtk_node_default();
    body.name = "body";
    RTK_TRY(rtk_model_create(&allocator, &(rtk_model_def){.nodes = &body, .node_count = 1},
                             &self->model, NULL));
    RTK_TRY(make_motions(&allocator, self));
    RTK_TRY(make_controller(&allocator, self));
    rtk_world_def world = rtk_world_default();
    world.allocator = allocator;
    RTK_TRY(rtk_world_create(&world, &self->world, NULL));
    rtk_entity_def entity = rtk_entity_default();
    entity.model = self->model;
    RTK_TRY(rtk_entity_create(self->world, &entity, &self->entity));
    rtk_animator_def animator = rtk_animator_default();
    animator.entity = self->entity;
    animator.controller = self->controller;
    return rtk_animator_create(self->world, &animator, &self->animator);
}

static void free_scene(scene *self) {
    rtk_world_destroy(self->world);
    rtk_release(self->controller);
    rtk_release(self->tree);
    rtk_release(self->far);
    rtk_release(self->still);
    rtk_release(self->model);
}

static float body_x(const scene *self) {
    rtk_transform body;
    assert_ok(rtk_entity_node(self->world, self->entity, 0, &body));
    return body.position.x;
}

START_TEST(a_trigger_fades_a_blend_into_another_state) {
    scene s = {0};
    assert_ok(make_scene((rtk_allocator){0}, &s));
    assert_ok(rtk_animator_set(s.world, s.animator, "speed", rtk_number_value(1)));
    assert_ok(rtk_animator_trigger(s.world, s.animator, "jump", INFINITY));
    assert_ok(rtk_world_run(s.world, 0.4));
    rtk_layer_info info;
    assert_ok(rtk_animator_state(s.world, s.animator, NULL, &info));
    ck_assert_str_eq(info.current.name, "move");
    ck_assert_str_eq(info.next.name, "air");
    assert_near(info.progress, 0.4, 1e-9);
    assert_near(body_x(&s), 0.6 * 5 + 0.4 * 10, 1e-5);
    rtk_value jump;
    assert_ok(rtk_animator_get(s.world, s.animator, "jump", &jump));
    ck_assert(!jump.boolean);
    free_scene(&s);
}
END_TEST

START_TEST(an_inertial_transition_cuts_and_settles) {
    scene s = {0};
    assert_ok(make_scene((rtk_allocator){0}, &s));
    rtk_play_def play = {.state = "air", .fade = 1, .blend = RTK_TRANSITION_INERTIAL};
    assert_ok(rtk_animator_play(s.world, s.animator, &play));
    assert_ok(rtk_world_run(s.world, 0.4));
    rtk_layer_info info;
    assert_ok(rtk_animator_state(s.world, s.animator, NULL, &info));
    ck_assert_str_eq(info.current.name, "air");
    assert_near(body_x(&s), 10 * 0.064 * (10 - 15 * 0.4 + 6 * 0.16), 1e-5);
    play.blend = (rtk_transition_blend)9;
    ck_assert_int_eq(rtk_animator_play(s.world, s.animator, &play), RTK_INVALID);
    free_scene(&s);
}
END_TEST

START_TEST(parameters_are_properties_by_path) {
    scene s = {0};
    assert_ok(make_scene((rtk_allocator){0}, &s));
    assert_ok(rtk_set(s.world, s.entity.id, "animator.parameters.speed", rtk_number_value(0.5)));
    assert_near(body_x(&s), 2.5, 1e-5);
    rtk_value own_speed;
    assert_ok(rtk_get(s.world, s.entity.id, "animator.speed", &own_speed));
    ck_assert_double_eq(own_speed.number, 1);
    free_scene(&s);
}
END_TEST

START_TEST(a_steady_tick_and_its_poses_allocate_nothing) {
    test_memory memory = {0};
    scene s = {0};
    assert_ok(make_scene(test_allocator(&memory), &s));
    long settled = 0;
    for (int tick = 0; tick < 100; tick++) {
        assert_ok(
            rtk_animator_set(s.world, s.animator, "speed", rtk_number_value(1 + tick / 200.)));
        assert_ok(rtk_world_step(s.world, 1));
        assert_ok(rtk_world_update_poses(s.world));
        settled = tick == 0 ? memory.allocations : settled;
    }
    ck_assert_int_eq(memory.allocations, settled);
    free_scene(&s);
}
END_TEST

static void lay_over(const scene *s, double weight) {
    rtk_overlay_clip clips[] = {{.weight = 3}, {.weight = 1}};
    assert_ok(rtk_hold(s->world, s->far, &clips[0].clip));
    assert_ok(rtk_hold(s->world, s->still, &clips[1].clip));
    assert_ok(rtk_overlay_set(s->world, rtk_lookup(s->world, s->entity.id, &rtk_entity_kind), clips,
                              2, weight));
    assert_ok(rtk_world_update_poses(s->world));
}

START_TEST(an_overlay_blends_over_the_controller_or_the_rest_pose_and_leaves_no_trace) {
    scene s = {0};
    uint64_t before, after;
    assert_ok(make_scene((rtk_allocator){0}, &s));
    assert_ok(rtk_animator_set(s.world, s.animator, "speed", rtk_number_value(0.5)));
    assert_ok(rtk_world_hash(s.world, NULL, &before));
    lay_over(&s, 0.2);
    assert_near(body_x(&s), 0.8 * 2.5 + 0.2 * 7.5, 1e-5);
    lay_over(&s, 0);
    assert_near(body_x(&s), 2.5, 1e-5);
    assert_ok(rtk_world_hash(s.world, NULL, &after));
    ck_assert_uint_eq(after, before);
    assert_ok(rtk_destroy(s.world, s.animator.id));
    lay_over(&s, 0.5);
    assert_near(body_x(&s), 0.5 * 7.5, 1e-5);
    free_scene(&s);
}
END_TEST

START_TEST(swapping_to_an_override_binds_only_the_new_clip) {
    scene s = {0};
    rtk_clip *limp;
    rtk_controller *limping;
    assert_ok(make_scene((rtk_allocator){0}, &s));
    assert_ok(make_clip(NULL, "limp", 4, &limp));
    assert_ok(rtk_controller_derive(NULL, s.controller, NULL,
                                    &(rtk_clip_override){"still", .replacement = limp}, 1, &limping,
                                    NULL));
    const rtk_animation *system = rtk_system_context(s.world, &rtk_animation_system);
    const rtk_entity_state *entity = rtk_lookup(s.world, s.entity.id, &rtk_entity_kind);
    const rtk_rig *rig = rtk_map_get(&system->rigs.by_model, entity->def.model_key);
    const void *far = rtk_map_get(&rig->bound, (uintptr_t)s.far);
    ck_assert_uint_eq(rig->bound.count, 2);
    assert_ok(rtk_set(s.world, s.animator.id, "controller", rtk_asset_value(limping)));
    assert_near(body_x(&s), 4, 1e-5);
    ck_assert_uint_eq(rig->bound.count, 3);
    ck_assert_ptr_eq(rtk_map_get(&rig->bound, (uintptr_t)s.far), far);
    rtk_release(limping);
    rtk_release(limp);
    free_scene(&s);
}
END_TEST

static rtk_status interrupt_a_transition(const scene *s) {
    rtk_play_def back = rtk_play_default();
    back.motion = s->still;
    back.fade = 1;
    RTK_TRY(rtk_animator_trigger(s->world, s->animator, "jump", INFINITY));
    RTK_TRY(rtk_world_step(s->world, 30));
    RTK_TRY(rtk_animator_play(s->world, s->animator, &back));
    rtk_play_def jump = {.motion = s->tree, .fade = 1, .blend = RTK_TRANSITION_INERTIAL};
    RTK_TRY(rtk_animator_play(s->world, s->animator, &jump));
    rtk_layer_def layer = rtk_layer_default();
    rtk_entity socket;
    RTK_TRY(rtk_animator_add_layer(s->world, s->animator, &layer));
    RTK_TRY(rtk_animator_queue(s->world, s->animator, &back));
    RTK_TRY(rtk_entity_socket(s->world, s->entity, 0, &socket));
    RTK_TRY(rtk_animator_edit_node(s->world, s->animator, &(rtk_node_edit){.scale = &RTK_ONE}));
    RTK_TRY(rtk_world_update_poses(s->world));
    return rtk_set(s->world, s->animator.id, "controller", rtk_nil_value());
}

START_TEST(any_failed_allocation_is_reported_and_leaks_nothing) {
    for (long fail_at = 1;; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        scene s = {0};
        rtk_status status = make_scene(test_allocator(&memory), &s);
        bool built = status == RTK_OK;
        if (built)
            status = interrupt_a_transition(&s);
        bool refused = memory.allocations >= fail_at;
        ck_assert_int_eq(status, refused ? RTK_NO_MEMORY : RTK_OK);
        memory.fail_at = 0;
        if (built) {
            assert_ok(rtk_world_step(s.world, 1));
            ck_assert(isfinite(body_x(&s)));
        }
        free_scene(&s);
        ck_assert_int_eq(memory.live, 0);
        if (!refused)
            break;
    }
}
END_TEST

TEST_MAIN(an_overlay_blends_over_the_controller_or_the_rest_pose_and_leaves_no_trace,
          swapping_to_an_override_binds_only_the_new_clip,
          a_trigger_fades_a_blend_into_another_state, parameters_are_properties_by_path,
          an_inertial_transition_cuts_and_settles, a_steady_tick_and_its_poses_allocate_nothing,
          any_failed_allocation_is_reported_and_leaks_nothing)
