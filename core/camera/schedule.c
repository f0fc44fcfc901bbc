#include "camera/schedule.h"

#include "camera/chain.h"
#include "camera/impulse.h"
#include "camera/pipeline.h"
#include "camera/volume.h"
#include "world/events.h"
#include "world/property.h"

/* ---- One vcam ---- */

enum { TICK_MOVES_TO_OUTWEIGH = 3 };

static rtk_update_mode mode_of(const rtk_brain_object *brain) {
    return brain ? brain->def.update : RTK_UPDATE_SMART;
}

/* There is nothing to choose between when frames are ticks, have no ticks, or interpolate them. */
static bool clocks_differ(const rtk_world *world) {
    return world->frame_clock->shown != 1 && !world->paused && !world->root->def.interpolate;
}

static bool may_use_ticks(const rtk_world *world, const rtk_brain_object *brain) {
    return mode_of(brain) == RTK_UPDATE_FIXED ||
           (mode_of(brain) == RTK_UPDATE_SMART && clocks_differ(world));
}

static uint32_t fingerprint_of(const rtk_targets *targets) {
    uint64_t hash = 0;
    const rtk_target *both[] = {&targets->follow.target, &targets->look_at.target};
    for (size_t i = 0; i < RTK_COUNT(both); i++) {
        hash = rtk_hash_bytes(hash, &both[i]->position, sizeof both[i]->position);
        hash = rtk_hash_bytes(hash, &both[i]->rotation, sizeof both[i]->rotation);
    }
    return (uint32_t)hash;
}

static bool edited_since(const rtk_world *world, const rtk_targets *targets, uint64_t revision) {
    return rtk_target_edited_since(world, targets->follow.target.id, revision) ||
           rtk_target_edited_since(world, targets->look_at.target.id, revision);
}

/* While frames are ticks nothing is watched. This keeps the choice ready for when they part, as
 * the camera would lurch if it spent those first frames on the wrong clock. */
static void prepare_clock(const rtk_camera_pass *pass, const rtk_vcam_object *vcam,
                          const rtk_targets *targets) {
    const rtk_camera_context *context = pass->context;
    if (context->has_ticked && vcam->fingerprint != RTK_UNWATCHED)
        ((rtk_vcam_object *)rtk_edit(vcam))->fingerprint = RTK_UNWATCHED;
    if (vcam->on_ticks || !context->has_ticked || pass->world->root->def.interpolate ||
        !edited_since(pass->world, targets, context->tick_began) ||
        edited_since(pass->world, targets, context->tick_ended))
        return;
    rtk_vcam_object *self = rtk_edit(vcam);
    self->on_ticks = true;
    self->frame_moves = 0;
}

/* Notes on which clock its targets have moved. True if they have, outside a tick. */
static bool watch(const rtk_camera_pass *pass, const rtk_vcam_object *vcam,
                  const rtk_targets *targets) {
    uint32_t fingerprint = fingerprint_of(targets);
    if (fingerprint == vcam->fingerprint)
        return false;
    bool is_first_look = vcam->fingerprint == RTK_UNWATCHED && vcam->on_ticks;
    rtk_vcam_object *self = rtk_edit(vcam);
    self->fingerprint = fingerprint;
    if (!self->is_current || targets->warped || is_first_look)
        return false;
    if (pass->clock == RTK_TICK_PASS &&
        edited_since(pass->world, targets, pass->context->tick_began)) {
        self->frame_moves -= self->frame_moves > 0;
        rtk_cache_of(vcam)->moved_on_tick = pass->context->passes;
        return false;
    }
    self->frame_moves = TICK_MOVES_TO_OUTWEIGH;
    return true;
}

/* The seconds that it should advance by in this pass, or a negative number if it is not due. It
 * changes clocks only between frames, so that no time counts twice. */
