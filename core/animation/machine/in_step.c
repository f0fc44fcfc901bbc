#include "animation/machine/in_step.h"

#include "animation/machine/context.h"

/* The cadence changes this many times in a fade, at moments that no tick rate changes. */
enum { CADENCES_A_FADE = 8 };

/* The heaviest of a head's clips that has markers. */
typedef struct marked {
    rtk_sample sample;
    rtk_markers markers;
} marked;

/* It is NULL unless the entity is a humanoid. */
static const rtk_gait *gait_of(const rtk_animator_view *view, const rtk_clip *clip) {
    const rtk_entity_state *entity = rtk_animated_entity(view);
    const rtk_gait *gait = NULL;
    rtk_rig *rig = NULL;
    if (!entity || !entity->def.model_key || clip->marker_count || !clip->loop)
        return NULL;
    rtk_status status = rtk_rig_of(view->world, &view->system->rigs, entity->def.model_key, &rig);
    if (status == RTK_OK)
        status = rtk_rig_gait(view->world, rig, clip, &gait);
    if (status == RTK_NO_MEMORY)
        rtk_defer(view->world, status);
    return gait;
}

static bool find_marked(const rtk_animator_view *view, const rtk_pace *pace, marked *out) {
    out->sample.weight = 0;
    for (size_t i = pace->mix.first; i < pace->mix.end; i++) {
        const rtk_sample *sample = &view->weighing->samples.items[i];
        rtk_markers markers;
        if (!sample->clip || sample->weight <= out->sample.weight)
            continue;
        rtk_find_markers(sample->clip, gait_of(view, sample->clip), &markers);
        if (markers.count)
            *out = (marked){*sample, markers};
    }
    return out->sample.weight > 0 && pace->rate != 0;
}

/* The stretch from one marker to the next, in the clip's cycles. */
typedef struct step {
    const char *name; /* It is that of the marker at its start. */
    double start, length;
} step;

static step step_from(const rtk_markers *markers, uint32_t index) {
    double end = index + 1 < markers->count ? markers->places[index + 1] : markers->places[0] + 1;
    return (step){markers->names[index], markers->places[index], end - markers->places[index]};
}

/* Where a head is in a step, and how fast it goes. */
typedef struct stride {
    const char *name;
    double share, seconds, seconds_left;
} stride;

static stride stride_of(const marked *self, const rtk_pace *pace) {
    const rtk_markers *markers = &self->markers;
    double position = rtk_sample_position(&self->sample, pace->phase);
    double rate = rtk_sample_rate(&self->sample, pace->phase, pace->rate);
    double ahead = position + (rate < 0 ? -RTK_CYCLE_TOLERANCE : RTK_CYCLE_TOLERANCE);
    double laps = floor(ahead - markers->places[0]);
    uint32_t index = 0;
    while (index + 1 < markers->count && markers->places[index + 1] <= ahead - laps)
        index++;
    step present = step_from(markers, index);
    double share = (position - laps - present.start) / present.length;
    double seconds = present.length / fabs(rate);
    return (stride){present.name, share, seconds, seconds * (rate < 0 ? share : 1 - share)};
}

bool rtk_fall_into_step(rtk_animator_view *view, uint32_t layer, rtk_head *head) {
    marked old, fresh;
    view->weighing->samples.count = 0;
    rtk_pace old_pace = rtk_pace_of(view, layer, rtk_layer_latest(&view->layers[layer]));
    rtk_pace pace = rtk_pace_of(view, layer, head);
    if (!find_marked(view, &old_pace, &old) || !find_marked(view, &pace, &fresh))
        return false;
    stride present = stride_of(&old, &old_pace);
    double cycles = rtk_sample_cycles(&fresh.sample), soonest = INFINITY;
    for (uint32_t i = 0; i < fresh.markers.count; i++) {
        step each = step_from(&fresh.markers, i);
        double turn =
            rtk_sample_phase(&fresh.sample, each.start + each.length * present.share) - pace.phase;
        turn -= floor((turn + RTK_CYCLE_TOLERANCE) / cycles) * cycles;
        if (strcmp(each.name, present.name) == 0)
            soonest = rtk_min(soonest, turn);
    }
    if (isinf(soonest))
        return false;
    rtk_turn_head(head, soonest);
    /* An event that lies exactly here has been fired by the old motion, if that has moved. */
    head->fresh = rtk_layer_latest(&view->layers[layer])->fresh;
    return true;
}

void rtk_keep_in_step(rtk_animator_view *view, uint32_t layer, rtk_pace paces[2]) {
    /* A clip's footfalls may have yet to be found, which only the world's thread may do. */
    if (rtk_gives_up(view))
        return;
    marked sides[2];
    if (!find_marked(view, &paces[0], &sides[0]) || !find_marked(view, &paces[1], &sides[1]))
        return;
    const rtk_layer *fade = &view->layers[layer];
    double slice_seconds = fade->fade_duration / CADENCES_A_FADE;
    double slice = floor((fade->fade_elapsed + RTK_TIME_TOLERANCE) / slice_seconds);
    double share = rtk_min((slice + 0.5) / CADENCES_A_FADE, 1);
    const stride strides[2] = {stride_of(&sides[0], &paces[0]), stride_of(&sides[1], &paces[1])};
    double seconds = strides[0].seconds + (strides[1].seconds - strides[0].seconds) * share;
    for (int i = 0; i < 2; i++) {
        double quicker = strides[i].seconds / seconds;
        double holds = rtk_min(rtk_pace_holds(&paces[i]), strides[i].seconds_left) / quicker;
        paces[i].rate *= quicker;
        paces[i].holds_for = rtk_min(holds, (slice + 1) * slice_seconds - fade->fade_elapsed);
    }
}
