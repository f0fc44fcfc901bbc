/* Starting and ending fades. An interrupted fade is frozen as it stands, so nothing pops. */
#include "animation/machine/context.h"
#include "animation/machine/in_step.h"
#include "animation/machine/inertia.h"
#include "animation/machine/matcher.h"
#include "animation/machine/watcher.h"
#include "animation/machine/windings.h"
#include "animation/machine/windows.h"

rtk_head rtk_head_at(int32_t state, rtk_asset_key motion, double cycles) {
    return (rtk_head){motion, floor(cycles), cycles - floor(cycles), state, .fresh = true};
}

static bool follows(const rtk_animator_view *view, int32_t layer, uint32_t leader) {
    return view->layers[layer].leader == (int32_t)leader;
}

/* Among the first `end` frozen samples. */
static void drop_frozen(const rtk_animator_view *view, uint32_t leader, uint32_t end) {
    for (uint32_t i = end; i > 0; i--) {
        const rtk_still *stills = rtk_items(view->animator, RTK_ANIMATOR_FROZEN);
        if (follows(view, stills[i - 1].layer, leader))
            rtk_remove_item(view->animator, RTK_ANIMATOR_FROZEN, i - 1);
    }
}

static uint32_t frozen_count(const rtk_animator_view *view) {
    return rtk_item_count(view->animator, RTK_ANIMATOR_FROZEN);
}

/* The other sample of the same clip that is nearest in time, or NULL. */
static rtk_sample *nearest_twin(rtk_sample *samples, size_t count, const rtk_sample *sample) {
    rtk_sample *nearest = NULL;
    for (rtk_sample *other = samples; other < samples + count; other++) {
        if (other != sample && other->clip == sample->clip && other->adds == sample->adds &&
            (!nearest || fabs(other->time - sample->time) < fabs(nearest->time - sample->time)))
            nearest = other;
    }
    return nearest;
}

/* Its weight goes to its twin, and failing that to all the others. */
static size_t absorb(rtk_sample *samples, size_t count, rtk_sample *gone, rtk_sample *twin) {
    if (twin)
        twin->weight += gone->weight;
    double rest = gone->adds || twin ? 1 : 1 - gone->weight;
    memmove(gone, gone + 1, (size_t)(samples + --count - gone) * sizeof *gone);
    for (size_t i = 0; i < count; i++)
        samples[i].weight /= samples[i].adds || !(rest > 0) ? 1 : rest;
    return count;
}

static size_t thin_out(rtk_sample *samples, size_t count) {
    for (size_t i = count; i > 0; i--) {
        rtk_sample *twin = nearest_twin(samples, count, &samples[i - 1]);
        if (twin && twin->time == samples[i - 1].time)
            count = absorb(samples, count, &samples[i - 1], twin);
    }
    while (count > RTK_MAX_FROZEN_SAMPLES) {
        rtk_sample *lightest = samples;
        for (size_t i = 1; i < count; i++)
            lightest = samples[i].weight < lightest->weight ? &samples[i] : lightest;
        count = absorb(samples, count, lightest, nearest_twin(samples, count, lightest));
    }
    return count;
}

static void sample_coasting(rtk_animator_view *view, uint32_t layer, const rtk_head *head,
                            double weight) {
    rtk_animation *system = view->system;
    size_t first = system->weighing.samples.count;
    uint32_t leader = (uint32_t)view->layers[layer].leader;
    double sign = rtk_play_direction(view);
    double cycles = sign * rtk_pace_of(view, leader, head).rate;
    system->weighing.samples.count = first;
    rtk_sample_head(view, layer, head, weight);
    for (size_t i = first; i < system->weighing.samples.count; i++) {
        rtk_sample *sample = &system->weighing.samples.items[i];
        if (head->frozen)
            sample->coast.lead +=
                (float)(sign * sample->coast.rate * view->layers[leader].fade_elapsed);
        else if (sample->clip)
            sample->coast.rate = (float)(rtk_sample_rate(sample, rtk_head_phase(head), cycles) *
                                         sample->clip->duration);
        /* A frozen sample has no warp, so its rate takes on the stride. */
        if (sample->is_matched && rtk_warp_of(view, layer))
            sample->coast.rate *= (float)rtk_warp_stride(rtk_warp_of(view, layer));
    }
}