static double time_due(const rtk_camera_pass *pass, const rtk_vcam_object *vcam,
                       rtk_targets *targets) {
    if (pass->clock == RTK_MANUAL_PASS)
        return rtk_pass_dt(pass);
    bool is_smart = mode_of(pass->brain) == RTK_UPDATE_SMART;
    if (!may_use_ticks(pass->world, pass->brain)) {
        if (is_smart)
            prepare_clock(pass, vcam, targets);
        return rtk_pass_dt(pass);
    }
    bool on_ticks = !is_smart || vcam->on_ticks;
    bool moved_on_frame = is_smart && watch(pass, vcam, targets);
    bool is_needed = pass->depth > 1 && !vcam->is_current; /* By a vcam that is on ticks. */
    if (pass->clock == RTK_TICK_PASS)
        return on_ticks ? rtk_pass_dt(pass) : is_needed ? 0 : -1;

    if (is_smart) {
        bool next = !vcam->frame_moves &&
                    (on_ticks || rtk_is_recent(pass, rtk_cache_of(vcam)->moved_on_tick));
        rtk_write(vcam, &vcam->on_ticks, &next, sizeof next);
    }
    if (!on_ticks || (moved_on_frame && !pass->context->has_ticked))
        return rtk_pass_dt(pass);
    bool cannot_wait = !vcam->is_current || vcam->inheriting || vcam->missed > 0 || targets->warped;
    targets->is_repeat = true;
    return cannot_wait ? 0 : -1;
}

static const rtk_object *refreshed_target(rtk_camera_pass *pass, rtk_id id) {
    const rtk_object *target = id ? rtk_lookup_any(pass->world, id) : NULL;
    if (rtk_is_vcam(target))
        rtk_vcam_refresh(pass, (const rtk_vcam_object *)target);
    return target;
}

/* A manager that sits a pass out still answers for the children that it shows. */
static void refresh_shown_children(rtk_camera_pass *pass, const rtk_vcam_object *vcam) {
    for (uint32_t i = 0; rtk_is_manager(vcam) && i < rtk_item_count(vcam, RTK_SHOTS); i++)
        refreshed_target(pass, ((const rtk_chain_shot *)rtk_items(vcam, RTK_SHOTS))[i].vcam);
}

void rtk_vcam_refresh(rtk_camera_pass *pass, const rtk_vcam_object *vcam) {
    rtk_world *world = pass->world;
    rtk_vcam_cache *cache = rtk_cache_of(vcam);
    if (cache->visited == pass->context->passes || pass->depth > RTK_MAX_CAMERA_DEPTH)
        return;
    cache->visited = pass->context->passes;
    if (!rtk_runs(world, vcam) ||
        (pass->clock == RTK_TICK_PASS && !may_use_ticks(world, pass->brain)))
        return;
    pass->depth++;
    rtk_id follow_id = rtk_follow_of(world, vcam), look_at_id = rtk_look_at_of(world, vcam);
    const rtk_object *follow = refreshed_target(pass, follow_id);
    const rtk_object *look_at =
        !look_at_id || look_at_id == follow_id ? follow : refreshed_target(pass, look_at_id);
    rtk_targets targets = rtk_sample_targets(world, vcam, follow, look_at);
    targets.is_watched = look_at_id != 0;
    double dt = time_due(pass, vcam, &targets);
    if (dt < 0)
        refresh_shown_children(pass, vcam);
    else if (rtk_is_alive(vcam))
        rtk_run_pipeline(pass, vcam, &targets, dt + vcam->missed);
    pass->depth--;
}

/* ---- Standby ---- */

/* The oldest brain that sees it, and a manual one only if no other does. */
static const rtk_brain_object *governor_of(const rtk_world *world, const rtk_vcam_object *vcam) {
    while (rtk_manager_of(world, vcam))
        vcam = rtk_manager_of(world, vcam);
    const rtk_brain_object *manual = NULL;
    RTK_EACH (rtk_brain_object, brain, world, &rtk_brain_kind) {
        if (!rtk_brain_sees(brain, vcam))
            continue;
        if (brain->def.update != RTK_UPDATE_MANUAL)
            return brain;
        manual = manual ? manual : brain;
    }
    return manual;
}

/* Whether it is this pass's to update and has not been. If so, the pass acts for its brain. */
static bool awaits(rtk_camera_pass *pass, const rtk_brain_object *manual,
                   const rtk_vcam_object *vcam) {
    if (rtk_cache_of(vcam)->visited == pass->context->passes || !rtk_runs(pass->world, vcam))
        return false;
    pass->brain = governor_of(pass->world, vcam);
    return manual ? pass->brain == manual : mode_of(pass->brain) != RTK_UPDATE_MANUAL;
}

static bool takes_turns(const rtk_vcam_object *vcam) {
    return vcam->def.enabled && vcam->def.standby == RTK_STANDBY_ROUND_ROBIN;
}

