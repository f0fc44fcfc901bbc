/* Moves a layer through a tick. The tick is cut wherever a transition starts, a fade ends or a
 * window opens or closes, and at sync markers, so that one large step does just what many small
 * ones would. */
#include "animation/machine/context.h"
#include "animation/machine/in_step.h"
#include "animation/machine/inertia.h"
#include "animation/machine/machine.h"
#include "animation/machine/matcher.h"
#include "animation/machine/queue.h"
#include "animation/machine/tree_events.h"
#include "animation/machine/value_jumps.h"
#include "animation/machine/windows.h"

static double timed_duration(rtk_animator_view *view, uint32_t layer, const rtk_head *head,
                             double duration) {
    const rtk_controller *controller = view->controller;
    if (head->state == RTK_NO_INDEX || !controller->layers[layer].has_timed_follower)
        return duration;
    for (uint32_t i = layer + 1; i < controller->layer_count; i++) {
        if (controller->layers[i].leader != (int32_t)layer || !controller->layers[i].def.timing)
            continue;
        double theirs = rtk_weigh(view, i, head, 1).duration;
        if (theirs > 0)
            duration += (theirs - duration) * (duration > 0 ? view->layers[i].weight : 1);
    }
    return duration;
}

double rtk_head_duration(rtk_animator_view *view, uint32_t layer, const rtk_head *head) {
    return timed_duration(view, layer, head, rtk_weigh(view, layer, head, 1).duration);
}

/* Each step of a synced tree lasts the weighted mean of that step in its clips. So a clip that has
 * all the weight keeps its own rhythm, however uneven. */
static void pace_by_markers(const rtk_animator_view *view, rtk_pace *pace) {
    double mean = 0, present = 0, cycles_left = INFINITY;
    for (size_t i = pace->mix.first; i < pace->mix.end; i++) {
        const rtk_sample *sample = &view->weighing->samples.items[i];
        if (!sample->clip)
            continue;
        rtk_sync_step step = sample->sync ? rtk_sample_step(sample, pace->phase, pace->rate)
                                          : (rtk_sync_step){1, INFINITY};
        double seconds = sample->weight * sample->clip->duration / fabs(sample->speed);
        mean += seconds / rtk_sample_cycles(sample);
        present += seconds * step.slope;
        cycles_left = rtk_min(cycles_left, step.cycles_left);
    }
    if (!(present > 0) || pace->rate == 0)
        return;
    pace->rate *= mean / present;
    pace->holds_for = cycles_left / fabs(pace->rate);
}

rtk_pace rtk_pace_of(rtk_animator_view *view, uint32_t layer, const rtk_head *head) {
    rtk_pace pace = {.phase = rtk_head_phase(head)};
    if (head->frozen || rtk_head_is_empty(head))
        return pace;
    pace.mix = rtk_weigh(view, layer, head, 1);
    pace.mix.duration = timed_duration(view, layer, head, pace.mix.duration);
    double speed = rtk_play_direction(view) * rtk_state_speed(view, head);
    pace.rate =
        rtk_clamp(speed / rtk_cycle_seconds(pace.mix.duration), -RTK_MOST_LAPS, RTK_MOST_LAPS);
    /* What does not loop turns back from its end, however long it has waited there; and it starts
     * from its end if it starts backwards. */
    if (!pace.mix.loops && pace.rate < 0)
        pace.phase = head->fresh && pace.phase == 0 ? 1 : rtk_min(pace.phase, 1);
    else if (!pace.mix.loops && pace.rate > 0)
        pace.phase = rtk_max(pace.phase, 0);
    if (pace.mix.is_synced)
        pace_by_markers(view, &pace);
    return pace;
}

/* A head's weight in its layer over some seconds. */
typedef struct share {
    double mean, change;
} share;

/* Some seconds of one head. */
typedef struct stretch {
    const rtk_head *head; /* As it was at the start. */
    const rtk_pace *pace;
    double to, seconds;
    share weight;
} stretch;

