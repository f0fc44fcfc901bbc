#include "support/game_crowd.h"

#include "base/error.h"
#include "base/maths.h"
#include "support/bench.h"

#include <stdlib.h>

/* ---- Assets ---- */

static rtk_clip *prepare_clip(const rtk_model *model, const char *name, bool travels) {
    const rtk_clip *source = rtk_model_find_clip(model, name);
    if (!source)
        give_up("the model has no such clip", name);
    double cycle = rtk_clip_duration(source);
    const rtk_clip_event steps[] = {{0.2 * cycle, "footstep", rtk_text_value("left")},
                                    {0.7 * cycle, "footstep", rtk_text_value("right")}};
    rtk_clip_options options = rtk_clip_get_options(source);
    rtk_root_motion *root_motion = NULL;
    if (travels) {
        MUST(rtk_root_motion_create(NULL, &(rtk_root_motion_def){0}, &root_motion, NULL));
        options.root_motion = root_motion;
        options.events = steps;
        options.event_count = RTK_COUNT(steps);
    }
    rtk_clip *clip;
    MUST(rtk_clip_derive(NULL, source, &options, &clip, NULL));
    rtk_release(root_motion);
    return clip;
}

static rtk_blend_tree *blend_by_speed(rtk_clip *const *pair) {
    rtk_blend_child children[2];
    for (size_t i = 0; i < 2; i++) {
        children[i] = rtk_blend_child_default();
        children[i].motion = pair[i];
        children[i].x = (double)i;
    }
    rtk_blend_tree_def def = {"gait", RTK_BLEND_1D, {"speed"}, children, 2};
    rtk_blend_tree *tree;
    MUST(rtk_blend_tree_create(NULL, &def, &tree, NULL));
    return tree;
}

static rtk_state_def state_of(const char *name, const rtk_motion *motion) {
    rtk_state_def state = rtk_state_default();
    state.name = name;
    state.motion = motion;
    return state;
}

static rtk_transition_def transition_of(const char *from, const char *to, const char *when) {
    rtk_transition_def transition = rtk_transition_default();
    transition.from = from;
    transition.to = to;
    transition.when = when;
    transition.duration = CROWD_TICKS_A_FADE / 60.0;
    return transition;
}

static int32_t node_of(const rtk_model *model, const char *bone) {
    int32_t node = 0;
    MUST(rtk_model_resolve_node(model, bone, &node, NULL));
    return node;
}

static rtk_controller *make_controller(crowd_sort sort, const rtk_model *model,
                                       rtk_clip *const *clips) {
    static const rtk_parameter_def parameters[] = {
        {"speed"}, {"hurries", RTK_PARAMETER_BOOL}, {"hit", RTK_PARAMETER_TRIGGER}};
    rtk_blend_tree *move = blend_by_speed(clips + CROWD_WALK);
    rtk_blend_tree *hurry = blend_by_speed(clips + CROWD_JOG);
    const rtk_state_def states[] = {state_of("move", move), state_of("hurry", hurry),
                                    state_of("idle", NULL), state_of("stagger", clips[CROWD_RUN])};
    rtk_transition_def transitions[] = {transition_of("stagger", "move", NULL),
                                        transition_of("any", "stagger", "hit"),
                                        transition_of("move", "hurry", "hurries"),
                                        transition_of("hurry", "move", "not hurries"),
                                        transition_of("move", "idle", "speed < 0.01"),
                                        transition_of("idle", "move", "speed > 0.02")};
    transitions[0].exit_time = 1;

    const rtk_mask_node chest = {rtk_model_contents(model)->nodes[node_of(model, "chest")].name, 1};
    rtk_mask *mask;
    MUST(rtk_mask_create(NULL, &chest, 1, &mask, NULL));
    rtk_state_def hold = state_of("hold", clips[CROWD_UPPER_BODY]);
    rtk_layer_def upper_body = rtk_layer_default();
    upper_body.name = "upper body";
    upper_body.mask = mask;
    upper_body.machine = (rtk_machine_def){&hold, 1};
    upper_body.ik = true;

    rtk_controller_def def = {.parameters = parameters, 1, {states, 1}};
    if (sort != CROWD_LEFT_ALONE)
        def = (rtk_controller_def){
            .parameters = parameters,
            RTK_COUNT(parameters),
            {states, RTK_COUNT(states), "move", transitions, RTK_COUNT(transitions)},
            &upper_body,
            sort == CROWD_ARMED};
    rtk_controller *controller;
    MUST(rtk_controller_create(NULL, &def, &controller, NULL));
    rtk_release(mask);
    rtk_release(move);
    rtk_release(hurry);
    return controller;
}