static bool has_waited_longer(const rtk_vcam_object *a, const rtk_vcam_object *b) {
    return !b || (a->is_current != b->is_current ? b->is_current : a->missed > b->missed);
}

static void leave_out(const rtk_camera_pass *pass, const rtk_vcam_object *vcam) {
    if (takes_turns(vcam) && vcam->is_current) {
        ((rtk_vcam_object *)rtk_edit(vcam))->missed += rtk_pass_dt(pass);
    } else if (vcam->is_current) {
        rtk_vcam_object *self = rtk_edit(vcam);
        self->is_current = false;
        self->missed = 0;
    }
}

static void run_standby(rtk_camera_pass *pass, const rtk_brain_object *manual) {
    /* What scripts create on the way waits for the next pass, so that this one ends. */
    uint64_t newest = pass->world->store.serial;
    bool any_left = false;
    RTK_EACH_VCAM(vcam, pass->world) {
        if (rtk_is_newer(vcam, newest) || !awaits(pass, manual, vcam))
            continue;
        if (vcam->def.enabled && vcam->def.standby == RTK_STANDBY_ALWAYS)
            rtk_vcam_refresh(pass, vcam);
        else
            any_left |= vcam->is_current || takes_turns(vcam);
    }
    if (!any_left || pass->clock == RTK_TICK_PASS)
        return;

    const rtk_vcam_object *next = NULL;
    RTK_EACH_VCAM(vcam, pass->world) {
        if (takes_turns(vcam) && has_waited_longer(vcam, next) && awaits(pass, manual, vcam))
            next = vcam;
    }
    if (next && awaits(pass, manual, next)) {
        /* Its turn comes on a frame, whichever clock it is on. */
        if (next->on_ticks)
            ((rtk_vcam_object *)rtk_edit(next))->on_ticks = false;
        if (mode_of(pass->brain) == RTK_UPDATE_FIXED)
            leave_out(pass, next);
        rtk_vcam_refresh(pass, next);
    }
    RTK_EACH_VCAM(vcam, pass->world) {
        if (awaits(pass, manual, vcam))
            leave_out(pass, vcam);
    }
}

/* ---- Passes ---- */

static rtk_camera_pass open_pass(rtk_world *world, rtk_pass_clock clock, double dt,
                                 double unscaled_dt) {
    rtk_camera_context *context = rtk_camera_context_of(world);
    context->passes++;
    context->in_pass = true;
    world->callback_depth++; /* Components may call scripts. */
    rtk_watch_volumes(world);
    return (rtk_camera_pass){world, context, clock, dt, unscaled_dt};
}

static void close_pass(const rtk_camera_pass *pass) {
    pass->context->in_pass = false;
    pass->world->callback_depth--;
}

static void refresh_live(rtk_camera_pass *pass, const rtk_brain_object *brain) {
    pass->brain = brain;
    for (uint32_t i = 0; i < rtk_item_count(brain, RTK_LIVE); i++)
        refreshed_target(pass, ((const rtk_id *)rtk_items(brain, RTK_LIVE))[i]);
}

/* Keeps this pass off the vcams that another brain shows, and updates in its own time. */
static void spare_live(const rtk_camera_pass *pass, const rtk_brain_object *brain) {
    for (uint32_t i = 0; i < rtk_item_count(brain, RTK_LIVE); i++) {
        const rtk_vcam_object *top =
            rtk_lookup_vcam(pass->world, ((const rtk_id *)rtk_items(brain, RTK_LIVE))[i]);
        for (const void *at = top; at; at = rtk_next_descendant(top, at)) {
            if (rtk_is_vcam(at))
                rtk_cache_of(at)->visited = pass->context->passes;
        }
    }
}

static bool is_automatic(const rtk_brain_object *brain) {
    return brain->def.update != RTK_UPDATE_MANUAL;
}

static bool blends_on_ticks(const rtk_brain_object *brain) {
    return brain->def.blend_update == RTK_BLENDS_AUTO ? brain->def.update == RTK_UPDATE_FIXED
                                                      : brain->def.blend_update == RTK_BLENDS_FIXED;
}