/* Returns the head's next `event_source`. */
static uint8_t play_mix(rtk_animator_view *view, uint32_t layer, const rtk_weighed_motion *mix,
                        const stretch *played) {
    for (size_t i = mix->first; i < mix->end; i++) {
        const rtk_sample *sample = &view->weighing->samples.items[i];
        if (!sample->clip)
            continue;
        double seconds = sample->clip->duration;
        RTK_CONTEXT_PUSH(
            view, spans,
            (rtk_span){sample->clip, rtk_sample_position(sample, played->pace->phase) * seconds,
                       rtk_sample_position(sample, played->to) * seconds,
                       sample->weight * played->weight.mean, sample->weight * played->weight.change,
                       view->now, layer, played->seconds,
                       .warp = sample->is_matched ? rtk_warp_of(view, layer) : NULL});
        rtk_note_clip(view, sample->clip);
    }
    const rtk_sample *heaviest = view->has_events ? rtk_heaviest_sample(view->weighing, mix) : NULL;
    /* Two motions that are in step would fire each footstep together. */
    const rtk_layer *leader = &view->layers[view->layers[layer].leader];
    if (!heaviest || !heaviest->clip->event_count || view->layers[layer].weight == 0 ||
        (leader->in_step && played->head == &leader->current))
        return 0;
    return rtk_notice_head_events(view, layer, played->head, heaviest, played->pace, played->to);
}

static void move_head(rtk_animator_view *view, uint32_t layer, rtk_head *head, const rtk_pace *pace,
                      double seconds, share weight) {
    rtk_head moved = *head;
    if (pace->phase != rtk_head_phase(head)) {
        moved.laps = pace->phase;
        moved.fraction = 0;
    }
    rtk_turn_head(&moved, pace->rate * seconds);
    moved.fresh = false;

    stretch played = {head, pace, rtk_head_phase(&moved), seconds, weight};
    moved.event_source = play_mix(view, layer, &pace->mix, &played);
    for (uint32_t i = layer + 1; i < view->layer_count; i++) {
        if (view->layers[i].leader == (int32_t)layer) {
            rtk_weighed_motion synced = rtk_weigh(view, i, head, 1);
            play_mix(view, i, &synced, &played);
        }
    }
    *head = moved;
}

/* The pose of an interrupted blend stands still, but its clips go on giving root motion. */
static void coast(rtk_animator_view *view, uint32_t leader, double seconds, share weight) {
    const rtk_still *stills = rtk_items(view->animator, RTK_ANIMATOR_FROZEN);
    for (uint32_t i = 0; i < rtk_item_count(view->animator, RTK_ANIMATOR_FROZEN); i++) {
        const rtk_still *still = &stills[i];
        const rtk_clip *clip = rtk_held(view->world, still->clip);
        if (!clip || view->layers[still->layer].leader != (int32_t)leader)
            continue;
        double rate = rtk_play_direction(view) * still->coast.rate;
        double to = still->time + still->coast.lead + rate * view->layers[leader].fade_elapsed;
        RTK_CONTEXT_PUSH(view, spans,
                         (rtk_span){clip, to - rate * seconds, to, still->weight * weight.mean,
                                    still->weight * weight.change, view->now,
                                    (uint32_t)still->layer, seconds});
        view->travels |= clip->root_motion != NULL;
    }
}

static bool moves(const rtk_head *head, const rtk_pace *pace) {
    return pace->rate != 0 || (head->fresh && !head->frozen && !rtk_head_is_empty(head));
}

static void move_layer(rtk_animator_view *view, uint32_t index, const rtk_pace paces[2],
                       double seconds) {
    const rtk_layer *layer = &view->layers[index];
    share next = {0};
    if (rtk_layer_fades(layer)) {
        next = (share){(layer->fade_elapsed + seconds / 2) / layer->fade_duration,
                       seconds / layer->fade_duration};
        rtk_edit_layer(view, index)->fade_elapsed += seconds;
        if (layer->current.frozen)
            coast(view, index, seconds, (share){1 - next.mean, -next.change});
    }
    if (moves(&layer->current, &paces[0]))
        move_head(view, index, &rtk_edit_layer(view, index)->current, &paces[0], seconds,
                  (share){1 - next.mean, -next.change});
    if (moves(&layer->next, &paces[1]))
        move_head(view, index, &rtk_edit_layer(view, index)->next, &paces[1], seconds, next);
    if (view->animator->inertia_count)
        rtk_age_inertia(view, index, seconds);
    view->now += seconds;
}

/* A layer's first state is entered on its first tick, once scripts have set their parameters and
 * connected their handlers. */
