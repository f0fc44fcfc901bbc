#include "animation/animator/steady.h"

#include "animation/animator/tick.h"

enum { TICKS_BETWEEN_PLANS = 30 };

static void note_clips(rtk_animator_view *view, rtk_weighed_motion mix) {
    for (size_t i = mix.first; i < mix.end; i++) {
        if (view->weighing->samples.items[i].clip)
            rtk_note_clip(view, view->weighing->samples.items[i].clip);
    }
}

/* The seconds for which a layer can stay steady, and its rate. */
static double plan_layer(rtk_animator_view *view, uint32_t index, double *rate) {
    const rtk_layer *layer = &view->layers[index];
    const rtk_head *head = &view->layers[layer->leader].current;
    *rate = 0;
    view->weighing->samples.count = 0;
    if (layer->leader != (int32_t)index) {
        note_clips(view, rtk_weigh(view, index, head, 1));
        return INFINITY;
    }
    if (rtk_layer_fades(layer) || (!rtk_head_is_empty(head) && (head->fresh || !head->entered)))
        return 0;
    const rtk_pace paces[2] = {rtk_pace_of(view, index, head)};
    if (paces->phase != rtk_head_phase(head))
        return 0;
    note_clips(view, paces->mix);
    *rate = paces->rate;
    /* Stopping well short leaves the transition's own tick, and all rounding, to the full path. */
    double early = *rate != 0 ? 2 * RTK_CYCLE_TOLERANCE / fabs(*rate) : 0;
    double wait = rtk_next_switch(view, index, paces, INFINITY, false).wait;
    wait = rtk_min(wait, rtk_pace_holds(paces));
    return isinf(wait) ? wait : rtk_max(0.9 * (wait - early), 0);
}

static double plan(rtk_animator_view *view, double *rates) {
    if (view->layer_count > RTK_MAX_STEADY_LAYERS)
        return 0;
    double seconds = INFINITY;
    for (uint32_t i = 0; i < view->layer_count && seconds > 0; i++) {
        double of_layer = plan_layer(view, i, &rates[i]);
        seconds = rtk_min(seconds, of_layer);
    }
    return view->out_of_memory || rtk_has_chores(view) ? 0 : seconds;
}

void rtk_steady_plan(rtk_world *world, const rtk_animator_data *animator, bool was_left_alone) {
    rtk_steady *self = rtk_steady_of(animator);
    self->revision = rtk_revision(animator);
    self->seconds_left = 0;
    if (self->ticks_to_wait) {
        self->ticks_to_wait--;
    } else if (was_left_alone) {
        rtk_animator_view view = rtk_animator_view_of(world, animator);
        self->seconds_left = plan(&view, self->rates);
        self->ticks_to_wait = self->seconds_left > 0 ? 0 : TICKS_BETWEEN_PLANS;
    }
}
