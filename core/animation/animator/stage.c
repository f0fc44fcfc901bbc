/* The animators' stage of a tick. */
#include "animation/animator/callbacks.h"
#include "animation/animator/early_ticks.h"
#include "animation/animator/match.h"
#include "animation/animator/root_motion.h"
#include "animation/animator/steady.h"
#include "animation/animator/steering.h"
#include "animation/animator/tick.h"
#include "animation/machine/context.h"
#include "animation/posing/fetch_ahead.h"
#include "animation/posing/flips.h"
#include "animation/posing/poser.h"
#include "animation/posing/previous.h"
#include "animation/posing/socket.h"
#include "animation/posing/socket_path.h"
#include "animation/springs/tick.h"
#include "world/events.h"

static rtk_modifier_step step_of(rtk_world *world, const rtk_animator_data *animator,
                                 const rtk_step *step) {
    return (rtk_modifier_step){world, animator,
                               animator->def.unscaled ? step->unscaled_dt : step->dt};
}

static inline bool has_busy_modifier(const rtk_animator_data *animator) {
    return rtk_modifier_count(animator) && rtk_has_busy_modifier(animator);
}

static void watch_fades(rtk_world *world, const rtk_animator_data *animator, double seconds) {
    if (rtk_is_due_for_watch(animator, seconds))
        rtk_watch_for_flips(world, rtk_lookup(world, animator->object.owner, &rtk_entity_kind));
}

static void tick_animator(rtk_animation *system, rtk_early_ticks *early, rtk_modifier_step step) {
    const rtk_animator_data *animator = step.animator;
    double seconds = step.dt * fabs(animator->def.speed);
    if (step.world->root->def.interpolate)
        rtk_keep_previous_heads(step.world, animator, seconds);
    if (has_busy_modifier(animator))
        rtk_step_modifiers(&step, RTK_BEFORE_ADVANCE);
    else if (rtk_steady_tick(animator, seconds))
        return;
    bool was_left_alone = rtk_steady_of(animator)->revision == rtk_revision(animator);
    system->full_ticks++;
    rtk_fetch_next_animators(step.world, animator);
    if (!rtk_take_early_tick(early, animator)) {
        rtk_animator_view view = rtk_animator_view_in(step.world, system, animator);
        rtk_tick_in_full(&view, seconds, step.dt);
    }
    if (rtk_is_alive(animator))
        watch_fades(step.world, animator, seconds);
    rtk_steady_plan(step.world, animator, was_left_alone && rtk_is_alive(animator));
}

static inline bool may_have_hooks(rtk_hook_finder *finder, const rtk_animator_data *animator) {
    return rtk_may_have_hooks(finder, animator,
                              &((rtk_animator_cache *)rtk_derived(animator))->hooks);
}

static bool moves_its_entity(const rtk_animator_data *animator) {
    return animator->def.root_motion || rtk_item_count(animator, RTK_ANIMATOR_MATCH);
}

/* A pass of its own, as scripts run in it. One that they make waits for the next tick. */
static void move_entities(rtk_world *world, const rtk_animation *system) {
    rtk_hook_finder finder = {world};
    RTK_EACH_RUNNING (rtk_animator_data, animator, world, &rtk_animator_kind) {
        if (rtk_is_newer(animator, system->newest))
            continue;
        if (may_have_hooks(&finder, animator) &&
            rtk_has_handler(world, animator->object.id, "move"))
            rtk_announce_root_motion(world, animator);
        else if (animator->def.root_motion)
            rtk_apply_root_motion(world, animator);
        if (rtk_is_alive(animator) && rtk_item_count(animator, RTK_ANIMATOR_MATCH))
            rtk_steer_to_target(world, animator);
    }
}

