#include "animation/animator/steady.h"

#include "animation/machine/parameters.h"

enum { TICKS_BETWEEN_PLANS = 30 };

static bool has_other_work(const rtk_animator_view *view) {
    const rtk_animator_data *animator = view->animator;
    return (view->controller && view->controller->has_update_callbacks) ||
           rtk_has_timed_parameters(view) || rtk_has_root_delta(animator) ||
           rtk_item_count(animator, RTK_ANIMATOR_QUEUE) ||
           rtk_item_count(animator, RTK_ANIMATOR_ORIGINALS) ||
           rtk_item_count(animator, RTK_ANIMATOR_EDITS);
}

static bool gives_only_a_pose(const rtk_animator_view *view, rtk_weighed_motion mix) {
    for (size_t i = mix.first; i < mix.end; i++) {
        const rtk_clip *clip = view->weighing->samples.items[i].clip;
        if (clip && (clip->event_count || clip->root_motion || clip->keys->value_track_count))
            return false;
    }
    return true;
}

/* The seconds for which a layer can stay steady, and its rate. */
static double plan_layer(rtk_animator_view *view, uint32_t index, double *rate) {
    const rtk_layer *layer = &view->layers[index];
    const rtk_head *head = &view->layers[layer->leader].current;
    *rate = 0;
    view->weighing->samples.count = 0;
    if (layer->leader != (int32_t)index)
        return gives_only_a_pose(view, rtk_weigh(view, index, head, 1)) ? INFINITY : 0;
    if (rtk_layer_fades(layer) || (!rtk_head_is_empty(head) && (head->fresh || !head->entered)))
        return 0;
    const rtk_pace paces[2] = {rtk_pace_of(view, index, head)};
    if (paces->phase != rtk_head_phase(head) || !gives_only_a_pose(view, paces->mix))
        return 0;
    *rate = paces->rate;
    /* Stopping well short leaves the transition's own tick, and all rounding, to the full path. */
    double early = *rate != 0 ? 2 * RTK_CYCLE_TOLERANCE / fabs(*rate) : 0;
    double wait = rtk_choose_transition(view, index, paces, INFINITY, false).wait;
    return isinf(wait) ? wait : rtk_max(0.9 * (wait - early), 0);
}

static double plan(rtk_animator_view *view, double *rates) {
    if (view->layer_count > RTK_MAX_STEADY_LAYERS || has_other_work(view))
        return 0;
    double seconds = INFINITY;
    for (uint32_t i = 0; i < view->layer_count && seconds > 0; i++) {
        double of_layer = plan_layer(view, i, &rates[i]);
        seconds = rtk_min(seconds, of_layer);
    }
    return view->out_of_memory ? 0 : seconds;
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
