/* The animators' stage of a tick. */
#include "animation/animator/match.h"
#include "animation/animator/root_motion.h"
#include "animation/animator/steady.h"
#include "animation/machine/context.h"
#include "animation/machine/parameters.h"
#include "animation/modifier/goals.h"
#include "animation/modifier/pose_edits.h"
#include "animation/posing/poser.h"
#include "animation/posing/socket.h"
#include "world/events.h"

static void tick_in_full(rtk_animator_view *view, double seconds, double dt) {
    view->system->spans.count = 0;
    if (rtk_item_count(view->animator, RTK_ANIMATOR_EDITS))
        rtk_resize_items(view->animator, RTK_ANIMATOR_EDITS, 0);
    if (rtk_has_timed_parameters(view))
        rtk_damp_parameters(view, dt);
    for (uint32_t layer = 0; layer < view->layer_count; layer++) {
        if (view->layers[layer].leader != (int32_t)layer)
            continue;
        if (layer > 0)
            rtk_rearm_triggers(view);
        rtk_advance_layer(view, layer, seconds);
    }
    if (view->travels || rtk_has_root_delta(view->animator))
        rtk_measure_root_motion(view);
    if (rtk_has_timed_parameters(view))
        rtk_expire_triggers(view, dt);
    if (view->drives_values || rtk_item_count(view->animator, RTK_ANIMATOR_ORIGINALS))
        rtk_apply_value_tracks(view);
    rtk_notice_updates(view, seconds, dt);
    if (view->system->notices.count)
        rtk_deliver_notices(view);
    if (view->out_of_memory)
        rtk_defer(view->world, rtk_animator_view_status(view));
}

static void tick_animator(rtk_world *world, rtk_animation *system,
                          const rtk_animator_data *animator, const rtk_step *step) {
    double dt = animator->def.unscaled ? step->unscaled_dt : step->dt;
    double seconds = dt * fabs(animator->def.speed);
    if (rtk_steady_tick(animator, seconds))
        return;
    bool was_left_alone = rtk_steady_of(animator)->revision == rtk_revision(animator);
    rtk_animator_view view = rtk_animator_view_in(world, system, animator);
    tick_in_full(&view, seconds, dt);
    rtk_steady_plan(world, animator, was_left_alone && rtk_is_alive(animator));
}

static bool moves_its_entity(const rtk_animator_data *animator) {
    return animator->def.root_motion || rtk_item_count(animator, RTK_ANIMATOR_MATCH);
}

/* A pass of its own, as scripts run in it. One that they make waits for the next tick. */
static void finish_animators(rtk_world *world) {
    uint64_t newest = world->store.serial;
    RTK_EACH_RUNNING (rtk_animator_data, animator, world, &rtk_animator_kind) {
        rtk_id id = animator->object.id;
        bool has_handlers = rtk_first_owned(world, id, &rtk_connection_kind) != NULL;
        if (rtk_is_newer(animator, newest) || !(has_handlers || moves_its_entity(animator)))
            continue;
        rtk_apply_root_motion(world, animator);
        if (rtk_is_alive(animator) && rtk_item_count(animator, RTK_ANIMATOR_MATCH))
            rtk_steer_to_target(world, animator);
        if (has_handlers && rtk_has_handler(world, id, "ik"))
            rtk_run_ik_callbacks(world, animator);
        if (has_handlers && rtk_has_handler(world, id, "pose"))
            rtk_run_pose_callbacks(world, id);
    }
}

static void run_animators(rtk_world *world, const rtk_step *step) {
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    rtk_posers *posers = rtk_posers_of(world);
    if (posers && rtk_rigs_collect(world, &system->rigs))
        rtk_posers_forget_bindings(posers);
    bool any_unfinished = rtk_first(world, &rtk_connection_kind) != NULL;
    RTK_EACH_RUNNING (rtk_animator_data, animator, world, &rtk_animator_kind) {
        any_unfinished |= moves_its_entity(animator);
        tick_animator(world, system, animator, step);
    }
    if (any_unfinished)
        finish_animators(world);
    rtk_move_sockets(world);
}

static void open_system(rtk_world *world, void *context) {
    rtk_animation *system = context;
    system->weighing.allocator = &world->allocator;
}

static void destroy_system(rtk_world *world, void *context) {
    rtk_animation *system = context;
    rtk_rigs_free(world, &system->rigs);
    rtk_array_free(&world->allocator, &system->weighing.samples);
    rtk_array_free(&world->allocator, &system->weighing.weights);
    rtk_array_free(&world->allocator, &system->spans);
    rtk_array_free(&world->allocator, &system->notices);
    rtk_array_free(&world->allocator, &system->driven);
}

const rtk_system rtk_animation_system = {
    .stages = {[RTK_STAGE_ANIMATORS] = run_animators},
    .context_size = sizeof(rtk_animation),
    .open = open_system,
    .destroy = destroy_system,
};
