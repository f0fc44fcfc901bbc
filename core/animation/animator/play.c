/* Playing a state or a motion at a script's word. */
#include "animation/animator/animator.h"
#include "animation/machine/attach.h"
#include "animation/machine/context.h"
#include "animation/machine/inertia.h"
#include "animation/machine/queue.h"

rtk_play_def rtk_play_default(void) {
    return (rtk_play_def){.time = RTK_UNSET};
}

/* What a call names. */
typedef struct target {
    uint32_t layer;
    int32_t state; /* May be a machine. */
    const rtk_motion *motion;
} target;

/* By its path, or by a name that nothing else in the layer has. */
static int32_t find_in_layer(const rtk_controller *controller, uint32_t layer, const char *name) {
    int32_t root = controller->layers[layer].root;
    int32_t found = rtk_state_find(controller, root, name);
    if (found != RTK_NO_INDEX)
        return found;
    for (int32_t i = root + 1; i < controller->states[root].end; i++) {
        if (strcmp(controller->states[i].def.name, name) != 0)
            continue;
        if (found != RTK_NO_INDEX)
            return RTK_NO_INDEX;
        found = i;
    }
    return found;
}

static rtk_status find_named(const rtk_animator_view *view, const rtk_play_def *def, target *out) {
    const rtk_controller *controller = view->controller;
    uint32_t first = out->layer, end = controller ? controller->layer_count : 0;
    end = def->layer && first < end ? first + 1 : end;
    for (uint32_t layer = first; layer < end; layer++) {
        out->state = find_in_layer(controller, layer, def->state);
        if (out->state != RTK_NO_INDEX) {
            out->layer = (uint32_t)controller->layers[layer].leader;
            return RTK_OK;
        }
    }
    const rtk_model *model = rtk_animated_entity(view) ? rtk_animated_model(view) : NULL;
    out->motion = model ? rtk_model_find_clip(model, def->state) : NULL;
    if (out->motion)
        return RTK_OK;
    rtk_suggestion suggestion = {.wrong = def->state};
    for (uint32_t layer = first; layer < end; layer++)
        rtk_suggest_states(controller, controller->layers[layer].root, &suggestion);
    for (uint32_t i = 0; model && first >= end && i < model->contents.clip_count; i++)
        rtk_suggest(&suggestion, rtk_asset_name(model->contents.clips[i]));
    return rtk_fail_unknown(&view->world->error, first < end ? "state" : "clip", &suggestion);
}

static rtk_status find_target(const rtk_animator_view *view, const rtk_play_def *def, target *out) {
    rtk_world *world = view->world;
    if (!(def->fade >= 0) || isinf(def->fade))
        return rtk_refuse(world, RTK_INVALID, "seconds: must be at least 0, not %g", def->fade);
    if (!(def->time <= 1e15))
        return rtk_refuse(world, RTK_INVALID, "time: must be at most 1e15, not %g", def->time);
    if ((unsigned)def->blend > RTK_TRANSITION_INERTIAL)
        return rtk_refuse(world, RTK_INVALID, "blend: it is unknown");
    if (def->state && def->motion)
        return rtk_refuse(world, RTK_INVALID, "give a state or a motion, not both");
    *out = (target){0, RTK_NO_INDEX, def->motion};
    RTK_TRY(rtk_find_layer(view, def->layer, &out->layer));
    if (def->motion)
        RTK_TRY(rtk_motion_check(def->motion, &world->error));
    if (def->state)
        RTK_TRY(find_named(view, def, out));
    if (view->layers[out->layer].leader != (int32_t)out->layer)
        return rtk_refuse(world, RTK_INVALID, "layer '%s' is synced, and plays only states",
                          def->layer);
    return RTK_OK;
}

static bool plays(const rtk_animator_view *view, const rtk_head *head, const target *wanted) {
    if (wanted->state != RTK_NO_INDEX)
        return rtk_state_within(view->controller, head->state, wanted->state);
    return head->state == RTK_NO_INDEX && rtk_held(view->world, head->motion) == wanted->motion;
}

static rtk_status new_head(rtk_animator_view *view, const target *wanted, double time,
                           rtk_head *out) {
    rtk_asset_key motion;
    RTK_TRY(rtk_attach_motion(view, wanted->motion));
    RTK_TRY(rtk_hold(view->world, wanted->motion, &motion));
    int32_t state = wanted->state;
    if (state != RTK_NO_INDEX)
        state = rtk_enter_state(view, state, false);
    *out = rtk_head_at(state, motion, 0);
    view->weighing->samples.count = 0;
    rtk_pace pace = rtk_pace_of(view, wanted->layer, out);
    double cycles = time < 0 ? pace.phase : time / rtk_cycle_seconds(pace.mix.duration);
    *out = rtk_head_at(state, motion, rtk_min(cycles, 0x1p52));
    return rtk_animator_view_status(view);
}

static rtk_status play(rtk_animator_view *view, const rtk_play_def *def) {
    target wanted;
    RTK_TRY(find_target(view, def, &wanted));
    const rtk_layer *layer = &view->layers[wanted.layer];
    const rtk_head *latest = rtk_layer_latest(layer);
    if (def->time < 0 && plays(view, latest, &wanted)) {
        if (def->fade == 0 && (rtk_layer_fades(layer) || rtk_inertia_of(view, wanted.layer))) {
            rtk_drop_inertia(view, wanted.layer);
            rtk_finish_fade(view, wanted.layer);
            rtk_show_change(view, true);
        }
        rtk_clear_queue(view, wanted.layer);
        return RTK_OK;
    }
    /* A script may scrub a motion by playing it at another time on each tick. */
    bool is_jump = def->fade == 0 && !plays(view, latest, &wanted);
    rtk_switch change = {layer->current, def->fade, RTK_NO_INDEX,
                         .is_inertial = rtk_blend_is_inertial(view->controller, def->blend),
                         .syncs = def->sync};
    change.head.frozen = false;
    if (def->time >= 0 || !plays(view, &layer->current, &wanted))
        RTK_TRY(new_head(view, &wanted, def->time, &change.head));
    RTK_TRY(rtk_switch_layer(view, wanted.layer, &change));
    rtk_clear_queue(view, wanted.layer);
    rtk_show_change(view, is_jump);
    return RTK_OK;
}

static rtk_status queue(rtk_animator_view *view, const rtk_play_def *def) {
    target wanted;
    RTK_TRY(find_target(view, def, &wanted));
    rtk_queued queued = {.fade = def->fade,
                         .layer = wanted.layer,
                         .is_inertial = rtk_blend_is_inertial(view->controller, def->blend),
                         .syncs = def->sync};
    RTK_TRY(new_head(view, &wanted, def->time, &queued.head));
    return rtk_append_item(view->animator, RTK_ANIMATOR_QUEUE, &queued);
}

rtk_status rtk_animator_queue(rtk_world *world, rtk_animator animator, const rtk_play_def *def) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return rtk_animator_close(&view, queue(&view, def));
}

rtk_status rtk_animator_play(rtk_world *world, rtk_animator animator, const rtk_play_def *def) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return rtk_animator_close(&view, play(&view, def));
}