static rtk_status append_frozen(rtk_animator_view *view, uint32_t layer) {
    const rtk_layer *leader = &view->layers[view->layers[layer].leader];
    view->weighing->samples.count = 0;
    sample_coasting(view, layer, &leader->current, 1 - rtk_layer_progress(leader));
    sample_coasting(view, layer, &leader->next, rtk_layer_progress(leader));
    RTK_TRY(rtk_animator_view_status(view));
    rtk_sample *samples = view->weighing->samples.items;
    size_t count = thin_out(samples, view->weighing->samples.count);
    for (size_t i = 0; i < count; i++) {
        rtk_still still = {0,
                           samples[i].time,
                           (float)samples[i].weight,
                           (int16_t)layer,
                           samples[i].adds,
                           samples[i].plants_feet,
                           samples[i].coast};
        RTK_TRY(rtk_hold(view->world, samples[i].clip, &still.clip));
        RTK_TRY(rtk_append_item(view->animator, RTK_ANIMATOR_FROZEN, &still));
    }
    return RTK_OK;
}

static rtk_status freeze(rtk_animator_view *view, uint32_t leader) {
    uint32_t old_count = frozen_count(view);
    rtk_status status = RTK_OK;
    for (uint32_t layer = leader; status == RTK_OK && layer < view->layer_count; layer++) {
        if (follows(view, (int32_t)layer, leader))
            status = append_frozen(view, layer);
    }
    if (status == RTK_OK)
        drop_frozen(view, leader, old_count);
    else
        rtk_resize_items(view->animator, RTK_ANIMATOR_FROZEN, old_count);
    return status;
}

static void settle_on(rtk_animator_view *view, uint32_t index, rtk_head head) {
    rtk_layer *layer = rtk_edit_layer(view, index);
    drop_frozen(view, index, frozen_count(view));
    layer->current = head;
    layer->next = RTK_NO_HEAD;
    layer->fade_elapsed = layer->fade_duration = 0;
    layer->transition = RTK_NO_INDEX;
    layer->in_step = false;
}

void rtk_finish_fade(rtk_animator_view *view, uint32_t layer) {
    if (!rtk_layer_fades(&view->layers[layer])) {
        rtk_edit_layer(view, layer)->transition = RTK_NO_INDEX;
        return;
    }
    rtk_notice_exit(view, layer, &view->layers[layer].current);
    settle_on(view, layer, view->layers[layer].next);
}

static rtk_status switch_heads(rtk_animator_view *view, uint32_t index, const rtk_switch *change,
                               bool cuts) {
    const rtk_layer old = view->layers[index];
    bool interrupts = rtk_layer_fades(&old);
    if (interrupts && !cuts)
        RTK_TRY(freeze(view, index));
    rtk_hand_over_windings(view, index);

    rtk_close_windows(view, index);
    view->drives_values = true;
    rtk_head source = interrupts && !change->keeps_source ? old.next : old.current;
    rtk_head head = change->head;
    source.frozen = interrupts;
    if (interrupts)
        rtk_notice_exit(view, index, change->keeps_source ? &old.next : &old.current);
    if (cuts)
        rtk_notice_exit(view, index, &source);
    rtk_notice_enter(view, index, rtk_layer_latest(&old), &head);
    if (cuts) {
        settle_on(view, index, head);
        return RTK_OK;
    }
    rtk_layer *layer = rtk_edit_layer(view, index);
    layer->current = source;
    layer->next = head;
    layer->fade_elapsed = 0;
    layer->fade_duration = change->fade;
    layer->in_step = change->syncs;
    layer->transition = change->transition;
    return RTK_OK;
}

static rtk_status switch_to_head(rtk_animator_view *view, uint32_t index,
                                 const rtk_switch *change) {
    if (change->fade <= RTK_TIME_TOLERANCE) {
        rtk_drop_inertia(view, index);
        return switch_heads(view, index, change, true);
    }
    if (!change->is_inertial)
        return switch_heads(view, index, change, false);
    rtk_jump jump = {index, change->ahead};
    rtk_begin_jump(view, &jump);
    RTK_TRY(switch_heads(view, index, change, true));
    rtk_end_jump(view, &jump, change->fade);
    rtk_edit_layer(view, index)->transition = change->transition;
    return RTK_OK;
}

rtk_status rtk_switch_layer(rtk_animator_view *view, uint32_t index, const rtk_switch *change) {
    if (view->system->watcher.state_changes)
        RTK_TRY(rtk_tell_watcher(view, index, change));
    rtk_switch placed = *change;
    bool is_matched = rtk_head_database(view, &change->head) != NULL;
    if (is_matched && !change->head.clip)
        RTK_TRY(rtk_match_first_frame(view, index, &placed.head));
    placed.syncs = change->syncs && !is_matched && rtk_fall_into_step(view, index, &placed.head);
    return switch_to_head(view, index, &placed);
}