/* ---- Steering ---- */

double crowd_speed(size_t index, int64_t tick) {
    /* Each speeds up and slows down over about eight seconds, with a period of its own. */
    size_t half = 200 + index % 83, at = ((size_t)tick + 37 * index) % (2 * half);
    float along = (float)(at < half ? at : 2 * half - at) / (float)half;
    return 0.05F + 0.9F * along * along * (3 - 2 * along);
}

int64_t crowd_period(size_t index, int64_t tick) {
    return (tick + 7 * (int64_t)index % CROWD_TICKS_A_STATE) / CROWD_TICKS_A_STATE;
}

rtk_vec3 crowd_grip(int side) {
    return side ? (rtk_vec3){-0.1F, 1.2F, 0.2F} : (rtk_vec3){0.05F, 1.25F, 0.35F};
}

static rtk_status reach_for_grips(rtk_world *world, crowd_member member, rtk_limb_goal goal) {
    rtk_transform place;
    RTK_TRY(rtk_entity_transform(world, member.entity, &place));
    for (int side = 0; side < 2; side++) {
        rtk_vec3 grip = rtk_transform_point(&place, crowd_grip(side));
        goal.position = &grip;
        RTK_TRY(
            rtk_animator_set_ik(world, member.animator, side ? "right_hand" : "left_hand", &goal));
    }
    return RTK_OK;
}

static rtk_status steer(void *context, rtk_world *world, const rtk_event *event) {
    (void)event;
    const game_crowd *self = context;
    const rtk_limb_goal goal = rtk_limb_goal_default();
    int64_t tick = rtk_world_tick(world);
    for (size_t i = 0; i < self->count; i++) {
        rtk_animator animator = self->members[i].animator;
        RTK_TRY(rtk_animator_set(world, animator, "speed", rtk_number_value(crowd_speed(i, tick))));
        if (self->sort != CROWD_ARMED)
            continue;
        int64_t period = crowd_period(i, tick);
        if (period != crowd_period(i, tick - 1))
            RTK_TRY(rtk_animator_set(world, animator, "hurries", rtk_bool_value(period % 2)));
        RTK_TRY(reach_for_grips(world, self->members[i], goal));
    }
    return RTK_OK;
}

static rtk_status hear_footstep(void *context, rtk_world *world, const rtk_event *event) {
    (void)world, (void)event;
    ((game_crowd *)context)->footsteps++;
    return RTK_OK;
}

/* ---- The crowd ---- */

static void equip(game_crowd *self, crowd_member member, const rtk_model *model) {
    rtk_world *world = self->world;
    MUST(rtk_set(world, member.animator.id, "root_motion", rtk_bool_value(true)));
    MUST(rtk_on(world, member.animator.id, "event", hear_footstep, self, NULL));
    rtk_entity weapon;
    if (self->sort == CROWD_ARMED)
        MUST(rtk_entity_socket(world, member.entity, node_of(model, "right_hand"), &weapon));
}

void game_crowd_open(game_crowd *self, crowd_sort sort, const rtk_model *model,
                     const char *const clips[CROWD_CLIPS], size_t count, int32_t threads) {
    *self = (game_crowd){sort, .members = calloc(count, sizeof *self->members), count};
    if (!self->members)
        give_up("out of memory", "the crowd");
    rtk_world_def def = rtk_world_default();
    def.threads = threads;
    MUST(rtk_world_create(&def, &self->world, NULL));

    rtk_clip *prepared[CROWD_CLIPS];
    for (size_t i = 0; i < CROWD_CLIPS; i++)
        prepared[i] =
            prepare_clip(model, clips[i], sort != CROWD_LEFT_ALONE && i != CROWD_UPPER_BODY);
    crowd_assets assets = {(rtk_model *)model,
                           .controller = make_controller(sort, model, prepared)};
    for (size_t i = 0; i < count; i++) {
        self->members[i] = crowd_add(self->world, &assets, i);
        if (sort != CROWD_LEFT_ALONE)
            equip(self, self->members[i], model);
    }
    if (sort != CROWD_LEFT_ALONE)
        MUST(rtk_on(self->world, rtk_world_id(self->world), "tick", steer, self, NULL));
    rtk_release(assets.controller);
    for (size_t i = 0; i < CROWD_CLIPS; i++)
        rtk_release(prepared[i]);
}

void game_crowd_close(game_crowd *self) {
    rtk_world_destroy(self->world);
    free(self->members);
}

void game_crowd_frame(const game_crowd *self) {
    MUST(rtk_world_step(self->world, 1));
    MUST(rtk_world_update_poses(self->world));
}