static void start_layer(rtk_animator_view *view, uint32_t index) {
    rtk_head *head = &rtk_edit_layer(view, index)->current;
    if (head->fresh && rtk_head_phase(head) == 0)
        head->state = rtk_enter_state(view, view->controller->layers[index].root, true);
    view->drives_values = true;
    if (rtk_head_database(view, head))
        rtk_defer(view->world, rtk_match_first_frame(view, index, head));
    rtk_notice_enter(view, index, &RTK_NO_HEAD, head);
    rtk_note_cut_parts(view, index);
}

static void switch_in_tick(rtk_animator_view *view, uint32_t index, const rtk_switch *change) {
    bool cuts = change->fade <= RTK_TIME_TOLERANCE;
    if (cuts)
        rtk_note_cut_parts(view, index);
    rtk_defer(view->world, rtk_switch_layer(view, index, change));
    if (cuts)
        rtk_note_cut_parts(view, index);
}

rtk_choice rtk_next_switch(const rtk_animator_view *view, uint32_t index, const rtk_pace paces[2],
                           double within, bool just_freed) {
    rtk_choice choice = rtk_choose_transition(view, index, paces, within, just_freed);
    if (!rtk_item_count(view->animator, RTK_ANIMATOR_QUEUE))
        return choice;
    bool fades = rtk_layer_fades(&view->layers[index]);
    double wait = rtk_queue_wait(view, index, &paces[fades], within, just_freed);
    return wait <= choice.wait ? (rtk_choice){.wait = wait} : choice;
}

/* The seconds until a fade ends, or an inertial transition no longer holds others back. */
static double seconds_of_transition(const rtk_animator_view *view, uint32_t index) {
    const rtk_layer *layer = &view->layers[index];
    if (rtk_layer_fades(layer))
        return layer->fade_duration - layer->fade_elapsed;
    return layer->transition == RTK_NO_INDEX ? INFINITY : rtk_seconds_to_settle(view, index);
}

void rtk_advance_layer(rtk_animator_view *view, uint32_t index, double seconds) {
    const rtk_layer *layer = &view->layers[index];
    view->now = 0;
    if (!layer->current.entered && layer->current.state != RTK_NO_INDEX &&
        !rtk_layer_fades(layer)) {
        if (rtk_gives_up(view))
            return;
        start_layer(view, index);
    }
    bool just_freed = false;
    for (int hops = 0, edges = 0;;) {
        bool fades = rtk_layer_fades(layer);
        view->weighing->samples.count = 0;
        rtk_pace paces[2];
        paces[0] = rtk_pace_of(view, index, &layer->current);
        paces[1] = fades ? rtk_pace_of(view, index, &layer->next) : (rtk_pace){.rate = 0};
        if (layer->in_step)
            rtk_keep_in_step(view, index, paces);
        double left = rtk_max(seconds - view->now, 0);
        double fade_left = seconds_of_transition(view, index);
        double span = rtk_min(left, fade_left);
        double edge = INFINITY;
        if (paces[fades].mix.has_windows || view->animator->windows ||
            index + 1 < view->layer_count)
            edge = rtk_update_windows(view, index, &paces[fades], span);
        edge = rtk_min(edge, rtk_min(rtk_pace_holds(&paces[0]), rtk_pace_holds(&paces[1])));
        bool meets_edge = edge <= span && edges++ < RTK_MAX_WINDOW_EDGES;
        span = meets_edge ? edge : span;

        rtk_choice choice = {.wait = INFINITY};
        if (hops < RTK_MAX_TRANSITION_HOPS)
            choice = rtk_next_switch(view, index, paces, span, just_freed);
        /* What comes due just as a fade ends has nothing left to interrupt. */
        bool switches = choice.wait < fade_left - RTK_TIME_TOLERANCE;
        span = switches ? choice.wait : span;
        /* What rounding leaves of a tick is no time, and must not start a motion early. */
        if (span > seconds * 1e-9)
            move_layer(view, index, paces, span);

        bool ends_fade = !switches && fade_left <= (meets_edge ? edge : left) + RTK_TIME_TOLERANCE;
        /* Either may have held back an exit time that lies exactly here. */
        just_freed = ends_fade || (meets_edge && !switches);
        if ((switches || ends_fade) && rtk_gives_up(view))
            return;
        if (switches) {
            rtk_switch change = choice.transition ? rtk_follow_transition(view, &choice, paces)
                                                  : rtk_dequeue(view, index);
            change.ahead = seconds - view->now;
            switch_in_tick(view, index, &change);
            hops++;
        } else if (ends_fade) {
            rtk_finish_fade(view, index);
        } else if (!meets_edge) {
            return;
        }
    }
}