/* Every brain chooses before any vcam updates, so that each vcam knows whether it has gone live. */
static void run_pass(rtk_world *world, rtk_pass_clock clock, const rtk_step *step) {
    rtk_camera_pass pass = open_pass(world, clock, step->dt, step->unscaled_dt);
    bool is_frame = clock == RTK_FRAME_PASS, has_work = is_frame || clocks_differ(world);
    RTK_EACH_RUNNING (rtk_brain_object, brain, world, &rtk_brain_kind) {
        pass.brain = brain;
        has_work |= brain->def.update == RTK_UPDATE_FIXED;
        if (is_automatic(brain) && (is_frame || blends_on_ticks(brain)))
            rtk_brain_choose(&pass, brain, blends_on_ticks(brain) != is_frame);
    }
    if (has_work) {
        RTK_EACH_RUNNING (rtk_brain_object, brain, world, &rtk_brain_kind) {
            if (is_automatic(brain))
                refresh_live(&pass, brain);
        }
        RTK_EACH (rtk_brain_object, brain, world, &rtk_brain_kind) {
            if (!is_automatic(brain))
                spare_live(&pass, brain);
        }
        run_standby(&pass, NULL);
    }
    RTK_EACH_RUNNING (rtk_brain_object, brain, world, &rtk_brain_kind) {
        if (is_automatic(brain) && (is_frame || brain->def.update == RTK_UPDATE_FIXED))
            rtk_brain_compose(&pass, brain);
    }
    close_pass(&pass);
}

static void start_tick(rtk_world *world, const rtk_step *step) {
    (void)step;
    rtk_camera_context *context = rtk_camera_context_of(world);
    context->tick_began = world->store.revision;
    context->has_ticked = true;
}

static void run_tick(rtk_world *world, const rtk_step *step) {
    run_pass(world, RTK_TICK_PASS, step);
    rtk_camera_context_of(world)->tick_ended = world->store.revision;
}

static void run_frame(rtk_world *world, const rtk_step *step) {
    rtk_age_impulses(world, step);
    run_pass(world, RTK_FRAME_PASS, step);
    rtk_camera_context *context = rtk_camera_context_of(world);
    context->frame_began = context->passes;
    context->has_ticked = false;
}

static void free_context(rtk_world *world, void *context) {
    rtk_camera_context *self = context;
    rtk_array_free(&world->allocator, &self->scratch);
    rtk_array_free(&world->allocator, &self->ignored);
}

const rtk_system rtk_camera_system = {
    .stages = {[RTK_STAGE_TICK_START] = start_tick,
               [RTK_STAGE_TICK_CAMERAS] = run_tick,
               [RTK_STAGE_FRAME_CAMERAS] = run_frame},
    .frame_input = rtk_latch_headings,
    .context_size = sizeof(rtk_camera_context),
    .destroy = free_context,
};

static rtk_status check_advance(rtk_world *world, const rtk_brain_object *brain, double dt) {
    if (is_automatic(brain))
        return rtk_refuse(world, RTK_INVALID, "only a brain whose update is \"manual\" advances");
    if (!(dt >= 0) || isinf(dt))
        return rtk_refuse(world, RTK_INVALID, "dt must be finite and at least 0, not %g", dt);
    if (rtk_camera_context_of(world)->in_pass)
        return rtk_refuse(world, RTK_BUSY, "not from inside a camera's component");
    return RTK_OK;
}

rtk_status rtk_brain_advance(rtk_world *world, rtk_brain brain, double dt) {
    const rtk_brain_object *self = rtk_require(world, brain.id, &rtk_brain_kind);
    if (!self)
        return world->error.status;
    RTK_TRY_AT(check_advance(world, self, dt), &world->error,
               "%s: advance: ", rtk_label_of(self).text);
    if (!rtk_runs(world, self))
        return RTK_OK;
    rtk_camera_pass pass = open_pass(world, RTK_MANUAL_PASS, dt, dt);
    pass.brain = self;
    rtk_brain_choose(&pass, self, true);
    /* A vcam that several brains show goes by an automatic one, or else by the oldest. */
    RTK_EACH (rtk_brain_object, other, world, &rtk_brain_kind) {
        if (is_automatic(other) || other->object.id < self->object.id)
            spare_live(&pass, other);
    }
    refresh_live(&pass, self);
    RTK_EACH (rtk_brain_object, other, world, &rtk_brain_kind)
        spare_live(&pass, other);
    run_standby(&pass, self);
    if (rtk_is_alive(self))
        rtk_brain_compose(&pass, self);
    close_pass(&pass);
    return rtk_settle(world);
}