static void run_animators(rtk_world *world, const rtk_step *step) {
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    if (system->watcher.before_tick)
        system->watcher.before_tick(system->watcher.context);
    if (rtk_rigs_collect(world, &system->rigs))
        rtk_defer(world, rtk_posers_forget_bindings(world));
    rtk_start_socket_paths(world, step);
    rtk_relist_modifiers(world);
    rtk_drop_spent_windings(world);
    rtk_run_matchers(world, step);
    rtk_early_ticks *early = rtk_run_early_ticks(world, step, system->full_ticks);
    system->full_ticks = 0;
    bool any_unfinished = rtk_first(world, &rtk_connection_kind) != NULL;
    RTK_EACH_RUNNING (rtk_animator_data, animator, world, &rtk_animator_kind) {
        tick_animator(system, early, step_of(world, animator, step));
        any_unfinished |= moves_its_entity(animator) || rtk_modifier_count(animator);
    }
    rtk_follow_windings(world);
    system->newest = any_unfinished ? world->store.serial : 0;
    if (any_unfinished)
        move_entities(world, system);
    rtk_move_sockets(world);
    system->sockets_revision = world->store.revision;
}

/* A pose that was read may have been changed since, by its own goals or callbacks. Each round
 * settles at least one more link of a chain, and a ring never settles. */
static void follow_other_poses(rtk_world *world, const rtk_step *step) {
    enum { MOST_ROUNDS = 8 };
    uint64_t before = 0;
    for (int round = 0; round < MOST_ROUNDS && before != world->store.revision; round++) {
        before = world->store.revision;
        RTK_EACH_RUNNING (rtk_animator_data, animator, world, &rtk_animator_kind) {
            if (!rtk_has_step_due(animator, RTK_AFTER_POSES))
                continue;
            rtk_modifier_step own = step_of(world, animator, step);
            rtk_step_modifiers(&own, RTK_AFTER_POSES);
            const rtk_entity_state *entity =
                rtk_lookup(world, animator->object.owner, &rtk_entity_kind);
            if (entity)
                rtk_move_sockets_of(world, entity);
        }
    }
}

static void run_pose_callbacks(rtk_world *world, const rtk_step *step) {
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    if (!system->newest)
        return;
    system->has_followers = false;
    rtk_hook_finder finder = {world};
    RTK_EACH_RUNNING (rtk_animator_data, animator, world, &rtk_animator_kind) {
        /* A goal is in the world, so whatever has moved since may have moved a socket. */
        bool may_be_stale =
            rtk_modifier_count(animator) && world->store.revision != system->sockets_revision;
        if (rtk_is_newer(animator, system->newest) ||
            !(may_be_stale || has_busy_modifier(animator) || may_have_hooks(&finder, animator)))
            continue;
        rtk_modifier_step own = step_of(world, animator, step);
        rtk_run_pose_callbacks(&own);
    }
    /* A callback may have set the goals of any animator. */
    if (world->store.revision != system->sockets_revision)
        rtk_move_sockets(world);
    if (system->has_followers)
        follow_other_poses(world, step);
}

/* It comes after physics, so that goals and feet find everything where this tick leaves it. */
static void run_poses(rtk_world *world, const rtk_step *step) {
    rtk_lift_springs(world);
    run_pose_callbacks(world, step);
    rtk_swing_springs(world, step);
}

static void open_system(rtk_world *world, void *context) {
    rtk_animation *system = context;
    system->weighing.allocator = &world->allocator;
    world->socket_shown = rtk_socket_shown;
}

static void destroy_system(rtk_world *world, void *context) {
    rtk_animation *system = context;
    rtk_rigs_free(world, &system->rigs);
    rtk_array_free(&world->allocator, &system->weighing.samples);
    rtk_array_free(&world->allocator, &system->weighing.weights);
    rtk_array_free(&world->allocator, &system->spans);
    rtk_array_free(&world->allocator, &system->notices);
    rtk_array_free(&world->allocator, &system->driven);
    rtk_array_free(&world->allocator, &system->stepping);
    rtk_array_free(&world->allocator, &system->placed);
}

const rtk_system rtk_animation_system = {
    .stages = {[RTK_STAGE_TICK_START] = rtk_keep_previous_poses,
               [RTK_STAGE_ANIMATORS] = run_animators,
               [RTK_STAGE_POSES] = run_poses},
    .context_size = sizeof(rtk_animation),
    .open = open_system,
    .destroy = destroy_system,
};
